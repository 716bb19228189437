"""The play screen, on the pygame host."""

import json

import pytest

from tests.support.boards import (
    BLOCKED_LEVEL,
    BLUE,
    GREEN,
    RED,
    TRAY_LEVEL,
    TRAY_LOSS,
    TUBES,
    TUBES_LOSS,
    TUBES_WIN,
    create_lanes_level,
)


def test_illegal_move_is_rejected_and_not_counted(window):
    game = window(levels=[TUBES])
    game.play([(0, 1)])
    state = game.snapshot()["state"]
    assert (state["moves"], state["lastMoveRejected"], state["tubes"]) == (0, True, TUBES["tubes"])
    assert "blocked" in game.sounds


def test_taps_within_one_frame_apply_and_win_is_saved_before_result_card(window, saves):
    game = window(levels=[TUBES])
    targets = game.snapshot()["targets"]
    for tube in [tube for move in TUBES_WIN for tube in move]:
        game.press(*targets[f"tube:{tube}"])
        game.release(*targets[f"tube:{tube}"])
    game.step()
    snapshot = game.snapshot()
    assert (snapshot["screen"], snapshot["busy"], snapshot["state"]["win"]) == ("play", True, True)
    assert list(json.loads(next(saves.iterdir()).read_text())["stars"]["ball_sort"].values()) == [3]
    assert game.events == ["start", "win"]


def test_undo_decrements_move_count_and_restart_resets_board(window):
    game = window(levels=[TUBES])
    game.play(TUBES_WIN[:2])
    game.tap("undo")
    assert game.snapshot()["state"]["moves"] == 1
    game.tap("restart")
    assert game.snapshot()["state"]["tubes"] == TUBES["tubes"]


def test_extra_tube_is_limited_to_one_and_survives_undo(window):
    game = window(levels=[TUBES])
    game.play(TUBES_WIN[:1])
    game.tap("addTube", "addTube", "undo")
    assert game.snapshot()["state"]["tubes"] == TUBES["tubes"] + [[]]


@pytest.mark.parametrize(
    ("tubes", "moves", "is_deadlock"),
    [
        ([[0, 1, 0], [1, 2, 2], [1, 0, 2], []], [(0, 3)], True),
        ([[0, 1, 2], [2, 2, 0], [0, 1, 1], []], [(1, 3), (0, 1)], False),
    ],
    ids=["no move", "only to and fro"],
)
@pytest.mark.parametrize("recovery_button", ["undo", "addTube"])
def test_dead_end_shows_notice_and_stays_on_play_screen(
    window, tubes, moves, is_deadlock, recovery_button
):
    game = window(levels=[{"tubeCapacity": 3, "tubes": tubes}])
    game.play(moves)
    snapshot = game.wait_until_idle()
    assert (snapshot["screen"], snapshot["notice"]) == ("play", "deadEnd")
    assert snapshot["state"]["deadlock"] == is_deadlock
    game.tap(*[recovery_button] * len(moves))
    assert game.wait_until_idle()["notice"] is None


@pytest.mark.parametrize(
    ("level", "moves", "reason"),
    [
        (TUBES, TUBES_LOSS, "Out of moves"),
        (TRAY_LEVEL, TRAY_LOSS, "The tray is full"),
        (create_lanes_level(RED, RED, RED, levelTime=1), [0], "Time is up"),
        ({"tubeCapacity": 2, "tubes": [[0, 1], [1, 0]]}, [], "No way forward"),
        (
            {"row": 2, "col": 4, "arrows": [[[0, 0], [1, 0]], [[3, 0], [2, 0]], [[0, 1], [1, 1]]]},
            [2],
            "Everything is blocked",
        ),
    ],
)
def test_loss_card_shows_loss_reason(window, level, moves, reason):
    game = window(levels=[level], allowUnwinnable=True)
    game.play(moves)
    targets = game.wait_for_screen("lost")["targets"]
    assert reason in game.texts
    assert ("undo" in targets) == (bool(moves) and reason != "Time is up")


def test_undo_recovers_from_full_tray(window):
    game = window(levels=[TRAY_LEVEL])
    game.play(TRAY_LOSS)
    game.wait_for_screen("lost")
    game.wait_until_idle()
    game.tap("undo")
    snapshot = game.wait_until_idle()
    assert (snapshot["screen"], snapshot["state"]["tray"]) == ("play", [RED, BLUE])
    assert (snapshot["notice"], snapshot["hint"]) == ("undoAdvice", [])


def test_no_win_notice_survives_illegal_move(window):
    game = window(levels=[TUBES])
    game.play(TUBES_LOSS[:3])
    game.wait_until(lambda snapshot: snapshot["notice"])
    game.play([(0, 2)])
    game.wait_until_static()
    assert game.snapshot()["notice"] == "undoAdvice"


def test_back_from_picker_preserves_moves(window):
    game = window(levels=[TUBES, TUBES])
    game.play(TUBES_WIN[:2])
    game.tap("levels", "back")
    game.play(TUBES_WIN[2:])
    assert game.wait_for_screen("won")["state"]["moves"] == 3


def test_press_highlights_path_and_release_elsewhere_cancels(window):
    game = window(levels=[TRAY_LEVEL], autoHint=False)
    game.wait_until_static()
    initial_pixels, targets = game.read_pixels(), game.snapshot()["targets"]
    game.press(*targets["path:2"])
    game.step()
    assert game.read_pixels() != initial_pixels
    game.release(*targets["path:3"])
    game.wait_until_static()
    assert (game.snapshot()["state"]["removedCount"], game.read_pixels()) == (0, initial_pixels)


def test_blocked_red_path_flashes_with_reduced_motion(window):
    game = window(levels=[BLOCKED_LEVEL], host_attributes={"reduced_motion": True})
    game.wait_until_static()
    initial_pixels = game.read_pixels()
    game.tap("path:0")
    game.step(5)
    changed_count = sum(
        abs(old_value - new_value) > 60
        for old_value, new_value in zip(initial_pixels, game.read_pixels())
    )
    assert changed_count > 5000
    assert game.snapshot()["state"]["actionResult"] == "blocked"


def test_move_finishes_within_five_frames_with_reduced_motion(window):
    game = window(levels=[TUBES], host_attributes={"reduced_motion": True})
    game.play(TUBES_WIN[:1])
    game.step(5)
    assert not game.snapshot()["busy"]


@pytest.mark.parametrize("auto_hint", [True, False])
def test_hint_shows_first_move_and_returns_after_idle_timeout(window, auto_hint):
    game = window(levels=[TRAY_LEVEL], autoHint=auto_hint)
    game.tap(*game.snapshot()["hint"])
    assert game.snapshot()["hint"] == []
    game.wait(10)
    assert bool(game.snapshot()["hint"]) == auto_hint


def test_segments_mode_wins_at_goal_count(window):
    game = window(
        levels=[create_lanes_level(RED, BLUE, GREEN, RED, BLUE, GREEN, RED, BLUE, GREEN)],
        segmentsMode=2,
    )
    game.play([0, 1])
    assert game.wait_for_screen("won")["state"]["removedCount"] == 2


def test_keyboard_wins_ball_sort_level(window):
    game = window(levels=[TUBES, TUBES])
    game.press_keys("1", "4", "u", "1", "3", "right", "right", "return", "left", "space", "2", "3")
    game.wait_for_screen("won")
    game.wait_until_idle()
    game.press_keys("n")
    assert game.snapshot()["level"] == 2


def test_picker_unlocks_only_won_levels_and_next(window):
    game = window(levels=[TUBES] * 40)
    game.play(TUBES_WIN)
    game.wait_for_screen("won")
    game.tap("levels")
    assert {name for name in game.snapshot()["targets"] if ":" in name} == {"level:1", "level:2"}
    game.tap("nextPage")
    assert "level:1" not in game.snapshot()["targets"]
    game.tap("previousPage", "level:2")
    assert game.snapshot()["level"] == 2


def test_stars_follow_level_after_insertion(window):
    game = window(levels=[TUBES])
    game.play(TUBES_WIN)
    game = window(levels=[TUBES | {"tubes": [[1, 1], [0], [0]]}, TUBES])
    game.tap("levels")
    assert {"level:1", "level:2"} <= game.snapshot()["targets"].keys()
    assert window(name="another", levels=[TUBES, TUBES]).snapshot()["level"] == 2


def test_corrupt_desktop_save_is_backed_up_unchanged(window, saves):
    saves.mkdir()
    (saves / "progress.json").write_bytes(b"\xff\x00\r\n")
    game = window()
    game.tap("game:ball_sort")
    game.play_by_hints()
    assert (saves / "progress.unreadable-1.json").read_bytes() == b"\xff\x00\r\n"


def test_drag_moves_ball_and_selection_survives_resize(window):
    game = window(levels=[TUBES])
    targets = game.snapshot()["targets"]
    game.press(*targets["tube:0"])
    game.release(*targets["tube:2"])
    game.tap("tube:1")
    game.resize((844, 390))
    game.tap("tube:0")
    assert game.snapshot()["state"]["tubes"] == [[0, 0], [1], [1], []]
