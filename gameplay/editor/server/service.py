"""Thread-safe access to one `Editor` for the HTTP request handlers."""

import tempfile
import threading
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from gameplay.common.reporting import format_message
from gameplay.core.errors import InputError, OperationError
from gameplay.core.values import Json
from gameplay.editor.analysis.level_analysis import PENDING
from gameplay.editor.forms.messages import format_sentence
from gameplay.editor.forms.text_table import import_texts
from gameplay.editor.forms.texts import add_tutorial_languages
from gameplay.editor.forms.uploads import FILE_KINDS, save_upload
from gameplay.editor.forms.variant_form import find_field, is_by_language
from gameplay.editor.server.exports import Export, ExportJob, VideoJob
from gameplay.editor.server.file_browser import FileBrowser
from gameplay.editor.server.level_table import LevelTable
from gameplay.editor.server.phone import PhonePreview, Scene
from gameplay.editor.server.view import ViewModel
from gameplay.editor.sidecars import sanitize_stem
from gameplay.editor.state import commands
from gameplay.editor.state.editor import Editor
from gameplay.variant.problems import KeyPath, get_value_at
from gameplay.variant.reader import parse_variants
from gameplay.video.options import parse_seconds

_POLL_TIMEOUT_SECONDS = 1  # also the interval at which an idle editor polls its files
_ANALYSIS_WAIT_SECONDS = 0.04  # most results arrive within this, and join the edit's response


class EditorService:
    def __init__(self, path: Path) -> None:
        self._lock = threading.RLock()
        self._version_changed = threading.Condition()
        self._version = 0
        self._editor = Editor(path, self._increment_version)
        # Until the first view, since the other levels' verdicts would delay the page's load.
        self._startup_pause = ExitStack()
        self._startup_pause.enter_context(self._editor.worker.pause())
        self._view_model = ViewModel(self._editor)
        self.export: Export | None = None
        self.phone = PhonePreview()
        self.level_table = LevelTable(self._editor, self._lock, self._apply_change)
        self.files = FileBrowser(path.parent)

    def read[T](self, reader: Callable[[Editor], T]) -> T:
        """Return `reader(editor)`, called under the lock."""
        with self._lock:
            return reader(self._editor)

    def draw[T](self, prepare: Callable[[Editor], Callable[[], T]]) -> T:
        """Call `prepare` under the lock, then run the function that it returns outside the lock.

        Analysis is paused meanwhile, but edits are not blocked.
        """
        with self._editor.worker.pause():
            return self.read(prepare)()

    def poll_view(self, known_version: int = -1) -> Json:
        """Long-poll for a view whose version differs from `known_version`.

        On timeout, only the version is returned. A notice is delivered once.
        """
        with self._version_changed:
            self._version_changed.wait_for(
                lambda: self._version != known_version, _POLL_TIMEOUT_SECONDS
            )
        with self._lock:
            self._startup_pause.close()
            if self._editor.poll_files():
                self._increment_version()
            version, export = self._version, self.export and self.export.describe()
            if version == known_version:
                return {"version": version}
            notice, self._editor.notice = self._editor.notice, ""
            return self._view_model.describe() | {
                "version": version,
                "notice": notice,
                "export": export,
            }

    def run(self, name: str, arguments: Json) -> Json:
        """Run the command `name`, and return the new view with an `error` message or ""."""
        return self._apply_change(lambda editor: commands.run_command(editor, name, arguments))

    def upload(self, key_path: KeyPath, name: str, data: bytes) -> Json:
        """Set the file field at `key_path` or, if that is empty, the selected level's shape."""
        handler = _upload_field_file if key_path else _upload_shape
        return self._apply_change(lambda editor: handler(editor, key_path, name, data))

    def upload_layer_file(self, kind: str, name: str, data: bytes) -> Json:
        """Save a file of `kind` for a later command to reference, and return its `fileName`."""
        try:
            directory = self.read(lambda editor: editor.directory)
            return {"fileName": save_upload(directory, kind, (), name, data), "error": ""}
        except (OperationError, InputError) as error:
            return {"error": format_sentence(error)}

    def import_sheet(self, name: str, data: bytes) -> Json:
        """Apply the texts of a CSV or .xlsx file as one undo step, and return a `summary`."""
        summary = ""

        def apply_sheet(editor: Editor) -> None:
            nonlocal summary
            variant, summary = import_texts(editor.variant, editor.directory, name, data)
            if variant != editor.variant:
                levels = editor.levels.all
                editor.update_variant(add_tutorial_languages(variant, levels, editor.directory))
                editor.document.persist_unsaved()

        response = self._apply_change(apply_sheet)
        return response | {"summary": summary}

    def open_file(self, directory: str, name: str | None) -> Json:
        """Open `name` in `directory`, relative to `files`, or a new ad there if `name` is None."""

        def open_document(editor: Editor) -> None:
            if self.level_table.has_pending_generation:
                raise InputError("Levels are being generated. Open All levels to add or stop them.")
            editor.open_document(self.files.find_document(directory, name))

        return self._apply_change(open_document)

    def start_export(self, job: ExportJob) -> Json:
        """Save the document, since the export reads it from disk, and start `job`."""

        def start(editor: Editor) -> None:
            if isinstance(job, VideoJob) and job.seconds:
                parse_seconds(job.seconds)  # so that the form shows the error at its field
            self._discard_export()
            if not editor.document.is_saved or editor.document.has_conflict:
                commands.run_command(editor, "save", {})
            path, formatter = editor.document.path, editor.levels.formatter
            try:
                parse_variants(editor.document.variant, path)
            except InputError as error:
                raise InputError(formatter.format(error)) from None
            self.export = Export(job, path, formatter, self._increment_version)

        return self._apply_change(start)

    def stop_export(self) -> Json:
        return self._apply_change(lambda editor: self._discard_export())

    def set_phone_scene(self, scene: Scene) -> None:
        with self._lock:
            self.phone.builds.formatter = self._editor.levels.formatter
            document = self._editor.document
            self.phone.set_scene(document.variant, document.path, scene)

    def close(self) -> None:
        with self._lock:
            self._editor.close()
            self._startup_pause.close()
        self.level_table.close()
        if self.export:
            self.export.close()

    def _discard_export(self) -> None:
        """Close the export in the background, since stopping its process can take seconds."""
        if self.export:
            threading.Thread(target=self.export.close, daemon=False).start()
        self.export = None

    def _apply_change(self, change: Callable[[Editor], None]) -> Json:
        with self._lock:
            error_fields: Json = {"error": ""}
            try:
                with self._editor.worker.pause():
                    change(self._editor)
            except (OperationError, InputError) as error:
                message = format_sentence(self._editor.levels.formatter.format(error))
                error_fields = {"error": message, "errorKeyPath": error.key_path}
            self._increment_version()
            with self._version_changed:
                self._version_changed.wait_for(self._has_analysis, _ANALYSIS_WAIT_SECONDS)
            return self.poll_view() | error_fields

    def _has_analysis(self) -> bool:
        return not self._editor.levels.all or self._editor.get_analysis().status != PENDING

    def _increment_version(self) -> None:
        with self._version_changed:
            self._version += 1
            self._version_changed.notify_all()


def _upload_field_file(editor: Editor, key_path: KeyPath, name: str, data: bytes) -> None:
    field = find_field(key_path)
    if field.kind not in FILE_KINDS:
        raise InputError(f"{field.label} is not a file field.")
    file_name = save_upload(editor.directory, field.kind, field.key_path, name, data)
    value: object = file_name
    if field.container == "list":
        old_value = get_value_at(editor.variant, field.key_path) or []
        value = [*(old_value if isinstance(old_value, list) else [old_value]), file_name]
    key_path = (
        (*field.key_path, Path(file_name).stem) if field.container == "map" else field.key_path
    )
    if is_by_language(field, editor.variant):
        key_path = (*field.key_path, editor.language)
    commands.run_command(editor, "set_key", {"key_path": key_path, "value": value})


def _upload_shape(editor: Editor, key_path: KeyPath, name: str, data: bytes) -> None:
    with tempfile.TemporaryDirectory() as directory:
        image_path = Path(directory, sanitize_stem(name) or "image")
        image_path.write_bytes(data)
        try:
            commands.apply_shape_source(editor, image_path)
        except InputError as error:
            message = format_message(
                error, lambda value: name if value in (image_path, str(image_path)) else None
            )
            raise InputError(message) from None
    editor.document.persist_unsaved()
