import json
import zlib
from random import Random
from statistics import mean

import pytest

from gameplay.arrow_pick import find_free_paths, puzzle
from gameplay.arrow_pick.studio.generator import campaign
from gameplay.arrow_pick.studio.generator.shapes import SMALL_SHAPES
from gameplay.arrow_pick.studio.packing import pack_level
from gameplay.arrow_pick.studio.validation.judging import create_initial_state
from gameplay.arrow_pick.unpacking import unpack
from gameplay.assets import ASSETS, load_built_in_texts
from gameplay.common.files import serialize_level_lines
from gameplay.core.puzzle import WON, apply_move, finish
from gameplay.design.difficulty import is_on_target
from tests.arrow_pick.level_assertions import assert_valid_generated_level, get_cell_colors

LEVELS, EXTRA_LEVELS = (
    json.loads((ASSETS / f"levels/arrow_pick_match{suffix}").read_bytes())
    for suffix in campaign.LEVEL_NAMES_BY_SUFFIX
)
LEVELS_BY_NAME = {level["name"]: level for level in LEVELS + EXTRA_LEVELS}


def has_tray(level):
    return level.get("tray", True)


def is_shaped_lines_level(level):
    return not has_tray(level) and len(get_cell_colors(level)) < 0.8 * level["row"] * level["col"]


FEATURE_PREDICATES = {
    "lines": lambda level: not has_tray(level),
    "lives": lambda level: "lives" in level,
    "picture": is_shaped_lines_level,
    "smallTray": lambda level: "trayCapacity" in level,
    "painted": lambda level: is_shaped_lines_level(level) and any(get_cell_colors(level).values()),
    "clock": lambda level: "levelTime" in level,
    "zoom": lambda level: level["col"] > 18,
    "carLives": lambda level: has_tray(level) and "lives" in level,
    "oneLife": lambda level: level.get("lives") == 1,
}


def test_campaign_levels_are_valid_and_round_trip_through_packing():
    assert list(LEVELS_BY_NAME) == [*range(1, 315), 999, 1000, 1002, 1003]
    for level in LEVELS_BY_NAME.values():
        assert_valid_generated_level(level)
        record = pack_level(level)
        assert "arrows" not in record and unpack(record) == level


@pytest.mark.parametrize("name", [1, 2, 3, 8, 16, 26, 32, 45, 51, 61, 122, 140, 314, 1000])
def test_generate_campaign_level_reproduces_stored_level(name):
    assert {"name": name} | campaign.generate_campaign_level(name) == LEVELS_BY_NAME[name]


def test_campaign_teaches_each_feature_on_its_first_level():
    texts, lesson_levels = load_built_in_texts(["arrow_pick_match"])["en"], []
    for lesson, has_feature in FEATURE_PREDICATES.items():
        first = next(filter(has_feature, LEVELS))
        assert first["teach"] == f"arrow_pick_match.teach.{lesson}" and first["teach"] in texts
        assert first["difficulty"] <= 0.05
        lesson_levels.append(first["name"])
    assert lesson_levels == [level["name"] for level in LEVELS if "teach" in level]
    assert all(
        5 <= later - earlier <= 10 for earlier, later in zip([1, *lesson_levels], lesson_levels)
    )


def test_campaign_difficulty_rises_with_easy_and_hard_levels():
    difficulties = [level["difficulty"] for level in LEVELS]
    window_means = [mean(difficulties[start : start + 30]) for start in range(0, 300, 30)]
    assert (
        window_means == sorted(window_means)
        and window_means[-1] > 0.6
        and difficulties[:2] == [0, 0]
    )
    assert all(
        difficulties[index] < min(difficulties[index - 1], difficulties[index + 1])
        for index in range(100, 310, 5)
    )
    hard = [index for index, level in enumerate(LEVELS) if level.get("hard")]
    assert len(hard) > 25 and all(
        difficulties[index] > max(difficulties[index - 3 : index]) for index in hard
    )


def test_campaign_difficulty_matches_target():
    planned = [level for level in LEVELS if level["name"] not in (1, *campaign._SPECIAL_LEVELS)]
    misses = [
        level["name"]
        for level in planned
        if not is_on_target(level["difficulty"], campaign._get_target_difficulty(level["name"]))
    ]
    assert misses == []


def test_campaign_marks_only_rectangular_boards_turnable():
    for level in LEVELS[1:]:
        is_rectangular = len(get_cell_colors(level)) > 0.9 * level["row"] * level["col"]
        assert level.get("turnable", False) == is_rectangular, level["name"]


def test_campaign_boards_fit_portrait_phone():
    assert all(level["col"] <= (15 if has_tray(level) else 30) for level in LEVELS_BY_NAME.values())
    assert sum(level["row"] < 1.15 * level["col"] for level in LEVELS) < 40


def test_hint_search_is_conclusive_after_random_moves():
    rng, outcomes = Random(0), set()
    for level in LEVELS:
        state = create_initial_state(level)
        for _ in range(rng.randint(1, 8)):
            if not puzzle.get_outcome(state):
                state = apply_move(puzzle, state, rng.choice(find_free_paths(state)))
        result = finish(puzzle.search(state))
        for move in result.moves:
            state = apply_move(puzzle, state, move)
        assert (puzzle.get_outcome(state) == WON) is result.solvable
        outcomes.add(result.solvable)
    assert outcomes == {True, False}


@pytest.mark.parametrize(
    ("name", "shape"), [(3, "bomb"), (1000, "heart"), (1002, "diamond"), (1003, "smiley")]
)
def test_special_level_fills_its_shape_and_has_tray(name, shape):
    pixels = [pixel for row in SMALL_SHAPES[shape] for pixel in row]
    assert get_cell_colors(LEVELS_BY_NAME[name]).keys() == {
        index for index, pixel in enumerate(pixels) if pixel == ""
    }
    assert has_tray(LEVELS_BY_NAME[name])


def test_packed_campaign_compresses_below_30_kb():
    assert len(zlib.compress(serialize_level_lines(map(pack_level, LEVELS)), 9)) < 30_000
