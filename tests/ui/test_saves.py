"""Stars, preferences and boards in progress survive reloads, variant edits and storage faults."""

import json
import random

import pytest

from gameplay.packaging.staging.level_ids import create_level_ids
from gameplay.variant.levels.entries import LevelEntry
from tests.support.boards import (
    BLOCKED_LEVEL,
    RED,
    TRAY_LEVEL,
    TRAY_WIN,
    TUBES,
    TUBES_WIN,
    create_lanes_level,
)

GENERATED_LEVEL = {"colorCount": 3, "seed": 4}
# A version 1 save of a variant named "Summer": 3 stars on TUBES and 2 on GENERATED_LEVEL.
VERSION_1_STORAGE = {
    "variant-cd2ae978": (
        '{"version": 1, "muted": true, "stars": {"ball_sort": {"3ee9c225": 3, "8c84109b": 2}}}'
    )
}


def list_stars(game, game_id="ball_sort"):
    context = game.app.context
    levels = context.get_levels(game_id)
    return [game.app.flow.save_data.get_stars(levels, index) for index in range(len(levels))]


def test_version_1_save_loads_in_renamed_variant(offscreen):
    game = offscreen(
        saves=dict(VERSION_1_STORAGE),
        name="Autumn",
        levels=[GENERATED_LEVEL, TUBES, GENERATED_LEVEL | {"seed": 5}],
    )
    assert (list_stars(game), game.app.context.is_muted()) == ([2, 3, 0], True)


def test_create_level_ids_is_stable():
    def list_ids(game, levels):
        return create_level_ids(game, [LevelEntry(game, level, "file") for level in levels], {})

    assert list_ids("ball_sort", [TUBES, GENERATED_LEVEL, TUBES]) == [
        ["0a4e0082-4de2a0ae", "0a4e0082", "3ee9c225"],
        ["8982e344-6455200b", "8982e344", "8c84109b"],
        ["acb9dfe0", "081f8689", "f65955ea"],
    ]
    assert list_ids("arrow_pick_match", [TRAY_LEVEL, BLOCKED_LEVEL]) == [
        ["23cad87e-8bd78981", "23cad87e", "b09b73dc"],
        ["f328d665-a3a6bf43", "f328d665", "97458366"],
    ]


def test_stars_are_independent_of_variant_name(offscreen):
    saves = {}
    offscreen(saves=saves, name="Sumer", levels=[TUBES]).play(TUBES_WIN)
    assert list_stars(offscreen(saves=saves, name="Summer", levels=[GENERATED_LEVEL, TUBES])) == [
        0,
        3,
    ]


def test_stars_are_separate_for_different_tube_capacities(offscreen):
    saves = {}
    offscreen(saves=saves, levels=[GENERATED_LEVEL]).play_by_hints()
    assert list_stars(offscreen(saves=saves, levels=[GENERATED_LEVEL | {"tubeCapacity": 3}])) == [0]


def test_win_syncs_to_other_tab_and_preserves_its_mute(offscreen):
    saves = {}
    first_tab, second_tab = (
        offscreen(saves=saves, levels=[TUBES, GENERATED_LEVEL]) for _ in range(2)
    )
    second_tab.tap("mute", "levels")
    first_tab.play(TUBES_WIN)
    second_tab.wait(2)
    assert "level:2" in second_tab.snapshot()["targets"]
    assert offscreen(saves=saves, levels=[TUBES]).app.context.is_muted()


@pytest.mark.parametrize("buttons", [("menu", "game:ball_sort"), ("levels", "level:1"), ()])
def test_saved_board_is_restored_after_navigation_or_reload(offscreen, buttons):
    saves = {}
    game = offscreen(saves=saves, levels=[TUBES, GENERATED_LEVEL, TRAY_LEVEL])
    game.tap("game:ball_sort")
    game.play(TUBES_WIN[:2])
    game.tap("addTube")
    expected_state = game.snapshot()["state"]
    game.tap(*buttons)
    if not buttons:
        game = offscreen(saves=saves, levels=[TUBES, GENERATED_LEVEL, TRAY_LEVEL])
        game.tap("game:ball_sort")
    assert game.snapshot()["state"] == expected_state
    game.tap("undo", "undo")
    assert game.snapshot()["state"]["tubes"] == TUBES["tubes"] + [[]]


def test_reload_preserves_time_lives_undos_and_hint_penalty(offscreen):
    saves, keys = {}, {"levels": [BLOCKED_LEVEL | {"levelTime": 60, "lives": 3}]}
    game = offscreen(saves=saves, **keys)
    game.tap("path:0", "path:2", "undo", "hint")
    game.wait(10)
    game.app.handle("visible", False)
    reloaded = offscreen(saves=saves, **keys)
    assert reloaded.snapshot()["state"] == game.snapshot()["state"] | {
        "timeLeft": pytest.approx(50, abs=0.2)
    }
    attempt = reloaded.app.navigator.current.session.attempt
    assert (attempt.undo_count, attempt.is_hinted) == (1, True)


def test_restart_is_undoable_after_second_restart_and_reload(offscreen):
    saves = {}
    game = offscreen(saves=saves, levels=[TRAY_LEVEL])
    game.play(TRAY_WIN[:2])
    game.tap("restart", "restart")
    game = offscreen(saves=saves, levels=[TRAY_LEVEL])
    assert game.snapshot()["state"]["removedCount"] == 0
    game.tap("undo")
    assert game.snapshot()["state"]["tray"] == [RED, RED]


def test_saved_board_is_deleted_after_win(offscreen):
    saves = {}
    offscreen(saves=saves, levels=[TRAY_LEVEL]).play(TRAY_WIN)
    assert list(saves) == ["progress"]


def corrupt_value(value, rng):
    if isinstance(value, (dict, list)) and value and rng.random() < 0.85:
        key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value[key] = corrupt_value(value[key], rng)
        return value
    return rng.choice([None, -1, 1.5, 1e99, 99, "x", "tick", "restart", True, [], {}, [[]]])


@pytest.mark.parametrize(
    ("level", "moves"), [(TUBES, TUBES_WIN), (TRAY_LEVEL | {"levelTime": 9}, TRAY_WIN)]
)
def test_corrupt_saved_board_opens_play_screen(offscreen, level, moves):
    saves, rng = {}, random.Random(3)
    game = offscreen(saves=saves, levels=[level])
    game.play(moves[:2])
    ((key, text),) = saves.items()
    for _ in range(150):
        saves[key] = json.dumps(corrupt_value(json.loads(text), rng))
        game.app.flow.open_first_screen()
        game.step()
        assert game.snapshot()["screen"] == "play"
        game.app.navigator.current.on_leave = lambda: None


def test_saved_board_of_another_level_is_discarded(offscreen):
    saves, other_saves = {}, {}
    offscreen(saves=saves, levels=[TRAY_LEVEL]).play([0])
    offscreen(saves=other_saves, levels=[create_lanes_level(RED, RED, RED)]).play([0, 1])
    swapped = dict(zip(saves, other_saves.values()))
    assert offscreen(saves=swapped, levels=[TRAY_LEVEL]).snapshot()["state"]["removedCount"] == 0


class FailingStorage(dict):
    def __setitem__(self, key, text):
        raise OSError("refused")


@pytest.mark.parametrize("moves_saved", [0, 1])
def test_board_survives_picker_when_storage_fails(offscreen, moves_saved):
    saves, counts = {}, []
    offscreen(saves=saves, levels=[TRAY_LEVEL, BLOCKED_LEVEL]).play(TRAY_WIN[:moves_saved])
    game = offscreen(saves=FailingStorage(saves), levels=[TRAY_LEVEL, BLOCKED_LEVEL])
    for moves in (TRAY_WIN[moves_saved:3], TRAY_WIN[3:]):
        game.play(moves)
        game.tap("levels", "level:1")
        counts.append(game.wait_until_idle()["state"]["removedCount"])
    assert counts == [3, 0]


def test_storage_warning_is_shown_once(offscreen):
    game, notices = offscreen(saves=FailingStorage(), levels=[TRAY_LEVEL]), []
    for move in TRAY_WIN[:3]:
        game.play([move])
        notices.append(game.snapshot()["notice"])
    assert notices == ["noSaving", None, None]
