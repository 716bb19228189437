"""The editor's form for one tube's keys, and the drag that sets its position."""

from bisect import bisect
from collections.abc import Callable
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from gameplay.ball_sort.config import MAX_CAPACITY, MAX_TUBES, TubeSpec
from gameplay.ball_sort.rules import init
from gameplay.ball_sort.skins.tube_layout import ROW_GAP
from gameplay.ball_sort.studio.editing.tubes import MutableBoard
from gameplay.ball_sort.tube_keys import MAX_COORDINATE
from gameplay.core.errors import InputError
from gameplay.core.game import Option
from gameplay.core.values import Json
from gameplay.design.editing import PieceProperty

if TYPE_CHECKING:
    from gameplay.ball_sort.skins.tube_skin import TubeSkin

type Position = tuple[float, float]

_COLUMN_PITCH = 1.25  # in tube widths, for a drag beyond the outermost tubes


def _read_spec(level: Json, index: int) -> TubeSpec:
    return init(level).specs[index]


def _read_color(level: Json, color_index: int | None) -> str:
    return "" if color_index is None else init(level).colors[color_index]


def _create_writer(key: str) -> Callable[[Json, int, Any], Json]:
    """Return a function that sets `key` of a tube, or removes it if the value is off."""

    def write_key(level: Json, index: int, value: int | str) -> Json:
        board = MutableBoard(level)
        raw_value = board.get_raw_color(value) if isinstance(value, str) else value
        board.update_tube(index, **{key: raw_value if value else None})
        return board.to_level()

    return write_key


def _create_lock_writer(condition: str) -> Callable[[Json, int, Any], Json]:
    """Return a function that sets a tube's `lock`. Turning `condition` off keeps the other kind."""

    def write_lock(level: Json, index: int, value: int | str) -> Json:
        board = MutableBoard(level)
        spec = board.specs[index]
        if value:
            raw_value = board.get_raw_color(value) if isinstance(value, str) else value
            board.update_tube(index, lock={condition: raw_value})
        elif spec.lock_count if condition == "tubes" else spec.lock_color is not None:
            board.update_tube(index, lock=None)
        return board.to_level()

    return write_lock


def _write_capacity(level: Json, index: int, capacity: int) -> Json:
    """Set the tube's `capacity`, and move the balls that no longer fit to other tubes."""
    board = MutableBoard(level)
    board.update_tube(index, capacity=None if capacity == board.capacity else capacity)
    board = MutableBoard(board.to_level())
    board.move_overflow()
    return board.to_level()


PIECE_PROPERTIES = (
    PieceProperty(
        Option("Capacity", None, "The balls that fill this tube.", 1, MAX_CAPACITY),
        lambda level, index: _read_spec(level, index).capacity,
        _write_capacity,
    ),
    PieceProperty(
        Option("Buffer", False, "It must be empty to win."),
        lambda level, index: _read_spec(level, index).is_buffer,
        _create_writer("buffer"),
    ),
    PieceProperty(
        Option("Receive only", False, "No ball can leave it."),
        lambda level, index: _read_spec(level, index).is_receive_only,
        _create_writer("receiveOnly"),
    ),
    PieceProperty(
        Option("Hidden balls", None, "The lowest ones show ?.", 0, MAX_CAPACITY),
        lambda level, index: _read_spec(level, index).hidden_count,
        _create_writer("hidden"),
        enabled_value=1,
    ),
    PieceProperty(
        Option("Only colour", None, "It accepts no other."),
        lambda level, index: _read_color(level, _read_spec(level, index).only_color),
        _create_writer("onlyColor"),
        is_color=True,
    ),
    PieceProperty(
        Option("Ice", None, "Locked until this many tubes are complete.", 0, MAX_TUBES),
        lambda level, index: _read_spec(level, index).lock_count,
        _create_lock_writer("tubes"),
        enabled_value=1,
    ),
    PieceProperty(
        Option("Curtain", None, "Or locked until a tube of this colour is complete."),
        lambda level, index: _read_color(level, _read_spec(level, index).lock_color),
        _create_lock_writer("color"),
        is_color=True,
    ),
)


def has_positions(level: Json) -> bool:
    return any(spec.position for spec in init(level).specs)


def remove_positions(level: Json) -> Json:
    board = MutableBoard(level)
    for index in range(len(board.balls)):
        board.update_tube(index, position=None)
    return board.to_level()


def move_tube(level: Json, skin: "TubeSkin[Any]", index: int, dx: float, dy: float) -> Json:
    """Move tube `index` by (`dx`, `dy`) pixels, to the nearest row and half column.

    A tube that is already there takes its old position. If the level has no positions, every tube
    first gets the one at which `skin` drew it.
    """
    board, rects = MutableBoard(level), skin.layout.rects
    xs, ys = (
        [round(rect.x, 1) for rect in rects],
        [round(rect.y + rect.height / 2) for rect in rects],
    )
    column_pitch = rects[index].width * _COLUMN_PITCH
    old_positions = [spec.position for spec in board.specs if spec.position]
    old_positions = old_positions or _infer_positions(xs, ys, column_pitch)
    columns, rows = zip(*old_positions)
    row_pitch = min(rect.height for rect in rects) + ROW_GAP * skin.layout.unit
    column = _convert_pixel(xs[index] + dx, dict(zip(xs, columns)), column_pitch)
    row = _convert_pixel(ys[index] + dy, dict(zip(ys, rows)), row_pitch)
    positions = _drop_tube(old_positions, index, column, round(row))
    if positions == old_positions:
        return level
    left, top = map(min, zip(*positions))
    for tube_index, (x, y) in enumerate(positions):
        if max(x - left, y - top) > MAX_COORDINATE:
            raise InputError(f"Tubes can be at most {MAX_COORDINATE} columns or rows apart.")
        position = [round(value, 3) if value % 1 else int(value) for value in (x - left, y - top)]
        board.update_tube(tube_index, position=position)
    return board.to_level()


def _infer_positions(xs: list[float], ys: list[int], default_pitch: float) -> list[Position]:
    """Return the positions of an automatic layout, whose rows may be offset by half a column."""
    column_pitch = min(
        (b - a for (a_y, a), (b_y, b) in pairwise(sorted(zip(ys, xs))) if a_y == b_y),
        default=default_pitch,
    )
    columns = {min(xs): 0.0}
    for left, right in pairwise(sorted(set(xs))):
        columns[right] = columns[left] + min(2, round(2 * (right - left) / column_pitch)) / 2
    rows = sorted(set(ys))
    return [(columns[x], rows.index(y)) for x, y in zip(xs, ys)]


def _convert_pixel(pixel: float, coordinates: dict[float, float], pitch: float) -> float:
    """Interpolate between `coordinates`, by pixel. Beyond them, one step is `pitch` pixels."""
    pixels = sorted(coordinates)
    upper_index = bisect(pixels, pixel)
    lower, upper = pixels[max(0, upper_index - 1)], pixels[min(upper_index, len(pixels) - 1)]
    slope = (
        (coordinates[upper] - coordinates[lower]) / (upper - lower) if upper > lower else 1 / pitch
    )
    return coordinates[lower] + (pixel - lower) * slope


def _drop_tube(positions: list[Position], index: int, column: float, row: int) -> list[Position]:
    """Return `positions` with tube `index` at the nearest free half column, or else swapped."""
    result = list(positions)
    neighbors = [
        other for other, (_, y) in enumerate(positions) if other != index and abs(y - row) < 1
    ]
    nearest_column = round(column * 2) / 2
    for x in (nearest_column, nearest_column + (0.5 if column > nearest_column else -0.5)):
        if all(abs(positions[other][0] - x) >= 1 for other in neighbors):
            result[index] = x, row
            return result
    other = min(neighbors, key=lambda other: abs(positions[other][0] - column))
    result[index], result[other] = positions[other], positions[index]
    return result
