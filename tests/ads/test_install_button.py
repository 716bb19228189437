"""The install button: which input opens the store, and which link each device gets."""

import pytest

from gameplay.networks.links import convert_to_web_link
from tests.ads.ad_tab import ANDROID, IOS, read_page
from tests.ads.test_networks import EXPECTED_CALLS
from tests.support.boards import TUBES

SET_CTA_RECT = "playableBridge.setCtaRect(200, 300, {}, 90, 'Install')"
RECORD_CLICK = "addEventListener('click', (event) => (window.clicked = event.target.tagName))"
USER_AGENTS = [
    "Mozilla/5.0 (iPhone; CPU iPhone OS 17_0 like Mac OS X)",
    "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7)",
    "Mozilla/5.0 (Linux; Android 14; Pixel 8)",
    "Mozilla/5.0 (Windows NT 10.0; Win64; x64)",
]
APPLE, APPLE_WEB = "itms-apps://apps.apple.com/app/id1", "https://apps.apple.com/app/id1"
PLAY, PLAY_WEB = "market://details?id=a.b", "https://play.google.com/store/apps/details?id=a.b"


def test_store_opens_only_for_trusted_tap_that_starts_on_button(open_ad):
    tab = open_ad("meta").wait_until_ready()
    tab.run("document.querySelector('button').click()")
    tab.run(f"addEventListener('pointerup', () => {SET_CTA_RECT.format(90)}, {{ once: true }})")
    tab.run(RECORD_CLICK)
    tab.tap_at(200, 300)
    assert tab.wait_for("window.clicked").run("clicked") == "BUTTON"
    assert tab.get_calls() == []
    tab.tap_at(220, 320)
    tab.expect_calls(EXPECTED_CALLS["meta"])


def test_end_card_ignores_tap_right_after_it_appears(open_ad):
    tab = open_ad("tapjoy").wait_until_ready()
    tab.run("mockHost.skipAd()")
    tab.wait_for_screen("end")
    position = tab.locate_install_button()
    tab.tap("replay")
    tab.wait_until(lambda snapshot: snapshot["screen"] == "play" and snapshot["takesTaps"])
    tab.run("stopped = performance.now(); performance.now = () => stopped; mockHost.skipAd()")
    tab.tap_at(*position)
    assert (tab.snapshot()["screen"], tab.get_store_calls()) == ("end", [])
    tab.run("void (performance.now = () => (stopped += 50))")
    tab.assert_install_opens_store()


def test_zero_width_button_receives_no_tap_or_key(open_ad):
    tab = open_ad("meta").wait_until_ready()
    tab.page.keyboard.press("Tab")
    tab.run(SET_CTA_RECT.format(0))
    for key in ("Enter", "Tab", "Enter"):
        tab.page.keyboard.press(key)
    tab.tap_at(200, 300)
    assert tab.run("document.activeElement.tagName") != "BUTTON"
    assert tab.get_calls() == []


@pytest.mark.parametrize("widths, opens", [([0, 90], False), ([90], True)])
def test_held_press_opens_store_only_if_button_stays_visible(open_ad, widths, opens):
    tab = open_ad("meta", device={"touch": False}).wait_until_ready()
    tab.run(f"{SET_CTA_RECT.format(90)}; {RECORD_CLICK}")
    tab.page.mouse.move(200, 300)
    tab.page.mouse.down()
    tab.run(";".join(map(SET_CTA_RECT.format, widths)))
    tab.page.mouse.up()
    assert tab.wait_for("window.clicked").run("clicked") == "BUTTON"
    assert tab.get_calls() == EXPECTED_CALLS["meta"] * opens


@pytest.mark.parametrize("before", ["", "delete window.WebAssembly"])
def test_key_repeat_opens_store_once(open_ad, before):
    tab = open_ad("meta", before=before)
    tab.locate_install_button()
    tab.page.focus("button")
    for count, key in enumerate(["Enter", "Space", "Enter"], 1):
        for _ in range(6):
            tab.page.keyboard.down(key)
        tab.page.keyboard.up(key)
        assert tab.get_calls() == EXPECTED_CALLS["meta"] * count


@pytest.mark.parametrize(
    "store_url, links",
    [
        ({"ios": IOS, "android": ANDROID}, [IOS, IOS, ANDROID, ANDROID]),
        (APPLE, [APPLE, APPLE_WEB, APPLE_WEB, APPLE_WEB]),
        ({"android": PLAY}, [PLAY_WEB, PLAY_WEB, PLAY, PLAY_WEB]),
        ({"ios": APPLE, "android": PLAY}, [APPLE, APPLE_WEB, PLAY, PLAY_WEB]),
    ],
)
def test_store_link_matches_user_agent(ad_tab, build, store_url, links):
    tab = (
        ad_tab()
        .load(read_page(build("unity", levels=[TUBES], storeUrl=store_url)), "unity")
        .wait_until_ready()
    )
    for agent in USER_AGENTS:
        descriptor = f"{{ value: '{agent}', writable: true }}"
        tab.run(f"void Object.defineProperty(navigator, 'userAgent', {descriptor})")
        tab.assert_install_opens_store()
    assert tab.get_calls() == [f'mraid.open("{link}")' for link in links]


@pytest.mark.parametrize(
    "link, expected",
    [
        ("ITMS-APPS://itunes.apple.com/app/id1?mt=8", "https://itunes.apple.com/app/id1?mt=8"),
        (f"{PLAY}&referrer=a%3D1#top", f"{PLAY_WEB}&referrer=a%3D1#top"),
        ("market://details/?id=a.b", PLAY_WEB),
        ("market://launch?id=a.b", PLAY_WEB),
        ("market://dev?id=5", "https://play.google.com/store/apps/dev?id=5"),
        ("market://search?q=a", "https://play.google.com/store/search?q=a"),
        (f"{PLAY}&url=https://a.example/?b", f"{PLAY_WEB}&url=https://a.example/?b"),
        (f"https://example.com/?to={PLAY}", f"https://example.com/?to={PLAY}"),
    ],
)
def test_convert_to_web_link_returns_https_url(link, expected):
    assert convert_to_web_link(link) == expected


def test_desktop_host_opens_https_link(playable, variant_file, monkeypatch):
    async def tap_install(host):
        host.emit_event("cta")

    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    monkeypatch.setattr("gameplay.ui.app.run", tap_install)
    monkeypatch.setattr("asyncio.run", lambda run: next(run.__await__(), None))
    assert playable("play", variant_file(levels=[TUBES], storeUrl=PLAY))[0] == 0
    assert opened == [PLAY_WEB]
