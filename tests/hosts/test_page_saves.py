"""Saves in a real page, across reloads, several tabs and visibility changes."""

import copy

import pytest

from tests.ads.test_other_engines import start_firefox
from tests.session.support import VERSION_2_CASES
from tests.session.test_saved_board import LONG_LEVEL
from tests.support.boards import TRAY_LEVEL, TRAY_LOSS, TRAY_WIN, TUBES, TUBES_WIN
from tests.support.engines import serve_page, wait_until
from tests.ui.test_saves import GENERATED_LEVEL, VERSION_1_STORAGE

ADVANCE_CLOCK_5_MINUTES = """((getTime) => {
  performance.now = () => getTime() + 300000;
  return true;
})(performance.now.bind(performance))"""


def open_second_tab(game):
    other = copy.copy(game)
    other.page = game.context.new_page()
    other.page.goto(game.address)
    return other.wait_until_ready()


def test_reload_restores_board_in_progress(build, tab):
    game = tab().open(build(levels=[TUBES]))
    game.play(TUBES_WIN[:2])
    before = game.snapshot()["state"]
    game.page.reload()
    assert game.wait_until_ready().snapshot()["state"] == before
    game.play(TUBES_WIN[2:])
    assert game.wait_for_screen("won")["state"]["moves"] == 3


def test_two_tabs_share_stars_and_mute_setting(build, tab):
    game = tab(touch=False).open(build(levels=[TUBES, GENERATED_LEVEL]))
    other = open_second_tab(game)
    other.tap("mute", "levels")
    game.play(TUBES_WIN)
    other.wait_until(lambda snapshot: "level:2" in snapshot["targets"])
    assert '"muted": true' in game.page.evaluate("localStorage['playable-puzzles/progress']")


def test_version_1_save_loads_in_a_page(build, tab):
    game = tab().open(
        build(name="Renamed", levels=[TUBES, GENERATED_LEVEL, GENERATED_LEVEL | {"seed": 5}])
    )
    for key, text in VERSION_1_STORAGE.items():
        game.page.evaluate("([k, v]) => (localStorage[k] = v)", [f"playable-puzzles/{key}", text])
    game.page.reload()
    assert game.wait_until_ready().snapshot()["level"] == 3


@pytest.mark.parametrize(
    ("size", "insets"),
    [
        ((390, 844), {"top": 59, "bottom": 34}),
        ((844, 390), {"left": 59, "right": 59, "bottom": 21}),
    ],
)
def test_targets_stay_inside_safe_area(build, tab, size, insets):
    game = tab(size)
    devtools = game.context.new_cdp_session(game.page)
    devtools.send("Emulation.setSafeAreaInsetsOverride", {"insets": insets})
    game.open(build(levels=[TUBES, GENERATED_LEVEL]))
    left, top, right, bottom = (
        insets.get(side, 0) + 20 for side in ("left", "top", "right", "bottom")
    )
    for button in ("levels", "back", "settings", None):
        for x, y in game.wait_until_idle()["targets"].values():
            assert left <= x <= size[0] - right and top <= y <= size[1] - bottom
        game.tap(*filter(None, [button]))


def test_tab_key_visits_each_target_then_install_button(build, tab):
    ad = tab(touch=False).open(build(levels=[TRAY_LEVEL], storeUrl="https://example.com/a"))
    for key in ("Tab", "Enter"):
        ad.page.keyboard.press(key)
    assert ad.snapshot()["state"]["removedCount"] == 1
    for _ in range(len(ad.snapshot()["targets"]) - 1):
        assert ad.page.evaluate("document.activeElement.tagName") == "BODY"
        ad.page.keyboard.press("Tab")
    assert ad.page.evaluate("document.activeElement.ariaLabel") == "Install now"


def test_hidden_tab_pauses_clock_and_saves_board(build, tmp_path):
    """In Firefox, since Playwright keeps every Chromium tab visible."""
    page = build(levels=[TRAY_LEVEL | {"levelTime": 600}]).read_bytes()
    with serve_page(page) as port, start_firefox(tmp_path, port) as game:
        game.open(f"http://127.0.0.1:{port}/")
        game.play(TRAY_WIN[:1])
        handle = game.send("GetWindowHandle", {})
        game.send("NewWindow", {"type": "tab", "focus": True})
        wait_until(lambda: game.run("document.hidden"))
        hidden = game.snapshot()["state"]["timeLeft"]
        saved = game.run("JSON.parse(Object.values(localStorage)[0]).seconds")
        game.run(ADVANCE_CLOCK_5_MINUTES)
        game.send("SwitchToWindow", {"handle": handle, "focus": True})
        resumed = game.wait_until(lambda snapshot: snapshot["state"]["timeLeft"] < hidden)
        assert hidden - resumed["state"]["timeLeft"] < 300
    assert saved == pytest.approx(600 - hidden, abs=0.01) and saved > 0


def test_reload_of_a_stale_tab_keeps_the_other_tabs_moves(build, tab):
    game = tab(touch=False).open(build(levels=[LONG_LEVEL]))
    game.play([0, 1])
    other_tab = open_second_tab(game)
    other_tab.play(range(2, 22))
    game.page.reload()
    assert game.wait_until_ready().snapshot()["state"]["removedCount"] == 22
    game.play([22])
    other_tab.wait_until(lambda snapshot: snapshot["state"]["removedCount"] == 23)


def test_reload_on_the_tray_full_card_keeps_undo(build, tab):
    game = tab().open(build(levels=[TRAY_LEVEL]))
    game.play(TRAY_LOSS)
    game.wait_for_screen("lost")
    game.page.reload()
    assert game.wait_until_ready().snapshot()["screen"] == "lost"
    game.tap("undo")
    assert game.wait_for_screen("play")["state"]["removedCount"] == 2


def test_reload_refunds_no_time_and_resumes_the_clock(build, tab):
    game = tab().open(build(levels=[TRAY_LEVEL | {"levelTime": 600}]))
    game.tap_at(2, 300)
    time_left = game.wait_until(lambda snapshot: snapshot["state"]["timeLeft"] < 598.6)["state"][
        "timeLeft"
    ]
    game.page.reload()
    restored_time_left = game.wait_until_ready().snapshot()["state"]["timeLeft"]
    assert restored_time_left <= time_left
    game.wait_until(lambda snapshot: snapshot["state"]["timeLeft"] < restored_time_left)


@pytest.mark.parametrize("name", ["built_in", "custom_repeated_board"])
def test_version_2_save_loads_in_a_page(build, tab, name):
    case = VERSION_2_CASES[name]
    game = tab().open(build(**case["variant"]))
    for key, text in case["storage"].items():
        game.page.evaluate("([k, v]) => (localStorage[k] = v)", [f"playable-puzzles/{key}", text])
    game.page.reload()
    snapshot = game.wait_until_ready().snapshot()
    state = {key: snapshot["state"][key] for key in case["state"]}  # later versions add keys
    assert (snapshot["level"], state) == (len(case["stars"]), case["state"])
