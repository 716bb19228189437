"""A saved board across tabs and reloads. Games that share a storage dict are tabs of one site."""

import pytest

from tests.session.support import get_state, list_stars
from tests.support.boards import (
    RED,
    TRAY_LEVEL,
    TRAY_LOSS,
    TRAY_WIN,
    TUBES,
    TUBES_LOSS,
    create_lanes_level,
)

LONG_LEVEL = create_lanes_level(*(color for color in range(8) for _ in range(3)))
TIMED_LEVEL = TRAY_LEVEL | {"levelTime": 60}


@pytest.fixture
def open_tab(offscreen):
    storage = {}
    return lambda *levels: offscreen(saves=storage, levels=list(levels))


def get_move_count(game):
    return get_state(game)["removedCount"]


def start_clock(game):
    """Touch the screen's left edge, which starts the clock and makes no action."""
    game.tap_at(2, 300)
    assert game.app.navigator.get_screen().session.attempt.actions == []


@pytest.mark.parametrize("stale_action", ["hide", "levels", "settings", "hint", "undo", "path:23"])
def test_stale_tab_does_not_overwrite_newer_moves(open_tab, stale_action):
    stale_tab = open_tab(LONG_LEVEL, TRAY_LEVEL)
    stale_tab.play([0, 1])
    open_tab(LONG_LEVEL, TRAY_LEVEL).play(range(2, 22))
    if stale_action != "hide":
        stale_tab.tap(stale_action)
    stale_tab.step()
    stale_tab.app.handle("visible", False)
    assert get_move_count(open_tab(LONG_LEVEL, TRAY_LEVEL)) == 22


def test_tabs_follow_each_other_and_play_on_to_a_win(open_tab):
    tabs = [open_tab(TRAY_LEVEL), open_tab(TRAY_LEVEL)]
    for move in TRAY_WIN:
        game = tabs[move % 2]
        game.wait(1)
        assert get_move_count(game) == move
        game.play([move])
    game.wait_for_screen("won")
    tabs[0].wait(1)
    assert (get_move_count(tabs[0]), list_stars(open_tab(TRAY_LEVEL))) == (0, [3])


def test_stale_tab_does_not_revive_a_won_board(open_tab):
    stale_tab = open_tab(TRAY_LEVEL)
    stale_tab.play(TRAY_WIN[:2])
    open_tab(TRAY_LEVEL).play(TRAY_WIN[2:])
    stale_tab.app.handle("visible", False)
    assert get_move_count(open_tab(TRAY_LEVEL)) == 0


def test_won_card_stays_and_its_retry_keeps_the_other_tabs_board(open_tab):
    game = open_tab(TRAY_LEVEL)
    game.play(TRAY_WIN)
    game.wait_for_screen("won")
    open_tab(TRAY_LEVEL).play(TRAY_WIN[:2])
    game.wait(2)
    assert game.snapshot()["screen"] == "won"
    game.tap("restart")
    assert get_move_count(game) == 2


def test_visible_tabs_share_a_clock_without_reopening(open_tab):
    first_tab = open_tab(TIMED_LEVEL)
    first_tab.play([0])
    tabs = [first_tab, open_tab(TIMED_LEVEL)]
    screens = [game.app.navigator.get_screen() for game in tabs]
    for _ in range(100):
        for game in tabs:
            game.step()
    assert [game.app.navigator.get_screen() for game in tabs] == screens
    assert [get_state(game)["timeLeft"] for game in tabs] == pytest.approx([55, 55], abs=0.5)


def test_hidden_tab_takes_the_time_that_another_used(open_tab):
    hidden_tab = open_tab(TIMED_LEVEL)
    hidden_tab.play([0])
    hidden_tab.app.handle("visible", False)
    other_tab = open_tab(TIMED_LEVEL)
    other_tab.wait(20)
    other_tab.app.handle("visible", False)
    hidden_tab.app.handle("visible", True)
    hidden_tab.wait(1)
    assert get_state(hidden_tab)["timeLeft"] == pytest.approx(39, abs=0.7)


@pytest.mark.parametrize(("level", "moves"), [(TRAY_LEVEL, TRAY_LOSS), (TUBES, TUBES_LOSS)])
def test_reload_keeps_a_loss_that_undo_can_reverse(open_tab, level, moves):
    game = open_tab(level)
    game.play(moves)
    lost_state = game.wait_for_screen("lost")["state"]
    game.app.handle("visible", False)
    reloaded_game = open_tab(level)
    assert reloaded_game.snapshot()["screen"] == "lost"
    assert (get_state(reloaded_game), reloaded_game.host.events) == (lost_state, [])
    reloaded_game.tap("undo")
    assert reloaded_game.app.navigator.get_screen().session.get_move_count() == len(moves) - 1
    assert reloaded_game.snapshot()["screen"] == "play"


def test_reload_discards_a_loss_that_undo_cannot_reverse(open_tab):
    game = open_tab(TRAY_LEVEL | {"levelTime": 3})
    game.play([0])
    assert "undo" not in game.wait_for_screen("lost")["targets"]
    state = get_state(open_tab(TRAY_LEVEL | {"levelTime": 3}))
    assert (state["removedCount"], state["timeLeft"]) == (0, 3)


@pytest.mark.parametrize("moves", [[], [0]])
@pytest.mark.parametrize(("is_announced", "tolerance"), [(True, 0.06), (False, 0.5)])
def test_reload_refunds_no_time(open_tab, moves, is_announced, tolerance):
    game = open_tab(TIMED_LEVEL)
    start_clock(game)
    game.play(moves)
    game.wait(10.4)
    if is_announced:
        game.app.handle("visible", False)
    reloaded_game = open_tab(TIMED_LEVEL)
    assert get_state(reloaded_game)["timeLeft"] == pytest.approx(49.6, abs=tolerance)
    reloaded_game.wait(5)
    assert get_state(reloaded_game)["timeLeft"] == pytest.approx(44.6, abs=tolerance)


def test_clock_waits_for_the_first_touch_across_a_reload(open_tab):
    game = open_tab(TIMED_LEVEL)
    game.wait(5)
    game.app.handle("visible", False)
    game = open_tab(TIMED_LEVEL)
    game.wait(5)
    assert get_state(game)["timeLeft"] == 60


@pytest.mark.parametrize("buttons", [("restart", "undo"), ("levels", "level:1")])
def test_clock_resumes_with_the_attempt(open_tab, buttons):
    game = open_tab(TIMED_LEVEL, TRAY_LEVEL)
    game.play([0])
    game.wait(10)
    game.tap(*buttons)
    game.wait(5)
    assert get_state(game)["timeLeft"] == pytest.approx(45, abs=0.2)


@pytest.mark.parametrize("has_reload", [False, True])
def test_undo_stops_at_initial_state_after_move_in_new_attempt(open_tab, has_reload):
    game = open_tab(TRAY_LEVEL)
    game.play([0, 1])
    game.tap("restart", "path:3")
    game = open_tab(TRAY_LEVEL) if has_reload else game
    game.tap("undo", "undo")
    assert get_move_count(game) == 0


def test_undo_does_not_reverse_a_restart_after_the_extra_tube(open_tab):
    game = open_tab(TUBES)
    game.play([(0, 2)])
    game.tap("restart", "addTube", "undo")
    assert get_state(game)["tubes"] == TUBES["tubes"] + [[]]


def test_undo_reverses_a_restart_until_the_new_attempt_is_lost(open_tab):
    game = open_tab(TRAY_LEVEL | {"levelTime": 5})
    game.play([0, 1])
    game.tap("restart")
    start_clock(game)
    game.tap("undo")
    assert get_state(game)["tray"] == [RED, RED]
    game.tap("restart")
    start_clock(game)
    assert "undo" not in game.wait_for_screen("lost")["targets"]
