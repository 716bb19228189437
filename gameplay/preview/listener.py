"""Listening sockets for the preview and the editor, opened before any slow import."""

import errno
import ipaddress
import os
import socket
from typing import NamedTuple

from gameplay.core.errors import InputError


class Listener(NamedTuple):
    socket: socket.socket
    host_names: tuple[str, ...]  # the allowed values of the Host header, without the port

    @property
    def url(self) -> str:
        return f"http://{self.host_names[0]}:{self.socket.getsockname()[1]}/"


def listen_on_loopback(port: int) -> Listener:
    """Bind `port` on 127.0.0.1, or any free port for 0. Raises `InputError` on failure."""
    return Listener(_create_socket("127.0.0.1", port), ("127.0.0.1", "localhost"))


def listen_on_address(raw_address: str, port: int) -> Listener:
    """Bind `port` on the local IP address `raw_address`. Raises `InputError` on failure."""
    try:
        address = ipaddress.ip_address(raw_address.strip().strip("[]"))
    except ValueError:
        raise _create_address_error(raw_address) from None
    if address.is_unspecified or address.is_multicast:
        raise _create_address_error(raw_address)
    name = f"[{address}]" if address.version == 6 else str(address)
    return Listener(_create_socket(str(address), port), (name,))


def _create_socket(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        if error.errno not in (errno.EADDRINUSE, errno.EACCES):
            raise _create_address_error(host) from None
        cause, suggestion = os.strerror(error.errno), "choose another with --port, or omit --port"
        raise InputError(f"port {port} cannot be used ({cause}); {suggestion}") from None


def _create_address_error(raw_address: str) -> InputError:
    return InputError(
        f"cannot serve on {raw_address!r}; --host takes this computer's IP address on the phone's "
        "network, such as 192.168.1.20, which its Wi-Fi settings show"
    )
