"""Saves are separated by rules, and those of past releases load whole."""

import json

import pytest

from tests.session.support import (
    VERSION_1_STORAGE,
    VERSION_2_CASES,
    get_solution,
    get_state,
    list_stars,
    open_level,
    win_level,
)
from tests.support.boards import BLOCKED_LEVEL, RED, TRAY_LEVEL, TRAY_WIN, TUBES

# `levelMode` limits a built-in campaign to one level, so the others need no proof.
BALLS = {"game": "ball_sort", "levelMode": 3}
ARROWS = {"game": "arrow_pick_match", "levelMode": 1}
DIFFERENT_RULES = {
    "built_in_water": (BALLS, BALLS | {"skin": "water"}),
    "built_in_segments": (ARROWS, ARROWS | {"segmentsMode": 2}),
    "segment_count": (ARROWS | {"segmentsMode": 3}, ARROWS | {"segmentsMode": 2}),
    "custom_water": ({"levels": [TUBES]}, {"levels": [TUBES], "skin": "water"}),
    "custom_segments": ({"levels": [TRAY_LEVEL]}, {"levels": [TRAY_LEVEL], "segmentsMode": 2}),
} | {
    key: ({"levels": [level]}, {"levels": [level | {key: value}]})
    for level, key, value in (
        (TUBES, "moveRule", "pour"),
        (TUBES, "maxMoves", 9),
        (TUBES, "hidden", True),
        (TRAY_LEVEL, "trayCapacity", 5),
        (TRAY_LEVEL, "levelTime", 60),
        (TRAY_LEVEL, "lives", 1),
        (BLOCKED_LEVEL, "tray", False),
    )
}
POURED = {"game": "ball_sort", "levelMode": 27}
SAME_RULES = {
    "water_on_a_poured_level": (POURED, POURED | {"skin": "water"}),
    "skin_or_key": (
        {"levels": [TUBES], "skin": "water"},
        {"levels": [TUBES | {"moveRule": "pour"}], "skin": "balls"},
    ),
    "trail": (ARROWS, ARROWS | {"shouldDrawEliminationTrail": False, "skin": "lines"}),
    "default_option": ({"levels": [TRAY_LEVEL]}, {"levels": [TRAY_LEVEL], "segmentsMode": 0}),
    "turnable": ({"levels": [TRAY_LEVEL]}, {"levels": [TRAY_LEVEL | {"turnable": True, "col": 5}]}),
    "other_game_option": ({"levels": [TUBES]}, {"levels": [TUBES], "segmentsMode": 2}),
    "whole_campaign": (ARROWS, {"game": "arrow_pick_match"}),
}


@pytest.mark.parametrize("case", DIFFERENT_RULES)
@pytest.mark.parametrize("order", [1, -1])
def test_save_separates_rules(offscreen, case, order):
    played_keys, other_keys = DIFFERENT_RULES[case][::order]
    storage, initial_state = {}, get_state(offscreen(**other_keys))
    game = offscreen(saves=storage, **played_keys)
    win_level(game)
    game.tap("restart")
    game.play(get_solution(game)[:1])
    other_game = offscreen(saves=storage, **other_keys)
    assert (list_stars(other_game), get_state(other_game)) == ([0], initial_state)
    other_game.app.handle("visible", False)
    reloaded_game = offscreen(saves=storage, **played_keys)
    assert list_stars(reloaded_game) == [3]
    assert get_state(reloaded_game) | {"timeLeft": 0} == get_state(game) | {"timeLeft": 0}


@pytest.mark.parametrize("case", SAME_RULES)
def test_stars_are_shared_under_equal_rules(offscreen, case):
    storage = {}
    win_level(offscreen(saves=storage, **SAME_RULES[case][0]))
    assert list_stars(offscreen(saves=storage, **SAME_RULES[case][1])) == [3]


def test_stars_follow_rules_when_a_repeated_board_is_reordered(offscreen):
    storage, levels = {}, [TUBES, TUBES | {"moveRule": "pour"}]
    win_level(offscreen(saves=storage, levels=levels))
    assert list_stars(offscreen(saves=storage, levels=levels[::-1]), 2) == [0, 3]


@pytest.mark.parametrize(
    "keys",
    [
        {"game": "ball_sort"},
        {"game": "arrow_pick_match"},
        {"levels": [TUBES]},
        {"levels": [TRAY_LEVEL], "segmentsMode": 2},
    ],
)
def test_version_1_stars_load_and_survive_a_write(offscreen, keys):
    storage = dict(VERSION_1_STORAGE)
    game = offscreen(saves=storage, **keys)
    assert (list_stars(game), game.snapshot()["muted"]) == ([3], True)
    game.tap("mute")
    assert storage.items() > VERSION_1_STORAGE.items()
    assert list_stars(offscreen(saves={"progress": storage["progress"]}, **keys)) == [3]


@pytest.mark.parametrize("name", VERSION_2_CASES)
def test_version_2_stars_and_board_load_and_survive_a_write(offscreen, name):
    case = VERSION_2_CASES[name]
    storage, expected_state = dict(case["storage"]), case["state"]
    if expected_state.get("timeLeft"):
        expected_state = expected_state | {"timeLeft": pytest.approx(50, abs=0.11)}
    for _ in range(2):
        game = offscreen(saves=storage, **case["variant"])
        assert list_stars(game, len(case["stars"])) == case["stars"]
        assert {key: get_state(game)[key] for key in expected_state} == expected_state
        game.app.context.toggle_mute()
        game.app.handle("visible", False)


def test_version_2_restart_can_be_undone(offscreen):
    game = offscreen(saves=dict(VERSION_2_CASES["restarted"]["storage"]), levels=[TRAY_LEVEL])
    game.tap("undo")
    assert get_state(game)["tray"] == [RED, RED]


@pytest.mark.parametrize("action", ["win", "restart"])
def test_version_2_board_does_not_return_once_finished(offscreen, action):
    storage = dict(VERSION_2_CASES["restarted_then_moved"]["storage"])
    game = offscreen(saves=storage, levels=[TRAY_LEVEL])
    if action == "win":
        game.play(TRAY_WIN[4:] + TRAY_WIN[:3])
    else:
        game.tap("undo", "restart")
    assert get_state(offscreen(saves=storage, levels=[TRAY_LEVEL]))["removedCount"] == 0


def test_version_2_board_survives_play_under_other_rules(offscreen):
    case = VERSION_2_CASES["built_in_water"]
    storage = dict(case["storage"])
    game = offscreen(saves=storage, **BALLS)
    game.tap("restart")
    win_level(game)
    water_game = offscreen(saves=storage, **BALLS, skin="water")
    state = {key: get_state(water_game)[key] for key in case["state"]}
    assert (list_stars(water_game), state) == ([0], case["state"])


def test_progress_keeps_version_2_format_and_a_better_legacy_result(offscreen):
    """An older build on the same site reads this key, and sets aside any other version."""
    storage = dict(VERSION_2_CASES["built_in"]["storage"])
    game = offscreen(saves=storage, game="ball_sort")
    open_level(game, 2)
    game.tap("hint")
    win_level(game)
    assert list_stars(game, 3) == [3, 3, 0]
    assert json.loads(storage["progress"]) == {
        "version": 2,
        "choices": {"muted": True},
        "stars": {"ball_sort": {"1": 3, "2": 3, "2-default": 2}},
    }
