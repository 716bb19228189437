"""The editor's tools, properties and commands for Arrow Pick & Match."""

from math import ceil

from gameplay.arrow_pick.level import (
    DEFAULT_SEATS,
    MAX_PASSENGERS,
    MAX_PATHS,
    MAX_SEATS,
    MAX_SIDE,
    parse_level_json,
)
from gameplay.arrow_pick.studio.editing import annotations, board, passengers, repair, strokes
from gameplay.arrow_pick.studio.editing.fill_mask import (
    has_fill_mask,
    record_fill_mask,
    remove_fill_mask,
)
from gameplay.arrow_pick.studio.editing.paths import (
    PathEditor,
    get_path_cells,
    has_passengers,
    has_tray,
)
from gameplay.arrow_pick.studio.generator import shapes
from gameplay.arrow_pick.studio.validation.errors import MAX_LIVES
from gameplay.arrow_pick.tray import MATCH_SIZE
from gameplay.core.game import Option
from gameplay.core.values import Json
from gameplay.design.editing import (
    BRUSH_ICON,
    ERASER_ICON,
    EditorSupport,
    EditorTool,
    LevelCommand,
    LevelProperty,
    PieceProperty,
    QueueProperty,
    update_keys,
)
from gameplay.design.studio import format_count

_DRAW_ICON = "M4 20v-8h9V6h8M17 2l4 4-4 4"
_MOVE_ICON = "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3"
_REVERSE_ICON = "M8 20V5M4 9l4-4 4 4M16 4v15M12 15l4 4 4-4"

_TOOLS = (
    EditorTool(
        "Draw",
        "Drag from tail to head. Drag either end of a path to change its length.",
        _DRAW_ICON,
        strokes.draw_path,
        True,
    ),
    EditorTool("Move", "Drag a path to empty cells.", _MOVE_ICON, strokes.move_path),
    EditorTool("Reverse", "Tap a path to turn it round.", _REVERSE_ICON, strokes.reverse_paths),
    EditorTool("Paint", "Pick a colour, and tap paths.", BRUSH_ICON, strokes.paint_paths, True),
    EditorTool("Erase", "Tap a path to take it away.", ERASER_ICON, strokes.erase_paths),
)
_PROPERTIES = (
    LevelProperty(
        Option("Width", None, "Cells across.", 2, MAX_SIDE),
        lambda level: parse_level_json(level).cols,
        lambda level, cols: board.resize_board(level, cols=cols),
    ),
    LevelProperty(
        Option("Height", None, "Cells down.", 2, MAX_SIDE),
        lambda level: parse_level_json(level).rows,
        lambda level, rows: board.resize_board(level, rows=rows),
    ),
    LevelProperty(
        Option("Tray", False, "Cars park there, and match in threes."),
        has_tray,
        board.set_tray_enabled,
    ),
    LevelProperty(
        Option("Tray size", None, "A full tray loses the level.", MATCH_SIZE, 99),
        lambda level: parse_level_json(level).tray_capacity if has_tray(level) else None,
        lambda level, size: update_keys(level, trayCapacity=size),
    ),
    LevelProperty(
        Option("Passengers", False, "A queue fills the cars, in place of matching."),
        lambda level: has_passengers(level) if has_tray(level) else None,
        passengers.set_passengers_enabled,
    ),
    LevelProperty(
        Option("Lives", None, "A tap on a blocked path costs one.", 0, MAX_LIVES),
        lambda level: parse_level_json(level).lives or 0,
        lambda level, lives: update_keys(level, lives=lives or None),
        enabled_value=3,
    ),
    LevelProperty(
        Option("Seconds", None, "A time limit.", 0, 3600),
        lambda level: ceil(parse_level_json(level).time_seconds),
        lambda level, seconds: update_keys(level, levelTime=seconds or None),
        enabled_value=30,
    ),
    LevelProperty(
        Option("Keep shape", False, "Fill stays inside this outline."),
        has_fill_mask,
        lambda level, is_enabled: (
            record_fill_mask(level) if is_enabled else remove_fill_mask(level)
        ),
    ),
)


def _set_path_key(level: Json, index: int, key: str, value: object) -> Json:
    editor = PathEditor(level)
    editor.set_key(index, key, value)
    return editor.to_level()


def _read_hidden(level: Json, index: int) -> bool | None:
    """Return None for a path that has no colour to hide."""
    path = parse_level_json(level).paths[index]
    return path.is_hidden if path.color or path.is_hidden else None


_PATH_PROPERTIES = (
    PieceProperty(
        Option("Frozen", None, "It thaws once this many paths have left.", 0, MAX_PATHS),
        lambda level, index: parse_level_json(level).paths[index].frozen,
        lambda level, index, count: _set_path_key(level, index, "frozen", count or None),
        enabled_value=1,
    ),
    PieceProperty(
        Option("Hidden", False, "Its colour shows “?” until it is unblocked."),
        _read_hidden,
        lambda level, index, is_on: _set_path_key(level, index, "hidden", bool(is_on) or None),
    ),
    PieceProperty(
        Option("Seats", None, "Passengers that it carries.", 1, MAX_SEATS),
        lambda level, index: (
            parse_level_json(level).paths[index].seats if has_passengers(level) else None
        ),
        lambda level, index, count: _set_path_key(
            level, index, "seats", None if count == DEFAULT_SEATS else count
        ),
    ),
)
_QUEUE = QueueProperty(
    "Passenger queue",
    Option("Count", None, "Passengers in this group.", 1, MAX_PASSENGERS),
    passengers.read_runs,
    passengers.write_runs,
    passengers.suggest_run,
    passengers.generate_passengers,
)


def _describe_size(raw_level: Json) -> tuple[int, str]:
    level = parse_level_json(raw_level)
    path_count = len(level.paths)
    return path_count, f"{format_count(path_count, 'path')}, {level.cols}x{level.rows}"


EDITING = EditorSupport(
    title="Arrow Pick & Match",
    blank_level={"row": 8, "col": 7, "arrows": []},
    tools=_TOOLS,
    properties=_PROPERTIES,
    commands=(
        LevelCommand(
            "Fill", "Fill the empty cells so that the level can be won.", board.fill_board
        ),
        LevelCommand("Clear", "Erase every path.", board.clear_board),
    ),
    list_swatches=annotations.get_swatches,
    find_errors=annotations.get_error_annotations,
    describe_unsolvable=annotations.get_unsolvable_annotations,
    repair_level=repair.repair_level,
    get_display_level=annotations.get_display_level,
    get_cell_rects=annotations.get_cell_rects,
    get_piece_at=annotations.get_path_at_cell,
    get_move_cells=lambda state, path: [get_path_cells(state.level, path)],
    apply_shape=board.apply_shape,
    shape_names=shapes.SHAPE_NAMES,
    record_shape=record_fill_mask,
    piece_properties=_PATH_PROPERTIES,
    list_piece_cells=lambda state, path: get_path_cells(state.level, path),
    get_concealed_colors=annotations.get_concealed_colors,
    get_cell_labels=annotations.get_cell_labels,
    queue=_QUEUE,
    describe_size=_describe_size,
)
