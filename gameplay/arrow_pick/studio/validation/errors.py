"""Static validation of a level's values, geometry, colours and size. Uses file coordinates."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gameplay.arrow_pick.level import Level, Point, parse_level_json
from gameplay.arrow_pick.tray import MATCH_SIZE
from gameplay.core.colors import parse_color
from gameplay.core.values import Json, format_value, parse_int, parse_number
from gameplay.design.studio import format_count

MAX_LIVES = 99

type FilePoint = tuple[int, int]  # (x, y) in file coordinates, with y = 0 at the bottom


class LevelError(NamedTuple):
    """An error message, and the paths and cells for the editor to highlight."""

    text: str
    paths: tuple[int, ...] = ()
    cells: tuple[FilePoint, ...] = ()
    summary: str = ""  # a shorter `text`, for an editor that highlights `paths`


def find_level_errors(raw: Json, level: Level) -> list[LevelError]:
    """Return all static errors of a level, given its JSON `raw` and its parsed form `level`."""
    errors = [LevelError(text) for text in (*_check_number_keys(raw), *_check_boolean_keys(raw))]
    errors += find_geometry_errors(level)
    errors += _check_colors(level)
    errors += find_seat_errors(level)
    if not any(path.points for path in level.paths):
        errors.append(LevelError("there is nothing to play: arrows lists no path"))
    return errors


def find_geometry_errors(level: Level) -> Iterator[LevelError]:
    """Yield errors for points off the board, diagonal segments and overlapping paths."""
    for index in range(len(level.paths)):
        yield from _check_points(level, index)
    yield from _check_overlaps(level)


def find_seat_errors(level: Level) -> Iterator[LevelError]:
    """With passengers, yield an error for each colour whose seats and passengers differ."""
    if level.passengers is None:
        return
    passenger_counts, paths_by_color = Counter(level.passengers), _group_paths_by_color(level)
    for color in filter(None, dict.fromkeys([*paths_by_color, *passenger_counts])):
        indices = tuple(paths_by_color.get(color, ()))
        seat_count = sum(level.paths[index].seats for index in indices)
        if not indices and parse_color(color) != color:
            text = f"passengers: {format_value(color)} is not a colour; use a CSS name or #rrggbb"
            yield LevelError(text, summary=text)
        elif seat_count != passenger_counts[color]:
            summary = (
                f"{color[:40]} has {format_count(seat_count, 'seat')} for"
                f" {format_count(passenger_counts[color], 'passenger')}"
            )
            path_list = format_path_indices(indices) if indices else "no path"
            yield LevelError(f"colour {summary} ({path_list})", indices, summary=summary)


def to_file_point(level: Level, point: Point) -> FilePoint:
    return point.x, level.rows - 1 - point.y if level.rows else point.y


def convert_cell_to_file_point(level: Level, cell: int) -> FilePoint:
    return to_file_point(level, Point(cell % level.cols, cell // level.cols))


def format_path_indices(indices: Sequence[int]) -> str:
    """Return text such as `path 4` or `paths 1, 4 and 7`, truncated after 12 entries."""
    if len(indices) == 1:
        return f"path {indices[0]}"
    last = indices[-1] if len(indices) <= 12 else f"{len(indices) - 11} more"
    return f"paths {', '.join(map(str, indices[:-1][:11]))} and {last}"


def _check_number_keys(raw: Json) -> Iterator[str]:
    for key in ("row", "col", "trayCapacity"):
        if raw.get(key) is None:
            if key != "trayCapacity":
                yield f"{key} is missing"
        elif (parse_int(raw[key]) or 0) < 1:
            yield f"{key} must be an integer above 0, not {format_value(raw[key])}"
    if raw.get("lives") is not None and not 1 <= (parse_int(raw["lives"]) or 0) <= MAX_LIVES:
        actual = format_value(raw["lives"])
        yield f"lives must be an integer from 1 to {MAX_LIVES}, not {actual}"
    seconds = 0 if raw.get("levelTime") is None else parse_number(raw["levelTime"])
    if seconds is None or seconds >= 2**53:
        yield f"levelTime must be a number of seconds, not {format_value(raw['levelTime'])}"


def _check_boolean_keys(raw: Json) -> Iterator[str]:
    for key in ("tray", "turnable"):
        value = raw.get(key)
        if value is not None and not isinstance(value, bool):
            suggestion = (
                "; its size is trayCapacity" if key == "tray" and parse_number(value) else ""
            )
            actual = format_value(value)
            yield f"{key} must be true or false, with no quotes, not {actual}{suggestion}"


def _check_points(level: Level, index: int) -> Iterator[LevelError]:
    points = [to_file_point(level, point) for point in level.paths[index].points]
    for point_index, (x, y) in enumerate(points):
        previous = points[point_index - 1] if point_index else (x, y)
        if level.rows and level.cols and not (0 <= x < level.cols and 0 <= y < level.rows):
            bounds = f"x is 0 to {level.cols - 1}, y is 0 to {level.rows - 1}"
            text = f"path {index}, point {point_index}: {[x, y]} is off the board ({bounds})"
            yield LevelError(text, (index,), ((x, y),))
        if previous[0] != x and previous[1] != y:
            segment = f"the segment from {list(previous)} to {[x, y]}"
            yield LevelError(
                f"path {index}, point {point_index}: {segment} is diagonal",
                (index,),
                (previous, (x, y)),
            )


def _check_overlaps(level: Level) -> Iterator[LevelError]:
    owners: dict[int, int] = {}
    shared: dict[tuple[int, int], list[FilePoint]] = {}
    for index, path in enumerate(level.paths):
        for cell in path.indices:
            if owners.setdefault(cell, index) != index:
                shared.setdefault((owners[cell], index), []).append(
                    convert_cell_to_file_point(level, cell)
                )
    for pair, cells in shared.items():
        cell_list = ", ".join(str(list(cell)) for cell in cells[:8])
        suffix = f" and {len(cells) - 8} more" if len(cells) > 8 else ""
        cell_count = format_count(len(cells), "cell")
        text = f"{format_path_indices(pair)} share {cell_count}: {cell_list}{suffix}"
        yield LevelError(text, pair, tuple(cells))


def _group_paths_by_color(level: Level) -> dict[str | None, list[int]]:
    by_color: dict[str | None, list[int]] = {}
    for index, path in enumerate(level.paths):
        if path.points:
            by_color.setdefault(path.color, []).append(index)
    return by_color


def _check_colors(level: Level) -> Iterator[LevelError]:
    for color, indices in _group_paths_by_color(level).items():
        yield from _check_color_group(color, tuple(indices), level)


def _check_color_group(
    color: str | None, indices: tuple[int, ...], level: Level
) -> Iterator[LevelError]:
    path_list = format_path_indices(indices)
    if color is None:
        if level.has_tray:
            yield LevelError(f"{path_list}: no colour, though other paths have one", indices)
        return
    if parse_color(color) != color:
        yield LevelError(
            f"{path_list}: {format_value(color)} is not a colour; use a CSS name or #rrggbb",
            indices,
        )
    if level.has_tray and level.passengers is None and len(indices) % MATCH_SIZE:
        summary = (
            f"{color[:40]} has {format_count(len(indices), 'path')}, not a multiple of {MATCH_SIZE}"
        )
        yield LevelError(f"colour {summary} ({path_list})", indices, summary=summary)


# A page draws every path and cell. At these limits that takes seconds, and at 9,999
# paths more than a minute.
MAX_PAGE_PATHS = 2_000
MAX_PAGE_CELLS = 128 * 128


def check_page_limits(level: Json) -> str | None:
    """Return a message if `level` exceeds `MAX_PAGE_PATHS` or `MAX_PAGE_CELLS`, else None."""
    paths = [path for path in parse_level_json(level).paths if path.points]
    cell_count = sum(len(path.indices) for path in paths)
    if len(paths) > MAX_PAGE_PATHS:
        return f"it has {len(paths):,} paths, and a page can play at most {MAX_PAGE_PATHS:,}"
    if cell_count > MAX_PAGE_CELLS:
        return (
            f"its paths cover {cell_count:,} cells, and a page can play at most {MAX_PAGE_CELLS:,}"
        )
    return None
