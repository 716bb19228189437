"""Reproducible archives: their bytes do not depend on the time, the file order or the OS."""

import gzip
import io
import tarfile
import zipfile
from collections.abc import Mapping

_UNIX_SYSTEM_ID, _REGULAR_FILE_MODE = 3, 0o100644


def create_zip(files: Mapping[str, bytes], compression_level: int) -> bytes:
    """Return a zip of `files`, deflated at zlib's `compression_level` (0 to 9)."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in sorted(files.items()):
            add_to_zip(archive, name, content, compression_level)
    return data.getvalue()


def add_to_zip(archive: zipfile.ZipFile, name: str, content: bytes, compression_level: int) -> None:
    """Add a member whose timestamp, permissions and originating OS are fixed."""
    member = zipfile.ZipInfo(name)
    member.create_system, member.external_attr = _UNIX_SYSTEM_ID, _REGULAR_FILE_MODE << 16
    archive.writestr(member, content, zipfile.ZIP_DEFLATED, compression_level)


def create_tar_gz(files: Mapping[str, bytes]) -> bytes:
    data = io.BytesIO()
    with (
        gzip.GzipFile(fileobj=data, mode="wb", compresslevel=6, mtime=0) as gzip_stream,
        tarfile.open(fileobj=gzip_stream, mode="w") as archive,
    ):
        for name, content in sorted(files.items()):
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return data.getvalue()
