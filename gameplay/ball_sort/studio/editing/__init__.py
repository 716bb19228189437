"""The `EditorSupport` record of Ball Sort."""

from math import ceil

from gameplay.ball_sort.config import (
    MAX_CAPACITY,
    MAX_COLORS,
    MAX_MOVES,
    MAX_SECONDS,
    MAX_TUBES,
    POUR,
    TOP_BALL_ONLY,
    parse_config,
)
from gameplay.ball_sort.rules import init
from gameplay.ball_sort.studio.editing import annotations, repair, tube_settings, tubes
from gameplay.core.game import Option
from gameplay.core.values import Json
from gameplay.design.editing import (
    BRUSH_ICON,
    ERASER_ICON,
    EditorSupport,
    EditorTool,
    LevelCommand,
    LevelProperty,
    update_keys,
)
from gameplay.design.studio import format_count

_SWAP_ICON = "M4 8h15l-4-4M20 16H5l4 4"

_TOOLS = (
    EditorTool(
        "Paint",
        "Tap or drag to add balls, or to repaint them.",
        BRUSH_ICON,
        tubes.paint_cells,
        True,
    ),
    EditorTool(
        "Swap",
        "Drag a ball onto another, or tap both.",
        _SWAP_ICON,
        tubes.swap_balls,
        joins_taps=True,
    ),
    EditorTool(
        "Erase", "Tap a ball, or an empty tube, to take it away.", ERASER_ICON, tubes.erase_cells
    ),
)
_PROPERTIES = (
    LevelProperty(
        Option("Colours", None, "Each comes with a tube's worth of balls.", 0, MAX_COLORS),
        lambda level: len(set(b"".join(init(level).board))),
        tubes.set_color_count,
    ),
    LevelProperty(
        Option("Tubes", None, "More empty tubes make it easier.", 1, MAX_TUBES),
        lambda level: len(init(level).board),
        tubes.set_tube_count,
    ),
    LevelProperty(
        Option("Tube height", None, "The balls in a full tube.", 2, MAX_CAPACITY),
        lambda level: parse_config(level).capacity,
        tubes.set_capacity,
    ),
    LevelProperty(
        Option("Move limit", None, "Running out loses the level.", 0, MAX_MOVES),
        lambda level: parse_config(level).max_moves or 0,
        lambda level, limit: update_keys(level, maxMoves=limit or None),
        enabled_value=20,
    ),
    LevelProperty(
        Option("Seconds", None, "A time limit.", 0, MAX_SECONDS),
        lambda level: ceil(parse_config(level).time_limit or 0),
        lambda level, seconds: update_keys(level, levelTime=seconds or None),
        enabled_value=60,
    ),
    LevelProperty(
        Option("Pour", False, "A move carries all of the top colour."),
        lambda level: parse_config(level).pours,
        lambda level, is_pour_rule: update_keys(
            level, moveRule=POUR if is_pour_rule else TOP_BALL_ONLY
        ),
    ),
    LevelProperty(
        Option("Hidden", False, "Players see ? until a ball is on top."),
        lambda level: parse_config(level).hidden,
        lambda level, is_hidden: update_keys(level, hidden=bool(is_hidden) or None),
    ),
    LevelProperty(
        Option("Fixed layout", False, "Turn it off to fit the rows to each screen."),
        lambda level: tube_settings.has_positions(level) or None,
        lambda level, is_fixed: level if is_fixed else tube_settings.remove_positions(level),
    ),
)


def _describe_size(level: Json) -> tuple[int, str]:
    board = init(level).board
    balls = b"".join(board)
    counts = format_count(len(set(balls)), "colour"), format_count(len(board), "tube")
    return len(balls), ", ".join([format_count(len(balls), "ball"), *counts])


EDITING = EditorSupport(
    title="Ball Sort",
    blank_level={"tubeCapacity": 4, "tubes": [[], [], [], [], []]},
    tools=_TOOLS,
    properties=_PROPERTIES,
    commands=(
        LevelCommand("Shuffle", "Deal the same balls again.", repair.shuffle_level),
        LevelCommand("Clear", "Empty every tube.", tubes.clear_tubes),
    ),
    list_swatches=annotations.list_swatches,
    find_errors=annotations.find_errors,
    describe_unsolvable=annotations.describe_unsolvable,
    repair_level=repair.repair_level,
    get_display_level=lambda level: update_keys(level, hidden=None),
    get_cell_rects=annotations.get_cell_rects,
    get_piece_at=lambda state, cell: cell[0],
    get_move_cells=annotations.get_move_cells,
    get_moved_color=lambda state, move: state.colors[state.board[move[0]][-1]],
    piece_properties=tube_settings.PIECE_PROPERTIES,
    list_piece_cells=annotations.list_slot_cells,
    move_piece=tube_settings.move_tube,
    get_concealed_colors=annotations.get_concealed_colors,
    describe_size=_describe_size,
)
