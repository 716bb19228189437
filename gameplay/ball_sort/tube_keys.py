"""Parses the keys of tube objects: sizes, restrictions, locks, covered balls and positions."""

from gameplay.ball_sort.tubes import (
    MAX_CAPACITY,
    MAX_TUBES,
    Ball,
    Tubes,
    TubeSpec,
    get_color_key,
    read_choice,
)
from gameplay.core.errors import InputError, create_piece_error
from gameplay.core.values import Json, format_value, parse_int, parse_number, read_int

MAX_COORDINATE = 40  # of a `position`, in tube widths or rows


def read_tube_specs(
    raw_tubes: list[object], tubes: Tubes, capacity: int
) -> tuple[tuple[TubeSpec, ...], tuple[Ball, ...]]:
    """Return `Config.specs` and `Config.colors`, which are empty if every tube is plain."""
    colors: list[Ball] = []
    color_indices: dict[str, int] = {}

    def get_color_index(color: Ball | None) -> int | None:
        if color is None:
            return None
        key = get_color_key(color)
        if key not in color_indices:
            color_indices[key] = len(colors)
            colors.append(color)
        return color_indices[key]

    for tube in tubes:
        for ball in tube:
            get_color_index(ball)
    objects = [tube if isinstance(tube, dict) else {} for tube in raw_tubes]
    positions, specs = _read_positions(objects), []
    for index, raw in enumerate(objects):
        try:
            lock_count, lock_color = _read_lock(raw.get("lock"))
            spec = TubeSpec(
                read_int(raw, "capacity", capacity, 1, MAX_CAPACITY),
                read_choice(raw, "buffer", ("false", "true")) == "true",
                get_color_index(_read_color(raw.get("onlyColor"), "onlyColor")),
                read_choice(raw, "receiveOnly", ("false", "true")) == "true",
                lock_count,
                get_color_index(lock_color),
                _read_hidden_count(raw),
                positions[index],
            )
        except InputError as error:
            raise create_piece_error("tube", index, f": {error.message}") from None
        specs.append(spec)
    if all(spec == TubeSpec(capacity) for spec in specs):
        return (), ()
    return tuple(specs), tuple(colors)


def parse_position(value: object) -> tuple[float, float] | None:
    """Return `value` as `(x, y)`, or None unless it is two numbers from 0 to `MAX_COORDINATE`."""
    if not isinstance(value, (list, tuple)) or len(value) != 2:
        return None
    x, y = parse_number(value[0]), parse_number(value[1])
    if x is None or y is None or min(x, y) < 0 or max(x, y) > MAX_COORDINATE:
        return None
    return x, y


def _read_positions(tubes: list[Json]) -> list[tuple[float, float] | None]:
    """Return each tube's position, or None for all if any is in another form, such as pixels.

    Levels from other tools use `position` as a note. Validation warns that it is unused.
    """
    positions = [parse_position(tube.get("position")) for tube in tubes]
    missing = [index for index, position in enumerate(positions) if position is None]
    if any(tubes[index].get("position") is not None for index in missing):
        return [None] * len(tubes)
    if 0 < len(missing) < len(tubes):
        raise create_piece_error(
            "tube", missing[0], " has no position: give every tube one, or none"
        )
    return positions


def _read_lock(lock: object) -> tuple[int, Ball | None]:
    """Return the tube count and the colour of `lock`. At most one of them is set."""
    if lock is None or lock is False:
        return 0, None
    if isinstance(lock, dict):
        keys = [key for key in lock if lock[key] is not None]
        if keys == ["color"]:
            return 0, _read_color(lock["color"], "lock.color")
        if keys == ["tubes"]:
            return read_int({"lock.tubes": lock["tubes"]}, "lock.tubes", 0, 0, MAX_TUBES), None
    raise InputError('lock must be either {"tubes": N} or {"color": C}, not ' + format_value(lock))


def _read_color(value: object, key: str) -> Ball | None:
    color = value if isinstance(value, str) else parse_int(value)
    if value is not None and (color is None or not str(color).strip()):
        raise InputError(
            f"{key} must be an integer, a name or a hex colour, not {format_value(value)}"
        )
    return color


def _read_hidden_count(tube: Json) -> int:
    """Return the tube's `hidden`, where true covers every ball, as the level's key does."""
    text = str(tube.get("hidden") or False).strip().lower()
    if text in ("false", "true"):
        return MAX_CAPACITY if text == "true" else 0
    return read_int(tube, "hidden", 0, 0, MAX_CAPACITY)
