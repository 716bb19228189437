"""The plan and generator of the built-in Ball Sort levels."""

from itertools import count

from gameplay.ball_sort.studio.generator.level_generator import add_par, generate_level
from gameplay.ball_sort.studio.playout import create_playout
from gameplay.core.values import Json
from gameplay.design.campaign import (
    CAMPAIGN_LENGTH,
    CampaignPlan,
    Chapter,
    get_curve_fraction,
    is_easy_level,
)
from gameplay.design.difficulty import compute_difficulty

# A kind is one or more keys of `MODIFIERS`, joined by +. `hidden` is never combined with `limit`,
# since winning would then depend on luck.
CHAPTERS = (
    Chapter(1, "midnight", "plain"),
    Chapter(6, "ocean", "pour pour pour plain pour", "pour"),
    Chapter(11, "sunset", "hidden hidden pour hidden plain", "hidden"),
    Chapter(16, "forest", "tall tall+pour hidden pour tall", "tall"),
    Chapter(21, "desert", "narrow narrow+pour tall pour narrow", "oneSpare"),
    Chapter(26, "paper", "limit limit+pour hidden tall+pour limit", "limit"),
    Chapter(31, "aurora", "hidden+pour hidden+pour narrow tall+hidden hidden+pour", "hiddenPour"),
    Chapter(36, "candy", "short short+hidden pour short+limit short", "short"),
    Chapter(41, "black", "tower+pour tower plain hidden+pour narrow limit+pour tower", "tower"),
    Chapter(51, "ocean", "roomy+pour tall+pour hidden limit+pour roomy+hidden+pour short plain"),
    Chapter(61, "white", "narrow+tall limit narrow+pour tall hidden+pour narrow+short pour"),
    Chapter(71, "sunset", "hidden tall+hidden+pour plain short+hidden tower+hidden limit+pour"),
    Chapter(86, "forest", "tall giant+pour plain tower narrow+tall+pour hidden tall+limit pour"),
    Chapter(101, "midnight", "plain pour hidden tall+pour limit short tower+pour narrow"),
    Chapter(116, "desert", "narrow+pour plain narrow+hidden tall pour narrow+limit hidden+pour"),
    Chapter(131, "aurora", "roomy+hidden+pour hidden tall+hidden pour giant short+hidden plain"),
    Chapter(146, "candy", "short+pour plain roomy+pour short+limit hidden tower+pour pour"),
    Chapter(161, "paper", "limit+pour tall+limit plain hidden+pour limit narrow tall+pour"),
    Chapter(176, "ocean", "pour tower+pour hidden+pour plain limit+pour giant+pour hidden"),
    Chapter(191, "black", "tower hidden giant+hidden+pour plain tall+limit+pour pour narrow"),
    Chapter(206, "sunset", "hidden+pour plain tall+hidden limit+pour short+hidden tower pour"),
    Chapter(221, "forest", "tall+pour plain tower+limit hidden+pour giant narrow+tall hidden"),
    Chapter(236, "desert", "narrow pour narrow+hidden+pour plain tower+pour limit hidden"),
    Chapter(251, "candy", "roomy+pour hidden short+limit+pour tall plain tower+hidden+pour pour"),
    Chapter(266, "white", "limit hidden+pour tall+limit+pour plain giant+pour narrow+limit pour"),
    Chapter(281, "aurora", "hidden tower+hidden pour tall+hidden+pour plain limit+pour giant"),
    Chapter(296, "midnight", "pour tower hidden+pour limit plain giant+hidden+pour tall+limit"),
)


LEVEL_NUMBERS = {".json": tuple(range(1, CAMPAIGN_LENGTH + 1))}

# The options that each modifier overrides. `tubes` lists the tube counts from early to late levels.
# Each fills two or three equal rows on a phone, and taller tubes use fewer rows.
_BASE_OPTIONS: Json = {"capacity": 4, "spare": 2, "tubes": (6, 8, 10, 12, 15, 18)}
MODIFIERS: dict[str, Json] = {
    "plain": {},
    "pour": {"pour": True},
    "hidden": {"hidden": True},
    "limit": {"limit": True},
    "short": {"capacity": 3, "tubes": (12, 12, 12, 15, 18, 18)},
    "tall": {"capacity": 5, "tubes": (6, 8, 8, 10, 12, 14)},
    "tower": {"capacity": 6, "tubes": (6, 6, 8, 8, 10, 12)},
    "giant": {"capacity": 8, "tubes": (6, 6, 6, 8, 8, 10)},
    "narrow": {"spare": 1, "tubes": (4, 6, 6, 8, 8, 10)},
    "roomy": {"spare": 3, "tubes": (12, 15, 15, 18, 18, 18)},
}
_FIXED_BOARDS = {
    # Each move finishes a tube, and no move loses.
    1: [[0, 0, 0], [1, 1, 1, 0], [2, 2, 2, 1], [2]],
    # Every tube is mixed, but finishing one unblocks the next.
    2: [[0, 0, 3, 1], [1, 1, 4, 2], [2, 2, 5, 0], [3, 3, 1, 4], [4, 4, 2, 5], [5, 5, 0, 3], [], []],
}
_PLAN = CampaignPlan("ball_sort", CHAPTERS)
_FINAL_LEVEL_KIND = "hidden+pour"
_SLATE, _LILAC = 14, 17  # palette indices


def create_level(level_number: int) -> Json:
    """Generate campaign level `level_number`, retrying with new seeds until `par` is proved."""
    labels = _PLAN.get_labels(level_number, _is_hard(level_number))
    if level_number in _FIXED_BOARDS:
        fixed_level = {"tubeCapacity": 4, "tubes": _FIXED_BOARDS[level_number]}
        return labels | add_par(
            fixed_level | {"difficulty": compute_difficulty(create_playout(fixed_level))}
        )
    seeds = (f"campaign {level_number}" + "'" * attempt for attempt in count())
    candidates = (
        generate_level(
            _get_generator_options(level_number), _get_target_difficulty(level_number), seed
        )
        for seed in seeds
    )
    return labels | _replace_slate(
        next(candidate for candidate in candidates if "par" in candidate)
    )


def _replace_slate(level: Json) -> Json:
    """Replace slate with lilac in a hidden level, where it resembles a covered ball."""
    replacements = {_SLATE: _LILAC} if level.get("hidden") else {}
    return level | {
        "tubes": [[replacements.get(ball, ball) for ball in tube] for tube in level["tubes"]]
    }


def _is_hard(level_number: int) -> bool:
    return level_number % 10 == 0 or level_number == CAMPAIGN_LENGTH


def _get_modifier_names(level_number: int) -> list[str]:
    return (
        _FINAL_LEVEL_KIND if level_number == CAMPAIGN_LENGTH else _PLAN.get_kind(level_number)
    ).split("+")


def _get_generator_options(level_number: int) -> Json:
    modifiers = [
        _BASE_OPTIONS,
        *(MODIFIERS[modifier_name] for modifier_name in _get_modifier_names(level_number)),
    ]
    options = {key: value for modifier in modifiers for key, value in modifier.items()}
    tube_counts = min(
        [modifier["tubes"] for modifier in modifiers[1:] if "tubes" in modifier]
        or [_BASE_OPTIONS["tubes"]]
    )
    options["colors"] = (
        tube_counts[_get_size_index(level_number, len(tube_counts) - 1)] - options["spare"]
    )
    if options.get("limit"):
        options["slack"] = _get_slack(level_number, options)
    return options


def _get_size_index(level_number: int, max_index: int) -> int:
    """Return an index into the tube counts. It grows fastest early, to retain new players."""
    growth: float = ((level_number / CAMPAIGN_LENGTH) ** 0.33 - 0.22) / 0.78
    offset = (
        1
        if _is_hard(level_number)
        else -1
        if is_easy_level(level_number)
        else (level_number % 3 - 1) * 0.4
    )
    return min(max_index, max(0, round(growth * max_index + offset)))


def _get_slack(level_number: int, options: Json) -> int:
    """Return the moves allowed above par: from a third of the ball count down to a sixth.

    It is halved for the pour rule, which needs fewer moves.
    """
    ball_count = options["colors"] * options["capacity"]
    fraction = (0.33 - 0.16 * get_curve_fraction(level_number)) * (
        0.5 if options.get("pour") else 1
    )
    return max(3, round(ball_count * fraction))


def _get_target_difficulty(level_number: int) -> float:
    if _PLAN.is_lesson(level_number):
        return 0
    baseline: float = 0.8 * get_curve_fraction(level_number) ** 1.15
    return (
        min(0.95, baseline + 0.25)
        if _is_hard(level_number)
        else baseline * (0.7 if is_easy_level(level_number) else 1)
    )
