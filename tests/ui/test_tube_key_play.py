"""Tube keys and Ball Sort's clock in play: hints, stars, saves, tutorials, intros and bundles."""

import pytest

from gameplay.ball_sort.game import GAME
from gameplay.ball_sort.studio import STUDIO
from gameplay.core.puzzle import finish
from gameplay.design.losses import iter_playout_losses
from gameplay.design.tutorial import validate_with_tutorial
from gameplay.packaging.staging.level_ids import create_level_ids
from gameplay.variant.levels.entries import LevelEntry
from tests.ball_sort.keyed_boards import KEYED_LEVEL, KEYED_WIN
from tests.session.support import get_level_flow, get_state, list_stars
from tests.support.boards import TUBES

TIMED_LEVEL = KEYED_LEVEL | {"levelTime": 30}
REPEATED_COLOR_LEVEL = {"tubeCapacity": 2, "tubes": [[0, 1], [1, 0], [0, 0], []]}


def get_ids(level):
    return create_level_ids("ball_sort", [LevelEntry("ball_sort", level, "file")], {})[0][:2]


def add_keys(level, create_keys):
    tubes = [{"balls": tube} | create_keys(index) for index, tube in enumerate(level["tubes"])]
    return level | {"tubes": tubes}


def test_level_id_depends_on_every_rule_key():
    keys = [{"capacity": 9}, {"buffer": True}, {"onlyColor": 0}, {"onlyColor": 1}, {"hidden": 1}]
    keys += [{"receiveOnly": True}, {"lock": {"tubes": 1}}, {"lock": {"color": 1}}]
    levels = [add_keys(TUBES, lambda index, key=key: {} if index else key) for key in keys]
    levels += [TUBES, TUBES | {"levelTime": 30}]
    assert len({get_ids(level)[0] for level in levels}) == len(levels)


def test_positions_and_default_keys_keep_id_and_saved_board(offscreen):
    level = add_keys(TUBES, lambda index: {"position": [index, 0], "hidden": False})
    assert get_ids(level) == get_ids(TUBES)
    saves = {}
    offscreen(saves=saves, levels=[TUBES]).play([(0, 2)])
    assert get_state(offscreen(saves=saves, levels=[level]))["moves"] == 1


def test_win_one_move_over_par_earns_three_stars(offscreen):
    game = offscreen(levels=[KEYED_LEVEL])
    game.play(KEYED_WIN)
    assert list_stars(game) == [3] and get_level_flow(game).session.level["par"] == 5


@pytest.mark.parametrize(("level", "move"), [(KEYED_LEVEL, (1, 4)), (REPEATED_COLOR_LEVEL, (0, 3))])
def test_hints_win_after_unplanned_move(offscreen, level, move):
    game = offscreen(levels=[level])
    game.play([move])
    game.play_by_hints()
    assert get_state(game)["win"]


def test_reload_restores_open_lock_and_clock(offscreen):
    saves = {}
    game = offscreen(saves=saves, levels=[TIMED_LEVEL])
    game.play(KEYED_WIN[:2])
    game.wait(10)
    game.app.handle("visible", False)
    state, reloaded = get_state(game), offscreen(saves=saves, levels=[TIMED_LEVEL])
    assert not any(state["locked"]) and state["timeLeft"] < 20.1
    assert get_state(reloaded) == state | {"timeLeft": pytest.approx(state["timeLeft"], abs=0.2)}
    reloaded.tap("undo")
    assert get_state(reloaded)["locked"][3] and get_state(reloaded)["timeLeft"] < 20.1


def test_clock_starts_at_first_touch_and_timeout_cannot_be_undone(offscreen):
    game = offscreen(levels=[TIMED_LEVEL])
    game.wait(2)
    assert get_state(game)["timeLeft"] == 30
    game.play(KEYED_WIN[:1])
    game.wait_for_screen("lost", 35)
    session = get_level_flow(game).session
    assert session.outcome == "timeout" and not session.can_undo()
    assert game.app.context.get_text(session.outcome) == "Time is up"


def test_hud_shows_clock_and_move_limit(offscreen):
    hud = offscreen(levels=[TIMED_LEVEL | {"maxMoves": 9}]).app.navigator.get_screen()._hud
    assert hud._list_counter_values() == [("time", "0:30", False), ("movesLeft", "9", False)]


def test_tutorial_is_checked_against_locks():
    def list_errors(moves):
        level = KEYED_LEVEL | {"tutorial": [list(move) for move in moves]}
        return validate_with_tutorial("ball_sort", level, {}).flaws

    assert list_errors([*KEYED_WIN[:2], (3, 4)]) == ()
    assert "is not a legal move" in list_errors([KEYED_WIN[0], (3, 4)])[0]


def test_playout_losses_end_in_unsolvable_position():
    options = {"colors": 5, "capacity": 4, "spare": 1, "locks": 1, "buffers": 1, "trap": True}
    state = GAME.puzzle.create_state(STUDIO.generator.generate(options, None, "1"), {})
    loss = next(iter_playout_losses("ball_sort", state, 14))
    assert finish(STUDIO.find_solution(loss.state)).solvable is False


@pytest.mark.parametrize(
    ("level", "expected"),
    [
        (TUBES | {"levelTime": 30}, set()),
        (REPEATED_COLOR_LEVEL, {"keyed"}),
        (add_keys(TUBES, lambda index: {"hidden": 1}), {"tube_keys", "keys"}),
        (KEYED_LEVEL, {"tube_keys", "keys", "keyed"}),
    ],
)
def test_page_carries_key_modules_only_when_needed(level, expected):
    modules = [module for module, is_needed in GAME.level_modules if is_needed(level)]
    assert {module.rpartition(".")[2] for module in modules} == expected
