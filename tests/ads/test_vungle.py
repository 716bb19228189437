"""Vungle's `complete` event, on which the host may open the store, and its mute token."""

import pytest

from tests.ads.test_networks import EXPECTED_CALLS

COMPLETE, DOWNLOAD = EXPECTED_CALLS["vungle"]
END = "playableBridge.emitEvent('end')"


def open_ad_and_tap_tube(open_ad, **options):
    tab = open_ad("vungle", **options).wait_until_ready()
    tab.tap("tube:0")
    return tab


def test_vungle_sends_no_complete_without_gameplay(open_ad):
    tab = open_ad("vungle", "idle_timeout").wait_until_ready()
    tab.wait_for_screen("end")
    tab.tap_at(5, 5)
    tab.assert_install_opens_store()
    tab.advance_clock().assert_remains_true("mockHost.calls.length === 1")
    assert tab.get_calls() == [DOWNLOAD]


def test_vungle_install_tap_does_not_count_as_gameplay(open_ad):
    tab = open_ad("vungle").wait_until_ready()
    tab.assert_install_opens_store()
    tab.page.keyboard.press("Tab")
    tab.advance_clock().run(END)
    assert tab.get_calls() == [DOWNLOAD]


def test_vungle_delays_complete_after_download(open_ad):
    tab = open_ad_and_tap_tube(open_ad)
    tab.run(f"addEventListener('click', (event) => event.target.matches('button') && {END})")
    tab.assert_install_opens_store()
    tab.expect_calls([DOWNLOAD, COMPLETE])
    assert tab.run("mockHost.calls[1].timestamp - mockHost.calls[0].timestamp") >= 1000


def test_vungle_defers_complete_while_button_is_held_or_store_is_open(open_ad):
    tab = open_ad_and_tap_tube(open_ad, device={"touch": False})
    tab.page.mouse.move(*tab.locate_install_button())
    tab.page.mouse.down()
    tab.advance_clock().run(END)
    tab.page.mouse.up()
    tab.run("mockHost.setShown(false)")
    tab.advance_clock().assert_remains_true("mockHost.calls.length === 1")
    tab.run("mockHost.setShown(true)")
    tab.expect_calls([DOWNLOAD, COMPLETE])


@pytest.mark.parametrize(
    "before, is_muted",
    [
        ("mockHost.tokens.START_MUTED = 'true'", True),
        ("mockHost.tokens = VungleHelper.tokens = { START_MUTED: 'True' }", True),
        ("mockHost.tokens.START_MUTED = 'false'", False),
        ("mockHost.tokens = {}", False),
    ],
)
def test_vungle_start_muted_token_sets_initial_mute(open_ad, before, is_muted):
    tab = open_ad_and_tap_tube(open_ad, before=before)
    assert tab.run("playable.snapshot().muted") == is_muted
    if is_muted:
        tab.assert_remains_true("!mockHost.isAudioPlaying()")
        tab.tap("mute")
    tab.run("dispatchEvent(new Event('ad-event-init'))")
    tab.wait_for("mockHost.isAudioPlaying()")
    assert not tab.run("playable.snapshot().muted")
