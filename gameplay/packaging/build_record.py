"""The build record, `OUT/.built/VARIANT.json`: a build directory's source and file digests."""

import hashlib
import json
import os
from pathlib import Path, PurePath
from typing import NamedTuple

from gameplay.common.files import FileTransaction

RECORD_DIRECTORY = ".built"
_VERSION = 2  # version 1 has no `version` key, and a path in `source` instead of `sourceDigest`


class BuildRecord(NamedTuple):
    source_digest: str  # not the path itself, since the output directory may be published
    file_digests: dict[str, str]  # by POSIX path relative to the build directory
    version: int = _VERSION


def compute_digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def compute_source_digest(variant_path: Path | None, output_directory: Path) -> str:
    """Hash `variant_path` relative to `output_directory`, so that they can be moved together."""
    if variant_path is None:
        return compute_digest(b"")
    try:
        source = Path(os.path.relpath(variant_path.resolve(), output_directory.resolve()))
    except ValueError:  # on another drive
        source = variant_path.resolve()
    return compute_digest(os.fsencode(source.as_posix()))


def read_record(build_directory: Path) -> BuildRecord | None:
    """Return the record without entries for deleted files; None if it is missing or malformed."""
    try:
        raw_record = json.loads(_get_record_path(build_directory).read_bytes())
        version = raw_record.get("version", 1)
        if version == 1:
            source_digest = compute_digest(os.fsencode(raw_record["source"]))
        else:
            source_digest = raw_record["sourceDigest"]
        file_digests = {
            name: digest
            for name, digest in raw_record["files"].items()
            if not PurePath(name).anchor
            and ".." not in PurePath(name).parts
            and (build_directory / name).is_file()
        }
    except OSError, ValueError, AttributeError, KeyError, TypeError, RecursionError:
        return None
    return BuildRecord(source_digest, file_digests, version)


def write_record(transaction: FileTransaction, build_directory: Path, record: BuildRecord) -> None:
    path = _get_record_path(build_directory)
    fields = {
        "version": _VERSION,
        "sourceDigest": record.source_digest,
        "files": record.file_digests,
    }
    if path.is_file():
        transaction.mark_replaceable(path)
    transaction.write(path, json.dumps(fields, indent=1, sort_keys=True).encode())


def migrate_records(transaction: FileTransaction, output_directory: Path) -> None:
    """Stage every version 1 record in the current format, which holds no local path."""
    for path in (output_directory / RECORD_DIRECTORY).glob("[!.]*.json"):
        build_directory = output_directory / path.stem
        if (record := read_record(build_directory)) and record.version == 1:
            write_record(transaction, build_directory, record)


def _get_record_path(build_directory: Path) -> Path:
    return build_directory.parent / RECORD_DIRECTORY / f"{build_directory.name}.json"
