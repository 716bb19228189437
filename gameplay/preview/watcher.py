"""Detects changes to a set of files, and waits for one."""

import time
from collections.abc import Iterable
from pathlib import Path

import watchfiles

FileSignature = tuple[int, int, int] | None


class FileWatcher:
    """Detects changes by comparing each file's mtime, ctime and size.

    File system events, which some drives lack, only end a `wait` early.
    """

    def __init__(self, files: Iterable[Path]) -> None:
        self._signatures = {file: _read_signature(file) for file in files}
        self._is_marked_changed = False

    def has_changed(self) -> bool:
        return self._is_marked_changed or any(
            _read_signature(file) != signature for file, signature in self._signatures.items()
        )

    def mark_changed(self) -> None:
        self._is_marked_changed = True

    def reset(self) -> None:
        """Record the current signatures. Call it before reading, to detect a concurrent write."""
        self._is_marked_changed = False
        self._signatures = {file: _read_signature(file) for file in self._signatures}

    def set_files(self, files: Iterable[Path]) -> None:
        self._signatures = {
            file: self._signatures.get(file) or _read_signature(file) for file in files
        }

    def wait(self, timeout_seconds: float) -> None:
        """Block until a file changes, or for about `timeout_seconds`."""
        deadline = time.monotonic() + timeout_seconds
        # Directories are watched, since many programs save by replacing the file.
        directories = {
            file.resolve().parent for file, signature in self._signatures.items() if signature
        }
        events = watchfiles.watch(
            *directories,
            watch_filter=None,
            debounce=200,
            step=15,
            rust_timeout=100,
            yield_on_timeout=True,
            recursive=False,
            ignore_permission_denied=True,
        )
        while not self.has_changed() and time.monotonic() < deadline:
            try:
                next(events)
            except OSError, RuntimeError, StopIteration:  # the directory is deleted or unwatchable
                time.sleep(0.1)


def _read_signature(file: Path) -> FileSignature:
    try:
        stat_result = file.stat()
    except OSError, ValueError:
        return None
    return stat_result.st_mtime_ns, stat_result.st_ctime_ns, stat_result.st_size
