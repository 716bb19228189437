"""Encoder for ROMFS, the read-only file system from which MicroPython runs bytecode in place."""

from collections.abc import Mapping

_FILESYSTEM, _DIRECTORY, _FILE, _DATA = 0x14A6B1, 4, 5, 2


def create_romfs_image(files: Mapping[str, bytes]) -> bytes:
    """Return an image of `files`, keyed by POSIX path. MicroPython mounts it at `/rom`."""
    body = encode_entries(files)
    return encode_header(len(body)) + body


def encode_header(size: int) -> bytes:
    """Return the header of an image whose entries total `size` bytes."""
    kind, length = _encode_varint(_FILESYSTEM), _encode_varint(size)
    # The format requires an even total size, so pad the length varint with a leading zero.
    return kind + b"\x80" * ((len(kind + length) + size) % 2) + length


def encode_entries(files: Mapping[str, bytes]) -> bytes:
    """Encode `files` as records. Results for disjoint directories can be concatenated."""
    directories: dict[str, dict[str, bytes]] = {}
    records = []
    for path, data in sorted(files.items()):
        name, slash, rest = path.partition("/")
        if slash:
            directories.setdefault(name, {})[rest] = data
        else:
            records.append(_encode_record(_FILE, _encode_name(name) + _encode_record(_DATA, data)))
    for name, directory_files in directories.items():
        records.append(
            _encode_record(_DIRECTORY, _encode_name(name) + encode_entries(directory_files))
        )
    return b"".join(records)


def _encode_record(kind: int, payload: bytes) -> bytes:
    return _encode_varint(kind) + _encode_varint(len(payload)) + payload


def _encode_name(name: str) -> bytes:
    return _encode_varint(len(name.encode())) + name.encode()


def _encode_varint(value: int) -> bytes:
    groups = [value & 0x7F]
    while value := value >> 7:
        groups.append(value & 0x7F | 0x80)
    return bytes(reversed(groups))
