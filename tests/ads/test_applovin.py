"""AppLovin's analytics events."""

from random import Random

import pytest

from tests.ads.test_networks import DISPLAYED_CALLS, format_applovin_calls
from tests.support.boards import TUBES_LOSS

FAILED_CHALLENGE_CALLS = format_applovin_calls("CHALLENGE_STARTED", "CHALLENGE_FAILED")
LATE_MRAID = "window.lateMraid = mraid; delete window.mraid"
LATE_ANALYTICS = "window.analytics = ALPlayableAnalytics; delete window.ALPlayableAnalytics"
HIDDEN_CASES = {
    "not viewable": ({"is_shown": False}, None, "mockHost.setShown(true)"),
    "MRAID comes late, and is not viewable": (
        {"is_shown": False, "before": LATE_MRAID},
        "void (window.mraid = lateMraid)",
        "mockHost.setShown(true)",
    ),
    "hidden again before the analytics come": (
        {"before": LATE_ANALYTICS},
        "mockHost.setShown(false); void (window.ALPlayableAnalytics = analytics)",
        "mockHost.setShown(true)",
    ),
    "MRAID returns booleans as strings": (
        {"is_shown": False, "before": "mraid.isViewable = () => 'false'"},
        "mockHost.emitMraidEvent('viewableChange', 'false')",
        "mockHost.emitMraidEvent('viewableChange', 'true')",
    ),
    "MRAID's state is hidden": (
        {"is_late": True, "before": "mockHost.closeAd()"},
        None,
        "mockHost.setShown(true)",
    ),
}


def open_displayed_ad(open_ad, variant="short"):
    tab = open_ad("applovin", variant).wait_until_ready()
    tab.expect_calls(DISPLAYED_CALLS)
    return tab


def test_applovin_tracks_loss_and_retry(open_ad):
    tab = open_displayed_ad(open_ad)
    tab.tap("restart")
    tab.play(TUBES_LOSS)
    tab.wait_for_screen("end")
    tab.tap("replay")
    events = ("CHALLENGE_STARTED", "CHALLENGE_FAILED", "ENDCARD_SHOWN", "CHALLENGE_RETRY")
    tab.expect_calls(DISPLAYED_CALLS + format_applovin_calls(*events))


def test_applovin_sends_challenge_events_in_order_50_ms_apart(open_ad):
    tab = open_displayed_ad(open_ad)
    events = ["start", "progress25", "progress50", "progress75", "win"]
    tab.run(f"{events}.forEach(playableBridge.emitEvent)")
    names = ("STARTED", "PASS_25", "PASS_50", "PASS_75", "SOLVED")
    tab.expect_calls(
        DISPLAYED_CALLS + format_applovin_calls(*(f"CHALLENGE_{name}" for name in names))
    )
    times = tab.run("mockHost.calls.slice(3).map((call) => call.timestamp)")
    assert min(later - earlier for earlier, later in zip(times, times[1:])) >= 50


def test_applovin_idle_timeout_starts_at_first_tap_and_fails_challenge(open_ad):
    tab = open_displayed_ad(open_ad, "idle_timeout")
    tab.assert_remains_true("playable.snapshot().screen === 'play'")
    tab.tap("tube:0")
    tab.expect_calls(
        DISPLAYED_CALLS + FAILED_CHALLENGE_CALLS + format_applovin_calls("ENDCARD_SHOWN")
    )


@pytest.mark.parametrize(
    "script, after",
    [
        ("mockHost.closeAd()", []),
        ("dispatchEvent(new Event('pagehide'))", []),
        ("playableBridge.reportFailure('lost')", format_applovin_calls("ENDCARD_SHOWN")),
    ],
)
def test_applovin_interrupted_challenge_gets_outcome(open_ad, script, after):
    tab = open_displayed_ad(open_ad)
    tab.tap("tube:0")
    tab.expect_calls(DISPLAYED_CALLS + FAILED_CHALLENGE_CALLS[:1])
    tab.run(script)
    tab.expect_calls(DISPLAYED_CALLS + FAILED_CHALLENGE_CALLS + after)
    tab.errors.clear()


def test_applovin_last_challenge_event_is_always_an_outcome(open_ad):
    tab, rng = open_displayed_ad(open_ad), Random(0)
    tab.run("now = 1e6; void (performance.now = () => (now += 100))")
    tab.run("playableBridge.emitEvent('start')")
    for _ in range(40):
        events = rng.choices(["progress50", "win", "lose", "retry"], k=rng.randrange(4))
        tab.run(f"{[*events, 'end']}.forEach(playableBridge.emitEvent)")
        names = [call.split('"')[1] for call in tab.get_calls() if "CHALLENGE" in call]
        assert names[-1] in ("CHALLENGE_SOLVED", "CHALLENGE_FAILED")
    assert {name for name, next_name in zip(names, names[1:]) if "RETRY" in next_name} <= {
        "CHALLENGE_FAILED",
        "CHALLENGE_PASS_50",
    }


@pytest.mark.parametrize("case", HIDDEN_CASES)
def test_applovin_defers_displayed_event_while_hidden(open_ad, case):
    options, while_hidden_script, show_script = HIDDEN_CASES[case]
    tab = open_ad("applovin", **options).wait_until_ready()
    tab.run(while_hidden_script or "0")
    tab.expect_calls(DISPLAYED_CALLS[:2])
    tab.assert_remains_true("mockHost.calls.length === 2")
    tab.run(show_script)
    tab.expect_calls(DISPLAYED_CALLS)
