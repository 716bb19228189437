"""Host conditions that have broken other playables in production. The game must survive each."""

import pytest

from gameplay.networks import NETWORKS
from gameplay.networks.mocks import create_mock_script
from tests.ads.ad_tab import STRICT_POLICY, read_page
from tests.ads.test_networks import EXPECTED_CALLS

OPEN_POLICY = "script-src 'unsafe-inline' 'unsafe-eval'"
META_REQUEST_BLOCKER = """
window.fetch = () => undefined;
XMLHttpRequest.prototype.send = () => {};
Object.defineProperty(HTMLScriptElement.prototype, "src", { set() {} });
"""
NO_GAMEPADS = "navigator.getGamepads = () => { throw new DOMException('denied', 'SecurityError') }"
CORRUPT_AUDIO = """
const decode = BaseAudioContext.prototype.decodeAudioData;
BaseAudioContext.prototype.decodeAudioData = function (_, ...rest) {
  window.wasDecoded = true;
  return decode.call(this, new ArrayBuffer(64), ...rest);
};
"""
FAKE_WINDOW_SIZE = """
window.reportedSize = %s;
Object.defineProperty(window, "innerWidth", { get: () => reportedSize[0] });
Object.defineProperty(window, "innerHeight", { get: () => reportedSize[1] });
"""
CANVAS_SIZE = "[canvas.width, canvas.height].join()"
IS_PLAYING = "playable.snapshot().screen === 'play'"

RESTRICTIVE_HOSTS = {
    "a policy with no blob scripts": ("google", {"policy": OPEN_POLICY}),
    "fetch returns nothing": ("meta", {"before": META_REQUEST_BLOCKER}),
    "no data in connect-src": ("meta", {"policy": "connect-src blob:"}),
    "a sandboxed frame with a null origin": ("applovin", {"frame": "sandbox=allow-scripts"}),
    "gamepads denied": ("meta", {"frame": "allow=\"gamepad 'none'\"", "before": NO_GAMEPADS}),
    "only inline script, data media and wasm": ("unity", {"policy": STRICT_POLICY}),
    "no DecompressionStream": ("meta", {"before": "delete window.DecompressionStream"}),
    "no AudioContext": ("meta", {"before": "delete window.AudioContext"}),
    "decoding sound hangs": (
        "meta",
        {"before": "BaseAudioContext.prototype.decodeAudioData = () => new Promise(() => {})"},
    ),
    "a lexical mraid": ("unity", {"is_lexical": True}),
    "a mouse and no touch": ("mintegral", {"device": {"touch": False}}),
    "touch and no mouse events": (
        "unity",
        {
            "before": "for (const name of ['mousedown', 'mouseup']) addEventListener(name, "
            "(event) => event.stopImmediatePropagation(), true)"
        },
    ),
    "mraid never gets ready": ("chartboost", {"before": "mockHost.sendReady = () => {}"}),
    "gameStart never comes, and the page claims to be hidden": ("mintegral", {"is_shown": False}),
    "the network's own script throws": (
        "tiktok",
        {
            "before": "addEventListener('error', (event) => event.preventDefault());"
            "addEventListener('DOMContentLoaded', () => { throw 1 })"
        },
    ),
}


@pytest.mark.parametrize("case", RESTRICTIVE_HOSTS)
def test_ad_plays_through_on_restrictive_host(open_ad, case):
    network, options = RESTRICTIVE_HOSTS[case]
    tab = open_ad(network, **options)
    tab.play_through()
    assert tab.run("playableBridge.isVisible")
    assert (tab.run("origin") == "null") == ("null origin" in case)
    assert tab.run(CANVAS_SIZE) == "390,844"
    assert tab.run("canvas.getBoundingClientRect().left") == 0


def test_ad_detects_growth_from_zero_size_without_resize_event(open_ad):
    tab = open_ad("meta", before=FAKE_WINDOW_SIZE % [0, 0]).wait_until_ready()
    tab.run("reportedSize = [390, 844]")
    tab.wait_for(f"{CANVAS_SIZE} === '390,844'").play_through()


@pytest.mark.parametrize("variant", ["short", "idle_timeout"])
def test_ad_preloaded_in_hidden_frame_starts_when_displayed(open_ad, variant):
    tab = open_ad("moloco", variant, frame='style="display:none"').wait_until_ready()
    tab.assert_remains_true(IS_PLAYING)
    tab.page.evaluate("document.querySelector('iframe').style = ''")
    tab.wait_for(f"{CANVAS_SIZE} === '390,844'")
    if variant == "idle_timeout":
        tab.wait_for_screen("end")
    else:
        tab.play_through()
    assert tab.count_colors() > 100


def test_ad_handles_viewable_event_before_listener_is_added(open_ad):
    tab = open_ad("unity", is_late=True, before="mockHost.finishLoading()").wait_until_ready()
    tab.wait_for("playableBridge.isVisible").play_through()


def test_ad_handles_viewable_event_during_decompression(open_ad):
    early = "addEventListener('DOMContentLoaded', mockHost.finishLoading);"
    early += "mraid.isViewable = () => false"
    tab = open_ad("unity", is_late=True, before=early).wait_until_ready()
    tab.wait_for("playableBridge.isVisible").play_through()


def test_ad_detects_viewability_without_event(open_ad):
    tab = open_ad("liftoff", "idle_timeout", is_shown=False).wait_until_ready()
    tab.assert_remains_true(IS_PLAYING)
    tab.run("mockHost.isShown = true")
    tab.wait_for_screen("end")


def test_ad_without_viewable_signal_renders_and_starts_on_tap(open_ad):
    tab = open_ad("unity", is_shown=False).wait_until_ready()
    assert tab.count_colors() > 100
    assert not tab.run("playableBridge.isVisible")
    tab.play_through()
    tab.wait_for("mockHost.isAudioPlaying()")


def test_ad_is_silent_before_first_tap_and_while_hidden(open_ad):
    counter_script = "contexts = 0; AudioContext = class extends AudioContext { n = contexts++ }"
    tab = open_ad("applovin", is_shown=False, before=counter_script).wait_until_ready()
    tab.run("mockHost.setShown(true)")
    tab.assert_remains_true("contexts === 0")
    tab.play_through()
    tab.wait_for("mockHost.isAudioPlaying()").run("mockHost.setShown(false)")
    tab.wait_for("!mockHost.isAudioPlaying()").assert_remains_true("!mockHost.isAudioPlaying()")


def test_mraid_volume_zero_mutes_and_null_is_ignored(open_ad):
    tab = open_ad("unity")
    tab.play_through()
    tab.wait_for("mockHost.isAudioPlaying()").run(
        "mockHost.emitMraidEvent('audioVolumeChange', null)"
    )
    assert tab.run("playableBridge.isAudible")
    tab.run("mockHost.setMuted(true); mockHost.emitMraidEvent('audioVolumeChange', null)")
    tab.wait_for("!mockHost.isAudioPlaying()").assert_remains_true("!mockHost.isAudioPlaying()")
    tab.run("mockHost.setMuted(false)")
    tab.wait_for("mockHost.isAudioPlaying()")


def test_ad_handles_resize_event_before_size_changes(open_ad):
    tab = open_ad("meta", before=FAKE_WINDOW_SIZE % [390, 844]).wait_until_ready()
    tab.page.set_viewport_size({"width": 844, "height": 390})
    tab.assert_remains_true(f"{CANVAS_SIZE} === '390,844'")
    tab.run("reportedSize = [844, 390]")
    tab.wait_for(f"{CANVAS_SIZE} === '844,390'")
    assert all(x < 844 and y < 390 for x, y in tab.snapshot()["targets"].values())
    tab.play_through()


def test_taps_hit_targets_in_scaled_frame(open_ad):
    frame = 'style="transform:scale(.5);transform-origin:0 0"'
    tab = open_ad("meta", device={"ratio": 2}, frame=frame)
    tab.tap_at = lambda x, y: tab.page.touchscreen.tap(x / 2, y / 2)
    tab.play_through()
    assert tab.run(CANVAS_SIZE) == "780,1688"


def test_ad_plays_through_when_audio_decoding_fails(open_ad):
    tab = open_ad("meta", before=CORRUPT_AUDIO)
    tab.play_through()
    assert tab.run("wasDecoded")


def test_sdk_object_is_not_replaced_and_is_resolved_at_tap(open_ad):
    tab = open_ad("meta", before="window.first = FbPlayableAd")
    tab.play_through()
    assert tab.run("first === FbPlayableAd")
    tab.run("void (FbPlayableAd = { onCTAClick: () => (window.wasSecond = true) })")
    tab.tap("cta")
    tab.wait_for("window.wasSecond")
    assert len(tab.get_calls()) == 1


@pytest.mark.parametrize("network", ["mintegral", "bigo", "tapjoy", "tencent"])
def test_late_host_receives_queued_calls_in_order(open_ad, network):
    tab = open_ad(network, is_late=True).wait_until_ready()
    assert tab.get_calls() == []
    tab.run("mockHost.finishLoading()")
    tab.play_through()
    tab.expect_calls(EXPECTED_CALLS[network])


def test_mraid_bridge_makes_no_call_while_loading(open_ad):
    tab = open_ad("applovin", is_late=True).wait_until_ready()
    tab.run("mockHost.finishLoading()")
    tab.wait_for("playableBridge.isVisible")
    assert tab.run("mockHost.prematureCalls") == []


def test_ad_runs_when_mraid_js_is_not_found(ad_tab, build_ad):
    tab = ad_tab()
    tab.responses["https://ad.invalid/mraid.js"] = {"status": 404}
    tab.load(read_page(build_ad("unity", "idle_timeout")), None).wait_until_ready().wait_for_screen(
        "end"
    )
    assert "404" in tab.errors.pop()


def test_ad_runs_from_file_url(ad_tab, build_ad, tmp_path):
    (tmp_path / "ad.html").write_bytes(read_page(build_ad("mintegral")))
    tab = ad_tab()
    tab.context.add_init_script(create_mock_script(NETWORKS["mintegral"]))
    tab.open(tmp_path / "ad.html").play_through()
    assert tab.run("location.protocol") == "file:"
