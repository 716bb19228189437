"""The edited variant, its file, and the sidecar that stores its unsaved changes."""

import os
from contextlib import suppress
from pathlib import Path

from gameplay.common.files import MAX_JSON_BYTES, OutputExistsError, read_json
from gameplay.core.errors import InputError
from gameplay.core.values import Json
from gameplay.editor.sidecars import (
    Fork,
    find_fork,
    find_unused_path,
    get_sidecar_path,
    is_locked,
    iter_numbered_paths,
    lock_document,
    remove_sidecar,
    sanitize_stem,
    write_derived_file,
    write_fork,
    write_sidecar,
)
from gameplay.editor.state.history import History, Revision
from gameplay.editor.state.source_file import SourceFile, read_source_file, serialize_json
from gameplay.preview.watcher import FileWatcher


class Document:
    path: Path
    _source: SourceFile

    def __init__(self, path: Path) -> None:
        """Open and lock `path`, which need not exist, or the fork that has its edits.

        Raises `InputError` if the file cannot be read, or is open in another editor.
        """
        path, fork_notice = _resolve_fork(path)
        self._lock = lock_document(path)
        try:
            self._attach_file(path)
            self.history = History(self._source.variant)
            restore_notice = (
                "Your unsaved changes were restored." if self._restore_unsaved() else ""
            )
        except BaseException:
            self.close()
            raise
        self.startup_notice = f"{fork_notice} {restore_notice}".strip()

    def is_opened_by(self, path: Path) -> bool:
        """Return whether opening `path` would open this document, directly or as its fork."""
        return _resolve_fork(path)[0].resolve() == self.path.resolve()

    def close(self) -> None:
        self._lock.close()

    @property
    def variant(self) -> Json:
        return self.history.current.variant

    @property
    def is_saved(self) -> bool:
        return self.variant == self._source.variant

    @property
    def has_file(self) -> bool:
        return bool(self._source.digest)

    @property
    def has_conflict(self) -> bool:
        return self._is_outdated or self._is_unreadable

    def persist_unsaved(self) -> None:
        """Write unsaved changes to the sidecar, or remove the sidecar if there are none.

        Raises `InputError` if the directory is not writable.
        """
        if self.is_saved:
            remove_sidecar(self._unsaved_path)
        else:
            content = {
                "from": self._source.digest * (not self.has_conflict),
                "variant": self.variant,
            }
            write_sidecar(self.path, "unsaved", content)

    def poll_file(self) -> bool:
        """Check the file for external changes, and return whether there were any.

        A changed file is loaded, unless there are unsaved changes: that sets `has_conflict`.
        """
        if not self._watcher.has_changed():
            return False
        self._watcher.reset()
        try:
            disk_source = read_source_file(self.path)
        except InputError:
            self._is_unreadable = True
            return True
        was_unreadable, self._is_unreadable = self._is_unreadable, False
        if disk_source.digest == self._source.digest:
            return was_unreadable
        if not disk_source.digest:
            self._source, self._is_outdated = disk_source, False
            with suppress(InputError):  # the next edit reports it
                self.persist_unsaved()
        elif self.is_saved:
            self.load_file()
        else:
            self._is_outdated = True
        return True

    def load_file(self) -> None:
        """Reload the file as an undo step, so that undo restores the unsaved changes."""
        self._attach_file(self.path)
        self.history.push(Revision(self._source.variant))

    def save(self) -> str:
        """Save the variant. Return a notice if it had to be saved as a copy, and otherwise ""."""
        self._watcher.mark_changed()
        self.poll_file()
        if self.is_saved and self.has_file and not self.has_conflict:
            return ""
        if self.has_conflict:
            return self._save_copy("was changed by another program")
        try:
            content = self._source.convert_to_file_content(self.variant)
        except InputError as reason:
            original_path, original_digest = self.path, self._source.digest
            notice = self._save_copy(str(reason))
            write_fork(original_path, Fork(self.path, original_digest))
            return notice
        self._write_file(self.path, content)
        return ""

    def save_as(self, name: str) -> None:
        """Save as `name` in the same directory, so that relative paths stay valid."""
        stem = sanitize_stem(name.strip().removesuffix(".json") + ".json")
        path = self.path.with_name(f"{stem}.json")
        if not stem:
            raise InputError("Enter a file name.")
        if os.path.lexists(path):
            raise InputError(f"{path.name} already exists. Choose another name.")
        if _has_unsaved_work(path):
            raise InputError(f"{path.name} has unsaved changes of its own. Choose another name.")
        self._move_to(path)

    def _save_copy(self, reason: str) -> str:
        """Save under the first unused name like `NAME-edited.json`, and return the notice."""
        original_path = self.path
        for path in iter_numbered_paths(
            original_path.with_name(f"{original_path.stem}-edited.json")
        ):
            if not (os.path.lexists(path) or _has_unsaved_work(path) or is_locked(path)):
                break
        self._move_to(path)
        return f"{original_path.name} {reason}, so it was left unchanged."

    def _move_to(self, path: Path) -> None:
        """Write the variant to the new file `path`, and transfer the lock to it."""
        lock = lock_document(path)
        try:
            self._write_file(path, self.variant)
            lock, self._lock = self._lock, lock
        finally:
            lock.close()

    @property
    def _unsaved_path(self) -> Path:
        return get_sidecar_path(self.path, "unsaved")

    def _attach_file(self, path: Path) -> None:
        self._watcher, self._source = FileWatcher([path]), read_source_file(path)
        self.path, self._is_outdated, self._is_unreadable = path, False, False

    def _write_file(self, path: Path, content: object) -> None:
        data, unsaved_path = serialize_json(content), self._unsaved_path
        if len(data) > MAX_JSON_BYTES:
            raise InputError(f"The file would exceed the limit of {MAX_JSON_BYTES:,} bytes.")
        try:
            write_derived_file(path, data, self.path, force=path == self.path)
        except OutputExistsError:
            raise InputError(f"{path.name} already exists. Choose another name.") from None
        self._attach_file(path)
        self._source = self._source._replace(variant=self.variant)
        remove_sidecar(unsaved_path)

    def _restore_unsaved(self) -> bool:
        """Restore unsaved changes from the sidecar, and return whether there were any.

        An unreadable sidecar is renamed, since the next edit would overwrite it.
        """
        if not self._unsaved_path.is_file():
            return False
        try:
            content = read_json(self._unsaved_path)
            variant, digest = dict(content["variant"]), content["from"]
        except KeyError, TypeError, ValueError:
            self._unsaved_path.rename(
                find_unused_path(self._unsaved_path.with_suffix(".unreadable"))
            )
            return False
        self.history.push(Revision(variant))
        self._is_outdated = not self.is_saved and self._source.digest not in ("", digest)
        return not self.is_saved


def _has_unsaved_work(path: Path) -> bool:
    return get_sidecar_path(path, "unsaved").is_file()


def _resolve_fork(path: Path) -> tuple[Path, str]:
    """Return the file that has the latest edits of `path`, and a notice if there is a fork."""
    original_name, notice, visited = path.name, "", {path}
    while (fork := find_fork(path)) and fork.path not in visited:
        if _has_unsaved_work(path) or read_source_file(path).digest != fork.original_digest:
            return path, f"{path.name} has changed since you saved its edits as {fork.path.name}."
        path = fork.path
        visited.add(path)
        notice = (
            f"Opened {path.name}, which has your edits of {original_name}. To start again from"
            f" the original, rename or delete {path.name}."
        )
    return path, notice
