"""Extracts a package's source text: its code files, and the base64 payloads inside them."""

import base64
import re
import zlib
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from gameplay.core.errors import InputError
from gameplay.networks.checker.package import ZIP_SIGNATURES, Package, decode_text, unzip

MAX_PAYLOAD_BYTES = 50_000_000  # the total unpacked size per ad
_MAX_DEPTH = 3
_CODE_SUFFIXES = (".html", ".htm", ".js", ".mjs", ".css")
_BASE64 = re.compile(r"(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{120,}={0,2}")
_ZLIB_OR_GZIP, _RAW_DEFLATE = 47, -15


class Source(NamedTuple):
    file_name: str
    text: str  # with base64 payloads removed, since they can match a short pattern by accident
    is_packed: bool = False

    @property
    def location(self) -> str:
        return f"a packed payload in {self.file_name}" if self.is_packed else self.file_name


def read_sources(package: Package) -> list[Source]:
    """Return the code files of `package`, followed by the texts unpacked from their payloads."""
    unpacker = _Unpacker()
    sources = [
        source
        for name, data in package.files.items()
        if package.format == "html" or name.lower().endswith(_CODE_SUFFIXES)
        for source in unpacker.iter_sources(name, decode_text(data), 0)
    ]
    return sorted(sources, key=lambda source: source.is_packed)


class _Unpacker:
    def __init__(self) -> None:
        self._remaining_bytes = MAX_PAYLOAD_BYTES

    def iter_sources(self, file_name: str, text: str, depth: int) -> Iterator[Source]:
        payloads: list[str] = []

        def extract_payload(payload: re.Match[str]) -> str:
            payloads.append(payload[0])
            return "_"

        yield Source(file_name, _BASE64.sub(extract_payload, text), depth > 0)
        for payload in payloads if depth < _MAX_DEPTH else ():
            size, texts = (
                _unpack_base64(payload, self._remaining_bytes)
                if self._remaining_bytes > 0
                else (0, ())
            )
            self._remaining_bytes -= size
            for inner_text in texts:
                yield from self.iter_sources(file_name, inner_text, depth + 1)


@lru_cache(maxsize=64)  # a variant has the same payload on every network
def _unpack_base64(payload: str, max_bytes: int) -> tuple[int, tuple[str, ...]]:
    """Decode and decompress `payload`, and return (unpacked byte count, texts).

    A part that contains a zero byte is binary, and is omitted from the texts.
    """
    try:
        data = base64.b64decode(payload + "==")
        parts = [*unzip(data, max_bytes).values()] if data.startswith(ZIP_SIGNATURES) else [data]
    except ValueError, InputError:
        return 0, ()
    if len(parts) == 1:
        parts = [_inflate(parts[0], max_bytes)]
    return sum(map(len, parts)), tuple(decode_text(part) for part in parts if b"\0" not in part)


def _inflate(data: bytes, max_bytes: int) -> bytes:
    """Decompress up to `max_bytes` of zlib, gzip or raw deflate. Return other `data` as is."""
    for window_bits in (_ZLIB_OR_GZIP, _RAW_DEFLATE):
        stream = zlib.decompressobj(window_bits)
        try:
            inflated = stream.decompress(data, max_bytes)
        except zlib.error:
            continue
        if len(inflated) == max_bytes or (stream.eof and len(stream.unused_data) < 4):
            return inflated
    return data
