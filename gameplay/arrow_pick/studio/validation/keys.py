"""Level keys: common wrong names, detection of ignored settings, and the canonical form."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from gameplay.arrow_pick.level import (
    DEFAULT_SEATS,
    DEFAULT_TRAY_CAPACITY,
    Level,
    Path,
    parse_level_json,
)
from gameplay.arrow_pick.studio.validation.errors import (
    FilePoint,
    format_path_indices,
    to_file_point,
)
from gameplay.common.suggestions import is_spelling_variant, is_typo
from gameplay.core.colors import parse_color, parse_piece_color
from gameplay.core.values import Json, format_value, parse_number

# Each key that affects the game, with the names that users may write by mistake.
KEY_SYNONYMS = {
    "arrows": ("paths", "lines", "cars", "convoys"),
    "row": ("rows", "height", "rowCount", "numRows", "gridHeight"),
    "col": (
        "cols",
        "column",
        "columns",
        "width",
        "colCount",
        "columnCount",
        "numCols",
        "gridWidth",
    ),
    "levelTime": (
        *("time", "timeLimit", "timer", "seconds", "timeSeconds", "timeLimitSeconds", "maxTime"),
        *("duration", "countdown", "clock", "timeout", "timeLeft", "levelTimeLimit", "totalTime"),
    ),
    "trayCapacity": (
        *("traySize", "capacity", "slots", "traySlots", "slotCount", "trayLimit", "trayLength"),
        *("maxTray", "trayCount", "parkingSlots"),
    ),
    "tray": ("noTray", "hasTray", "useTray", "showTray", "hideTray", "trayEnabled"),
    "lives": (
        *("life", "hearts", "health", "hp", "maxLives", "numLives", "lifeCount", "livesCount"),
        *("heartCount", "mistakes", "maxMistakes", "strikes", "attempts", "tries"),
    ),
    "passengers": ("queue", "passengerQueue", "people", "riders"),
    "turnable": ("rotatable", "autoRotate"),
    "background": ("bg", "backgroundImage", "bgImage"),
}
_PATH_KEY_SYNONYMS = {
    "points": (),
    "color": ("colour",),
    "frozen": ("ice", "iced", "freeze", "frozenCount", "lock", "locked"),
    "hidden": ("isHidden", "covered", "mystery"),
    "seats": ("capacity", "seatCount", "passengers", "size"),
}
_PATH_METADATA_KEYS = ("id", "name", "comment", "note", "meta")
_MOVE_LIMIT_KEYS = ("maxMoves", "moveLimit", "maxTaps", "tapLimit")
_OBSTACLE_KEYS = ("obstacles", "walls", "blockers", "blocks", "blockedCells", "deflectors")
_FIXED_RULES = {"matchCount": 3, "matchSize": 3}


def find_ignored_settings(raw: Json) -> Iterator[str]:
    """Yield a message for each setting in `raw` that would have no effect."""
    level = parse_level_json(raw)
    if level.paths and not level.has_tray and raw.get("tray") is not False:
        yield from _find_ignored_tray_keys(raw, level)
    yield from _find_unsupported_rules(raw, sum(bool(path.points) for path in level.paths))
    if raw.get("passengers") is not None and raw.get("tray") is False:
        yield "passengers has no effect: tray is false, so no vehicle parks"
    yield from _find_ignored_path_keys(raw, level)
    misplaced_color_paths = [
        index
        for index, path in enumerate(level.paths)
        if path.points
        and not path.color
        and any(map(_has_color, get_raw_points(raw["arrows"][index])))
    ]
    if misplaced_color_paths:
        path_list = format_path_indices(misplaced_color_paths)
        yield f"{path_list}: a colour counts only on a path's first point, its tail"
    annotated_paths = [
        index
        for index, raw_path in enumerate(raw.get("arrows") or ())
        if _has_extra_items(get_raw_points(raw_path))
    ]
    if annotated_paths:
        yield (
            f"{format_path_indices(annotated_paths)}: the extra items of a point would be ignored;"
            ' to give a path keys, write it as {"points": [...], "frozen": 2}'
        )


def get_raw_points(raw_path: Any) -> list[list[Any]]:
    """Return the points of an item of `arrows`, in either of its forms."""
    return (raw_path["points"] if isinstance(raw_path, dict) else raw_path) or []


def group_passengers(colors: Iterable[str]) -> list[list[object]]:
    """Return a queue of one colour per passenger as maximal `[colour, count]` runs."""
    return [[color, len(list(run))] for color, run in groupby(colors)]


def canonicalize_level(raw: Json) -> Json:
    """Return `raw` with numeric types, `#rrggbb` colours, and only corner points."""
    level = parse_level_json(raw)
    has_custom_capacity = level.has_tray and level.tray_capacity != DEFAULT_TRAY_CAPACITY
    keys = {
        "row": level.rows,
        "col": level.cols,
        "levelTime": level.time_seconds or None,
        "trayCapacity": level.tray_capacity if has_custom_capacity else None,
        "tray": None if level.has_tray else False,
        "lives": level.lives,
        "turnable": level.is_turnable or None,
        "arrows": [_serialize_path(level, path) for path in level.paths],
        "passengers": None if level.passengers is None else group_passengers(level.passengers),
    }
    return {key: value for key, value in keys.items() if value is not None}


def _find_unsupported_rules(raw: Json, path_count: int) -> Iterator[str]:
    for key, fixed_value in _FIXED_RULES.items():
        if raw.get(key) is not None and parse_number(raw[key]) != fixed_value:
            yield f"{key} cannot be changed: cars always match in threes"
    for key in _MOVE_LIMIT_KEYS:
        if raw.get(key):
            yield f"{key} has no effect in this game; lives limits blocked taps"
    for key in _OBSTACLE_KEYS:
        if raw.get(key):
            yield f"{key} has no effect in this game: only a path can block another"
    if raw.get("par") is not None and parse_number(raw["par"]) != path_count:
        yield f"par cannot be chosen: every win takes one tap a path, which is {path_count}"


def _find_ignored_path_keys(raw: Json, level: Level) -> Iterator[str]:
    """Yield each distinct problem with the keys of path objects once, with its paths."""
    indices_by_problem: dict[str, list[int]] = {}
    for index, raw_path in enumerate(raw.get("arrows") or ()):
        if isinstance(raw_path, dict):
            for problem in _iter_path_key_problems(raw_path, level.paths[index], raw):
                indices_by_problem.setdefault(problem, []).append(index)
    for problem, indices in indices_by_problem.items():
        yield f"{format_path_indices(indices)}: {problem}"


def _iter_path_key_problems(raw_path: Json, path: Path, raw_level: Json) -> Iterator[str]:
    for raw_key, value in raw_path.items():
        if value is not None and raw_key not in (*_PATH_KEY_SYNONYMS, *_PATH_METADATA_KEYS):
            suggestions = [
                f"did you mean {key!r}?"
                for key, synonyms in _PATH_KEY_SYNONYMS.items()
                if is_typo(raw_key, key)
                or any(is_spelling_variant(raw_key, name) for name in synonyms)
            ] or [f"a path's keys are {', '.join(_PATH_KEY_SYNONYMS)}"]
            yield f"{format_value(raw_key)} would be ignored; {suggestions[0]}"
    if raw_path.get("seats") is not None and raw_level.get("passengers") is None:
        yield "seats has no effect, as the level has no passengers"
    if path.is_hidden and path.points and not path.color:
        yield "hidden has no effect, as there is no colour to cover"
    for tail in get_raw_points(raw_path)[:1]:
        has_tail_color = len(tail) > 2 and tail[2] not in (None, "")
        if has_tail_color and (parse_piece_color(tail[2]) or str(tail[2])) != path.color:
            yield "the colour on the first point would be ignored, as color differs from it"


def _find_ignored_tray_keys(raw: Json, level: Level) -> Iterator[str]:
    if raw.get("passengers") is not None:
        yield "passengers has no effect: no path has a colour, so there is no tray"
    if raw.get("tray") is True:
        yield "tray is true, but no path has a colour, so there is no tray"
    if level.tray_capacity != DEFAULT_TRAY_CAPACITY:
        yield "trayCapacity has no effect: no path has a colour, so there is no tray"


def _has_extra_items(points: list[list[object]]) -> bool:
    """Return whether a point has an extra list or object, or the tail has text after its colour."""
    if not points:
        return False
    tail_extras = points[0][3:]
    extras = [*tail_extras, *(item for point in points[1:] for item in point[2:])]
    has_word = any(
        item and isinstance(item, str) and parse_number(item) is None for item in tail_extras
    )
    return has_word or any(item and isinstance(item, (list, dict)) for item in extras)


def _has_color(point: list[object]) -> bool:
    return len(point) > 2 and parse_number(point[2]) is None and parse_color(point[2]) is not None


def _serialize_path(level: Level, path: Path) -> list[list[object]] | Json:
    """Return `path` as an object if one of its keys has an effect, and otherwise as a list."""
    points = _serialize_corners(level, path)
    keys = {
        "frozen": path.frozen,
        "hidden": path.is_hidden,
        "seats": level.passengers is not None and path.seats != DEFAULT_SEATS and path.seats,
    }
    keys = {key: value for key, value in keys.items() if value and points}
    if keys:
        return {"points": points} | ({"color": path.color} if path.color else {}) | keys
    if path.color:
        points[0].append(path.color)
    return points


def _serialize_corners(level: Level, path: Path) -> list[list[object]]:
    corners: list[FilePoint] = []
    for point in (to_file_point(level, point) for point in path.points):
        if len(corners) > 1 and _is_between(corners[-2], corners[-1], point):
            corners.pop()
        if not corners or corners[-1] != point:
            corners.append(point)
    return [list(corner) for corner in corners]


def _is_between(first: FilePoint, point: FilePoint, last: FilePoint) -> bool:
    """Return whether `point` lies strictly between `first` and `last` on one row or column."""
    is_collinear = first[0] == point[0] == last[0] or first[1] == point[1] == last[1]
    return is_collinear and (first < point < last or first > point > last)
