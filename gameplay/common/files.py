"""Size-limited reads, and atomic writes under one replacement rule (`FileTransaction`)."""

import errno
import filecmp
import json
import os
import shutil
import signal
import stat
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import count, takewhile
from pathlib import Path
from typing import Any, NoReturn, Self

from gameplay.common.json_parser import parse_json
from gameplay.common.reporting import LocatedMessage, Message, ParameterName
from gameplay.core.errors import InputError
from gameplay.core.values import Json

MAX_JSON_BYTES = 16_000_000
FORCE_HELP = "replace existing files, except the command's inputs"
_TERMINATION_SIGNALS = [
    number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")
]
_STAGING_PREFIX = ".playable-staging-"


def read_bytes(path: Path, max_bytes: int) -> bytes:
    """Read `path`. Raises `InputError` if it is unreadable or larger than `max_bytes`."""
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except (OSError, ValueError) as error:
        raise InputError(LocatedMessage(path, str(getattr(error, "strerror", error)))) from None
    if len(data) > max_bytes:
        reason = f"the file is larger than the limit of {max_bytes:,} bytes"
        raise InputError(LocatedMessage(path, reason))
    return data


def read_json(path: Path) -> Any:
    """Parse a JSON or JSON5 file. Raises `InputError` with the path and the cause."""
    data = read_bytes(path, MAX_JSON_BYTES)
    try:
        return parse_json(data)
    except InputError as error:
        raise InputError(LocatedMessage(path, error)) from None


class OutputExistsError(InputError):
    """An output path holds different content, and `force` is not set."""

    def __init__(self, path: Path) -> None:
        template = (
            "{path} already exists with different content; choose another name, or pass {flag}"
        )
        super().__init__(Message(template, "output_exists", path=path, flag=ParameterName("force")))


class FileTransaction:
    """Stages files in a temporary directory; `commit` installs all of them or none.

    An existing file is replaced only if `force` is set or it was passed to `mark_replaceable`, and
    never if it is one of `input_paths`. A file with identical content is left untouched.

    Leaving the `with` block deletes the staged files and any empty directory created for them.
    Inside the block, SIGTERM and SIGHUP raise `SystemExit`, so that this cleanup runs. From
    `commit` to the end of the block they are ignored, as is SIGINT: report the result there.
    """

    def __init__(
        self, *, force: bool, input_paths: Iterable[Path] = (), staging_root: Path | None = None
    ) -> None:
        """`staging_root` is the temporary directory's parent; by default, each output's parent."""
        self.input_paths = set(input_paths)
        self._force = force
        self._staging_root = staging_root
        self._staging_directories: dict[Path, Path] = {}  # by parent directory
        self._staged_paths: dict[Path, Path] = {}  # by output path
        self._matched_sizes: dict[Path, int] = {}  # bytes that `validate_prefix` has compared
        self._removed_paths: list[Path] = []
        self._replaceable_versions: set[tuple[int, ...]] = set()
        self._file_numbers = count()
        self._signal_handlers: dict[int, Any] = {}
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        if threading.current_thread() is threading.main_thread():
            for number in _TERMINATION_SIGNALS:
                handler = signal.getsignal(number)
                if handler is not None:  # None is a handler that Python cannot restore
                    self._signal_handlers[number] = handler
                    self._cleanup.callback(signal.signal, number, handler)
                if handler == signal.SIG_DFL:
                    signal.signal(number, _raise_system_exit)
        return self

    def __exit__(self, *_: object) -> None:
        self._ignore_signals()
        self._cleanup.close()

    def mark_replaceable(self, path: Path) -> None:
        """Permit replacing the file at `path` without `force`, unless it is modified again."""
        self._replaceable_versions.add(_get_file_version(path))

    def is_protected(self, path: Path) -> bool:
        """Whether `path` holds a file that only identical content may be committed to."""
        return (
            not self._force
            and path.is_file()
            and _get_file_version(path) not in self._replaceable_versions
        )

    def is_input(self, path: Path) -> bool:
        """Whether `path` is one of `input_paths`, by any name or link."""
        return path.exists() and any(
            input_path.exists() and path.samefile(input_path) for input_path in self.input_paths
        )

    def validate(self, path: Path) -> None:
        """Raise `InputError` if `commit` would reject `path`. Call it before slow work.

        Content is compared only once `path` is staged.
        """
        with _convert_os_error(path):
            try:
                mode = path.stat().st_mode
            except FileNotFoundError:
                return
            if not stat.S_ISREG(mode):
                file_type = "a directory" if stat.S_ISDIR(mode) else "a device or a pipe"
                raise InputError(f"cannot write {path}: it is {file_type}")
            if self.is_input(path):
                raise InputError(f"cannot write {path}: it is an input of this command")
            staged_path = self._staged_paths.get(path)
            if staged_path and self.is_protected(path) and not _is_identical(staged_path, path):
                raise OutputExistsError(path)

    def validate_prefix(self, path: Path) -> None:
        """Raise `OutputExistsError` if the bytes flushed so far already rule out `commit`."""
        if not self.is_protected(path):
            return
        offset = self._matched_sizes.get(path, 0)
        with (
            _convert_os_error(path),
            self._staged_paths[path].open("rb") as staged_file,
            path.open("rb") as existing_file,
        ):
            staged_file.seek(offset)
            existing_file.seek(offset)
            appended = staged_file.read()
            if existing_file.read(len(appended)) != appended:
                raise OutputExistsError(path)
        self._matched_sizes[path] = offset + len(appended)

    def stage(self, path: Path) -> Path:
        """Create the empty temporary file that `commit` will move to `path`, and return it."""
        self.discard(path)
        self.validate(path)
        with _convert_os_error(path):
            staged_path = self._create_temporary_path(path)
            staged_path.touch()
        self._staged_paths[path] = staged_path
        return staged_path

    def write(self, path: Path, data: bytes) -> None:
        """Stage `data` for `path`."""
        with _convert_os_error(path):
            self.stage(path).write_bytes(data)

    def discard(self, path: Path) -> None:
        """Leave `path` out of the commit."""
        self._staged_paths.pop(path, None)
        self._matched_sizes.pop(path, None)

    def remove(self, path: Path) -> None:
        """Delete `path` as part of the commit."""
        self._removed_paths.append(path)

    def commit(self) -> None:
        """Apply every removal and write. On an error, roll back and raise `InputError`."""
        for path in self._staged_paths:
            self.validate(path)
        self._ignore_signals()
        with ExitStack() as rollback:
            for path in self._removed_paths:
                with _convert_os_error(path):
                    backup_path = self._create_backup(path)
                    path.unlink()
                rollback.callback(_restore_file, path, backup_path)
            for path, staged_path in self._staged_paths.items():
                with _convert_os_error(path):
                    self._install_file(staged_path, path, rollback)
            rollback.pop_all()

    def _install_file(self, staged_path: Path, path: Path, rollback: ExitStack) -> None:
        target = Path(os.path.realpath(path))  # a symbolic link is written through
        self._create_directory(target.parent)
        if _link_if_absent(staged_path, target):
            rollback.callback(_restore_file, target, None)
        elif not _is_identical(staged_path, target):
            if self.is_protected(target):  # it changed after `validate`
                raise OutputExistsError(path)
            backup_path = self._create_backup(target)
            _copy_permissions(target, staged_path)
            _move_file(staged_path, target)
            rollback.callback(_restore_file, target, backup_path)

    def _create_backup(self, path: Path) -> Path:
        backup_path = self._create_temporary_path(path)
        try:
            os.link(path, backup_path, follow_symlinks=False)
        except OSError, NotImplementedError:  # no hard link is possible here
            shutil.copy2(path, backup_path, follow_symlinks=False)
        return backup_path

    def _create_temporary_path(self, path: Path) -> Path:
        parent = self._staging_root or Path(os.path.realpath(path)).parent
        if parent not in self._staging_directories:
            self._create_directory(parent)
            directory = self._cleanup.enter_context(_open_staging_directory(parent))
            self._staging_directories[parent] = directory
        return self._staging_directories[parent] / str(next(self._file_numbers))

    def _create_directory(self, directory: Path) -> None:
        missing = [*takewhile(lambda path: not path.exists(), [directory, *directory.parents])]
        for path in reversed(missing):
            self._cleanup.callback(remove_empty_directory, path)
        directory.mkdir(parents=True, exist_ok=True)

    def _ignore_signals(self) -> None:
        for number in self._signal_handlers:
            signal.signal(number, signal.SIG_IGN)


def write_file_atomic(path: Path, data: bytes, *, force: bool) -> None:
    """Write one file in a `FileTransaction`."""
    with FileTransaction(force=force) as transaction:
        transaction.write(path, data)
        transaction.commit()


def write_tree(directory: Path, files: Mapping[str, bytes]) -> None:
    """Write `files`, keyed by relative path, into a scratch `directory`. Not atomic."""
    for name, data in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_bytes(data)


def remove_empty_directory(directory: Path) -> None:
    with suppress(OSError):
        directory.rmdir()


@contextmanager
def acquire_lock(path: Path, *, blocking: bool = True) -> Iterator[None]:
    """Hold an inter-process lock on `path`, a file that is deleted on release.

    Unless `blocking`, raises `TimeoutError` if the lock is already held.
    """
    from filelock import FileLock

    with FileLock(path, blocking=blocking, thread_local=False):
        try:
            yield
        finally:
            with suppress(OSError):  # a waiter detects the unlinked inode and retries
                path.unlink()


@contextmanager
def _open_staging_directory(parent: Path) -> Iterator[Path]:
    """Yield a private, locked directory in `parent`, after deleting those of dead processes."""
    for lock_path in parent.glob(f"{_STAGING_PREFIX}*.lock"):
        with suppress(OSError), acquire_lock(lock_path, blocking=False):
            shutil.rmtree(lock_path.with_suffix(""), ignore_errors=True)
    directory = parent / f"{_STAGING_PREFIX}{os.urandom(8).hex()}"
    with acquire_lock(directory.with_suffix(".lock")):
        try:
            # On Windows, mode 0o700 sets an ACL that the files would keep after the move.
            directory.mkdir(0o700 if os.name == "posix" else 0o777)
            yield directory
        finally:
            shutil.rmtree(directory, ignore_errors=True)


def _raise_system_exit(signal_number: int, _frame: object) -> NoReturn:
    raise SystemExit(128 + signal_number)


def _get_file_version(path: Path) -> tuple[int, ...]:
    status = path.stat()
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns


def _is_identical(first: Path, second: Path) -> bool:
    filecmp.clear_cache()
    try:
        return filecmp.cmp(first, second, shallow=False)
    except PermissionError:
        return False


def _copy_permissions(source: Path, target: Path) -> None:
    status = source.stat()
    for owner in (-1, status.st_uid) if os.name == "posix" else ():
        with suppress(OSError):  # only root may change the owner; a member may set the group
            os.chown(target, owner, status.st_gid)
    with suppress(PermissionError):  # FAT has no modes
        shutil.copymode(source, target)


def _link_if_absent(source: Path, target: Path) -> bool:
    """Create `target` from `source` and return True, unless `target` exists."""
    try:
        os.link(source, target)
    except OSError:  # it exists, or no hard link is possible here
        if target.exists():
            return False
        _move_file(source, target)
    return True


def _move_file(source: Path, target: Path) -> None:
    """Replace `target` atomically, even if `source` is on another file system."""
    try:
        os.replace(source, target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        with _open_staging_directory(target.parent) as directory:
            os.replace(shutil.copy2(source, directory, follow_symlinks=False), target)


def _restore_file(path: Path, backup_path: Path | None) -> None:
    """Undo one step of a commit. `backup_path` is None if `path` did not exist."""
    try:
        if backup_path:
            _move_file(backup_path, path)
        else:
            path.unlink()
    except OSError as error:
        raise InputError(f"cannot roll back {path} after an error: {error.strerror}") from None


@contextmanager
def _convert_os_error(path: Path) -> Iterator[None]:
    try:
        yield
    except FileExistsError, NotADirectoryError:
        raise InputError(f"cannot write {path}: a parent exists and is not a directory") from None
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from None


def encode_compact_json(value: object) -> bytes:
    """Encode `value` as compact UTF-8, since MicroPython does not join escaped surrogates."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()


def serialize_level_lines(levels: Iterable[Json]) -> bytes:
    """Encode `levels` as a JSON list with one level per line, so that each can be parsed alone."""
    return b"".join(encode_level_lines(levels))


def encode_level_lines(levels: Iterable[Json]) -> Iterator[bytes]:
    """Yield `serialize_level_lines` in chunks: one per level, then the closing bracket."""
    prefix = b"[\n"
    for level in levels:
        yield prefix + json.dumps(level, separators=(",", ":")).encode()
        prefix = b",\n"
    yield prefix.removeprefix(b",\n") + b"\n]\n"
