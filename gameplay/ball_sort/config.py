"""Parses and range-checks a Ball Sort config or level."""

from typing import NamedTuple

from gameplay.ball_sort.tubes import MAX_CAPACITY as MAX_CAPACITY
from gameplay.ball_sort.tubes import MAX_TUBES as MAX_TUBES
from gameplay.ball_sort.tubes import Ball as Ball
from gameplay.ball_sort.tubes import Tubes as Tubes
from gameplay.ball_sort.tubes import TubeSpec as TubeSpec
from gameplay.ball_sort.tubes import get_color_key as get_color_key
from gameplay.ball_sort.tubes import read_choice
from gameplay.core.colors import get_palette_color
from gameplay.core.errors import InputError, create_piece_error
from gameplay.core.values import format_value, parse_int, parse_number, read_int

MAX_COLORS = 64
MAX_MOVES = 1_000_000
MAX_SECONDS = 86_400
TOP_BALL_ONLY, POUR = "top_ball_only", "pour"  # the values of `moveRule`
# A tube object with only these keys may omit `balls`. Any other might be a misspelling of it.
_EMPTY_TUBE_KEYS = ("id", "capacity", "buffer", "onlyColor", "receiveOnly", "lock", "position")


class Config(NamedTuple):
    color_count: int = 6
    capacity: int = 4
    empty_tubes: int = 2
    max_moves: int | None = None
    seed: int = 0
    tubes: Tubes | None = None
    pours: bool = False
    hidden: bool = False
    time_limit: float | None = None  # seconds
    specs: tuple[TubeSpec, ...] = ()  # one for each of `tubes`, or none if every tube is plain
    colors: tuple[Ball, ...] = ()  # with `specs`, the raw value of each colour index
    is_standard: bool = True  # set by `init`: no tube has a rule, and each colour fills one tube


def parse_config(raw: object) -> Config:
    """Parse `raw`, or raise `InputError` if it is malformed. Solvability is not checked."""
    if not isinstance(raw, dict):
        raise InputError(f"a Ball Sort level must be an object, not {format_value(raw)}")
    seed = 0 if raw.get("seed") is None else parse_int(raw["seed"])
    if seed is None:
        raise InputError(f"seed must be an integer, not {format_value(raw['seed'])}")
    config = Config(
        read_int(raw, "colorCount", 6, 1, MAX_COLORS),
        read_int(raw, "tubeCapacity", 4, 1, MAX_CAPACITY),
        read_int(raw, "emptyTubeCount", 2, 0, MAX_TUBES - MAX_COLORS),
        read_int(raw, "maxMoves", 0, 0, MAX_MOVES) or None,
        seed,
        None if raw.get("tubes") is None else _read_tubes(raw["tubes"]),
        read_choice(raw, "moveRule", (TOP_BALL_ONLY, POUR)) == POUR,
        read_choice(raw, "hidden", ("false", "true")) == "true",
        _read_time_limit(raw.get("levelTime")),
    )
    if not any(isinstance(tube, dict) for tube in raw.get("tubes") or ()):
        return config
    from gameplay.ball_sort.tube_keys import read_tube_specs

    specs, colors = read_tube_specs(raw["tubes"], config.tubes or (), config.capacity)
    return config._replace(specs=specs, colors=colors)


def get_display_colors(color_keys: tuple[str, ...]) -> list[str]:
    """Return a `#rrggbb` for each of `color_keys`. A label gets an unused palette colour."""
    palette_colors = (get_palette_color(index) for index in range(2 * len(color_keys)))
    unused_colors = (color for color in palette_colors if color not in color_keys)
    return [key if key.startswith("#") else next(unused_colors) for key in color_keys]


def _read_time_limit(value: object) -> float | None:
    seconds = parse_number(value or 0)
    if seconds is None or not 0 <= seconds <= MAX_SECONDS:
        raise InputError(
            f"levelTime must be a number of seconds from 0 to {MAX_SECONDS}, "
            f"not {format_value(value)}"
        )
    return seconds or None


def _read_tubes(tubes: object) -> Tubes:
    if not isinstance(tubes, (list, tuple)):
        raise InputError(f"tubes must be a list, not {format_value(tubes)}")
    if len(tubes) > MAX_TUBES:
        raise InputError(f"tubes has {len(tubes)} items, over the limit of {MAX_TUBES}")
    return tuple(_read_tube(tube, index) for index, tube in enumerate(tubes))


def _read_tube(tube: object, index: int) -> tuple[Ball, ...]:
    balls = tube
    if isinstance(tube, dict) and not any(
        key not in _EMPTY_TUBE_KEYS for key in tube if tube[key] is not None
    ):
        balls = ()
    elif isinstance(tube, dict):
        balls = tube.get("balls")
    if not isinstance(balls, (list, tuple)):
        raise create_piece_error(
            "tube", index, f" must be a list of colours or have balls, not {format_value(tube)}"
        )
    if len(balls) > MAX_CAPACITY:
        raise create_piece_error(
            "tube", index, f" has {len(balls)} balls, over the limit of {MAX_CAPACITY}"
        )
    return tuple(_read_ball(ball, index) for ball in balls)


def _read_ball(ball: object, tube_index: int) -> Ball:
    color = ball if isinstance(ball, str) else parse_int(ball)
    if ball is None:
        raise create_piece_error("tube", tube_index, " looks padded with null: list only its balls")
    if color is None:
        raise create_piece_error(
            "tube", tube_index, f": {format_value(ball)} is not an integer, a name or a hex colour"
        )
    return color
