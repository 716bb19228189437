"""WebDriver clients for Firefox and WebKit, behind a local proxy that rejects every request."""

import json
import os
import signal
import socket
import subprocess
import threading
import time
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from gameplay.hosts.offscreen.player import Player


def wait_until(predicate, timeout=60):
    deadline = time.monotonic() + timeout
    while True:
        with suppress(OSError):
            if result := predicate():
                return result
        assert time.monotonic() < deadline
        time.sleep(0.05)


class WebDriverPlayer(Player):
    """`send` takes a WebDriver command, by the name `execute`, `actions` or `url`."""

    def __init__(self, send):
        self.send = send

    def run(self, expression):
        script = f"return window.eval({json.dumps(f'JSON.stringify({expression})')})"
        return json.loads(self.send("execute", {"script": script, "args": []}))

    def query_dom(self, expression):
        """Like `run`, for a page whose CSP forbids `eval`."""
        script = f"return JSON.stringify({expression})"
        return json.loads(self.send("execute", {"script": script, "args": []}))

    def open(self, address):
        self.send("url", {"url": address})
        wait_until(lambda: self.run("Boolean(window.playable || playableBridge.hasFailed)"))
        assert not self.run("playableBridge.hasFailed")

    def snapshot(self):
        return self.run("playable.snapshot()")

    def tap_at(self, x, y):
        steps = [{"type": "pointerMove", "x": x, "y": y, "duration": 0}]
        steps += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self.send("actions", {"actions": [{"type": "pointer", "id": "mouse", "actions": steps}]})

    def drag_through(self, points):
        first, *rest = ({"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in points)
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        source = {"type": "pointer", "id": "mouse", "actions": [first, down, *rest, up]}
        self.send("actions", {"actions": [source]})

    def press_keys(self, *keys):
        """Press `keys` as one chord."""
        steps = [{"type": "keyDown", "value": key} for key in keys]
        steps += [{"type": "keyUp", "value": key} for key in reversed(keys)]
        self.send("actions", {"actions": [{"type": "key", "id": "keyboard", "actions": steps}]})

    def type_text(self, text):
        for character in text:
            self.press_keys(character)

    def wait_until(self, predicate, timeout=60):
        return wait_until(lambda: predicate(snapshot := self.snapshot()) and snapshot, timeout)


@contextmanager
def serve_page(page):
    """Serve `page`, reject every proxied request, and yield the server's port."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            is_page = self.path in ("/", f"http://127.0.0.1:{server.server_port}/")
            self.send_response(200 if is_page else 403)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            self.wfile.write(page * is_page)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()


@contextmanager
def run_process_group(command, home, **environment):
    """Run `command` in a new process group, and terminate that group on exit."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    child_environment = {"HOME": str(home), "PATH": os.environ["PATH"], **environment}
    process = subprocess.Popen(command, env=child_environment, start_new_session=True, **quiet)
    try:
        yield
    finally:
        os.killpg(process.pid, signal.SIGTERM)
        process.wait()


@contextmanager
def launch_firefox(program, home, proxy):
    prefs = {
        "marionette.port": 0,
        "network.proxy.type": 1,
        "network.proxy.http": "127.0.0.1",
        "network.proxy.http_port": proxy,
        "network.proxy.ssl": "127.0.0.1",
        "network.proxy.ssl_port": proxy,
        "network.proxy.failover_direct": False,
        "network.proxy.allow_bypass": False,
        "network.dns.disabled": True,
        "network.trr.mode": 5,
        "network.connectivity-service.enabled": False,
    }
    lines = (f"user_pref({json.dumps(key)}, {json.dumps(value)});" for key, value in prefs.items())
    (home / "user.js").write_text("\n".join(lines))
    with run_process_group(
        [program, "--headless", "--marionette", "--no-remote", "--profile", home], home
    ):
        port = int(wait_until((home / "MarionetteActivePort").read_text))
        with (
            socket.create_connection(("127.0.0.1", port), 90) as connection,
            connection.makefile("rwb") as file,
        ):
            yield WebDriverPlayer(_connect_marionette(file))


def _connect_marionette(file):
    names = {"execute": "ExecuteScript", "actions": "PerformActions", "url": "Navigate"}

    def receive():
        length = b"".join(iter(lambda: file.read(1) or b":", b":"))
        return json.loads(file.read(int(length)))

    def send(name, body):
        message = json.dumps([0, 1, f"WebDriver:{names.get(name, name)}", body]).encode()
        file.write(b"%d:%s" % (len(message), message))
        file.flush()
        _, _, error, result = receive()
        assert not error, error
        return result.get("value")

    receive()
    send("NewSession", {})
    return send


@contextmanager
def launch_webkit(xvfb_run, driver, home, proxy, direct_hosts=()):
    """Requests to `direct_hosts` bypass the proxy, as loopback always does in Firefox."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def request(path, body=None, method="POST"):
        with closing(HTTPConnection("127.0.0.1", port, timeout=90)) as connection:
            connection.request(method, path, body and json.dumps(body))
            reply = connection.getresponse()
            value = json.load(reply)["value"]
        assert reply.status == 200, value
        return value

    manual = {"proxyType": "manual"} | dict.fromkeys(
        ("httpProxy", "sslProxy"), f"127.0.0.1:{proxy}"
    )
    if direct_hosts:
        manual["noProxy"] = list(direct_hosts)
    # With no GPU, WebKit's compositor thread runs on Mesa's software driver, where it can segfault.
    environment = {"WEBKIT_DISABLE_COMPOSITING_MODE": "1", "LIBGL_ALWAYS_SOFTWARE": "1"}
    with run_process_group([xvfb_run, "-a", driver, f"--port={port}"], home, **environment):
        wait_until(lambda: request("/status", method="GET"))
        session = request("/session", {"capabilities": {"alwaysMatch": {"proxy": manual}}})
        base = f"/session/{session['sessionId']}"
        yield WebDriverPlayer(
            lambda name, body: request(f"{base}/{name}{'/sync' * (name == 'execute')}", body)
        )
        request(base, method="DELETE")
