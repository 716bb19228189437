"""Hidden files next to a document: its lock, its unsaved changes, and the name of its fork.

A fork is the `NAME-edited.json` that stores the edits of a file that cannot be rewritten.
"""

import json
import os
import re
import stat
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from gameplay.common.files import FileTransaction, acquire_lock, read_json
from gameplay.core.errors import InputError
from gameplay.core.values import Json
from gameplay.variant.file_name import replace_unsafe_characters

_MAX_STEM_LENGTH = 60


def iter_numbered_paths(path: Path) -> Iterator[Path]:
    """Yield `path`, then its numbered alternatives: `ad.json`, `ad-2.json`, `ad-3.json`..."""
    yield path
    for number in count(2):
        yield path.with_name(f"{path.stem}-{number}{path.suffix}")


def find_unused_path(path: Path) -> Path:
    return next(
        candidate for candidate in iter_numbered_paths(path) if not os.path.lexists(candidate)
    )


def write_derived_file(path: Path, data: bytes, source_path: Path, *, force: bool) -> None:
    """Write `data` atomically. A new file is no more readable than `source_path`."""
    with FileTransaction(force=force) as transaction:
        staged_path = transaction.stage(path)
        try:
            staged_path.write_bytes(data)
        except OSError as error:
            raise InputError(f"cannot write {path}: {error.strerror}") from None
        with suppress(OSError):  # `source_path` is absent, or the file system has no modes
            staged_path.chmod(stat.S_IMODE(source_path.stat().st_mode) | stat.S_IWUSR)
        transaction.commit()


def sanitize_stem(file_name: str) -> str:
    """Return `file_name` without its directory, its extension or non-portable characters."""
    stem = re.sub(r"\.[^.]*$", "", re.split(r"[/\\]", file_name)[-1])
    stem = replace_unsafe_characters(stem, "-", allowed=" -").strip("- ")[:_MAX_STEM_LENGTH]
    is_device_name = re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", stem, re.IGNORECASE)
    return f"{stem}-file" if is_device_name else stem


def get_sidecar_path(path: Path, extension: str) -> Path:
    return path.with_name(f".{path.name}.{extension}")


def write_sidecar(path: Path, extension: str, content: Json) -> None:
    """Write `content` as JSON to the sidecar of `path` that has `extension`.

    A symlink is replaced instead of followed, since it may point outside the directory.
    """
    sidecar_path = get_sidecar_path(path, extension)
    if sidecar_path.is_symlink():
        remove_sidecar(sidecar_path)
    data = json.dumps(content, separators=(",", ":")).encode()
    write_derived_file(sidecar_path, data, path, force=True)


def remove_sidecar(sidecar_path: Path) -> None:
    with suppress(OSError):
        sidecar_path.unlink()


class DocumentLockedError(InputError):
    """Another editor has the file open."""


def lock_document(path: Path) -> ExitStack:
    """Lock `path` and its sidecars until the result is closed or the process ends.

    Raises `DocumentLockedError`, or `InputError` if the lock file cannot be opened.
    """
    lock, lock_path = ExitStack(), get_sidecar_path(path, "lock").absolute()
    try:
        lock.enter_context(acquire_lock(lock_path, blocking=False))
    except TimeoutError:
        raise DocumentLockedError(
            f"{path.name} is already open in another editor; use the address that it printed,"
            " or stop it first"
        ) from None
    except OSError as error:
        if os.access(path.parent, os.W_OK):  # otherwise this editor cannot overwrite anything
            raise InputError(f"cannot lock {lock_path}: {error.strerror}") from None
    return lock


def is_locked(path: Path) -> bool:
    """Return whether another editor has `path` open. Raises `InputError` on a lock failure."""
    try:
        lock_document(path).close()
    except DocumentLockedError:
        return True
    return False


class Fork(NamedTuple):
    path: Path
    original_digest: str  # of the original file when the fork was saved


def write_fork(original_path: Path, fork: Fork) -> None:
    content = {"from": fork.original_digest, "name": fork.path.name}
    write_sidecar(original_path, "fork", content)


def find_fork(original_path: Path) -> Fork | None:
    """Return the recorded fork, or None if there is none or it was renamed or deleted."""
    try:
        content = read_json(get_sidecar_path(original_path, "fork"))
        fork = Fork(original_path.with_name(content["name"]), content["from"])
    except KeyError, TypeError, ValueError:
        return None
    return fork if fork.path.is_file() else None
