"""Draws a board and its solution as a `Diagram`."""

from itertools import groupby

from gameplay.arrow_pick.level import (
    DIRECTION_DELTAS,
    Level,
    Path,
    get_matchable_colors,
    parse_level_json,
)
from gameplay.arrow_pick.skins.palette import get_color_substitutes
from gameplay.core.colors import parse_color
from gameplay.core.puzzle import Move
from gameplay.core.values import Json
from gameplay.design.diagram import (
    BACKGROUND_COLOR,
    FOREGROUND_COLOR,
    PANEL_COLOR,
    Box,
    Diagram,
    DiagramShape,
    Label,
    Point,
    Polyline,
    choose_text_color,
)
from gameplay.design.studio import format_count

_GUTTER = 0.8  # space for the axis labels, in cells
_ICE_COLOR = "#bfeaff"
_MIN_RUNS_PER_ROW = 10
_RUN_PITCH = 0.8  # in cells
_MAX_DRAWN_RUNS = 2000


def create_diagram(level: Json, moves: tuple[Move, ...]) -> Diagram:
    """Draw `level` in file coordinates.

    Each tail is labelled with its position in `moves`, or with its path index if `moves` is empty.
    A path's keys are badges, and the queue is drawn under the board.
    """
    board = _substitute_colors(parse_level_json(level))
    rows, cols = board.rows, board.cols
    shapes: list[DiagramShape] = [Box((_GUTTER + cols / 2, rows / 2), cols, rows, 0.2, PANEL_COLOR)]
    shapes += [Label((_GUTTER + x + 0.5, rows + 0.4), str(x), 0.32) for x in range(cols)]
    shapes += [Label((0.4, rows - y - 0.5), str(y), 0.32) for y in range(rows)]
    move_numbers = {index: move_number for move_number, index in enumerate(moves, 1)}
    for index, path in enumerate(board.paths):
        if path.points:
            shapes += _draw_path(board, path, str(move_numbers.get(index, "") if moves else index))
    for path in board.paths:
        shapes += _draw_badges(board, path) if path.points else ()
    width, height = cols + _GUTTER, rows + _GUTTER
    if board.passengers:
        width = max(width, _GUTTER + _MIN_RUNS_PER_ROW * _RUN_PITCH)
        queue_shapes, height = _draw_queue(board.passengers, width, height)
        shapes += queue_shapes
    caption = (
        f"{format_count(len(moves), 'tap')}, in the order shown" if moves else "paths by index"
    )
    if board.lives:
        caption += f"; {board.lives} {'life' if board.lives == 1 else 'lives'}"
    if board.passengers:
        caption += "; seats on black"
    if any(path.frozen for path in board.paths):
        caption += "; frozen count on ice"
    return Diagram(width, height, shapes, caption)


def _substitute_colors(board: Level) -> Level:
    """Return `board` in the colours that the skins display."""
    substitutes = get_color_substitutes(get_matchable_colors(board))
    paths = [
        path._replace(color=path.color and substitutes.get(path.color, path.color))
        for path in board.paths
    ]
    passengers = board.passengers and tuple(
        substitutes.get(color, color) for color in board.passengers
    )
    return board._replace(paths=tuple(paths), passengers=passengers)


def _draw_badges(board: Level, path: Path) -> list[DiagramShape]:
    """Draw a badge for each key of `path`, in a row across the path, beside its tail."""
    badges = [
        (text, color)
        for is_shown, text, color in (
            (board.passengers is not None, str(path.seats), BACKGROUND_COLOR),
            (path.frozen, str(path.frozen), _ICE_COLOR),
            (path.is_hidden, "?", "#69738f"),
        )
        if is_shown
    ]
    tail = path.points[0]
    corner = next((point for point in path.points if point != tail), tail._replace(y=tail.y - 1))
    dx, dy = (corner.x > tail.x) - (corner.x < tail.x), (corner.y > tail.y) - (corner.y < tail.y)
    x, y = _get_cell_center(board, tail.x, tail.y)
    shapes: list[DiagramShape] = []
    for index, (text, color) in enumerate(badges):
        offset = 0.33 * (index - (len(badges) - 1) / 2)
        center = (x + 0.54 * dx + offset * abs(dy), y + 0.54 * dy + offset * abs(dx))
        shapes += [
            Box(center, max(0.34, 0.16 * len(text) + 0.06), 0.34, 0.1, color),
            Label(center, text, 0.27, choose_text_color(color)),
        ]
    return shapes


def _draw_queue(
    passengers: tuple[str, ...], width: float, top: float
) -> tuple[list[DiagramShape], float]:
    """Draw each run as a disc with its count, in reading order. Also return the bottom edge."""
    runs = [(color, len(list(run))) for color, run in groupby(passengers)]
    title = f"{format_count(len(passengers), 'passenger')}, front first"
    if len(runs) > _MAX_DRAWN_RUNS:
        runs, title = runs[:_MAX_DRAWN_RUNS], f"{title}; the first {_MAX_DRAWN_RUNS} runs"
    shapes: list[DiagramShape] = [Label(((_GUTTER + width) / 2, top + 0.4), title, 0.36)]
    runs_per_row, y = int((width - _GUTTER) / _RUN_PITCH + 0.01), top
    for index, (raw_color, count) in enumerate(runs):
        row, column = divmod(index, runs_per_row)
        x, y = _GUTTER + (column + 0.5) * _RUN_PITCH, top + (row + 1.5) * _RUN_PITCH
        color = parse_color(raw_color) or FOREGROUND_COLOR
        shapes += [
            Box((x, y), 0.7, 0.7, 0.35, color),
            Label((x, y), str(count), 0.36, choose_text_color(color)),
        ]
    return shapes, y + _RUN_PITCH / 2


def _draw_path(board: Level, path: Path, text: str) -> list[DiagramShape]:
    color = parse_color(path.color) or FOREGROUND_COLOR
    points = tuple(_get_cell_center(board, point.x, point.y) for point in path.points)
    (x, y), (dx, dy) = points[-1], DIRECTION_DELTAS[path.direction]
    chevron = tuple(
        (x + dx * forward + dy * sideways, y + dy * forward + dx * sideways)
        for forward, sideways in ((-0.08, 0.18), (0.14, 0), (-0.08, -0.18))
    )
    label = Label(points[0], text, 0.4 if len(text) < 3 else 0.3, choose_text_color(color))
    if not board.has_tray:  # thin lines separate adjacent paths of the same colour
        arrowhead = tuple(
            (x + 1.6 * (chevron_x - x), y + 1.6 * (chevron_y - y))
            for chevron_x, chevron_y in chevron
        )
        tail: list[DiagramShape] = [Box(points[0], 0.74, 0.74, 0.37, color), label] if text else []
        return [
            Polyline(points, 0.2, color),
            Polyline(arrowhead, 0.2, color),
            *tail,
        ]
    return [
        Polyline(points, 0.74, color),
        Polyline(chevron, 0.11, choose_text_color(color)),
        label,
    ]


def _get_cell_center(board: Level, x: int, y: int) -> Point:
    """Return the diagram position of cell (x, y), clamped to one cell outside the board."""
    return _GUTTER + min(max(x, -1), board.cols) + 0.5, min(max(y, -1), board.rows) + 0.5
