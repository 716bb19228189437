"""The pygame host's text, read back from its pixels."""

import io
import shutil

import pygame
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.ttLib import TTCollection, TTFont
from fontTools.ttLib.tables.TupleVariation import TupleVariation

from gameplay.assets import ASSETS, load_built_in_texts
from gameplay.cli.main import main
from gameplay.common.files import write_tree
from gameplay.core.registry import GAME_IDS
from gameplay.graphics.text_layout import RIGHT_TO_LEFT
from gameplay.hosts.pygame_host import bidi
from gameplay.hosts.pygame_host.fonts import Fonts
from gameplay.hosts.pygame_host.texts import find_missing_characters, select_drawable_texts
from gameplay.media.fonts import get_supported_characters, subset_font
from tests.support.boards import TRAY_LEVEL
from tests.texts.bars import ARABIC, JOINING, read_bars, write_bar_font


@pytest.fixture(autouse=True)
def installed(monkeypatch):
    """The system's fonts, by name: none, until a test adds one."""
    files = {}
    monkeypatch.setattr(pygame.font, "get_fonts", lambda: list(files))
    monkeypatch.setattr(pygame.font, "match_font", lambda name, bold: str(files[name]))
    return files


def render_bars(fonts, text, tallest):
    surface = fonts.render(text, 80, "#ffffff", None, 0)
    assert abs(surface.width - 2 - fonts.measure(text) * 80) < len(text)
    return read_bars(pygame.surfarray.array_alpha(surface).T > 127, tallest)


def test_fonts_use_first_face_with_glyph(tmp_path, installed):
    write_bar_font(tmp_path / "own.ttf", {"第": 1, "关": 2})
    write_bar_font(tmp_path / "display.ttf", {"1": 3, "第": 7})
    installed["notocoloremoji"] = write_bar_font(tmp_path / "emoji.ttf", {"🎉": 4, "1": 7})
    assert render_bars(Fonts(tmp_path), "第 1 关🎉\ufe0f🦉", 4) == [1, 3, 2, 4]


def test_arabic_is_shaped_right_to_left_around_latin_text(tmp_path):
    fonts = Fonts(write_bar_font(tmp_path / "own.ttf", ARABIC, JOINING).parent)
    assert render_bars(fonts, RIGHT_TO_LEFT + "AB بت A ب!", 7) == [7, 1, 5, 4, 3, 5, 6]
    assert render_bars(fonts, "AB بت!", 7) == [5, 6, 4, 3, 7]


def test_shaped_word_uses_one_face(tmp_path):
    write_bar_font(tmp_path / "own.ttf", {"ب": 7})
    write_bar_font(tmp_path / "display.ttf", ARABIC, JOINING)
    assert render_bars(Fonts(tmp_path), "بت", 4) == [4, 3]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("אב cd ef גד!", "!דג cd ef בא"),
        ("אב 1,250.5 גד", "דג 1,250.5 בא"),
        ("אב 25% גד", "דג 25% בא"),
        ("اب 25% جد", "دج %25 با"),
        ("אב cd (ef)", "cd (ef) בא"),
        ("cd אב 12 גד.", "cd דג 12 בא."),
    ],
)
def test_bidi_orders_mixed_directions(line, expected):
    assert (
        "".join(text[::-1] if flipped else text for text, flipped in bidi.split_visual_runs(line))
        == expected
    )


def test_font_collection_face_matches_language(tmp_path, installed):
    collection = TTCollection()
    for country, height in ("JP", 1), ("SC", 2):
        font = TTFont(write_bar_font(tmp_path / f"{country}.ttf", {"骨": height, "一": 4}))
        font["name"].removeNames(nameID=1)
        font["name"].setName(f"Noto Sans CJK {country}", 1, 3, 1, 0x409)
        collection.fonts.append(font)
        installed[f"notosanscjk{country.lower()}"] = tmp_path / "all.ttc"
    collection.save(tmp_path / "all.ttc")
    fonts = Fonts(tmp_path)
    for language, height in ("ja", 1), ("zh-Hans", 2):
        fonts.set_language(language)
        assert render_bars(fonts, "骨一", 4) == [height, 4]


def test_language_with_missing_glyph_falls_back_to_english(window, staged, tmp_path):
    keys = {
        "levels": [TRAY_LEVEL],
        "texts": {"de": {"won": "好 🎉"}, "fr": {}, "en": {"moves": "步"}},
    }
    game = window(host_attributes={"languages": ["de"]}, **keys)
    assert game.snapshot()["language"] == "en"
    assert "Moves" in game.texts and "Züge" not in game.texts
    write_tree(tmp_path / "staged", staged(**keys))
    assert [find_missing_characters(tmp_path / "staged", tag) for tag in ("de", "fr")] == ["好", ""]


def test_variant_font_makes_language_drawable(window, tmp_path):
    letters = "".join(load_built_in_texts(GAME_IDS)["ja"].values())
    write_bar_font(tmp_path / "f.woff2", {c: 5 for c in letters if not c.isascii()}, flavor="woff2")
    for assets, language in ({}, "en"), ({"font": "f.woff2"}, "ja"):
        game = window(levels=[TRAY_LEVEL], assets=assets, host_attributes={"languages": ["ja"]})
        assert game.snapshot()["language"] == language


def test_unstaged_checkout_supports_built_in_languages(tmp_path):
    shutil.copy(ASSETS / "languages.json", tmp_path)
    language, texts = select_drawable_texts(tmp_path, ["ru-RU"], Fonts(tmp_path))
    assert [language, texts["moves"], texts["timeout"]] == ["ru", "Ходы", "Время вышло"]


def test_default_font_covers_built_in_latin_languages(runtime):
    catalog = load_built_in_texts(GAME_IDS)
    texts = [text for tag in ("en", "de", "fr", "es", "pt", "tr") for text in catalog[tag].values()]
    letters = set("".join(texts) + "ĞğİıŞş") - {"\u00a0"}
    assert letters - get_supported_characters((ASSETS / "fonts/display.ttf").read_bytes()) == set()


def test_subset_font_keeps_used_glyphs_and_drops_emoji_digits(tmp_path):
    def subset_glyphs(heights, letters):
        font = subset_font(
            write_bar_font(tmp_path / "f.ttf", heights).read_bytes(), "f", frozenset(letters)
        )
        return font and (
            get_supported_characters(font),
            len(TTFont(io.BytesIO(font)).getGlyphOrder()) - 1,
        )

    assert subset_glyphs({"A": 1, "B": 1, "1": 1}, "A1z") == ({"A", "1"}, 2)
    assert subset_glyphs({"🎉": 1, "1": 1, "\u20e3": 1}, "1 🎉") == ({"🎉"}, 1)
    assert subset_glyphs({"B": 1}, "A ") is None


def test_subset_font_instantiates_variable_font_at_bold(tmp_path):
    builder = FontBuilder(font=TTFont(write_bar_font(tmp_path / "f.ttf", {"A": 1, "B": 7})))
    builder.setupFvar([("wght", 100, 100, 900, "Weight")], [])
    taller = [(0, 0), (0, 400), (0, 400), (0, 0), *[(0, 0)] * 4]
    builder.setupGvar({"g0": [TupleVariation({"wght": (0, 1, 1)}, taller)]})
    builder.save(file := io.BytesIO())
    (tmp_path / "own.ttf").write_bytes(subset_font(file.getvalue(), "f", frozenset("AB")))
    assert render_bars(Fonts(tmp_path), "AB", 7) == [4, 7]


@pytest.mark.parametrize("command", ["validate", "build"])
@pytest.mark.parametrize(("letter", "is_reported"), [("骨", True), ("e", False)])
def test_unused_font_is_reported(
    runtime, variant_file, tmp_path, capsys, command, letter, is_reported
):
    write_bar_font(tmp_path / "f.ttf", {letter: 5})
    file = variant_file(levels=[TRAY_LEVEL], texts={"en": {}}, assets={"font": "f.ttf"})
    rest = ["--network", "meta", "--out", str(tmp_path / "out")] if command == "build" else []
    assert main([command, str(file), *rest]) == 0
    assert ("f.ttf is not used" in capsys.readouterr().err) == is_reported
