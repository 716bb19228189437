"""Level types, the level parser, and the game's variant options.

The parser accepts invalid values where it can, so that the validator can report every error.
"""

import math
from typing import Literal, NamedTuple

from gameplay.core.colors import parse_piece_color
from gameplay.core.errors import InputError, create_piece_error
from gameplay.core.game import ArtSlot, Option
from gameplay.core.level_json import Background, find_levels, read_background
from gameplay.core.values import Json, format_value, parse_int, parse_number, read_int

MAX_SIDE = 256
MAX_COORDINATE = 10_000
MAX_PATHS = 10_000
MAX_COVERED_CELLS = 4 * MAX_SIDE * MAX_SIDE  # total length of all paths, counting repeated cells
DEFAULT_TRAY_CAPACITY = 7
DEFAULT_SEATS = 4
MAX_SEATS = 99
MAX_PASSENGERS = DEFAULT_SEATS * MAX_PATHS
DIRECTION_DELTAS = {"right": (1, 0), "down": (0, 1), "left": (-1, 0), "up": (0, -1)}


class Point(NamedTuple):
    """A cell, with y = 0 at the top."""

    x: int
    y: int

    @property
    def z(self) -> int:
        """The `y` coordinate under its 3D name."""
        return self.y


class Path(NamedTuple):
    points: tuple[Point, ...]  # corners, tail first
    head: Point | None  # None for an empty path
    direction: str
    color: str | None  # `#rrggbb`, or the raw string if it is not a valid colour
    indices: tuple[int, ...]  # y * cols + x of each covered cell, tail to head
    frozen: int = 0  # the number of paths that must exit before this one can
    is_hidden: bool = False  # whether its colour is covered until it is first unblocked
    seats: int = DEFAULT_SEATS


class Level(NamedTuple):
    index: int | float  # type: ignore[assignment]  # shadows tuple.index
    rows: int
    cols: int
    time_seconds: float  # 0 for no limit
    background: Background | None
    paths: tuple[Path, ...]
    tray_capacity: int
    has_tray: bool = True  # false with `tray: false`, and when no path has a colour
    lives: int | None = None  # None if a blocked tap costs nothing
    is_turnable: bool = False  # whether the board may be displayed rotated by 90 degrees
    # The colour of each passenger, front first. None if cars match in threes, or with no tray.
    passengers: tuple[str, ...] | None = None


def parse_level_json(raw: object) -> Level:
    """Parse one level, plain or inside a Cocos export. Raise `InputError` if it is malformed."""
    level = _unwrap_level(raw)
    rows, cols = _read_dimension(level, "row"), _read_dimension(level, "col")
    capacity = parse_int(level.get("trayCapacity"))
    paths = _read_paths(level.get("arrows"), rows, cols)
    has_tray = level.get("tray") is not False and any(path.color for path in paths)
    passengers = _read_passengers(level.get("passengers"))
    return Level(
        _read_finite_number(level.get("name")),
        rows,
        cols,
        max(0, _read_finite_number(level.get("levelTime"))),
        read_background(level.get("background")),
        paths,
        DEFAULT_TRAY_CAPACITY if capacity is None else capacity,
        has_tray,
        max(0, parse_int(level.get("lives")) or 0) or None,
        level.get("turnable") is True,
        passengers if has_tray else None,
    )


def get_path_colors(level: Level) -> list[str]:
    """Return the distinct path colours, in order of first appearance."""
    colors: list[str] = []
    for path in level.paths:
        if path.color and path.color not in colors:
            colors.append(path.color)
    return colors


def get_matchable_colors(level: Level) -> list[str]:
    """Return the colours that match in the tray. Without a tray, colours are only decorative."""
    return get_path_colors(level) if level.has_tray else []


def get_segment_cells(x: int, y: int, end_x: int, end_y: int, rows: int, cols: int) -> range:
    """Return the cell indices from (x, y) to (end_x, end_y) inclusive, clipped to the board.

    The segment must be horizontal or vertical.
    """
    if y == end_y:
        start, end, size, stride, base, is_on_board = x, end_x, cols, 1, y * cols, 0 <= y < rows
    else:
        start, end, size, stride, base, is_on_board = y, end_y, rows, cols, x, 0 <= x < cols
    if not is_on_board:
        return range(0)
    if start <= end:
        return range(base + max(start, 0) * stride, base + min(end + 1, size) * stride, stride)
    return range(base + min(start, size - 1) * stride, base + max(end - 1, -1) * stride, -stride)


def _unwrap_level(raw: object) -> Json:
    """Return the level object in `raw`, which may be a Cocos export."""
    levels = find_levels(raw, lambda level: level.get("arrows") is not None)
    if len(levels) > 1:
        raise InputError(
            f"expected 1 level, got {len(levels)}; parse each result of find_levels(raw)"
        )
    if levels:
        return levels[0]
    if not isinstance(raw, dict):
        raise InputError(f"a level must be an object, not {format_value(raw)}")
    return raw


def _read_finite_number(value: object) -> int | float:
    """Parse `value` as a number. Return 0 if it is invalid or its magnitude is 2**53 or more."""
    number = parse_number(value) or 0
    return number if abs(number) < 2**53 else 0


def _read_dimension(level: Json, key: str) -> int:
    if (parse_number(level.get(key)) or 0) > MAX_SIDE:
        raise InputError(f"{key} is {format_value(level[key])}, past the limit of {MAX_SIDE}")
    return max(0, parse_int(level.get(key)) or 0)


def _read_paths(arrows: object, rows: int, cols: int) -> tuple[Path, ...]:
    if arrows is None:
        return ()
    if not isinstance(arrows, (list, tuple)):
        raise InputError(f"arrows must be a list, not {format_value(arrows)}")
    if len(arrows) > MAX_PATHS:
        raise InputError(f"arrows has {len(arrows)} paths, past the limit of {MAX_PATHS}")
    paths = []
    remaining_budget = MAX_COVERED_CELLS
    color_cache: dict[str, str] = {}
    for index, raw_path in enumerate(arrows):
        is_object = isinstance(raw_path, dict)
        raw_points = raw_path.get("points", raw_path) if is_object else raw_path
        if raw_points is None:
            raw_points = ()
        if not isinstance(raw_points, (list, tuple)):
            raise create_piece_error(
                "path",
                index,
                " must be a list of points, or an object that has one as points,"
                f" not {format_value(raw_points)}",
            )
        remaining_budget -= len(raw_points)
        if remaining_budget >= 0:
            points = tuple([_read_point(point, index, rows) for point in raw_points])
            indices, direction, length = _trace_path(points, rows, cols)
            remaining_budget -= length
        if remaining_budget < 0:
            raise InputError(
                f"the total path length is past the limit of {MAX_COVERED_CELLS} cells"
            )
        head = points[-1] if points else None
        raw_color = raw_path.get("color") if is_object else None
        if raw_color in (None, "") and points and len(raw_points[0]) > 2:
            raw_color = raw_points[0][2]
        color = _read_color(raw_color, color_cache) if points else None
        path = Path(points, head, direction, color, indices)
        paths.append(_read_path_keys(raw_path, path, index) if is_object else path)
    return tuple(paths)


def _read_path_keys(raw: Json, path: Path, index: int) -> Path:
    """Return `path` with the `frozen`, `hidden` and `seats` of the path object `raw`."""
    is_hidden = raw.get("hidden")
    try:
        if is_hidden is not None and not isinstance(is_hidden, bool):
            raise InputError(f"hidden must be true or false, not {format_value(is_hidden)}")
        return path._replace(
            frozen=read_int(raw, "frozen", 0, 0, MAX_PATHS),
            is_hidden=bool(is_hidden),
            seats=read_int(raw, "seats", DEFAULT_SEATS, 1, MAX_SEATS),
        )
    except InputError as error:
        raise create_piece_error("path", index, f": {error}") from None


def _read_passengers(runs: object) -> tuple[str, ...] | None:
    """Expand a list of `[colour, count]` runs and bare colours to one colour per passenger."""
    if runs is None:
        return None
    if not isinstance(runs, (list, tuple)):
        raise InputError(f"passengers must be a list, not {format_value(runs)}")
    passengers: list[str] = []
    color_cache: dict[str, str] = {}
    for index, run in enumerate(runs):
        is_pair = isinstance(run, (list, tuple)) and len(run) == 2
        raw_color, count = (run[0], parse_int(run[1]) or 0) if is_pair else (run, 1)
        color = _read_color(raw_color, color_cache)
        if color is None or count < 1 or isinstance(raw_color, (list, tuple, dict)):
            raise InputError(
                f"passengers, run {index}: {format_value(run)} is neither a colour nor"
                " [colour, count] with a count above 0"
            )
        if len(passengers) + count > MAX_PASSENGERS:
            raise InputError(f"the number of passengers is past the limit of {MAX_PASSENGERS}")
        passengers += [color] * count
    return tuple(passengers)


def _read_point(raw: object, path_index: int, rows: int) -> Point:
    """Parse `[x, y]`, and flip y from the file's bottom origin to a top origin."""
    x = y = None
    if isinstance(raw, (list, tuple)) and len(raw) >= 2:
        x, y = raw[0], raw[1]
        if type(x) is not int or type(y) is not int:
            x, y = parse_int(x), parse_int(y)
    if x is None or y is None:
        raise create_piece_error(
            "path", path_index, f": {format_value(raw)} is not a point [x, y] of integers"
        )
    if abs(x) > MAX_COORDINATE or abs(y) > MAX_COORDINATE:
        raise create_piece_error(
            "path", path_index, f": {format_value(raw)} is past the limit of {MAX_COORDINATE}"
        )
    return Point(x, rows - 1 - y if rows else y)


def _read_color(raw: object, color_cache: dict[str, str]) -> str | None:
    """Return `raw` as `#rrggbb`, as a string if it is invalid, or None if it is empty."""
    if raw in (None, ""):
        return None
    text = str(raw)
    if text not in color_cache:
        color_cache[text] = parse_piece_color(raw) or text
    return color_cache[text]


def _trace_path(
    points: tuple[Point, ...], rows: int, cols: int
) -> tuple[tuple[int, ...], str, int]:
    """Return the distinct covered cells, the head's direction, and the length with repeats."""
    covered_cells: list[int] = []
    direction = "right"
    x, y = (points[0].x, points[0].y) if points else (0, 0)
    for point in points:
        dx, dy = point.x - x, point.y - y
        if dx or dy:
            if abs(dx) >= abs(dy):
                direction = "right" if dx > 0 else "left"
            else:
                direction = "down" if dy > 0 else "up"
        if dx and dy:
            x, y = point.x, point.y
        if len(covered_cells) <= MAX_COVERED_CELLS:
            covered_cells.extend(get_segment_cells(x, y, point.x, point.y, rows, cols))
        x, y = point.x, point.y
    visited = set()
    unique_cells = []
    for cell in covered_cells:
        if cell not in visited:
            visited.add(cell)
            unique_cells.append(cell)
    return tuple(unique_cells), direction, len(covered_cells)


SEGMENTS_MODE_OPTION = Option(
    "segmentsMode", 0, "Win as soon as this many paths have left. 0 is off.", 0, 1_000_000
)
TRAIL_OPTION = Option(
    "shouldDrawEliminationTrail",
    True,
    "A leaving path draws a trail.",
    label="Trail",
    is_rule=False,
)
CAR_ART_SLOT = ArtSlot(
    "entitySprite", "A car that faces up. It is tinted for each colour.", 192, True, label="Car"
)


type CoordinateSystem = Literal["phaser-y-down", "threejs-xz"]


class GridPoint3D(NamedTuple):
    x: int
    z: int


def parse_level_for_3d(raw: object) -> Level:
    """Parse `raw` as `parse_level_json` does. Use each point's `z` instead of `y`."""
    return parse_level_json(raw)


def direction_to_angle_y(direction: str) -> float:
    """Return the y-axis rotation, in radians, that turns a model from +z to `direction`."""
    return math.atan2(*DIRECTION_DELTAS[direction])


def direction_to_delta_3d(direction: str) -> tuple[int, int]:
    """Return the unit step in `direction` as `(dx, dz)`."""
    return DIRECTION_DELTAS[direction]
