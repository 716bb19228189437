"""Each network's SDK calls, in order, from loading to the install button."""

import pytest

from tests.ads.ad_tab import AD_NETWORKS, AD_URL, ANDROID, read_page, win_every_board
from tests.support.boards import TUBES, TUBES_LOSS, TUBES_WIN


def format_applovin_calls(*names):
    return [f'ALPlayableAnalytics.trackEvent("{name}")' for name in names]


def format_parent_messages(*events):
    return [f'parent.postMessage({{"playable":"{event}"}}, "*")' for event in events]


MRAID_OPEN_CALL = f'mraid.open("{ANDROID}")'
DISPLAYED_CALLS = format_applovin_calls("LOADING", "LOADED", "DISPLAYED")
SOLVED_EVENTS = ("CHALLENGE_PASS_25", "CHALLENGE_PASS_50", "CHALLENGE_PASS_75", "CHALLENGE_SOLVED")
EXPECTED_CALLS = {
    "html": [
        *format_parent_messages("ready", "start", "win", "win", "end"),
        f'open("{ANDROID}")',
        *format_parent_messages("cta"),
    ],
    "meta": ["FbPlayableAd.onCTAClick()"],
    "google": ["ExitApi.exit()"],
    "applovin": [
        *DISPLAYED_CALLS,
        *format_applovin_calls(
            "CHALLENGE_STARTED", *SOLVED_EVENTS, *SOLVED_EVENTS, "ENDCARD_SHOWN"
        ),
        MRAID_OPEN_CALL,
        *format_applovin_calls("CTA_CLICKED"),
    ],
    "unity": [MRAID_OPEN_CALL],
    "ironsource": [MRAID_OPEN_CALL],
    "mintegral": ["gameReady()", "gameEnd()", "install()"],
    "tiktok": ["openAppStore()"],
    "liftoff": [MRAID_OPEN_CALL],
    "vungle": ['parent.postMessage("complete", "*")', 'parent.postMessage("download", "*")'],
    "moloco": ["FbPlayableAd.onCTAClick()"],
    "snapchat": ["ScPlayableAd.onCTAClick()"],
    "chartboost": [MRAID_OPEN_CALL],
    "inmobi": [MRAID_OPEN_CALL],
    "bigo": ["BGY_MRAID.gameReady()", "BGY_MRAID.gameEnd()", "BGY_MRAID.open()"],
    "digitalturbine": [MRAID_OPEN_CALL],
    "mytarget": ["MTRG.onCTAClick()"],
    "tapjoy": [
        "TJ_API.setPlayableAPI({})",
        "TJ_API.objectiveComplete()",
        "TJ_API.gameplayFinished()",
        "TJ_API.click()",
    ],
    "tencent": ['GDTUnSdk({"type":"playable"})', "_gdtUnSdk.playAble.onClick()"],
}
HIDE_BEFORE_PYTHON_STARTS = """
const { instantiate } = WebAssembly;
WebAssembly.instantiate = (...values) => (mockHost.setShown(false), instantiate(...values));
"""
NO_STORAGE = """
for (const name of ["localStorage", "sessionStorage", "indexedDB"])
  Object.defineProperty(window, name, { get: () => console.error(name) });
Object.defineProperty(document, "cookie", { get: () => console.error("cookie") });
"""


@pytest.mark.parametrize("network", ["html", *AD_NETWORKS])
def test_play_through_makes_exactly_the_expected_calls(open_ad, network):
    tab = open_ad(network, "both", before=NO_STORAGE)
    tab.play_through()
    tab.expect_calls(EXPECTED_CALLS[network])


@pytest.mark.parametrize(
    "network, calls",
    [
        ("mintegral", ["gameReady()", "gameEnd()", "gameRetry()", "gameEnd()"]),
        ("vungle", EXPECTED_CALLS["vungle"][:1]),
        ("tapjoy", EXPECTED_CALLS["tapjoy"][:3]),
    ],
)
def test_replay_makes_expected_calls(open_ad, network, calls):
    tab = open_ad(network, "idle_timeout").wait_until_ready()
    tab.wait_for_screen("end")
    tab.tap("replay")
    tab.wait_for_screen("end")
    tab.expect_calls(calls)


@pytest.mark.parametrize("network", ["html", "mintegral", "vungle", "bigo", "tapjoy"])
def test_progress_events_are_ignored_outside_applovin(open_ad, network):
    tab = open_ad(network).wait_until_ready().wait_for("playableBridge.isVisible")
    before = tab.get_calls()
    tab.run("['progress25', 'progress50', 'progress75'].forEach(playableBridge.emitEvent)")
    assert tab.get_calls() == before


@pytest.mark.parametrize("network", ["unity", "vungle", "meta"])
def test_idle_timeout_pauses_while_host_hides_ad(open_ad, network):
    tab = open_ad(network, "idle_timeout", before=HIDE_BEFORE_PYTHON_STARTS)
    tab.wait_until_ready().assert_remains_true("playable.snapshot().screen === 'play'")
    tab.run("mockHost.setShown(true)")
    tab.wait_for_screen("end")


@pytest.mark.parametrize("is_early", [False, True])
def test_tapjoy_skip_shows_end_card(open_ad, is_early):
    early = "addEventListener('DOMContentLoaded', () => mockHost.skipAd())"
    tab = open_ad("tapjoy", before=early * is_early).wait_until_ready()
    if not is_early:
        tab.run("mockHost.skipAd()")
    tab.wait_for_screen("end")
    tab.run("mockHost.skipAd()")
    tab.assert_install_opens_store()
    tab.expect_calls(EXPECTED_CALLS["tapjoy"])


def test_mintegral_game_close_stops_audio(open_ad):
    tab = open_ad("mintegral").wait_until_ready()
    tab.tap("tube:0")
    tab.wait_for("mockHost.isAudioPlaying()").run("gameClose()")
    tab.wait_for("!mockHost.isAudioPlaying()")


def test_host_exception_does_not_stop_game(open_ad):
    tab = open_ad("mintegral", before="gameReady = () => { throw new Error('the host') }")
    tab.play_through()
    assert "the host" in tab.errors.pop()


def test_full_game_posts_events_to_parent_frame(ad_tab, build):
    tab = ad_tab()
    tab.context.add_init_script("messages = []; onmessage = ({ data }) => messages.push(data)")
    tab.load(read_page(build(levels=[TUBES])), None, frame="").wait_until_ready()
    tab.play(TUBES_LOSS)
    tab.wait_for_screen("lost")
    tab.tap("restart")
    tab.play(TUBES_WIN)
    tab.page.wait_for_function("messages.length >= 4")
    events = ("ready", "start", "lose", "win")
    assert tab.page.evaluate("messages") == [{"playable": event} for event in events]


def test_html_ad_opens_link_in_new_tab(ad_tab, build_ad):
    tab = ad_tab().load(read_page(build_ad("html")), None).wait_until_ready()
    tab.responses[ANDROID] = {"body": "the store"}
    win_every_board(tab)
    with tab.context.expect_page() as popup_event:
        tab.tap("cta")
    popup_event.value.wait_for_url(ANDROID)
    assert (tab.page.url, popup_event.value.evaluate("opener")) == (AD_URL, None)


def test_assert_remains_true_outlasts_idle_timeout(open_ad):
    """The tests that assert a paused timeout would pass trivially if it did not."""
    tab = open_ad("unity", "idle_timeout", before=HIDE_BEFORE_PYTHON_STARTS).wait_until_ready()
    tab.run("mockHost.setShown(true)")
    with pytest.raises(AssertionError):
        tab.assert_remains_true("playable.snapshot().screen === 'play'")
