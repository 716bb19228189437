"""The pygame host, which also draws videos, shows a colour font as Chromium shows it on a page."""

import base64

import numpy as np
import pygame
import pytest
from fontTools.ttLib import TTFont
from PIL import Image

from gameplay.common.files import write_tree
from gameplay.core.errors import InputError
from gameplay.hosts.pygame_host.fonts import Fonts
from gameplay.media.fonts import convert_to_woff2, subset_font
from gameplay.packaging.staging import Stager
from gameplay.packaging.staging.build_kind import CAMPAIGN
from gameplay.variant.reader import read_variant
from tests.media.color_fonts import make_color_font
from tests.support.boards import TRAY_LEVEL
from tests.texts.bars import write_bar_font

TEXT = "ABAA"
DRAW_TEXT = """async ([font, text]) => {
  document.fonts.add(await new FontFace("own", Uint8Array.fromBase64(font)).load());
  const context = new OffscreenCanvas(300, 150).getContext("2d");
  Object.assign(context, { font: "100px own", fillStyle: "lime" }).fillText(text, 0, 100);
  return [...context.getImageData(0, 0, 300, 150).data];
}"""


@pytest.fixture
def stage_font(variant_file, tmp_path):
    def stage(host, *tables, **options):
        make_color_font(tmp_path / "font.ttf", *tables, **options)
        file = variant_file(levels=[TRAY_LEVEL], assets={"font": "font.ttf"})
        stager = Stager(read_variant(file))
        stager.check_assets()
        return stager.stage(host, CAMPAIGN, has_sound=False).files

    return stage


def crop_to_content(image):
    return np.asarray(image.crop(image.getbbox()).convert("RGBa"), int)


@pytest.mark.parametrize(
    "tables, has_outlines",
    [
        (["COLRv0"], True),
        (["COLRv1"], True),
        (["COLRv1", "SVG"], False),
        (["SVG"], True),
        (["CBDT"], True),
    ],
    ids=str,
)
def test_pygame_draws_a_color_font_as_a_browser_does(
    chromium, stage_font, tmp_path, tables, has_outlines
):
    page_font = stage_font("canvas", *tables, has_outlines=has_outlines)["fonts/own.ttf"]
    with chromium.new_page() as page:
        page.route("**/*", lambda route: route.abort())
        pixels = page.evaluate(
            DRAW_TEXT, [base64.b64encode(convert_to_woff2(page_font)).decode(), TEXT]
        )
    expected = crop_to_content(Image.frombytes("RGBA", (300, 150), bytes(pixels)))

    write_tree(tmp_path / "staged", stage_font("pygame", *tables, has_outlines=has_outlines))
    surface = Fonts(tmp_path / "staged/fonts").render(TEXT, 100, "#00ff00", None, 0)
    image = Image.frombytes("RGBA", surface.size, pygame.image.tobytes(surface, "RGBA"))
    image = image.crop(image.getbbox()).resize(expected.shape[1::-1], Image.Resampling.NEAREST)
    assert (np.abs(crop_to_content(image) - expected).max(axis=2) > 24).mean() < 0.1


def test_pygame_draws_the_plain_glyphs_of_an_sbix_font_in_the_text_color(stage_font, tmp_path):
    write_tree(tmp_path / "staged", stage_font("pygame", "sbix", "SVG"))
    surface = Fonts(tmp_path / "staged/fonts").render("AB", 100, "#00ff00", None, 0)
    pixels = pygame.surfarray.array3d(surface)[pygame.surfarray.array_alpha(surface) > 250]
    colors = {tuple(color) for color in (pixels > 127).tolist()}
    assert colors >= {(True, False, False), (False, True, False), (False, False, True)}


def test_subset_font_keeps_the_svg_table_for_safari(tmp_path):
    data = make_color_font(tmp_path / "font.ttf", "SVG").read_bytes()
    assert b"SVG " in subset_font(data, "it", frozenset("A"))[:400]


def test_subset_font_rejects_a_glyph_that_is_only_in_the_svg_table(tmp_path):
    data = make_color_font(tmp_path / "font.ttf", "SVG", has_outlines=False).read_bytes()
    with pytest.raises(InputError, match="it: 'A' is only in the font's OpenType-SVG table"):
        subset_font(data, "it", frozenset("AB"))


def test_subset_font_names_a_missing_unicode_character_map(tmp_path):
    font = TTFont(write_bar_font(tmp_path / "font.ttf", {"A": 1}))
    font["cmap"].tables = font["cmap"].tables[:1]
    font["cmap"].tables[0].platformID, font["cmap"].tables[0].platEncID = 3, 0
    font.save(tmp_path / "symbol.ttf")
    with pytest.raises(InputError, match="it: the font has no Unicode character map"):
        subset_font((tmp_path / "symbol.ttf").read_bytes(), "it", frozenset("A"))


@pytest.mark.parametrize(
    "table, cause",
    [
        ("COLRv1_sweep", "a sweep gradient"),
        ("COLRv1_masked", "the composite mode SRC_IN"),
        ("COLRv1_text_color", "the text's own colour"),
    ],
)
def test_stager_rejects_an_undrawable_paint_only_for_pygame(stage_font, table, cause):
    assert "fonts/own.ttf" in stage_font("canvas", table)
    with pytest.raises(InputError, match=f"assets.font: the COLRv1 glyph of 'A' uses {cause}"):
        stage_font("pygame", table)
