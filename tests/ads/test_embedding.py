"""An ad embedded in an iframe on a long, scrollable page."""

import pytest

from tests.ads.ad_tab import AD_URL, TIMER_TRACKER, read_page

IS_PLAYING = "playable.snapshot().screen === 'play'"
FRAMES = {"the same site": f"{AD_URL}ad.html", "another site": "https://other.invalid/ad.html"}


@pytest.fixture(params=FRAMES)
def open_article(request, ad_tab, build_ad):
    """Return a function that opens a page with the ad `top` pixels from its top."""

    def open_page(variant, top, height=700):
        tab, frame_url = ad_tab(touch=False), FRAMES[request.param]
        tab.context.add_init_script(TIMER_TRACKER)
        frame = (
            f'<iframe src="{frame_url}" width=380 height={height} style="margin:{top}px 0 3000px">'
        )
        for url, body in ((frame_url, read_page(build_ad("html", variant))), (AD_URL, frame)):
            tab.responses[url] = {"body": body, "content_type": "text/html"}
        tab.page.goto(AD_URL)
        return tab.wait_until_ready()

    return open_page


def test_embedded_ad_pauses_until_sufficiently_visible(open_article):
    tab = open_article("idle_timeout", 3000)
    tab.assert_remains_true(IS_PLAYING)
    tab.page.evaluate("scrollTo(0, 3000 - innerHeight + 40)")
    tab.assert_remains_true(IS_PLAYING)
    tab.page.evaluate("scrollTo(0, 3000)")
    tab.wait_for_screen("end")


def test_embedded_ad_lets_wheel_scroll_page_and_pauses_off_screen(open_article):
    tab = open_article("short", 0).wait_for("playableBridge.isVisible")
    tab.page.mouse.move(200, 400)
    tab.page.mouse.wheel(0, 1500)
    tab.page.wait_for_function("scrollY > 1000", timeout=10_000)
    tab.wait_for("!playableBridge.isVisible")


def test_embedded_ad_taller_than_viewport_is_visible(open_article):
    open_article("short", 0, height=4000).wait_for("playableBridge.isVisible")
