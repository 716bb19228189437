"""The pygbag site in Chromium, on pygbag's real pygame-ce wheel."""

import pytest

from tests.support.boards import TUBES, TUBES_WIN
from tests.support.pygbag_loader import REQUIREMENTS, SITE, find_pygame_wheel, open_site
from tests.support.tab import Tab


class PygbagTab(Tab):
    """pygame reads its events once a frame, so each tap waits for two."""

    def tap_at(self, x, y):
        super().tap_at(x, y)
        for _ in range(2):
            self.page.evaluate("new Promise(requestAnimationFrame)")


@pytest.fixture
def site(chromium, build):
    wheel = find_pygame_wheel() or pytest.skip(f"needs {REQUIREMENTS}")
    tab = PygbagTab(chromium, ratio=2)

    def open_built(query="", **keys):
        path = build("pygbag", **keys)
        return open_site(tab, path if path.is_dir() else path.parent, wheel, query)

    yield open_built
    tab.context.close()
    assert tab.errors + tab.requests == []


def test_pygbag_site_plays_rotates_and_saves(site):
    game = site("?game=happy")
    assert game.page.evaluate("location.search") == ""
    game.tap("game:ball_sort")
    assert game.play_by_hints()["state"]["win"]
    game.tap("next", "menu")
    game.page.set_viewport_size({"width": 844, "height": 390})
    game.page.wait_for_function("canvas.width === 1688")
    game.tap("game:arrow_pick_match")
    assert game.play_by_hints()["state"]["win"]
    save = game.page.evaluate("JSON.parse(localStorage['playable-puzzles/progress'])")
    assert save["stars"] == dict.fromkeys(("ball_sort", "arrow_pick_match"), {"1-default": 2})


def test_pygbag_end_card_opens_store_once(site):
    game = site(levels=[TUBES], storeUrl="https://example.com/app")
    game.page.evaluate(
        "window.opened = []; void (playableBridge.openStore = () => opened.push(event.isTrusted))"
    )
    game.play(TUBES_WIN)
    game.wait_for_screen("end")
    game.tap("cta")
    assert game.page.evaluate("[opened, localStorage.length]") == [[True], 0]


def test_wheel_in_iframe_scrolls_parent_page(site):
    game = site(levels=[TUBES])
    frame = '<iframe src="index.html" width=380 height=700 style="margin-bottom:3000px">'
    game.responses[f"{SITE}article.html"] = {"body": frame, "content_type": "text/html"}
    game.page.goto(f"{SITE}article.html")
    game.page.frames[-1].wait_for_function("window.playable", timeout=90_000)
    game.page.mouse.move(200, 400)
    game.page.mouse.wheel(0, 500)
    game.page.wait_for_function("scrollY > 400", timeout=10_000)
