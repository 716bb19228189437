"""The self-contained page, in Chromium, by real taps."""

import base64
import json
import re
import zlib

import pytest

from benchmarks.budgets import AD_BYTE_BUDGET, FULL_GAME_BYTE_BUDGET
from tests.support.boards import (
    TRAY_LEVEL,
    TRAY_LOSS,
    TRAY_WIN,
    TUBES,
    TUBES_LOSS,
    TUBES_WIN,
    create_lanes_level,
)
from tests.support.stepped_clock import STEPPED_CLOCK
from tests.support.tab import LANDSCAPE, PORTRAIT

SAVE = "playable-puzzles/progress"
COUNT_DRAWS = """
window.draws = 0;
const draw = CanvasRenderingContext2D.prototype.drawImage;
CanvasRenderingContext2D.prototype.drawImage = function (...values) {
  window.draws++;
  return draw.apply(this, values);
};
"""
WAIT_UNTIL_STATIC = """async () => {
  for (let still = 0, before; still < 20; still = draws === before ? still + 1 : 0) {
    before = draws;
    await new Promise(requestAnimationFrame);
  }
}"""
LOG_SOUNDS = """
window.sounds = [];
const start = AudioBufferSourceNode.prototype.start, stop = AudioBufferSourceNode.prototype.stop;
AudioBufferSourceNode.prototype.start = function (...values) {
  sounds.push(this.loop ? "music" : "effect");
  return start.apply(this, values);
};
AudioBufferSourceNode.prototype.stop = function () {
  sounds.push("stop");
  return stop.call(this);
};
"""
SET_HIDDEN = """hidden => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


def extract_romfs(page):
    return zlib.decompress(base64.b64decode(re.findall(rb'data-playable="([^"]+)"', page)[1]))


@pytest.mark.parametrize("size", [PORTRAIT, LANDSCAPE], ids=["portrait", "landscape"])
@pytest.mark.parametrize(
    ("level", "loss", "win"),
    [(TUBES, TUBES_LOSS, TUBES_WIN), (TRAY_LEVEL, TRAY_LOSS, TRAY_WIN)],
    ids=["ball_sort", "arrow"],
)
def test_page_plays_loss_then_win(build, tab, size, level, loss, win):
    game = tab(size).open(build(levels=[level]))
    assert game.snapshot()["screen"] == "play"
    game.play(loss)
    assert not game.wait_for_screen("lost")["state"]["win"]
    game.tap("restart")
    game.play(win)
    assert game.wait_for_screen("won")["state"]["win"]


def test_full_game_fits_budget_and_ships_bytecode(build):
    page = build().read_bytes()
    romfs = extract_romfs(page)
    assert len(page) < FULL_GAME_BYTE_BUDGET
    assert b"rules.mpy" in romfs
    assert b"def " not in romfs and b"gameplay.packaging" not in romfs


def test_ad_fits_budget_and_contains_only_its_game(build):
    page = build(game="arrow_pick_match", storeUrl="https://example.com/app").read_bytes()
    romfs = extract_romfs(page)
    assert len(page) < AD_BYTE_BUDGET
    assert b"tray.mpy" in romfs
    assert b"tube_skin.mpy" not in romfs and b"picker.mpy" not in romfs


def test_progress_survives_reload_and_corrupt_save_is_backed_up(build, tab):
    game = tab(touch=False).open(build())
    assert game.page.evaluate("performance.getEntriesByName('playable:interactive').length") == 1
    game.page.evaluate("key => localStorage.setItem(key, '{broken')", SAVE)
    game.tap("game:ball_sort")
    game.play_by_hints()
    game.page.reload()
    game.wait_until_ready().tap("game:ball_sort")
    assert game.snapshot()["level"] == 2
    stored = game.page.evaluate("({...localStorage})")
    assert stored[SAVE + ".unreadable-1"] == "{broken"
    assert json.loads(stored[SAVE])["stars"] == {"ball_sort": {"1-default": 2}}  # won with hints


def test_game_continues_when_storage_is_unavailable(build, tab):
    game = tab()
    game.page.add_init_script(
        "Object.defineProperty(window, 'localStorage', { get() { throw new Error('no'); } })"
    )
    game.open(build(levels=[TUBES, TUBES])).play(TUBES_WIN)
    game.wait_for_screen("won")
    game.tap("next")
    assert game.snapshot()["level"] == 2


def test_canvas_draws_nothing_while_idle(build, tab):
    game = tab()
    game.page.clock.install()
    game.page.add_init_script(COUNT_DRAWS)
    game.open(build(levels=[TRAY_LEVEL], autoHint=False)).play([0])
    game.wait_until_idle()
    draws = game.page.evaluate("draws")
    game.page.clock.run_for(2000)
    assert 0 < draws == game.page.evaluate("draws")


def test_audio_starts_at_first_tap_and_stops_on_mute(build, tab):
    game = tab()
    game.page.add_init_script(LOG_SOUNDS)
    game.page.clock.install()
    game.open(build(levels=[TRAY_LEVEL])).page.clock.run_for(2000)
    assert game.page.evaluate("sounds") == []
    game.play([0, 1, 2])
    game.page.wait_for_function("sounds.includes('music') && sounds.includes('effect')")
    game.wait_until_idle()
    game.tap("mute")
    game.play([3])
    game.wait_until_idle()
    assert game.page.evaluate("sounds")[-1] == "stop"


def test_clock_starts_at_first_tap_and_pauses_while_hidden(build, tab):
    game = tab()
    game.page.clock.install()
    game.open(build(levels=[create_lanes_level("red", "red", "red", levelTime=600)]))
    game.page.clock.run_for(2000)
    assert game.snapshot()["state"]["timeLeft"] == 600
    game.play([0])
    game.wait_until(lambda snapshot: snapshot["state"]["timeLeft"] < 600)
    game.page.evaluate(SET_HIDDEN, True)
    left = game.snapshot()["state"]["timeLeft"]
    game.page.clock.run_for(2000)
    assert game.snapshot()["state"]["timeLeft"] == left
    game.page.evaluate(SET_HIDDEN, False)
    game.wait_until(lambda snapshot: snapshot["state"]["timeLeft"] < left)


def test_keyboard_wins_level(build, tab):
    game = tab(touch=False).open(build(levels=[TRAY_LEVEL]))
    for key in ["ArrowRight"] + ["Enter"] * 6:
        game.page.keyboard.press(key)
    assert game.wait_for_screen("won")["state"]["win"]


def test_rotation_preserves_state_and_resolution(build, tab):
    game = tab(ratio=3).open(build(levels=[TUBES]))
    game.play(TUBES_WIN[:1])
    game.page.set_viewport_size({"width": 844, "height": 390})
    game.wait_until(lambda snapshot: snapshot["targets"]["undo"][0] > 700)
    game.page.wait_for_function("canvas.width === 2532 && canvas.height === 1170")
    game.play(TUBES_WIN[1:])
    game.wait_for_screen("won")


@pytest.mark.parametrize("missing", ["DecompressionStream", "Uint8Array.fromBase64", "exceptions"])
def test_page_plays_without_newer_browser_feature(build, tab, missing):
    game = tab()
    older = "WebAssembly.validate = () => false" if missing == "exceptions" else f"delete {missing}"
    game.page.add_init_script(older)
    assert game.open(build(levels=[TRAY_LEVEL])).play_by_hints()["state"]["win"]


@pytest.mark.parametrize("game_id", ["ball_sort", "arrow_pick_match"])
def test_dirty_rect_redraw_equals_full_redraw(build, tab, game_id):
    game = tab(ratio=1.5)
    game.page.add_init_script(COUNT_DRAWS)
    game.open(build(game=game_id, levelMode=2, autoHint=False))
    for _ in range(4):
        game.tap("hint")
        game.tap(*game.wait_until(lambda snapshot: snapshot["hint"])["hint"])
    game.page.keyboard.press("u")
    game.wait_until_idle()
    game.run(WAIT_UNTIL_STATIC)  # for the button, whose spring does not count as busy
    played = game.page.evaluate("canvas.toDataURL()")
    game.page.evaluate("canvas.dispatchEvent(new Event('contextrestored'))")
    game.wait_until_idle()
    assert game.page.evaluate("canvas.toDataURL()") == played


def test_double_tap_on_next_does_not_open_store(build, tab):
    game = tab((320, 480), touch=False).open(
        build(levels=[TUBES], storeUrl="https://example.com/a")
    )
    game.page.evaluate("window.opened = 0; void (playableBridge.openStore = () => opened++)")
    game.play(TUBES_WIN)
    x, y = game.wait_for_screen("won")["targets"]["next"]
    game.tap("next")
    game.tap_at(x, y + 8)
    assert game.wait_for_screen("end")["targets"]["cta"][1] == pytest.approx(y + 8, abs=22)
    assert game.page.evaluate("opened") == 0
    game.tap("cta")
    assert game.page.evaluate("opened") == 1


FUZZ_SCRIPT = """async () => {
  let seed = 7;
  const below = (bound) => (seed = (seed * 48271) % 2147483647) % bound, screens = new Set();
  const keys = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Enter", "u", "h", "t", "2"];
  for (let turn = 0; turn < 1500; turn++) {
    const snapshot = playable.snapshot(), roll = below(20);
    const names = Object.keys(snapshot.targets).sort();
    const pieces = names.filter((name) => name.includes(":"));
    const hint = snapshot.hint?.[0];
    const choices = roll < 8 && hint ? [hint] : roll < 16 ? pieces : [];
    const pool = choices.length ? choices : names, name = pool[below(pool.length)];
    const [clientX, clientY] = snapshot.targets[name];
    if (roll < 4) dispatchEvent(new KeyboardEvent("keydown", { key: keys[below(keys.length)] }));
    else for (const kind of ["pointerdown", "pointerup"]) {
      dispatchEvent(new PointerEvent(kind, { clientX, clientY }));
    }
    screens.add(snapshot.screen);
    const isOver = snapshot.state?.win || snapshot.state?.gameOver || snapshot.state?.loseReason;
    const isWaiting = !snapshot.takesTaps || (isOver && snapshot.screen === "play");
    if (isWaiting || turn % 8 === 0) await pause(isWaiting ? 400 : 16);
  }
  return [...screens];
}"""


def test_random_input_raises_no_error_on_micropython(build, tab):
    game = tab((320, 480), reduced_motion="reduce")
    game.page.add_init_script(STEPPED_CLOCK)
    game.open(build(levels=[TUBES, TRAY_LEVEL] * 4))
    assert set(game.page.evaluate(FUZZ_SCRIPT)) >= {"menu", "levels", "play", "won", "lost"}
