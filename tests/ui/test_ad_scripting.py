"""An ad's scripted play: `tutorial`, `intro` and `endCard.movesFromWin`."""

import pytest

from gameplay.cli.main import main
from gameplay.core.errors import InputError, OperationError
from tests.support.boards import (
    BLOCKED_LEVEL,
    RED,
    TRAY_LEVEL,
    TRAY_WIN,
    TUBES,
    TUBES_WIN,
    create_lanes_level,
)

STORE_URL = "https://example.com/app"
TUTORIAL_LEVEL = TUBES | {
    "tutorial": [{"move": [1, 3], "text": {"en": "Lift it", "de": "Heb sie"}}, "0>1"]
}


def test_tutorial_shows_each_step_then_ends(offscreen):
    ad = offscreen(levels=[TUTORIAL_LEVEL], storeUrl=STORE_URL, autoHint=False)
    displayed_steps = []
    for _ in range(2):
        displayed_steps.append((ad.snapshot()["hint"], "Lift it" in ad.host.get_text_lines()))
        ad.tap(*displayed_steps[-1][0])
    assert displayed_steps == [(["tube:1", "tube:3"], True), (["tube:0", "tube:1"], False)]
    assert ad.snapshot()["hint"] == []


@pytest.mark.parametrize(("is_locked", "moves"), [(False, 1), (True, 0)])
def test_other_move_leaves_tutorial_unless_locked(offscreen, is_locked, moves):
    ad = offscreen(levels=[TUTORIAL_LEVEL], storeUrl=STORE_URL, tutorialLock=is_locked)
    ad.play(TUBES_WIN[:1])
    assert (ad.snapshot()["state"]["moves"], bool(ad.snapshot()["hint"])) == (moves, is_locked)
    ad.tap("undo")
    assert ad.snapshot()["hint"] == ["tube:1", "tube:3"]


def test_tutorial_lock_blocks_mistakes_until_tutorial_ends(offscreen):
    ad = offscreen(
        levels=[BLOCKED_LEVEL | {"lives": 2, "tutorial": [2]}],
        storeUrl=STORE_URL,
        tutorialLock=True,
    )
    ad.tap("path:0", "path:2", "path:0")
    assert (ad.snapshot()["state"]["lives"], ad.snapshot()["state"]["removedCount"]) == (1, 1)


@pytest.mark.parametrize(
    ("level", "tutorial", "status", "message"),
    [
        (TUBES, [[0, 1]], 1, "step 0: [0, 1] is not a legal move"),
        (TUBES, [[0, 2], [9, 0]], 1, "step 1: [9, 0] is not a legal move"),
        (BLOCKED_LEVEL, [0], 1, "step 0: 0 is not a legal move"),
        (TRAY_LEVEL, [0, 3], 1, "no win is left"),
        (TUBES, [0], 2, "0 is not a move"),
        (TUBES, [[0, 2, 3]], 2, "is not a move"),
        (TRAY_LEVEL, [[0, 1]], 2, "is not a move"),
        (TRAY_LEVEL, [{"move": 0, "txt": "Go"}], 2, "unknown key 'txt'"),
        (TRAY_LEVEL, {"move": 0}, 2, "must be a list"),
    ],
)
def test_invalid_tutorial_is_rejected(
    variant_file, staged, capsys, level, tutorial, status, message
):
    levels = [level | {"tutorial": tutorial}]
    assert main(["validate", str(variant_file(levels=levels))]) == status
    assert message in "".join(capsys.readouterr())
    with pytest.raises((OperationError, InputError), match="tutorial"):
        staged(levels=levels)


@pytest.mark.parametrize(
    "keys", [{"levels": [TRAY_LEVEL]}, {"game": "ball_sort"}, {"game": "arrow_pick_match"}]
)
def test_intro_loses_and_rewinds_without_events(offscreen, keys):
    ad, badge_visibility = offscreen(storeUrl=STORE_URL, intro="fail", **keys), []
    initial_state = ad.snapshot()["state"]
    for _ in range(300):
        ad.step()
        badge_visibility.append("Level failed" in ad.host.get_text_lines())
        if ad.snapshot()["hint"]:
            break
    assert any(badge_visibility) and not badge_visibility[-1]
    assert (ad.snapshot()["state"], ad.host.events, ad.host.sounds) == (initial_state, [], [])
    ad.play_by_hints()


@pytest.mark.parametrize("seconds", [0, 0.7, 1.2, 2.5])
def test_first_tap_ends_intro_without_a_move(offscreen, seconds):
    ad, control = (
        offscreen(levels=[TRAY_LEVEL], storeUrl=STORE_URL, intro=intro) for intro in ("fail", None)
    )
    ad.wait(seconds)
    ad.tap_at(*control.snapshot()["targets"]["path:5"])
    assert (ad.snapshot()["targets"], ad.snapshot()["state"]["tray"]) == (
        control.snapshot()["targets"],
        [],
    )
    ad.play(TRAY_WIN)
    ad.wait_for_screen("won")


def test_intro_is_rejected_for_level_that_cannot_be_lost(staged):
    with pytest.raises(OperationError, match="--trap"):
        staged(levels=[create_lanes_level(RED, RED, RED)], storeUrl=STORE_URL, intro="fail")


@pytest.mark.parametrize(
    ("level", "moves", "moves_from_win"), [(TUBES, TUBES_WIN, 1), (TRAY_LEVEL, TRAY_WIN, 2)]
)
def test_moves_from_win_applies_only_to_last_level(offscreen, level, moves, moves_from_win):
    ad = offscreen(
        levels=[level, level], storeUrl=STORE_URL, endCard={"movesFromWin": moves_from_win}
    )
    ad.play(moves)
    ad.wait_until(lambda snapshot: snapshot["level"] == 2)
    ad.play(moves[: -moves_from_win - 1])
    ad.wait(1.5)
    assert ad.snapshot()["screen"] == "play"
    ad.play(moves[-moves_from_win - 1 :])  # the moves past the limit must be rejected
    state = ad.wait_for_screen("end", 2)["state"]
    assert state.get("moves", state.get("removedCount")) == len(moves) - moves_from_win


@pytest.mark.parametrize("intro", ["fail", None])
@pytest.mark.parametrize("seconds_before_hiding", [0, 0.8])
def test_intro_and_hand_pause_while_hidden(offscreen, intro, seconds_before_hiding):
    hidden, control = (
        offscreen(levels=[TRAY_LEVEL], storeUrl=STORE_URL, intro=intro) for _ in range(2)
    )
    for ad in (hidden, control):
        ad.wait(seconds_before_hiding)
    hidden.app.handle("visible", False)
    hidden.wait(8)
    assert (hidden.host.describe_frame(), hidden.is_idle) == (control.host.describe_frame(), True)
    hidden.app.handle("visible", True)
    frames = set()
    for _ in range(80):
        hidden.step()
        frames.add(
            ("Level failed" in hidden.host.get_text_lines(), tuple(hidden.host.describe_frame()))
        )
    assert len(frames) > 10
    assert any(has_stamp for has_stamp, _ in frames) == bool(intro)
