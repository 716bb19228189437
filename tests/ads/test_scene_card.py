"""The fallback card of a variant that has an end card scene, or a logo or a font by language."""

import io

import numpy as np
import pytest
from PIL import Image

from tests.ads.ad_tab import STRICT_POLICY, read_page
from tests.ads.test_fallback import CARD, NO_WASM, UNSAFE_TEXT
from tests.support.boards import TUBES
from tests.texts.bars import read_bars, write_bar_font

RED, GREEN, BLUE, YELLOW = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)
END_CARD = {
    "background": {"color": "#0000ff"},
    "cat": {
        "image": {"en": "red.png", "de": "green.png"},
        "fit": "cover",
        "portrait": {"x": 0.2, "y": 0.1, "width": 0.2, "height": 0.1},
        "landscape": {"x": 0.1, "y": 0.9, "width": 0.1, "height": 0.1},
    },
    "curtain": {"color": "#ffff00", "z": -1, "x": 0.2, "y": 0.1, "width": 0.4, "height": 0.2},
    "prize": {"color": "#ffffff", "visible": False, "on": {"win": {"visible": True}}},
    "note": {"text": UNSAFE_TEXT, "x": 0.7, "y": 0.05, "width": 0.5, "height": 0.08},
    "cta": {"image": "green.png", "fit": "slice", "text": "Go", "x": 0.6, "y": 0.9}
    | {"width": 0.5, "height": 0.16},
}


@pytest.fixture(autouse=True)
def images(tmp_path):
    for name, color in (("red", RED), ("green", GREEN)):
        Image.new("RGB", (60, 60), color).save(tmp_path / f"{name}.png")


def read_pixels(tab, *points):
    """Return the colour at each of `points`, which are fractions of the viewport."""
    image = Image.open(io.BytesIO(tab.page.screenshot())).convert("RGB")
    return [image.getpixel((int(x * image.width), int(y * image.height))) for x, y in points]


def test_scene_card_shows_layers_in_both_orientations_and_opens_store(ad_tab, build):
    page = read_page(build("meta", levels=[TUBES], scene={"endCard": END_CARD}))
    tab = ad_tab(size=(360, 700)).load(page, "meta", before=NO_WASM, policy=STRICT_POLICY)
    tab.wait_for(CARD)
    points = [(0.2, 0.1), (0.05, 0.1), (0.02, 0.5), (0.38, 0.9)]
    assert read_pixels(tab, *points) == [RED, YELLOW, BLUE, GREEN]
    note = tab.page.locator("#fallback div span")
    assert note.text_content() == UNSAFE_TEXT
    assert note.bounding_box()["width"] <= 180 and note.bounding_box()["height"] <= 56
    tab.page.set_viewport_size({"width": 700, "height": 360})
    tab.wait_for("document.querySelector('#fallback button').offsetWidth === 350")
    assert read_pixels(tab, (0.1, 0.9), (0.2, 0.1)) == [RED, YELLOW]
    assert tab.page.locator("#fallback button").text_content() == "Go"
    tab.assert_install_opens_store()


def test_scene_card_reuses_the_images_of_the_page(build):
    page = read_page(build("meta", levels=[TUBES], scene={"endCard": END_CARD}))
    assert page.count(b"data:image/png") == 3  # the two of `cat`, and that of `cta`


def test_scene_card_shows_cta_that_an_event_reveals(ad_tab, build):
    end_card = {"cta": {"visible": False, "on": {"idle": {"visible": True}}}}
    page = read_page(build("meta", levels=[TUBES], scene={"endCard": end_card}))
    ad_tab().load(page, "meta", before=NO_WASM).wait_for(CARD).assert_install_opens_store()


def test_scene_card_of_pygbag_page_embeds_images(ad_tab, build):
    keys = {"levels": [TUBES], "storeUrl": "https://example.com/app"}
    page = (build("pygbag", **keys, scene={"endCard": END_CARD}) / "index.html").read_bytes()
    tab = ad_tab(locale="de").load(page, "pygbag").wait_for(CARD)
    assert read_pixels(tab, (0.2, 0.1)) == [GREEN]
    assert tab.requests.pop().endswith("/pythons.js")
    tab.errors.clear()


def test_fallback_card_uses_logo_and_font_of_device_language(ad_tab, build, tmp_path):
    write_bar_font(tmp_path / "en.ttf", {"A": 7, "B": 2, "C": 5})
    write_bar_font(tmp_path / "de.ttf", {"A": 7, "B": 4})
    assets = {
        "logo": {"en": "red.png", "de": "green.png"},
        "font": {"en": "en.ttf", "de": "de.ttf"},
    }
    texts = {tag: {"ball_sort.hook": "ABC"} for tag in ("en", "de", "fr")}
    page = read_page(build("meta", levels=[TUBES], assets=assets, texts=texts))
    for locale, color, heights in (("de-AT", GREEN, [7, 4, 5]), ("fr", RED, [7, 2, 5])):
        tab = ad_tab(locale=locale).load(page, "meta", before=NO_WASM).wait_for(CARD)
        assert read_pixels(tab, (0.5, 0.35)) == [color]
        line = tab.page.locator("#fallback p")
        line.evaluate("p => p.style.cssText += ';font-size:60px;color:#fff;background:#000'")
        image = np.asarray(Image.open(io.BytesIO(line.screenshot())).convert("L"))
        assert read_bars(image > 150, 7) == heights
