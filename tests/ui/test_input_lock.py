"""The input lock after a screen change, and the distinction between taps and pinches."""

import pytest

from tests.support.boards import TRAY_LEVEL, TRAY_LOSS, TRAY_WIN, TUBES, TUBES_WIN

STORE_URL = "https://example.com/app"


def wait_and_tap(game, point, delay):
    game.wait(delay)
    game.tap_at(*point)


def test_input_lock_skips_first_screen(offscreen):
    game = offscreen(levels=[TRAY_LEVEL])
    game.tap_at(*game.snapshot()["targets"]["path:0"])
    assert game.snapshot()["state"]["removedCount"] == 1


@pytest.mark.parametrize("tap_interval", [0.1, 0.2, 0.35])
def test_input_lock_blocks_tap_burst_on_loss_card(offscreen, tap_interval):
    reference_game = offscreen(levels=[TRAY_LEVEL])
    reference_game.play(TRAY_LOSS)
    retry_point = reference_game.wait_for_screen("lost")["targets"]["restart"]
    game = offscreen(levels=[TRAY_LEVEL])
    game.play(TRAY_LOSS)
    for _ in range(round(2.2 / tap_interval)):
        wait_and_tap(game, retry_point, tap_interval)
    assert game.snapshot()["state"]["loseReason"] == "tray_full"
    game.wait(0.6)
    game.tap_at(*retry_point)
    assert game.snapshot()["state"]["removedCount"] == 0


def test_input_lock_expires_during_continuous_taps(offscreen):
    game = offscreen(levels=[TRAY_LEVEL, TRAY_LEVEL])
    game.play(TRAY_WIN)
    while game.snapshot()["screen"] != "won":
        wait_and_tap(game, (1, 400), 0.1)
    for _ in range(24):
        wait_and_tap(game, (1, 400), 0.1)
    assert game.snapshot()["takesTaps"]


@pytest.mark.parametrize("tap_interval", [0, 0.15, 0.4])
@pytest.mark.parametrize("button", ["next", "restart"])
def test_input_lock_blocks_double_tap_through_result_card(offscreen, button, tap_interval):
    game = offscreen(levels=[TRAY_LEVEL, TRAY_LEVEL | {"name": 2}])
    path = game.snapshot()["targets"]["path:0"]
    game.play(TRAY_WIN)
    game.wait_for_screen("won")
    game.tap(button)
    wait_and_tap(game, path, tap_interval)
    assert game.snapshot()["busy"]
    assert game.wait_until_idle()["state"]["removedCount"] == 0


def test_input_lock_blocks_double_tap_on_back_button(offscreen):
    game = offscreen()
    game.tap("game:ball_sort", "levels")
    back = game.wait_until_idle()["targets"]["back"]
    game.tap_at(*back)
    wait_and_tap(game, back, 0.15)
    assert game.wait_until_idle()["screen"] == "play"


def test_input_lock_blocks_keys_except_mute(offscreen):
    game = offscreen()
    game.tap("game:ball_sort", "levels")
    game.wait_until_idle()
    for key in ("escape", "escape", "m"):
        game.app.handle("key", key)
    assert (game.wait_until_idle()["screen"], game.app.context.is_muted()) == ("play", True)


def test_input_lock_disables_moved_install_button_until_burst_ends(offscreen):
    ad = offscreen(levels=[TUBES], storeUrl=STORE_URL, endCard={"afterSeconds": 2})
    assert ad.host.cta_rect[2]
    while (snapshot := ad.snapshot())["screen"] == "play":
        wait_and_tap(ad, snapshot["targets"]["tube:0"], 0.3)
    for _ in range(4):
        wait_and_tap(ad, snapshot["targets"]["cta"], 0.3)
        assert ad.host.cta_rect[2] == 0
    assert "cta" not in [event for _, event in ad.host.events]
    ad.wait_until_idle()
    assert [round(coordinate) for coordinate in ad.host.cta_rect[:2]] == snapshot["targets"]["cta"]


def test_input_lock_keeps_unmoved_install_button_enabled(offscreen):
    ad = offscreen(levels=[TUBES], storeUrl=STORE_URL)
    initial_rect = ad.host.cta_rect
    ad.play(TUBES_WIN)
    assert not ad.wait_for_screen("won")["takesTaps"]
    assert ad.host.cta_rect == initial_rect


def send_touches(game, *steps):
    targets = game.snapshot()["targets"]
    for kind, name, pointer_id, *dy in steps:
        game.app.handle(kind, targets[name][0], targets[name][1] + sum(dy), pointer_id)
    return game.wait_until_idle()["state"]["removedCount"]


@pytest.mark.parametrize("moving_id", [0, 1])
@pytest.mark.parametrize("first_released_id", [0, 1])
def test_pinch_makes_no_move(offscreen, moving_id, first_released_id):
    names = ["path:0", "path:1"]
    steps = [("down", names[pointer_id], pointer_id) for pointer_id in (0, 1)]
    steps += [("move", names[moving_id], moving_id, 14), ("move", names[moving_id], moving_id)]
    steps += [
        ("up", names[pointer_id], pointer_id)
        for pointer_id in (first_released_id, 1 - first_released_id)
    ]
    assert send_touches(offscreen(levels=[TRAY_LEVEL]), *steps) == 0


@pytest.mark.parametrize("first_released_id", [0, 1])
def test_overlapping_presses_are_two_taps(offscreen, first_released_id):
    steps = [("down", f"path:{pointer_id}", pointer_id) for pointer_id in (0, 1)]
    steps += [
        ("up", f"path:{pointer_id}", pointer_id)
        for pointer_id in (first_released_id, 1 - first_released_id)
    ]
    assert send_touches(offscreen(levels=[TRAY_LEVEL]), *steps) == 2


def test_held_pointer_is_not_a_tap(offscreen):
    game = offscreen(levels=[TRAY_LEVEL])
    send_touches(game, ("down", "path:0", 0))
    game.wait(1)
    send_touches(game, ("down", "path:3", 1), ("up", "path:3", 1))
    assert send_touches(game, ("up", "path:0", 0)) == 1
    assert "path:0" in game.snapshot()["targets"]


@pytest.mark.parametrize("interruption", ["pinch", "scroll", "slide"])
def test_non_tap_gesture_keeps_ball_selected(offscreen, interruption):
    game = offscreen(levels=[TUBES])
    game.tap("tube:0")
    (x, y), handle = game.snapshot()["targets"]["tube:2"], game.app.handle
    handle("down", x, y, 0)
    if interruption == "pinch":
        handle("down", x, y + 30, 1)
        handle("move", x, y + 90, 1)
        handle("up", x, y + 90, 1)
    final_event = "cancel" if interruption == "scroll" else "up"
    handle(final_event, x, 0 if interruption == "slide" else y, 0)
    assert game.wait_until_idle()["state"]["moves"] == 0
    game.tap("tube:2")
    assert game.wait_until_idle()["state"]["moves"] == 1
