"""Hints, notices, result titles, preferences and keyboard navigation."""

import pytest

from tests.support.boards import (
    BLUE,
    GREEN,
    RED,
    TRAY_LEVEL,
    TRAY_LOSS,
    TRAY_WIN,
    TUBES,
    TUBES_WIN,
    create_lanes_level,
)

UNLIMITED_TUBES = {"tubeCapacity": 2, "tubes": TUBES["tubes"]}
# After one red and one blue path, a loss is certain, though the tray of 3 has a free slot.
TRAY_TRAP = create_lanes_level(*[RED] * 6, *[BLUE] * 3, trayCapacity=3)
# Every solution starts by moving a 2. After (0, 3), legal moves remain but no solution.
TUBE_TRAP = {"tubeCapacity": 3, "tubes": [[0, 1, 2], [2, 2, 0], [0, 1, 1], []]}


def get_earned_stars(game):
    game.wait_for_screen("won")
    game.wait_until_idle()
    context = game.app.context
    return game.app.flow.save_data.get_stars(context.get_levels(game.snapshot()["game"]), 0)


@pytest.mark.parametrize(("level", "moves"), [(TUBES, TUBES_WIN), (TRAY_LEVEL, TRAY_WIN)])
def test_hinted_win_earns_at_most_two_stars(offscreen, level, moves):
    unhinted, hinted = offscreen(levels=[level]), offscreen(levels=[level])
    hinted.tap("hint")
    for game in (unhinted, hinted):
        game.play(moves)
    assert (get_earned_stars(unhinted), get_earned_stars(hinted)) == (3, 2)
    assert "Perfect!" in unhinted.host.get_text_lines() - hinted.host.get_text_lines()


def test_one_move_over_par_earns_three_stars_without_perfect_title(offscreen):
    game = offscreen(levels=[UNLIMITED_TUBES])
    game.play([(0, 3), (3, 2), (1, 0), (1, 2)])
    assert get_earned_stars(game) == 3
    assert "Well done!" in game.host.get_text_lines()


@pytest.mark.parametrize(
    ("moves", "title"), [([0, 6, 7], "Level failed"), ([0, 1, 2, 3, 4, 5, 6, 9, 7], "So close!")]
)
def test_loss_title_depends_on_progress(offscreen, moves, title):
    game = offscreen(
        levels=[create_lanes_level(*[RED] * 6, *[BLUE] * 3, *[GREEN] * 3, trayCapacity=3)]
    )
    game.play(moves)
    game.wait_for_screen("lost")
    game.wait_until_idle()
    assert title in game.host.get_text_lines()


def test_no_win_notice_persists_until_position_is_solvable(offscreen):
    game = offscreen(levels=[TUBE_TRAP])
    game.play([(1, 3), (0, 1)])
    notices = [game.wait_until_idle()["notice"]]
    for _ in range(2):
        game.tap("undo")
        notices.append(game.wait_until_idle()["notice"])
    assert notices == ["deadEnd", "undoAdvice", None]


def test_no_win_notice_is_shown_on_restored_board(offscreen):
    saves, notices = {}, []
    offscreen(saves=saves, levels=[TUBE_TRAP]).play([(1, 3), (0, 1)])
    for _ in range(3):
        game = offscreen(saves=saves, levels=[TUBE_TRAP], autoHint=False)
        game.wait(1)
        notices.append(game.snapshot()["notice"])
        game.tap("undo")
    assert notices == ["deadEnd", "undoAdvice", None]


def test_hint_rewinds_to_last_solvable_position(offscreen):
    game = offscreen(levels=[TRAY_TRAP])
    game.play([0, 1, 2, 3, 6])
    game.tap("hint")
    snapshot = game.wait_until(lambda snapshot: snapshot["hint"])
    assert (snapshot["state"]["removedCount"], snapshot["state"]["tray"], snapshot["notice"]) == (
        4,
        [RED],
        None,
    )


def test_hint_rewinds_several_moves_from_dead_end(offscreen):
    game = offscreen(levels=[TUBE_TRAP])
    game.play([(1, 3), (0, 1)])
    game.tap("hint")
    assert game.wait_until(lambda snapshot: snapshot["hint"])["state"]["moves"] == 0


@pytest.mark.parametrize(
    ("keys", "expected_text"),
    [
        ({"levels": [TRAY_LEVEL]}, "Match three. A full tray loses"),
        ({"levels": [create_lanes_level(None, None)]}, "Tap an arrow that has a clear way out"),
        ({"levels": [TRAY_LEVEL], "segmentsMode": 2}, "Clear 2 to win"),
    ],
)
def test_help_text_matches_level_rules(offscreen, keys, expected_text):
    assert expected_text in offscreen((900, 1400), **keys).host.get_text_lines()


def test_tap_on_illegal_destination_selects_that_tube(offscreen):
    game = offscreen(levels=[TUBES])
    game.tap("tube:0", "tube:1", "tube:2")
    assert game.snapshot()["state"]["tubes"] == [[0, 1], [1], [0], []]


def test_idle_hints_stop_after_first_levels_unless_enabled(offscreen):
    game = offscreen(game="arrow_pick_match")
    hints = []
    for level_index in (1, 8):
        game.app.flow.open_level("arrow_pick_match", level_index)
        game.wait(9)
        hints.append(bool(game.snapshot()["hint"]))
    game.tap("settings", "idleHints", "back")
    game.wait(9)
    assert [*hints, bool(game.snapshot()["hint"])] == [True, False, True]


def test_preferences_are_independent_and_persist(offscreen):
    saves = {}
    game = offscreen(saves=saves, levels=[TUBES], autoHint=False)
    game.play(TUBES_WIN[:1])
    with_symbols = game.wait_until_idle() and game.host.describe_frame()
    game.tap("settings", "music", "symbols", "back")
    assert game.wait_until_idle()["state"]["moves"] == 1
    assert (
        len(game.host.describe_frame()) == len(with_symbols)
        and game.host.describe_frame() != with_symbols
    )
    reloaded = offscreen(saves=saves, levels=[TUBES])
    reloaded.tap("tube:1")
    assert (bool(reloaded.host.sounds), reloaded.host.music_changes) == (True, [])
    reloaded.tap("settings", "sound", "music", "back")
    reloaded.host.sounds.clear()
    reloaded.tap("tube:0")
    assert (reloaded.host.sounds, len(reloaded.host.music_changes)) == ([], 1)


def test_last_level_opens_ending_screen(offscreen):
    game = offscreen(levels=[TRAY_LEVEL, TRAY_LEVEL])
    for _ in range(2):
        game.play(TRAY_WIN)
        game.wait_for_screen("won")
        game.tap("next")
    assert game.wait_until_idle()["screen"] == "ending"
    assert "6 / 6" in game.host.get_text_lines()


def press_keys(game, *names):
    for name in names:
        game.wait_until_idle()
        is_handled = game.app.handle("key", name)
    return is_handled


def test_tab_visits_every_target_then_leaves_game(offscreen):
    game = offscreen(levels=[TRAY_LEVEL])
    count = len(game.snapshot()["targets"])
    assert [press_keys(game, "tab") for _ in range(count + 1)] == [True] * count + [False]
    press_keys(game, "tab", "tab", "tab", "shift+tab", "enter")
    assert game.snapshot()["state"]["removedCount"] == 1


def test_enter_on_win_card_opens_next_level_regardless_of_focus(offscreen):
    game = offscreen(levels=[TRAY_LEVEL, TRAY_LEVEL])
    press_keys(game, "shift+tab", "shift+tab", "shift+tab", *"111111")
    game.wait_for_screen("won")
    press_keys(game, "enter")
    assert game.snapshot()["level"] == 2


def test_picker_focuses_current_level(offscreen):
    stars = '{"version": 1, "stars": {"ball_sort": {%s}}}'
    saves = {"default": stars % ",".join(f'"{level}": 1' for level in range(1, 100))}
    game = offscreen(saves=saves, game="ball_sort")
    game.app.flow.open_level("ball_sort", 40)
    press_keys(game, "l", "arrowright", "arrowright", "enter")
    assert game.snapshot()["level"] == 42


def test_mute_key_works_without_mute_button(offscreen):
    game = offscreen(levels=[TRAY_LEVEL])
    game.play(TRAY_LOSS)
    assert "mute" not in game.wait_for_screen("lost")["targets"]
    press_keys(game, "m")
    assert game.app.context.is_muted()
