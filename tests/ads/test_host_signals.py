"""Preloading, and host signals that deviate from their specifications."""

import mimetypes

import pytest
from PIL import Image

from gameplay.networks import NETWORKS
from gameplay.packaging.creative import Creative
from gameplay.variant.reader import read_variant
from tests.ads.ad_tab import AD_NETWORKS, ANDROID
from tests.ads.test_networks import EXPECTED_CALLS
from tests.support.boards import TUBES, TUBES_WIN

# Calls `requestAnimationFrame` callbacks and timers back to back, on a clock that jumps to each.
VIRTUAL_CLOCK = """{
  let now = 1000, lastId = 0;
  const tasks = new Map();
  performance.now = () => (now += 0.01);
  window.setTimeout = (run, delay = 0) => (tasks.set(++lastId, { run, at: now + delay }), lastId);
  window.clearTimeout = (id) => void tasks.delete(id);
  window.requestAnimationFrame = (run) => setTimeout(run, 50);
  window.advanceClock = (seconds) => {
    const end = now + seconds * 1000;
    for (;;) {
      const [id, task] = [...tasks].sort((a, b) => a[1].at - b[1].at)[0] ?? [];
      if (!task || task.at > end) return;
      tasks.delete(id);
      now = Math.max(now, task.at);
      task.run(now);
    }
  };
}"""


def capture_canvas_after(tab, seconds):
    return tab.run(f"advanceClock({seconds}), canvas.toDataURL()")


@pytest.mark.parametrize("network", ["html", *AD_NETWORKS])
def test_preloaded_ad_holds_intro_until_shown(open_ad, network):
    tab = open_ad(
        network, "intro", {"size": (240, 400)}, before=VIRTUAL_CLOCK, is_shown=False
    ).wait_until_ready()
    tab.wait_for("document.readyState === 'complete'")
    first_frame = capture_canvas_after(tab, 1)
    assert capture_canvas_after(tab, 8) == first_frame
    assert not tab.run("playableBridge.isVisible")
    assert tab.count_colors() > 100
    tab.run("mockHost.setShown(true)")
    assert capture_canvas_after(tab, 1) != first_frame
    assert tab.snapshot()["hint"] == []  # the intro is still playing
    tab.run("advanceClock(7)")
    assert tab.snapshot()["hint"]


def test_mraid_bridge_reads_numbers_wrapped_in_objects(open_ad):
    tab = open_ad("unity", before="mockHost.wrapsNumbers = true").wait_until_ready()
    tab.wait_for("mraid.getState() === 'default'")
    for is_on in (False, True):
        value = str(is_on).lower()
        tab.run(f"mockHost.setShown({value}); mockHost.setMuted(!{value})")
        assert tab.run("[playableBridge.isVisible, playableBridge.isAudible]") == [is_on, is_on]
    tab.run("mockHost.sendVolume(null); mockHost.emitMraidEvent('exposureChange', {})")
    assert tab.run("[playableBridge.isVisible, playableBridge.isAudible]") == [True, True]


@pytest.mark.parametrize(
    "show_script",
    [
        "mockHost.setShown(true)",
        "mockHost.isShown = true",
        "for (const percent of [0, 100]) mockHost.emitMraidEvent('exposureChange', percent)",
    ],
)
def test_mraid_bridge_ignores_initial_exposure_while_not_viewable(open_ad, show_script):
    tab = open_ad(
        "applovin", before="mockHost.startsExposed = true", is_shown=False
    ).wait_until_ready()
    tab.wait_for("mraid.getState() === 'default'")
    assert not tab.run("playableBridge.isVisible")
    tab.run(show_script)
    tab.wait_for("playableBridge.isVisible")


def test_digital_turbine_mock_sends_only_mraid_2_events(open_ad):
    listen = """events = []; for (const name of ['viewableChange', 'exposureChange',
      'audioVolumeChange']) mraid.addEventListener(name, () => events.push(name))"""
    tab = (
        open_ad("digitalturbine", before=listen)
        .wait_until_ready()
        .wait_for("playableBridge.isVisible")
    )
    tab.run("mockHost.setMuted(true)")
    assert tab.run("[mraid.getVersion(), events]") == ["2.0", ["viewableChange"]]


@pytest.mark.parametrize("ending", ["win", "early skip"])
def test_tapjoy_directive_suppresses_end_card(open_ad, ending):
    script = "TJ_API.directives.showEndCard = false;"
    if ending == "early skip":
        script += "addEventListener('DOMContentLoaded', () => mockHost.skipAd())"
    tab = open_ad("tapjoy", before=script).wait_until_ready()
    if ending == "win":
        tab.play(TUBES_WIN)
    assert tab.wait_for_screen("finished")["targets"].keys() == {"cta"}
    tab.run("mockHost.skipAd()")
    tab.assert_install_opens_store()
    tab.expect_calls(EXPECTED_CALLS["tapjoy"])


def test_tapjoy_ad_without_directives_shows_end_card(open_ad):
    tab = open_ad("tapjoy", "idle_timeout", before="delete TJ_API.directives").wait_until_ready()
    assert "replay" in tab.wait_for_screen("end")["targets"]


def test_page_ignores_operating_system_mime_types(runtime, variant_file, tmp_path, monkeypatch):
    mimetypes.init()
    monkeypatch.setitem(mimetypes.types_map, ".png", "image/x-png")
    Image.new("RGB", (60, 60), "teal").save(tmp_path / "logo.png")
    file = variant_file(levels=[TUBES], storeUrl=ANDROID, assets={"logo": "logo.png"})
    page = Creative(read_variant(file), "variant").build(NETWORKS["meta"]).page
    assert b'"logo.png":"data:image/png;base64,' in page
