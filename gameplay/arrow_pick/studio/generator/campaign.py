"""Generates the built-in Arrow Pick & Match levels from the plan in `CHAPTERS`."""

from collections.abc import Callable
from typing import NamedTuple

from gameplay.arrow_pick.studio.generator.level_generator import MAX_COLORS, generate_level
from gameplay.arrow_pick.studio.playout import create_playout
from gameplay.core.colors import PALETTE
from gameplay.core.values import Json
from gameplay.design.campaign import (
    CAMPAIGN_LENGTH,
    CampaignPlan,
    Chapter,
    get_curve_fraction,
    is_easy_level,
    pick_cyclic,
)
from gameplay.design.difficulty import TOLERANCE, compute_difficulty, is_on_target

# Each level kind is a key of `OPTION_FACTORIES`. Painted shapes contain white and yellow, so only
# chapters with dark themes use them.
CHAPTERS = (
    Chapter(1, "midnight", "cars"),
    Chapter(6, "paper", "first_lines", "lines"),
    Chapter(11, "ocean", "lines cars rainbow cars rainbow", "lives"),
    Chapter(16, "sunset", "picture cars picture rainbow shaped_cars", "picture"),
    Chapter(21, "forest", "small_tray small_tray lines small_tray picture", "smallTray"),
    Chapter(26, "aurora", "painted cars painted rainbow small_tray", "painted"),
    Chapter(31, "desert", "timed_cars timed_lines cars picture timed_cars", "clock"),
    Chapter(41, "black", "painted cars rainbow small_tray painted", "zoom"),
    Chapter(51, "candy", "cars_with_lives shaped_cars lines cars_with_lives cars", "carLives"),
    Chapter(61, "white", "one_life cars picture small_tray one_life", "oneLife"),
    Chapter(71, "midnight", "painted cars small_tray rainbow timed_cars"),
    Chapter(86, "paper", "lines picture cars timed_lines small_tray cars"),
    Chapter(101, "ocean", "painted small_tray cars cars_with_lives painted shaped_cars cars"),
    Chapter(116, "desert", "timed_cars picture cars timed_lines small_tray timed_cars cars"),
    Chapter(131, "sunset", "painted cars rainbow small_tray cars"),
    Chapter(146, "candy", "cars_with_lives small_tray picture cars one_life shaped_cars cars"),
    Chapter(161, "forest", "painted small_tray cars painted timed_cars rainbow small_tray"),
    Chapter(176, "white", "one_life cars picture small_tray cars lines cars_with_lives"),
    Chapter(191, "aurora", "painted cars timed_cars small_tray"),
    Chapter(206, "paper", "lines cars picture small_tray timed_lines cars shaped_cars"),
    Chapter(221, "black", "painted cars_with_lives small_tray one_life cars"),
    Chapter(236, "desert", "timed_cars small_tray picture cars timed_lines timed_cars cars"),
    Chapter(251, "ocean", "painted cars small_tray painted shaped_cars rainbow cars"),
    Chapter(266, "candy", "cars picture cars_with_lives small_tray one_life timed_cars cars"),
    Chapter(281, "sunset", "painted small_tray cars timed_cars"),
    Chapter(296, "midnight", "painted cars small_tray cars_with_lives timed_cars"),
)

# In order of use. The first few are simple enough to recognise on a small board.
OUTLINE_SHAPES = """heart star lightning tree key anchor note moon cat umbrella trophy skull crown
    rabbit boat ghost dinosaur guitar butterfly cactus duck smiley"""
PAINTED_SHAPES = """icecream apple rocket balloon flower cat cupcake fish mushroom cactus butterfly
    house cherries penguin boat tree duck robot pineapple umbrella whale owl bomb snowman rabbit
    lighthouse castle dinosaur ring guitar bulb diamond anchor moon note key star ghost heart
    smiley skull crown"""
TRAY_SHAPES = "tree star heart house diamond bomb"


# Rows per column of the board's area on a portrait phone.
_ASPECT_WITH_TRAY = 1.4
_ASPECT_WITHOUT_TRAY = 1.6
_PLAN = CampaignPlan("arrow_pick_match", CHAPTERS)
_DEFAULT_LIVES = 3
_MAX_SEED_ATTEMPTS = 20
_ZOOM_LEVEL = next(chapter.first_level for chapter in CHAPTERS if chapter.lesson == "zoom")
_ALWAYS_WON_TARGET = -TOLERANCE  # only a difficulty of 0 is within TOLERANCE of this

_RED, _GOLD = PALETTE[0], PALETTE[2]
# The three red paths are free at once, so three taps make the first match.
_FIRST_LEVEL = {
    "row": 6,
    "col": 5,
    "arrows": [
        [[1, 4, _RED], [1, 5], [4, 5]],
        [[4, 4, _RED], [4, 0]],
        [[3, 1, _RED], [3, 0], [0, 0]],
        [[1, 2, _GOLD], [1, 3], [0, 3], [0, 5]],
        [[0, 2, _GOLD], [0, 1], [2, 1]],
        [[3, 2, _GOLD], [3, 4], [2, 4], [2, 2]],
    ],
    "solution": list(range(6)),
}
_SPECIAL_LEVELS: dict[int, tuple[Json, float]] = {
    2: ({"size": (9, 12), "colors": 7}, _ALWAYS_WON_TARGET),
    3: ({"shape": "bomb", "colors": 8}, 0),
    CAMPAIGN_LENGTH: ({"shape": "trophy", "paint": True, "lives": 2}, 0.9),
    999: ({"size": (7, 10), "colors": 4, "tray": 9}, _ALWAYS_WON_TARGET),
    1000: ({"shape": "heart", "colors": 9}, 0.1),
    1002: ({"shape": "diamond", "colors": 9}, 0.1),
    1003: ({"shape": "smiley", "colors": 6}, 0.1),
}
LEVEL_NAMES_BY_SUFFIX = {
    ".json": tuple(range(1, CAMPAIGN_LENGTH + 1)),
    ".extra.json": tuple(name for name in _SPECIAL_LEVELS if name > CAMPAIGN_LENGTH),
}


class _Slot(NamedTuple):
    """The inputs of an option factory for one level."""

    name: int
    size_fraction: float  # relative board size, from 0 to 1
    occurrence: int  # the number of earlier levels of the same kind


def generate_campaign_level(name: int) -> Json:
    """Generate level number `name`, from the campaign or from `_SPECIAL_LEVELS`."""
    labels = {} if name > CAMPAIGN_LENGTH else _PLAN.get_labels(name, _is_hard(name))
    if name == 1:
        return (
            labels | _FIRST_LEVEL | {"difficulty": compute_difficulty(create_playout(_FIRST_LEVEL))}
        )
    options, target = _SPECIAL_LEVELS.get(name) or (
        _get_generator_options(name),
        _get_target_difficulty(name),
    )
    level = _generate_on_target(options, target, name)
    if not options.get("shape"):
        level = {"turnable": True} | level
    if options.get("timed"):
        level = {"levelTime": _get_time_limit(name, len(level["arrows"]))} | level
    return labels | level


def _generate_on_target(options: Json, target: float, name: int) -> Json:
    """Generate level `name`, retrying with new seeds until its difficulty matches `target`."""
    seed = f"campaign {name}"
    for attempt in range(_MAX_SEED_ATTEMPTS):
        level = generate_level(options, target, seed + " again" * attempt)
        if is_on_target(level["difficulty"], target):
            return level
    raise RuntimeError(f"no board for level {name} has a difficulty of {target:.2f}")


def _is_hard(name: int) -> bool:
    return name == CAMPAIGN_LENGTH or (name % 10 == 0 and _PLAN.get_kind(name) != "first_lines")


def _get_target_difficulty(name: int) -> float:
    if _PLAN.is_lesson(name) or _PLAN.get_kind(name) == "first_lines":
        return 0
    baseline: float = 0.75 * get_curve_fraction(name) ** 1.2
    return (
        min(0.9, baseline + 0.22)
        if _is_hard(name)
        else baseline * (0.7 if is_easy_level(name) else 1)
    )


def _get_generator_options(name: int) -> Json:
    size_fraction = get_curve_fraction(name)
    size_fraction = (
        size_fraction / 3
        if _PLAN.is_lesson(name)
        else min(1, size_fraction + 0.15 * _is_hard(name))
    )
    occurrence = sum(
        _PLAN.get_kind(earlier_name) == _PLAN.get_kind(name) for earlier_name in range(1, name)
    )
    return OPTION_FACTORIES[_PLAN.get_kind(name)](_Slot(name, size_fraction, occurrence))


def _get_time_limit(name: int, path_count: int) -> int:
    """Return the time limit: from 5 down to 2.7 seconds per path, rounded to 5 seconds."""
    seconds_per_tap = 5 if _PLAN.is_lesson(name) else 4.2 - 1.5 * get_curve_fraction(name)
    return 5 * round(path_count * seconds_per_tap / 5)


def _get_cars_options(slot: _Slot) -> Json:
    colors = min(MAX_COLORS, round(3.8 + 9 * slot.size_fraction))
    cols = round((colors * (13 + slot.name % 4) / _ASPECT_WITH_TRAY) ** 0.5)
    return {"size": (cols, round(cols * _ASPECT_WITH_TRAY)), "colors": colors}


def _get_small_tray_options(slot: _Slot) -> Json:
    return _get_cars_options(slot) | {
        "tray": 4 if slot.name > 100 and slot.occurrence % 3 == 0 else 5
    }


def _get_shaped_cars_options(slot: _Slot) -> Json:
    return {
        "shape": pick_cyclic(TRAY_SHAPES, slot.occurrence),
        "colors": 8 + round(2 * slot.size_fraction),
    }


def _get_no_tray_options(cols: int) -> Json:
    return {"no-tray": True, "size": (cols, round(cols * _ASPECT_WITHOUT_TRAY))}


def _get_lines_options(slot: _Slot) -> Json:
    return _get_no_tray_options(round(8.5 + 10 * slot.size_fraction)) | {"lives": _DEFAULT_LIVES}


def _get_shape_options(slot: _Slot, shape_names: str) -> Json:
    """Return the options of a shaped board. Before `_ZOOM_LEVEL` it fits without zooming."""
    size = None if slot.name >= _ZOOM_LEVEL else (18, 30)
    lives = (
        _DEFAULT_LIVES
        + (_get_target_difficulty(slot.name) < 0.05)
        - (_get_target_difficulty(slot.name) > 0.6)
    )
    return {
        "no-tray": True,
        "shape": pick_cyclic(shape_names, slot.occurrence),
        "size": size,
        "lives": lives,
    }


# By level kind: returns the options for `generate_level`, plus `timed` for a time limit.
OPTION_FACTORIES: dict[str, Callable[[_Slot], Json]] = {
    "cars": _get_cars_options,
    "shaped_cars": _get_shaped_cars_options,
    "small_tray": _get_small_tray_options,
    "timed_cars": lambda slot: _get_cars_options(slot) | {"timed": True},
    "cars_with_lives": lambda slot: _get_cars_options(slot) | {"lives": 2},
    "first_lines": lambda slot: _get_no_tray_options(5 + round(1.5 * slot.occurrence)),
    "lines": _get_lines_options,
    "rainbow": lambda slot: _get_lines_options(slot) | {"colors": 8},
    "timed_lines": lambda slot: _get_lines_options(slot) | {"timed": True},
    "one_life": lambda slot: _get_no_tray_options(round(6 + 8 * slot.size_fraction)) | {"lives": 1},
    "picture": lambda slot: _get_shape_options(slot, OUTLINE_SHAPES),
    "painted": lambda slot: _get_shape_options(slot, PAINTED_SHAPES) | {"paint": True},
}
