"""An ad's sequence of screens, its lifecycle events and its `endCard` limits."""

import pytest

from tests.support.boards import (
    RED,
    TRAY_LEVEL,
    TRAY_LOSS,
    TRAY_WIN,
    TUBES,
    TUBES_WIN,
    create_lanes_level,
)

STORE_URL = "https://example.com/app"
# After `DEAD_END_MOVES`, the only moves pass one ball between tubes 2 and 0.
DEAD_END_LEVEL = {"tubeCapacity": 4, "tubes": [[0, 2, 1, 0], [1, 2, 0, 2], [2, 0, 1, 1], []]}
DEAD_END_MOVES = [(1, 3), (0, 1)]


def list_lifecycle_events(ad):
    return [signal for signal in ad.events if not signal.startswith("progress")]


@pytest.mark.parametrize("game_id", ["ball_sort", "arrow_pick_match", "both"])
def test_ad_defaults_to_two_levels_then_end_card(window, saves, game_id):
    ad = window(game=game_id, storeUrl=STORE_URL)
    assert ad.snapshot()["hint"]
    for _ in range(2):
        assert "cta" in ad.wait_for_screen("play")["targets"]
        assert "cta" in ad.play_by_hints()["targets"]
    assert {"cta", "replay"} <= ad.wait_for_screen("end")["targets"].keys()
    ad.tap("replay")
    assert ad.snapshot()["screen"] == "play"
    assert list_lifecycle_events(ad) == ["start", "win", "win", "end", "retry"]
    assert not saves.exists()


def test_loss_ends_ad_unless_on_loss_is_false(window):
    ad = window(levels=[TRAY_LEVEL], storeUrl=STORE_URL)
    ad.play(TRAY_LOSS)
    ad.wait_for_screen("end", 5)
    assert list_lifecycle_events(ad) == ["start", "lose", "end"]
    ad = window(levels=[TRAY_LEVEL], storeUrl=STORE_URL, endCard={"onLoss": False})
    ad.play(TRAY_LOSS)
    ad.wait(8)
    assert {"restart", "undo", "cta"} == ad.snapshot()["targets"].keys()


def test_after_moves_opens_end_card(window):
    ad = window(levels=[TUBES], storeUrl=STORE_URL, endCard={"afterMoves": 2})
    ad.play(TUBES_WIN[:1])
    ad.wait(2)
    ad.play(TUBES_WIN[1:2])
    assert ad.wait_for_screen("end", 2)["state"]["moves"] == 2


def test_after_seconds_counts_from_first_tap_despite_input(window):
    ad = window(levels=[TUBES], storeUrl=STORE_URL, endCard={"afterSeconds": 3})
    ad.wait(10)
    start_time = ad.time
    while ad.snapshot()["screen"] == "play" and ad.time < start_time + 10:
        ad.tap("tube:0")
    assert 3 <= ad.time - start_time < 5


@pytest.mark.parametrize(("waits_for_tap", "screen"), [(False, "end"), (True, "play")])
def test_idle_timeout_ends_ad_unless_host_waits_for_tap(window, waits_for_tap, screen):
    ad = window(
        levels=[TUBES], storeUrl=STORE_URL, host_attributes={"waits_for_tap": waits_for_tap}
    )
    ad.wait(19)
    assert ad.snapshot()["screen"] == "play"
    ad.wait(2)
    assert ad.snapshot()["screen"] == screen


def test_install_button_requires_press_and_release_on_it(window):
    ad = window(levels=[TUBES], storeUrl=STORE_URL)
    targets = ad.snapshot()["targets"]
    ad.press(*targets["tube:0"])
    ad.release(*targets["cta"])
    ad.tap("cta")
    assert ad.events == ["start", "cta"]


def test_restart_is_ignored_after_win(window):
    ad = window(levels=[TUBES, TRAY_LEVEL], storeUrl=STORE_URL)
    ad.play(TUBES_WIN)
    ad.tap("restart")
    ad.wait_until(lambda snapshot: snapshot.get("game") == "arrow_pick_match")


@pytest.mark.parametrize("move_interval", [0.1, 0.4, 1.2, 2.6])
@pytest.mark.parametrize("limit", [3, 8, 30])
def test_after_seconds_holds_across_won_levels(window, limit, move_interval):
    end_card = {"afterSeconds": limit, "afterLevels": 40}
    ad = window((120, 200), levels=[TUBES] * 40, storeUrl=STORE_URL, endCard=end_card)
    ad.frame_seconds, start_time, level_start_times = 0.05, ad.time, {}
    while (snapshot := ad.snapshot())["screen"] != "end":
        level_start_times.setdefault(snapshot["level"], ad.time - start_time)
        if snapshot["screen"] == "play" and snapshot["takesTaps"] and not snapshot["state"]["win"]:
            ad.play([TUBES_WIN[snapshot["state"]["moves"]]])
        deadline = ad.time + move_interval
        ad.wait_until(
            lambda snapshot, deadline=deadline: ad.time >= deadline or snapshot["screen"] == "end"
        )
    assert ad.time - start_time < limit + 1.1
    assert limit - max(level_start_times.values()) >= min(6, limit / 2) - move_interval - 0.3


def test_progress_events_are_emitted_once_per_quarter(window):
    ad = window(levels=[TRAY_LEVEL], storeUrl=STORE_URL)
    ad.play([0, 1])
    ad.tap("undo")
    ad.play([1, 2, 3, 4, 5])
    assert ad.events == ["start", "progress25", "progress50", "progress75", "win"]


def test_skip_event_opens_end_card(window):
    ad = window(levels=[TUBES], storeUrl=STORE_URL)
    ad.app.handle("skip")
    ad.app.handle("skip")
    assert (ad.snapshot()["screen"], ad.events) == ("end", ["end"])


@pytest.mark.parametrize("key", ["tab", "shift+tab", "arrowleft", "arrowup", "enter"])
def test_keyboard_ignores_keys_when_only_install_button_remains(window, key):
    level, hide = create_lanes_level(RED, tray=False), ["undo", "hint", "restart", "mute"]
    ad = window(levels=[level], storeUrl=STORE_URL, hide=hide)
    ad.app.handle("key", "tab")
    ad.app.handle("key", "enter")
    assert ad.snapshot()["targets"].keys() == {"cta"}
    assert ad.app.handle("key", key) is False
    ad.wait_for_screen("end")


@pytest.mark.parametrize("tap_interval", [0, 0.1, 0.3])
@pytest.mark.parametrize(
    ("level", "moves", "limit"),
    [(TRAY_LEVEL, TRAY_WIN, 3), (TRAY_LEVEL, TRAY_WIN, 5), (TUBES, TUBES_WIN, 1)],
)
def test_after_moves_is_exact_at_quick_taps(offscreen, level, moves, limit, tap_interval):
    ad = offscreen(levels=[level], storeUrl=STORE_URL, endCard={"afterMoves": limit})
    for move in moves:
        if ad.snapshot()["screen"] == "play":
            ad.play([move])
            ad.wait(tap_interval)
    state = ad.wait_for_screen("end", 2)["state"]
    assert (state.get("moves", state.get("removedCount")), state["win"]) == (limit, False)


def test_after_seconds_rejects_moves_while_board_animates(offscreen):
    ad = offscreen(levels=[TRAY_LEVEL], storeUrl=STORE_URL, endCard={"afterSeconds": 0.1})
    ad.play(TRAY_WIN[:1])
    ad.wait(0.15)
    ad.play(TRAY_WIN[1:])
    assert ad.wait_for_screen("end", 2)["state"]["removedCount"] == 1


def shuffle_in_dead_end(ad, is_finished):
    """Enter the dead end, move within it every 0.5 s, and return the seconds until it finishes."""
    ad.play(DEAD_END_MOVES)
    start_time = ad.host.time
    for move in [(2, 0), (0, 2)] * 10:
        ad.play([move])
        ad.wait(0.5)
        if is_finished(ad.snapshot()):
            break
    return ad.host.time - start_time


def test_on_loss_timeout_survives_moves_within_dead_end(offscreen):
    ad = offscreen(levels=[DEAD_END_LEVEL], storeUrl=STORE_URL)
    assert 3.9 < shuffle_in_dead_end(ad, lambda snapshot: snapshot["screen"] == "end") < 4.6
    assert ad.snapshot()["state"]["moves"] >= 10
    assert [name for _, name in ad.host.events[-2:]] == ["lose", "end"]


def test_automatic_restart_timeout_survives_moves_within_dead_end(offscreen):
    keys = {"hide": ["undo", "hint", "restart"], "endCard": {"onLoss": False}}
    ad = offscreen(levels=[DEAD_END_LEVEL], storeUrl=STORE_URL, **keys)
    assert 1.9 < shuffle_in_dead_end(ad, lambda snapshot: not snapshot["state"]["moves"]) < 2.6


def test_on_loss_timeout_restarts_after_leaving_dead_end(offscreen):
    ad = offscreen(levels=[DEAD_END_LEVEL], storeUrl=STORE_URL)
    ad.play(DEAD_END_MOVES)
    ad.wait(3)
    ad.tap("undo")
    ad.play(DEAD_END_MOVES[1:])
    ad.wait(3.5)
    assert ad.snapshot()["screen"] == "play"
    ad.wait_for_screen("end", 1)
