"""The editor's state and the operations on it, independent of HTTP and the browser."""

import json
import secrets
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from gameplay.core import registry
from gameplay.core.errors import InputError
from gameplay.core.puzzle import Move
from gameplay.core.values import Json
from gameplay.design.editing import Cell, EditorSupport, EditorTool, update_keys
from gameplay.design.studio import format_count, require_studio_field
from gameplay.design.tutorial import trace_tutorial
from gameplay.editor.analysis.level_analysis import WINNABLE, AnalysisRequest, AnalysisResult
from gameplay.editor.analysis.preview_style import PreviewStyle, get_style_keys
from gameplay.editor.analysis.worker import AnalysisWorker
from gameplay.editor.forms.texts import list_csv_paths
from gameplay.editor.state.creative_selection import CreativeSelection, isolate_creative
from gameplay.editor.state.document import Document
from gameplay.editor.state.history import Revision
from gameplay.editor.state.levels import LevelList
from gameplay.editor.state.playtest import PlaytestSession
from gameplay.preview.watcher import FileWatcher
from gameplay.variant.field_types import ParseContext
from gameplay.variant.problems import get_value_at
from gameplay.variant.validation import validate_keys

# Keys computed from the board, which any edit invalidates.
_DERIVED_KEYS = dict.fromkeys(("solution", "par", "difficulty"))


class Editor:
    _options: dict[str, str]  # by axis, of the creative that `style` was read from
    style: PreviewStyle
    levels: LevelList
    asset_files: list[Path]  # the images, sounds and fonts that the variant references

    def __init__(self, path: Path, on_change: Callable[[], None] = lambda: None) -> None:
        """Open `path`. `on_change` is called from the worker thread on each analysis result."""
        self.document = Document(path)
        self.document_id = 0  # changes when another file is opened, but not on Save As
        self.on_change = on_change
        self.level_index = 0  # of the selected level
        self.creative = CreativeSelection()
        self.files_revision = ""  # changes whenever a file that the variant references does
        self.playtest: PlaytestSession | None = None
        self.anchor_cell: Cell | None = None  # the first of a tool's two taps
        self._selection: tuple[int, int] | None = None  # a level index and a piece
        self.language = "en"  # of the texts in the form
        self.notice = self.document.startup_notice
        self.worker = AnalysisWorker(on_change)
        self._requests: dict[int, tuple[Json, AnalysisRequest]] = {}  # by `id(level)`
        self._selected_request: AnalysisRequest | None = None
        self._watcher = FileWatcher([])  # of the files that the variant references
        self._sync_with_variant(force_reload=True)

    def open_document(self, path: Path) -> None:
        """Replace the document with `path`. Unsaved changes stay in the old file's sidecar.

        Raises `InputError`, and keeps the old document, if they cannot be written or `path` cannot
        be locked or read.
        """
        if self.document.is_opened_by(path):
            return
        self.document.persist_unsaved()
        old_document, self.document = self.document, Document(path)
        old_document.close()
        self.document_id += 1
        self.level_index, self.language, self.creative = 0, "en", CreativeSelection()
        self.playtest = self.anchor_cell = self._selection = None
        self.notice = self.document.startup_notice
        self._sync_with_variant(force_reload=True)

    def close(self) -> None:
        self.worker.close()
        self.document.close()

    @property
    def variant(self) -> Json:
        """The variant that the form edits: the file's, or that of the selected `matrix` option."""
        return self.creative.get_edited_variant(self.document.variant)

    @property
    def directory(self) -> Path:
        return self.document.path.parent

    @property
    def level(self) -> Json:
        if not self.levels.all:
            raise InputError("Add a level first.")
        return self.levels.all[self.level_index]

    @property
    def game(self) -> str:
        return str(registry.detect_game(self.level))

    @property
    def editing(self) -> EditorSupport:
        return require_editing(self.game)

    @property
    def effective_level(self) -> Json:
        return self.style.apply_skin_rules(self.game, self.level)

    @property
    def selected_piece(self) -> int | None:
        """The piece whose properties the form shows. An edit may since have removed it."""
        level_index, piece = self._selection or (None, None)
        return piece if level_index == self.level_index else None

    @selected_piece.setter
    def selected_piece(self, piece: int | None) -> None:
        self._selection = None if piece is None else (self.level_index, piece)

    def get_request(self, level: Json) -> AnalysisRequest:
        if id(level) not in self._requests:
            game = str(registry.detect_game(level))
            json_texts = (
                json.dumps(self.style.apply_skin_rules(game, level)),
                json.dumps(self.style.get_options(game)),
            )
            self._requests[id(level)] = level, AnalysisRequest(game, *json_texts)
        return self._requests[id(level)][1]

    def get_image_key(self, level: Json) -> str:
        """Return a cache key that changes whenever the rendered image of `level` may change."""
        return f"{hash(self.get_request(level)):x}-{self.style.cache_key}"

    def find_level_by_image_key(self, key: str) -> Json | None:
        return next((level for level in self.levels.all if self.get_image_key(level) == key), None)

    def get_level_status(self, level: Json) -> str:
        return self.worker.get_result(self.get_request(level)).status

    def get_analysis(self) -> AnalysisResult:
        """Return the possibly incomplete analysis of the selected level or playtest position."""
        remaining_moves = self.playtest.get_remaining_solution() if self.playtest else None
        if remaining_moves is not None:
            return AnalysisResult(WINNABLE, solution=tuple(remaining_moves), is_complete=True)
        return self.worker.get_result(self._get_primary_request())

    def update_variant(
        self, variant: Json, level_index: int | None = None, gesture_id: object = None
    ) -> None:
        """Replace `self.variant` as one undo step, and select `level_index` if it is given.

        If an option of `matrix` is selected, the differences are stored in its patch.
        """
        self.level_index = self.level_index if level_index is None else level_index
        old_variant = self.document.variant
        variant = self.creative.apply_edit(old_variant, variant, self.directory)
        if option := self.creative.get_edited_option(old_variant):
            key_path = ("matrix", *option, "levels")
            if get_value_at(variant, key_path) and not get_value_at(old_variant, key_path):
                self.notice = (
                    f"“{' · '.join(option)}” now has its own levels. {self.notice}".strip()
                )
        self.update_document(variant, gesture_id)

    def update_document(self, variant: Json, gesture_id: object = None) -> None:
        """Replace the whole variant, with its `matrix`, as one undo step."""
        revision = Revision(variant, self.level_index)
        self.document.history.push(revision, self._scope_gesture(gesture_id))
        self.refresh()

    def update_level(self, level: Json, gesture_id: object = None, is_stroke: bool = False) -> None:
        """Replace the selected level, and set `notice` to the edit's side effects."""
        levels = self._get_levels_before(gesture_id)
        old_level = levels.all[self.level_index]
        if level == old_level:
            self.update_variant(levels.variant, gesture_id=gesture_id)
            return
        level, self.notice = self._check_tutorial(old_level, level, is_stroke)
        if file_name := levels.get_source_file_name(self.level_index):
            notice = f"The levels of {file_name} were copied into this ad. That file is unchanged."
            self.notice = f"{notice} {self.notice}".strip()
        self.update_variant(
            levels.splice(self.level_index, 1, [update_keys(level, **_DERIVED_KEYS)]),
            gesture_id=gesture_id,
        )

    def apply_stroke(
        self, tool: EditorTool, cells: Sequence[Cell], color: str, gesture_id: object
    ) -> None:
        """Apply `tool` to the level as it was at the start of `gesture_id`.

        The page resends all of `cells` each time that a drag grows.
        """
        level = self._get_levels_before(gesture_id).all[self.level_index]
        try:
            changed_level = tool.apply(level, cells, color)
        except InputError:
            self.update_level(level, gesture_id)
            raise
        self.update_level(changed_level, gesture_id, is_stroke=True)

    def refresh(self) -> None:
        """Update derived state. Call it after changing the variant, selection or playtest."""
        self._sync_with_variant(force_reload=False)

    def poll_files(self) -> bool:
        """Reload the document and its referenced files if any changed. Return True if so."""
        old_variant, has_changed = self.document.variant, self.document.poll_file()
        if self.document.variant is not old_variant:
            self.notice = f"{self.document.path.name} was changed on disk, and has been loaded."
        if has_changed or self._watcher.has_changed():
            self._sync_with_variant(force_reload=True)
            return True
        return False

    def _check_tutorial(self, old_level: Json, level: Json, is_stroke: bool) -> tuple[Json, str]:
        """Return `level` without the tutorial steps that the edit has invalidated, and a notice.

        With `is_stroke` the user changed that very piece, often temporarily, so every step stays.
        """
        old_colors, new_colors = map(self._get_tutorial_colors, (old_level, level))
        is_same = [old == new for old, new in zip(old_colors, new_colors)]
        valid_count = [*is_same, False].index(False)
        if is_stroke and not all(is_same):
            return level, f"Move {valid_count + 1} of the tutorial now takes another colour."
        if not is_stroke and valid_count < len(old_colors):
            level = update_keys(level, tutorial=level.get("tutorial", [])[:valid_count] or None)
        removed_count = _count_tutorial_steps(old_level) - _count_tutorial_steps(level)
        if not removed_count:
            return level, ""
        moves = format_count(removed_count, "move")
        return level, f"The tutorial lost {moves}, which no longer fitted the board."

    def _get_tutorial_colors(self, level: Json) -> list[str]:
        if not (level.get("tutorial") and self.editing.get_moved_color):
            return []
        played_level, options = (
            self.style.apply_skin_rules(self.game, level),
            self.style.get_options(self.game),
        )
        return trace_tutorial(played_level, options, self.editing.get_moved_color)

    def _scope_gesture(self, gesture_id: object) -> object:
        """Return an id that keeps one gesture from spanning two options of `matrix`."""
        option = self.creative.get_edited_option(self.document.variant)
        return None if gesture_id is None else (gesture_id, option)

    def _get_levels_before(self, gesture_id: object) -> LevelList:
        variant = self.document.history.get_variant_before(self._scope_gesture(gesture_id))
        if variant is self.document.variant:
            return self.levels
        return LevelList(self.creative.get_edited_variant(variant), self.document.path)

    def _sync_with_variant(self, force_reload: bool) -> None:
        options = self.creative.get_options(self.document.variant)
        if force_reload or self.levels.variant is not self.variant or options != self._options:
            self._options = options
            self._read_variant(force_reload)
        self.level_index = max(0, min(self.level_index, len(self.levels.all) - 1))
        requests = [self.get_request(level) for level in self.levels.all]
        old_request = self._selected_request
        self._selected_request = requests[self.level_index] if requests else None
        if old_request != self._selected_request:
            self.playtest = self.anchor_cell = None
        self.worker.set_requests(self._get_primary_request() if requests else None, requests)

    def _read_variant(self, force_reload: bool) -> None:
        path = self.document.path
        keys = get_style_keys(isolate_creative(self.document.variant, self._options))
        if have_files_changed := force_reload or self._watcher.has_changed():
            self.files_revision = secrets.token_hex(4)
        if have_files_changed or keys != self.style.keys:
            self._watcher.reset()
            self.style, self._requests = PreviewStyle(keys, path), {}
        self.levels = LevelList(self.variant, path)
        level_ids = set(map(id, self.levels.all))
        self._requests = {key: entry for key, entry in self._requests.items() if key in level_ids}
        other_files = _list_csv_and_patch_files(self.document.variant, path)
        scene_context = ParseContext(path.parent)
        validate_keys({"scene": self.variant.get("scene")}, scene_context)
        self.asset_files = [*self.style.files, *scene_context.files]
        self._watcher.set_files([*self.asset_files, *self.levels.files, *other_files])

    def _get_primary_request(self) -> AnalysisRequest:
        moves: list[Move] = self.playtest.moves if self.playtest else []
        return self.get_request(self.level)._replace(moves=json.dumps(moves))


def _list_csv_and_patch_files(variant: Json, path: Path) -> list[Path]:
    """Return the referenced files, readable or not, that `PreviewStyle` and `LevelList` omit."""
    files = list_csv_paths(variant, path.parent)
    for patches in _list_objects(variant.get("matrix")):
        for patch in _list_objects(patches):
            context = ParseContext(path.parent)
            validate_keys({key: patch.get(key) for key in ("assets", "scene")}, context)
            files += (
                context.files + LevelList(patch, path).files + list_csv_paths(patch, path.parent)
            )
    return files


def _list_objects(parent: object) -> list[Json]:
    values = parent.values() if isinstance(parent, dict) else ()
    return [value for value in values if isinstance(value, dict)]


def _count_tutorial_steps(level: Json) -> int:
    tutorial = level.get("tutorial")
    return len(tutorial) if isinstance(tutorial, list) else int(bool(tutorial))


def require_editing(game: str) -> EditorSupport:
    if game not in registry.GAME_IDS:
        raise InputError(f"Unknown game {game!r}.")
    editing: EditorSupport = require_studio_field(game, "editing", "Editing a level")
    return editing


def generate_seed() -> str:
    return secrets.token_hex(8)


def find_by_name(candidates: Sequence[Any], name: str) -> Any:
    """Return the tool, property or command called `name`, or raise `InputError`."""
    for candidate in candidates:
        if candidate.name == name:
            return candidate
    raise InputError(f"This level has no {name}.")
