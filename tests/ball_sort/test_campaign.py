import json
import zlib
from random import Random
from statistics import mean

import pytest

from gameplay import ball_sort
from gameplay.assets import ASSETS
from gameplay.ball_sort import puzzle
from gameplay.ball_sort.studio import STUDIO
from gameplay.ball_sort.studio.validation.errors import find_level_errors
from gameplay.ball_sort.unpacking import unpack
from gameplay.common.files import serialize_level_lines
from gameplay.core.puzzle import WON, apply_move, finish
from tests.levels.level_assertions import assert_valid_generated_level, load_campaign
from tests.rules.boards import is_solution

LEVELS = load_campaign("ball_sort")
# For each lesson, a predicate for the levels that use its mechanic.
LESSONS = {
    "pour": lambda level: level.get("moveRule") == "pour",
    "hidden": lambda level: level.get("hidden"),
    "tall": lambda level: level["tubeCapacity"] > 4,
    "oneSpare": lambda level: level["tubes"].count([]) == 1,
    "limit": lambda level: "maxMoves" in level,
    "hiddenPour": lambda level: level.get("hidden") and "moveRule" in level,
    "short": lambda level: level["tubeCapacity"] == 3,
    "tower": lambda level: level["tubeCapacity"] > 5,
}


def test_campaign_levels_are_solved_in_par_and_round_trip_packing():
    assert [level["name"] for level in LEVELS] == list(range(1, 315))
    for level in LEVELS:
        assert not list(find_level_errors(ball_sort.init(level))) and is_solution(
            level, level["solution"]
        )
        assert level["par"] == len(level["solution"])
        assert unpack(STUDIO.pack(level)) == level


def test_campaign_par_is_optimal():
    for level in LEVELS[:60] + LEVELS[60::13]:
        assert_valid_generated_level(level)


@pytest.mark.parametrize("name", [1, 2, 6, 21, 30, 57, 104, 163])
def test_create_level_reproduces_stored_level(name):
    level, stored = STUDIO.campaign.create_level(name), LEVELS[name - 1]
    assert {"name": name} | level | {"solution": stored["solution"]} == stored
    assert len(level["solution"]) == stored["par"]  # it may be another shortest solution


def test_campaign_first_two_levels_are_plain_and_easy():
    first, second = LEVELS[:2]
    assert first["par"] <= 3 and len(second["tubes"]) == 8
    assert first["difficulty"] == second["difficulty"] == 0
    assert not any(
        has_feature(level) for has_feature in LESSONS.values() for level in (first, second)
    )


def test_campaign_teaches_each_mechanic_on_first_use():
    texts = json.loads((ASSETS.parent / "gameplay/ball_sort/texts.json").read_bytes())
    lesson_levels = [level for level in LEVELS if "teach" in level]
    assert [level["name"] for level in lesson_levels] == list(range(6, 42, 5))
    for level, (lesson, has_feature) in zip(lesson_levels, LESSONS.items(), strict=True):
        assert level is next(filter(has_feature, LEVELS)) and level["difficulty"] <= 0.05
        assert level["teach"] == f"ball_sort.teach.{lesson}" and level["teach"] in texts


def test_campaign_uses_every_theme():
    themes = json.loads((ASSETS / "themes.json").read_bytes())
    assert {level["theme"] for level in LEVELS} == themes.keys()


def test_campaign_size_and_difficulty_increase():
    for measure in (lambda level: level["difficulty"], lambda level: sum(map(len, level["tubes"]))):
        block_means = [
            mean(map(measure, LEVELS[start : start + 50])) for start in range(0, 300, 50)
        ]
        assert block_means == sorted(block_means) and block_means[-1] > 2 * block_means[0]
    assert max(len(level["tubes"]) for level in LEVELS) == 18


def test_campaign_hard_and_easy_levels_differ_from_neighbors():
    for previous_level, level, next_level in zip(LEVELS, LEVELS[1:], LEVELS[2:]):
        neighbor_difficulties = previous_level["difficulty"], next_level["difficulty"]
        assert not level.get("hard") or level["difficulty"] > max(neighbor_difficulties)
        assert level["name"] % 5 != 1 or level["difficulty"] < min(neighbor_difficulties)
    assert sum(level.get("hard", False) for level in LEVELS) == 32


def test_hint_search_is_decided_after_random_moves():
    rng, results = Random(0), set()
    for level in LEVELS[::2]:
        state = puzzle.create_state(level, {})
        for _ in range(rng.randint(1, 8)):
            if not puzzle.get_outcome(state):
                state = apply_move(puzzle, state, rng.choice(STUDIO.list_moves(state)))
        result = finish(puzzle.search(state))
        for move in result.moves:
            state = apply_move(puzzle, state, move)
        assert (puzzle.get_outcome(state) == WON) is result.solvable, level["name"]
        results.add(result.solvable)
    assert results == {True, False}


def test_campaign_move_limits_are_solvable_with_pour_rule():
    for level in LEVELS:
        if "maxMoves" in level:
            assert STUDIO.judge(level | {"moveRule": "pour", "par": None}, {}).solvable


def test_packed_campaign_fits_size_limit():
    assert len(zlib.compress(serialize_level_lines(map(STUDIO.pack, LEVELS)), 9)) < 24_000
