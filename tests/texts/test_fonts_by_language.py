"""`assets.font` as files by language, on both hosts."""

import numpy as np
import pytest

from gameplay.common.files import write_tree
from gameplay.hosts.pygame_host.fonts import Fonts
from gameplay.hosts.pygame_host.texts import find_missing_characters, select_drawable_texts
from gameplay.media.fonts import get_supported_characters
from gameplay.packaging.staging.warnings import collect_warnings
from gameplay.variant.reader import read_variant
from tests.texts.bars import read_bars, write_bar_font
from tests.texts.test_page import AD, LOG_TEXTS, REDRAW
from tests.texts.test_pygame import render_bars

RARE_LETTER = "\U00010400"  # a Deseret letter
KEYS = AD | {
    "assets": {"font": {"en": "en.ttf", "de": "de.ttf"}},
    "texts": {
        "en": {"ball_sort.hook": "ABC"},
        "de": {"ball_sort.hook": "ABC", "cta": RARE_LETTER},
        "fr": {"ball_sort.hook": "ABC"},
    },
}
EXPECTED_HEIGHTS = {"de-AT": [7, 4, 5], "fr": [7, 2, 5]}


@pytest.fixture(autouse=True)
def font_files(tmp_path):
    write_bar_font(tmp_path / "en.ttf", {"A": 7, "B": 2, "C": 5})
    write_bar_font(tmp_path / "de.ttf", {"A": 7, "B": 4, RARE_LETTER: 1, "第": 1})


def test_pygame_host_prefers_font_of_language(staged, tmp_path):
    files, directory = staged(**KEYS), tmp_path / "staged"
    assert get_supported_characters(files["fonts/localized@de.ttf"]) == {*" AB", RARE_LETTER}
    write_tree(directory, files)
    assert find_missing_characters(directory, "de") == ""
    for locale, heights in EXPECTED_HEIGHTS.items():
        fonts = Fonts(directory / "fonts")
        assert select_drawable_texts(directory, [locale], fonts)[0] == locale[:2]
        assert render_bars(fonts, "ABC", 7) == heights


def test_canvas_host_prefers_font_of_language(build, tab):
    file = build(**KEYS)
    for locale, heights in EXPECTED_HEIGHTS.items():
        game = tab(locale=locale)
        game.page.add_init_script(LOG_TEXTS)
        game.open(file).wait_until(lambda snapshot: not snapshot["busy"])
        line = next(line for line in game.page.evaluate("drawn") if line["text"] == "ABC")
        alpha = game.page.evaluate(REDRAW, line)
        assert read_bars(np.reshape(alpha, (120, 800)) > 127, 7) == heights


def test_collect_warnings_names_unused_font_of_language(variant_file, tmp_path):
    write_bar_font(tmp_path / "de.ttf", {"第": 1})
    (warning,) = collect_warnings([read_variant(variant_file(**KEYS))])
    assert "assets.font: de.ttf is not used" in warning
