"""The commands that the page sends by function name. Arguments are validated by type."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, InstanceOf, ValidationError, validate_call

from gameplay.common.files import read_bytes
from gameplay.core import registry
from gameplay.core.errors import InputError
from gameplay.core.game import Option
from gameplay.core.values import Json, parse_number
from gameplay.design import rating
from gameplay.design.editing import (
    Cell,
    ColorRun,
    LevelProperty,
    PieceProperty,
    QueueProperty,
    update_keys,
)
from gameplay.design.options import parse_value
from gameplay.design.tutorial import MAX_STEPS, read_tutorial, validate_with_tutorial
from gameplay.editor.analysis.board_renderer import (
    MAX_IMAGE_SIZE,
    MIN_IMAGE_SIZE,
    ImageSize,
    prepare_level_image,
)
from gameplay.editor.forms import texts as text_form
from gameplay.editor.forms.controls import with_option_labels
from gameplay.editor.forms.generator_form import generate_level
from gameplay.editor.forms.layer_form import get_layer_value, set_layer_value
from gameplay.editor.forms.raw_layer import append_layer, create_geometry, find_layer
from gameplay.editor.forms.texts import add_tutorial_languages, get_custom_texts, get_translations
from gameplay.editor.forms.uploads import MAX_UPLOAD_BYTES
from gameplay.editor.forms.variant_form import find_field, get_displayed_value, set_field_value
from gameplay.editor.state import creative_commands
from gameplay.editor.state.editor import Editor, find_by_name, generate_seed, require_editing
from gameplay.editor.state.playtest import PlaytestSession
from gameplay.variant.field_types import ParseContext
from gameplay.variant.paths import resolve_path
from gameplay.variant.problems import replace_value_at
from gameplay.variant.texts import parse_language_tag
from gameplay.variant.validation import validate_keys
from gameplay.variant.video import MAX_MOVES

EditorInstance = InstanceOf[Editor]
Index = Annotated[int, Field(ge=0)]
StepOffset = Literal[-1, 1]
CellList = Annotated[list[tuple[Index, Index]], Field(min_length=1, max_length=20_000)]
ScreenName = Literal["play", "endCard"]
Orientation = Literal["portrait", "landscape"]
Fraction = Annotated[float, Field(allow_inf_nan=False)]
ImageLength = Annotated[int, Field(ge=MIN_IMAGE_SIZE, le=MAX_IMAGE_SIZE)]
PixelOffset = Annotated[float, Field(ge=-MAX_IMAGE_SIZE, le=MAX_IMAGE_SIZE)]

_REPAIR_TIMEOUT_SECONDS = 10
_NEW_IMAGE_SIZE = 170  # the longer side of a new image layer, in pixels on a phone
# By kind, the keys of a new layer and its size in pixels on a phone.
_NEW_LAYERS = {
    "text": ({"text": "Your text"}, (260, 48)),
    "color": ({"color": "#2f8cff"}, (170, 110)),
}
_UNSET = object()
_CONFLICT_MESSAGE = "That value was changed in another tab or on disk. Your edit was not applied."
_COMMANDS: dict[str, Callable[..., None]] = {}


def run_command(editor: Editor, name: str, arguments: Json) -> None:
    """Run the command `name`. Raises `InputError` with a message for the user."""
    if name not in _COMMANDS:
        raise InputError(f"Unknown command {name!r}.")
    editor.notice = ""
    try:
        _COMMANDS[name](editor, **arguments)
    except ValidationError, IndexError:
        raise InputError("That edit does not match the current document. Try again.") from None
    finally:
        editor.refresh()
    if arguments.get("is_done", True):
        editor.document.persist_unsaved()


def _register_command(function: Callable[..., None]) -> Callable[..., None]:
    """Let the editor's page call `function` by name, with validated arguments."""
    _COMMANDS[function.__name__] = validate_call(function)
    return function


for _command in creative_commands.COMMANDS:
    _register_command(_command)


@_register_command
def undo(editor: EditorInstance) -> None:
    """Undo the last playtest move or, if there is none, the last edit."""
    if editor.playtest and editor.playtest.moves:
        step_playtest(editor, -1)
    elif editor.document.history.can_undo:
        editor.level_index = editor.document.history.undo()


@_register_command
def redo(editor: EditorInstance) -> None:
    if editor.document.history.can_redo:
        editor.level_index = editor.document.history.redo()


@_register_command
def save(editor: EditorInstance, name: str | None = None) -> None:
    document, reason = editor.document, ""
    if name is None or name == document.path.stem:
        reason = document.save()
    else:
        document.save_as(name)
    editor.notice = f"Saved as {document.path.name}. {reason}".strip()


@_register_command
def load_file(editor: EditorInstance) -> None:
    editor.document.load_file()
    editor.notice = "Loaded. Undo restores your changes."


@_register_command
def select_level(editor: EditorInstance, level_index: Index) -> None:
    editor.level_index, editor.playtest, editor.anchor_cell = level_index, None, None


@_register_command
def add_level(editor: EditorInstance, game: str, options: Json | None = None) -> None:
    """Append a blank level or, if `options` is given, a generated one."""
    blank_level = require_editing(game).blank_level
    level = dict(blank_level) if options is None else generate_level(game, options, generate_seed())
    end_index = len(editor.levels.all)
    editor.update_variant(editor.levels.splice(end_index, 0, [level]), end_index)


@_register_command
def copy_level(editor: EditorInstance) -> None:
    next_index = editor.level_index + 1
    editor.update_variant(
        editor.levels.splice(next_index, 0, [update_keys(editor.level, name=None)]), next_index
    )


@_register_command
def remove_level(editor: EditorInstance) -> None:
    if editor.levels.all:
        editor.update_variant(editor.levels.splice(editor.level_index, 1, []))
        editor.notice = "Level deleted. Undo restores it."


@_register_command
def move_level(editor: EditorInstance, source_index: Index, target_index: Index) -> None:
    levels = list(editor.levels.all)
    target_index = min(target_index, len(levels) - 1)
    levels.insert(target_index, levels.pop(source_index))
    start, end = min(source_index, target_index), max(source_index, target_index) + 1
    if source_index != target_index:
        variant = editor.levels.splice(start, end - start, levels[start:end])
        editor.update_variant(variant, target_index)


@_register_command
def apply_stroke(
    editor: EditorInstance,
    tool: str,
    cells: CellList,
    color: str = "",
    gesture_id: str | None = None,
    is_done: bool = True,
) -> None:
    """Apply `tool` to the `cells` of a tap or a drag.

    While `is_done` is false the partial stroke is applied, but its errors are suppressed. For a
    tool with `joins_taps`, a first tap only sets `anchor_cell`.
    """
    selected_tool, anchor_cell = find_by_name(editor.editing.tools, tool), editor.anchor_cell
    color = _resolve_color(editor, color)
    if selected_tool.joins_taps and not is_done:
        return
    editor.anchor_cell = editor.selected_piece = None
    if selected_tool.joins_taps and len(cells) == 1 and anchor_cell is None:
        selected_tool.apply(editor.level, cells, color)
        editor.anchor_cell = cells[0]
        return
    stroke_cells: list[Cell] = (
        [anchor_cell, *cells]
        if selected_tool.joins_taps and anchor_cell and not cells[1:]
        else cells
    )
    try:
        editor.apply_stroke(selected_tool, stroke_cells, color, gesture_id)
    except InputError:
        if is_done:
            raise


def _resolve_color(editor: Editor, color: str) -> str:
    """Return `color`, or the first swatch if `color` is empty and no swatch is automatic.

    `color` need not be among the swatches, since this stroke may have removed its last piece.
    """
    swatches = editor.editing.list_swatches(editor.level)
    return color if color or any(not swatch.color for swatch in swatches) else swatches[0].color


@_register_command
def set_level_property(
    editor: EditorInstance,
    name: str,
    value: bool | int | str,
    level_index: Index | None = None,
    expected: int | None = None,
    tab_id: str = "",  # sent with every field; a setting is always its own undo step
) -> None:
    """Set the property `name` of the selected level.

    The edit is rejected if `level_index` or `expected` is given and is not the current value.
    """
    _validate_level_index(editor, level_index)
    level_property: LevelProperty = find_by_name(editor.editing.properties, name)
    if expected not in (None, level_property.read(editor.level)):
        raise InputError(_CONFLICT_MESSAGE)
    parsed_value = _parse_property_value(level_property.option, value)
    editor.update_level(level_property.write(editor.level, parsed_value))


@_register_command
def step_level_property(editor: EditorInstance, name: str, offset: StepOffset) -> None:
    """Add `offset` to a level property, clamped. A disabled one steps to `enabled_value`."""
    level_property: LevelProperty = find_by_name(editor.editing.properties, name)
    value = level_property.read(editor.level) or 0
    set_level_property(editor, name, _step_property_value(level_property, value, offset))


@_register_command
def select_piece(editor: EditorInstance, cell: tuple[Index, Index] | None = None) -> None:
    """Select the piece at `cell`, whose properties the form then shows. None selects nothing."""
    state = registry.get_game(editor.game).puzzle.create_state(
        editor.effective_level, editor.style.get_options(editor.game)
    )
    editor.selected_piece = cell and editor.editing.get_piece_at(state, cell)
    editor.anchor_cell = None


@_register_command
def drag_piece(
    editor: EditorInstance,
    cell: tuple[Index, Index],
    offset: tuple[PixelOffset, PixelOffset],
    board_size: tuple[ImageLength, ImageLength],
) -> None:
    """Select the piece at `cell`, and move it by `offset` pixels on a board of `board_size`."""
    select_piece(editor, cell)
    piece, move_piece = editor.selected_piece, editor.editing.move_piece
    if piece is not None and move_piece:
        # Only the layout is read, and it does not depend on the pixel ratio.
        skin = prepare_level_image(editor.style, editor.level, ImageSize(*board_size, 0.25))().skin
        editor.update_level(move_piece(editor.level, skin, piece, *offset), is_stroke=True)


@_register_command
def set_piece_property(
    editor: EditorInstance,
    piece: Index,
    name: str,
    value: bool | int | str,
    level_index: Index | None = None,
    expected: int | str | None = None,
    tab_id: str = "",
) -> None:
    """Like `set_level_property`, for a property of `piece`."""
    _validate_level_index(editor, level_index)
    piece_property: PieceProperty = find_by_name(editor.editing.piece_properties, name)
    if expected not in (None, piece_property.read(editor.level, piece)):
        raise InputError(_CONFLICT_MESSAGE)
    if not piece_property.is_color:
        value = _parse_property_value(piece_property.option, value)
    elif value != "":
        _validate_color(editor, name, value)
    editor.update_level(piece_property.write(editor.level, piece, value), is_stroke=True)


@_register_command
def step_piece_property(
    editor: EditorInstance, piece: Index, name: str, offset: StepOffset
) -> None:
    piece_property: PieceProperty = find_by_name(editor.editing.piece_properties, name)
    value = 0 if piece_property.is_color else int(piece_property.read(editor.level, piece) or 0)
    set_piece_property(editor, piece, name, _step_property_value(piece_property, value, offset))


@_register_command
def add_queue_run(editor: EditorInstance, run_index: Index) -> None:
    """Insert the game's suggested run at `run_index` of the level's queue."""
    queue, runs = _read_queue(editor)
    runs.insert(run_index, queue.suggest_run(editor.level))
    editor.update_level(queue.write(editor.level, runs))


@_register_command
def remove_queue_run(editor: EditorInstance, run_index: Index) -> None:
    queue, runs = _read_queue(editor)
    del runs[run_index]
    editor.update_level(queue.write(editor.level, runs))


@_register_command
def move_queue_run(editor: EditorInstance, source_index: Index, target_index: Index) -> None:
    queue, runs = _read_queue(editor)
    runs.insert(target_index, runs.pop(source_index))
    editor.update_level(queue.write(editor.level, runs))


@_register_command
def set_queue_run(
    editor: EditorInstance,
    run_index: Index,
    name: Literal["color", "length"],
    value: int | str,
    level_index: Index | None = None,
    expected: int | str | None = None,
    tab_id: str = "",
) -> None:
    """Like `set_level_property`, for a field of the run at `run_index`."""
    _validate_level_index(editor, level_index)
    queue, runs = _read_queue(editor)
    color, length = runs[run_index]
    if expected not in (None, color if name == "color" else length):
        raise InputError(_CONFLICT_MESSAGE)
    if name == "color":
        _validate_color(editor, "Colour", value)
        runs[run_index] = ColorRun(str(value), length)
    else:
        runs[run_index] = ColorRun(color, _parse_property_value(queue.length_option, value))
    editor.update_level(queue.write(editor.level, runs))


@_register_command
def step_queue_run(editor: EditorInstance, run_index: Index, offset: StepOffset) -> None:
    queue, runs = _read_queue(editor)
    length = max(runs[run_index].length + offset, queue.length_option.minimum)
    set_queue_run(editor, run_index, "length", length)


@_register_command
def generate_queue(editor: EditorInstance) -> None:
    queue, _ = _read_queue(editor)
    editor.update_level(queue.generate(editor.level, generate_seed()))


def _read_queue(editor: Editor) -> tuple[QueueProperty, list[ColorRun]]:
    queue = editor.editing.queue
    runs = queue.read(editor.level) if queue else None
    if queue is None or runs is None:
        raise InputError("This level has no queue.")
    return queue, runs


def _validate_color(editor: Editor, name: str, value: object) -> None:
    if not value or value not in [
        item.color for item in editor.editing.list_swatches(editor.level)
    ]:
        raise InputError(f"{name} must be a colour of the palette or of the level, not {value!r}.")


def _validate_level_index(editor: Editor, level_index: int | None) -> None:
    if level_index not in (None, editor.level_index):
        raise InputError("Another tab has selected a different level. Your edit was not applied.")


def _parse_property_value(option: Option, raw_value: object) -> int:
    with with_option_labels([option]):
        value: int = parse_value(option, raw_value or 0)
    return value


def _step_property_value(setting: LevelProperty | PieceProperty, value: int, offset: int) -> int:
    if setting.enabled_value and not value and offset > 0:
        return setting.enabled_value
    return min(max(value + offset, setting.option.minimum), setting.option.maximum)


@_register_command
def run_level_command(editor: EditorInstance, name: str) -> None:
    editor.update_level(
        find_by_name(editor.editing.commands, name).run(editor.level, generate_seed())
    )


@_register_command
def apply_shape(editor: EditorInstance, name: str) -> None:
    if name not in editor.editing.shape_names:
        raise InputError(f"Unknown shape {name!r}.")
    apply_shape_source(editor, name)


def apply_shape_source(editor: Editor, source: str | Path) -> None:
    """Reshape the selected level to `source`, a built-in shape's name or an image path."""
    if editor.editing.apply_shape is None:
        raise InputError("This game does not support shapes. Add images for the ad under Files.")
    editor.update_level(editor.editing.apply_shape(editor.level, source, generate_seed()))


@_register_command
def repair_level(editor: EditorInstance) -> None:
    """Make the selected level winnable with a small change, and describe it in `notice`."""
    options, effective_level = editor.style.get_options(editor.game), editor.effective_level
    try:
        level, changes = rating.within(
            editor.editing.repair_level(effective_level, options), _REPAIR_TIMEOUT_SECONDS
        )
    except TimeoutError:
        raise InputError("The repair timed out. Try a smaller board.") from None
    level = update_keys(level, par=None)
    if level.get("tutorial") and not _has_valid_tutorial(editor.game, level, options):
        level = update_keys(level, tutorial=None)  # `update_level` reports the removal
    elif not changes and effective_level.get("par") is not None:
        changes = ["removed the stated par"]
    elif not changes:
        raise InputError("No change to the pieces can repair this level.")
    editor.update_level(level)
    if changes:
        summary = " and ".join(filter(None, [", ".join(changes[:-1]), changes[-1]])).capitalize()
        editor.notice = f"{summary}. {editor.notice}".strip()


def _has_valid_tutorial(game: str, level: Json, options: Json) -> bool:
    try:
        return not validate_with_tutorial(game, level, options).flaws
    except InputError:
        return False


@_register_command
def start_playtest(editor: EditorInstance, is_tutorial: bool = False) -> None:
    options = editor.style.get_options(editor.game)
    editor.playtest = PlaytestSession(editor.game, editor.effective_level, options, is_tutorial)
    editor.anchor_cell = None


@_register_command
def start_video_moves(editor: EditorInstance) -> None:
    """Select the level that `video.moves` is played on, and start recording them."""
    level_mode = validate_keys({"levelMode": editor.variant.get("levelMode")}, ParseContext())[
        0
    ].level_mode
    names = [parse_number(level.get("name")) for level in editor.levels.all]
    select_level(editor, names.index(level_mode) if level_mode and level_mode in names else 0)
    editor.refresh()
    options = editor.style.get_options(editor.game)
    editor.playtest = PlaytestSession(editor.game, editor.effective_level, options, False, True)


@_register_command
def save_video_moves(editor: EditorInstance) -> None:
    playtest = _require_playtest(editor)
    if not (playtest.is_video and 0 < len(playtest.moves) <= MAX_MOVES):
        raise InputError(f"A video has from 1 to {MAX_MOVES:,} moves. Record them first.")
    moves = [list(move) if isinstance(move, tuple) else move for move in playtest.moves]
    editor.update_variant(replace_value_at(editor.variant, ("video", "moves"), moves))
    editor.notice = "The video will play these moves."


@_register_command
def stop_playtest(editor: EditorInstance) -> None:
    editor.playtest = None


@_register_command
def apply_touch(editor: EditorInstance, cells: CellList) -> None:
    """In the playtest, press on the first of `cells` and release on the last."""
    playtest = _require_playtest(editor)
    playtest.apply_touch(
        *(editor.editing.get_piece_at(playtest.state, cell) for cell in (cells[0], cells[-1]))
    )


@_register_command
def seek_turn(editor: EditorInstance, turn: Index) -> None:
    _require_playtest(editor).seek_turn(turn, editor.get_analysis().solution)


@_register_command
def step_playtest(editor: EditorInstance, offset: StepOffset) -> None:
    seek_turn(editor, max(0, len(_require_playtest(editor).moves) + offset))


@_register_command
def save_tutorial(editor: EditorInstance) -> None:
    """Store the playtest's moves as the tutorial. An unchanged step keeps its text."""
    moves = [
        list(move) if isinstance(move, tuple) else move for move in _require_playtest(editor).moves
    ]
    if not 0 < len(moves) <= MAX_STEPS:
        raise InputError(f"A tutorial has from 1 to {MAX_STEPS} moves. Play them first.")
    texts = {
        (index, str(old_step.move)): old_step.text
        for index, old_step in enumerate(read_tutorial_steps(editor))
    }
    steps = [
        _create_tutorial_step(move, texts.get((index, str(move))))
        for index, move in enumerate(moves)
    ]
    options = editor.style.get_options(editor.game)
    if not _has_valid_tutorial(editor.game, editor.effective_level | {"tutorial": steps}, options):
        raise InputError("The level cannot be won after these moves. Undo, and play another.")
    _set_tutorial(editor, steps)
    editor.notice = "The hand will show these moves. You can give each one a text."


@_register_command
def remove_tutorial(editor: EditorInstance) -> None:
    _set_tutorial(editor, None)


@_register_command
def set_tutorial_text(
    editor: EditorInstance,
    step: Index,
    text: str,
    level_index: Index | None = None,
    language: str | None = None,
    expected: str | None = None,
    tab_id: str = "",
) -> None:
    """Set the text of tutorial step `step` in `language`, if its current text is `expected`.

    `level_index` and `language` default to the selected ones, which another tab can change.
    """
    level_index = editor.level_index if level_index is None else level_index
    language = parse_language_tag(language or editor.language)
    level = editor.levels.all[level_index]
    steps = read_tutorial(str(registry.detect_game(level)), level)
    translations = get_translations(steps[step].text)
    if expected not in (None, str(translations.get(language, ""))):
        raise InputError(_CONFLICT_MESSAGE)
    translations = replace_value_at(translations, (language,), text or None)
    # A plain string applies to every language, so it is used only for English.
    new_text = translations["en"] if translations.keys() == {"en"} else translations
    tutorial = list(level["tutorial"])
    tutorial[step] = _create_tutorial_step(steps[step].move, new_text)
    level = level | {"tutorial": tutorial}
    variant = editor.levels.splice(level_index, 1, [level])
    variant = add_tutorial_languages(variant, [level], editor.directory)
    editor.update_variant(variant, level_index, ("tutorial", level_index, step, language, tab_id))


def read_tutorial_steps(editor: Editor) -> list[Any]:
    """Return the selected level's tutorial steps, or [] if malformed (the analysis reports it)."""
    try:
        return read_tutorial(editor.game, editor.level)
    except InputError:
        return []


def _create_tutorial_step(move: object, text: object) -> object:
    return {"move": move, "text": text} if text else move


def _set_tutorial(editor: Editor, steps: list[object] | None) -> None:
    level = update_keys(editor.level, tutorial=steps)
    editor.update_variant(editor.levels.splice(editor.level_index, 1, [level]))


def _require_playtest(editor: Editor) -> PlaytestSession:
    if editor.playtest is None:
        raise InputError("No playtest is running.")
    return editor.playtest


@_register_command
def set_key(
    editor: EditorInstance,
    key_path: tuple[str, ...],
    value: Any = None,
    is_typed: bool = False,
    expected: Any = _UNSET,
    tab_id: str = "",
) -> None:
    """Set the field at `key_path`, provided that it still holds `expected` if that is given.

    Consecutive `is_typed` edits of one field from one tab are one undo step.
    """
    if expected not in (_UNSET, get_displayed_value(editor.variant, key_path, editor.directory)):
        raise InputError(_CONFLICT_MESSAGE)
    variant = set_field_value(editor.variant, key_path, value, editor.directory)
    if find_field(key_path).kind == "texts":
        variant = add_tutorial_languages(variant, editor.levels.all, editor.directory)
    editor.update_variant(variant, gesture_id=(key_path, tab_id) if is_typed else None)


@_register_command
def remove_key(
    editor: EditorInstance, key_path: Annotated[tuple[str, ...], Field(min_length=1)]
) -> None:
    """Remove a key that has no form field."""
    match key_path:
        case ("matrix", axis, option, key, *subkeys):
            creative_commands.reset_override(editor, axis, option, [(key, *subkeys)])
        case _:
            editor.update_variant(replace_value_at(editor.variant, key_path, None))


@_register_command
def add_layer(editor: EditorInstance, screen: ScreenName, kind: Literal["text", "color"]) -> None:
    keys, size = _NEW_LAYERS[kind]
    geometry = create_geometry(size, (0.5, 0.25))
    editor.update_variant(append_layer(editor.variant, screen, kind, keys | geometry))


@_register_command
def add_image_layer(
    editor: EditorInstance,
    screen: ScreenName,
    file_name: str,
    center: tuple[Fraction, Fraction] = (0.5, 0.25),
) -> None:
    """Add a layer that is named after `file_name`, and has the aspect ratio of its image."""
    from gameplay.media.image_decoder import decode_image

    path = resolve_path(editor.directory, file_name)
    width, height = decode_image(read_bytes(path, MAX_UPLOAD_BYTES), path.name, 256).size
    scale = _NEW_IMAGE_SIZE / max(width, height)
    keys = {"image": file_name} | create_geometry((width * scale, height * scale), center)
    editor.update_variant(append_layer(editor.variant, screen, path.stem, keys))


@_register_command
def copy_layer(editor: EditorInstance, screen: ScreenName, layer_id: str) -> None:
    keys = find_layer(editor.variant, screen, layer_id).keys
    editor.update_variant(append_layer(editor.variant, screen, layer_id, keys))


@_register_command
def rename_layer(editor: EditorInstance, screen: ScreenName, layer_id: str, name: str) -> None:
    editor.update_variant(find_layer(editor.variant, screen, layer_id).rename(name.strip()))


@_register_command
def remove_layer(editor: EditorInstance, screen: ScreenName, layer_id: str) -> None:
    """Delete a custom layer, or reset a built-in one."""
    layer = find_layer(editor.variant, screen, layer_id)
    editor.update_variant(layer.remove())
    editor.notice = f"Layer {'reset' if layer.is_built_in else 'deleted'}. Undo restores it."


@_register_command
def set_layer_geometry(
    editor: EditorInstance,
    screen: ScreenName,
    layer_id: str,
    orientation: Orientation,
    geometry: dict[Literal["x", "y", "width", "height"], Fraction],
    gesture_id: str | None = None,
) -> None:
    """Move or resize a layer. Consecutive calls with one `gesture_id` are one undo step."""
    layer = find_layer(editor.variant, screen, layer_id)
    values = {str(key): value for key, value in geometry.items()}
    editor.update_variant(layer.set_geometry(orientation, values), gesture_id=gesture_id)


@_register_command
def set_layer_key(
    editor: EditorInstance,
    screen: ScreenName,
    layer_id: str,
    orientation: Orientation,
    key_path: tuple[str, ...],
    value: Any = None,
    language: str | None = None,
    is_shared: bool = True,
    is_typed: bool = False,
    expected: Any = _UNSET,
    tab_id: str = "",
) -> None:
    """Like `set_key`, for a field of a layer. `is_shared` is as in `set_layer_value`."""
    layer, language = find_layer(editor.variant, screen, layer_id), language or editor.language
    if expected not in (_UNSET, get_layer_value(layer, orientation, key_path, language)):
        raise InputError(_CONFLICT_MESSAGE)
    variant = set_layer_value(layer, orientation, key_path, value, language, is_shared)
    gesture_id = (layer.key_path, orientation, key_path, language, tab_id) if is_typed else None
    editor.update_variant(variant, gesture_id=gesture_id)


@_register_command
def set_language(editor: EditorInstance, tag: str) -> None:
    """Select the language of the text fields.

    An invalid `tag` is accepted if the variant has it, so that its texts can be removed.
    """
    is_present = tag in get_custom_texts(editor.variant, editor.directory)
    editor.language = tag if is_present else text_form.parse_language(tag)


@_register_command
def set_text_cell(
    editor: EditorInstance, tag: str, key: str, value: str, expected: Any = _UNSET, tab_id: str = ""
) -> None:
    """Like `set_key` for a text, except that clearing a language's last text keeps the language."""
    key_path = ("texts", tag, key)
    set_key(editor, key_path, value, True, expected, tab_id)
    if tag != "en":
        variant = text_form.add_language(editor.variant, tag, editor.directory)
        editor.update_variant(variant, gesture_id=(key_path, tab_id))


@_register_command
def add_language(editor: EditorInstance, name: str) -> None:
    """Add a language, given by `name` or by tag, to those that the ad supports."""
    tag = text_form.parse_language(name)
    if tag in ("en", *get_custom_texts(editor.variant, editor.directory)):
        raise InputError(f"The table already has {text_form.get_language_name(tag)}.")
    variant = text_form.add_language(editor.variant, tag, editor.directory)
    editor.update_variant(add_tutorial_languages(variant, editor.levels.all, editor.directory))


@_register_command
def remove_language(editor: EditorInstance, tag: str) -> None:
    editor.update_variant(text_form.remove_language(editor.variant, tag, editor.directory))
    editor.notice = f"{text_form.get_language_name(tag)} was removed. Undo restores it."
