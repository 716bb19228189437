"""Languages and fonts in Chromium: on the canvas, and on the fallback card."""

import io

import numpy as np
import pytest
from PIL import Image

from tests.support.boards import TUBES
from tests.texts.bars import ARABIC, JOINING, read_bars, write_bar_font

AD = {"levels": [TUBES], "storeUrl": "https://example.com/app"}
LOG_TEXTS = """
window.drawn = [];
const fill = CanvasRenderingContext2D.prototype.fillText;
CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
  drawn.push({ text, font: this.font, size: this.getTransform().a });
  fill.call(this, text, ...place);
};
"""
REDRAW = """({ text, font }) => {
  const canvas = Object.assign(document.createElement("canvas"), { width: 800, height: 120 });
  const pen = Object.assign(canvas.getContext("2d"), { font });
  pen.fillText(text, 0, 100);
  return [...pen.getImageData(0, 0, 800, 120).data.filter((_, at) => at % 4 == 3)];
}"""
RESET_WHEN_MEASURING = """
const measure = CanvasRenderingContext2D.prototype.measureText;
CanvasRenderingContext2D.prototype.measureText = function (text) {
  const metrics = measure.call(this, text);
  this.reset();
  return metrics;
};
"""


@pytest.fixture
def opened(tab):
    def open_page(file, locale, script=""):
        game = tab(locale=locale)
        game.page.add_init_script(LOG_TEXTS + script)
        game.open(file).wait_until(lambda snapshot: not snapshot["busy"])
        return game, game.page.evaluate("drawn")

    return open_page


def show_card(game):
    game.page.evaluate("playableBridge.onfail()")
    return game.page.locator("#fallback")


def test_game_and_card_use_device_language(build, opened):
    texts = {"zh": {}, "zh-Hant": {}, "pt-BR": {"cta": "Jogar 🎉"}}
    file = build(**AD, texts=texts)
    for locale, language, cta in (
        ("zh-TW", "zh-Hant", "立即下載"),
        ("zh-Hans-CN", "zh", "立即下载"),
        ("pt-PT", "pt-BR", "Jogar 🎉"),
        ("de-DE", "en", "Install now"),
    ):
        game, drawn = opened(file, locale)
        assert game.snapshot()["language"] == language
        assert cta in [line["text"] for line in drawn]
        assert show_card(game).locator("button").inner_text() == cta


def test_arabic_is_right_to_left_in_variant_font(build, opened, tmp_path):
    write_bar_font(tmp_path / "bars.woff2", ARABIC, JOINING, "woff2")
    texts = {"ar": {"ball_sort.hook": "AB بت A ب!"}}
    game, drawn = opened(build(**AD, texts=texts, assets={"font": "bars.woff2"}), "ar-EG")
    alpha = game.page.evaluate(REDRAW, next(line for line in drawn if "AB" in line["text"]))
    assert read_bars(np.reshape(alpha, (120, 800)) > 127, 7) == [7, 1, 5, 4, 3, 5, 6]
    line = show_card(game).locator("p")
    line.evaluate("p => p.style.cssText += ';font-size:60px;color:#fff;background:#000'")
    image = np.asarray(Image.open(io.BytesIO(line.screenshot())).convert("L"))
    assert read_bars(image > 150, 7) == [7, 1, 5, 4, 3, 5, 6]


def test_text_is_unaffected_by_measuring_context_reset(build, opened):
    file = build(**AD, texts={"de": {"ball_sort.hook": "Donaudampfschifffahrtsgesellschaft " * 2}})
    plain, reset = (opened(file, "de", script)[1] for script in ("", RESET_WHEN_MEASURING))
    assert any(line["text"].endswith("-") or "gesellschaft" in line["text"] for line in plain)
    assert {tuple(line.values()) for line in plain} == {tuple(line.values()) for line in reset}
