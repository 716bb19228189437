"""Reads an ad's HTML or zip file into memory, within size limits."""

import io
import re
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from gameplay.common.files import read_bytes
from gameplay.core.errors import InputError
from gameplay.networks.network import Network, PackageFormat

MAX_FILE_BYTES = 50_000_000
MAX_UNPACKED_BYTES = 100_000_000
MAX_MEMBERS = 5_000
ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
_HTML_TAG = re.compile(r"<(!doctype|html|head|body|script|meta|div|canvas)\b", re.IGNORECASE)
_CORRUPT_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError)


class Package(NamedTuple):
    name: str  # the file name
    size: int
    format: PackageFormat
    files: dict[str, bytes]  # a zip's members, or the HTML file keyed by `name`

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name).stem

    def find_entry_page(self, network: Network) -> str | None:
        """Return the name of the page that `network` would open, or None."""
        if self.format == "html":
            return self.name
        for pattern in network.entry_patterns:
            matches = [name for name in self.files if self._matches_entry_pattern(name, pattern)]
            if len(matches) == 1:
                return matches[0]
        return None

    def find_main_page(self, network: Network) -> str | None:
        """Return the entry page or else the least nested page, so that it can still be checked."""
        pages = [name for name in self.files if name.lower().endswith((".html", ".htm"))]
        return self.find_entry_page(network) or min(
            pages, key=lambda name: name.count("/"), default=None
        )

    def _matches_entry_pattern(self, name: str, pattern: str) -> bool:
        if "*" not in pattern:
            return name == pattern.format(name=self.stem)
        return name.count("/") == pattern.count("/") and PurePosixPath(name).match(pattern)


class Ad(NamedTuple):
    """A package and its target network."""

    package: Package
    network: Network


def read_package(path: Path) -> Package:
    """Read the HTML or zip file at `path`.

    Raises `InputError` if it is neither, is corrupt, or exceeds a limit.
    """
    if path.is_dir():
        raise InputError(f"{path}: this is a directory; expected the HTML or zip file to upload")
    data = read_bytes(path, MAX_FILE_BYTES)
    try:
        if data.startswith(ZIP_SIGNATURES):
            return Package(path.name, len(data), "zip", unzip(data, MAX_UNPACKED_BYTES))
        if not _HTML_TAG.search(decode_text(data)):
            raise InputError("this is neither HTML nor a zip" if data else "the file is empty")
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return Package(path.name, len(data), "html", {path.name: data})


def unzip(data: bytes, max_bytes: int) -> dict[str, bytes]:
    """Return the files in the zip `data`, keyed by path.

    Raises `InputError` if it is corrupt, or unpacks to more than `max_bytes`.
    """
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = [member for member in archive.infolist() if not member.filename.endswith("/")]
            _validate_members(members, max_bytes)
            return {
                member.filename: archive.open(member).read(member.file_size + 1)
                for member in members
            }
    except InputError:
        raise
    except (*_CORRUPT_ZIP_ERRORS, NotImplementedError) as error:
        raise InputError(f"the zip is damaged or cut short ({error})") from None


def decode_text(data: bytes) -> str:
    """Decode `data` as UTF-8, or UTF-16 with a BOM. Lossy, since the rules match only ASCII."""
    is_utf16 = data.startswith((b"\xff\xfe", b"\xfe\xff"))
    return data.decode("utf-16" if is_utf16 else "utf-8-sig", errors="replace")


def _validate_members(members: list[zipfile.ZipInfo], max_bytes: int) -> None:
    if len(members) > MAX_MEMBERS:
        raise InputError(f"the zip has more files than the limit of {MAX_MEMBERS:,}")
    if sum(member.file_size for member in members) > max_bytes:
        raise InputError(f"the zip unpacks to more than the limit of {max_bytes:,} bytes")
    if any(member.flag_bits & 1 for member in members):
        raise InputError("the zip has a password")
    # Only deflate can be decompressed with a bounded output size.
    if any(
        info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for info in members
    ):
        raise InputError("the zip uses a method other than deflate; save it as a plain zip")
    if len({member.filename for member in members}) < len(members):
        raise InputError("the zip has two files of the same name")
