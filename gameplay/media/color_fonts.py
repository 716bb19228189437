"""Converts a colour font for pygame, whose FreeType draws only COLRv0 layers and bitmaps.

FreeType fails on an `SVG ` table, draws COLRv1 as plain outlines, and ignores the outlines of a
font that has bitmaps. So the colour glyphs and the outlines become two fonts.
"""

import base64
import io
import struct
from collections.abc import Iterator
from functools import lru_cache
from itertools import batched
from typing import NamedTuple

from fontTools.fontBuilder import FontBuilder
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables.DefaultTable import DefaultTable
from fontTools.ttLib.tables.otTables import CompositeMode, Paint
from PIL import Image

from gameplay.common.reporting import LocatedMessage
from gameplay.core.errors import InputError
from gameplay.media.fonts import get_color_glyphs, has_outline, load_font, save_font
from gameplay.media.svg import rasterize_svg

_ATLAS_COLUMNS = 12
_PRIVATE_USE_START = 0xF0000
_TEXT_COLOR_INDEX = 0xFFFF
_MAX_STRIKE_SIZE = 100  # in pixels per em


class PygameFonts(NamedTuple):
    outlines: bytes | None
    bitmaps: bytes | None  # omits the characters that have only an outline


class _GlyphBitmap(NamedTuple):
    image: Image.Image
    left: int  # pixels from the origin
    top: int  # pixels above the baseline


_BLANK_BITMAP = _GlyphBitmap(Image.new("RGBA", (1, 1)), 0, 1)


@lru_cache(maxsize=16)
def split_for_pygame(data: bytes, name: str) -> PygameFonts:
    """Split the font `data` into outline and bitmap fonts that match Chromium's rendering.

    As in Chromium, an `SVG ` glyph is drawn as its outline. Raises `InputError`, prefixed with
    `name`, for a COLRv1 paint that cannot be rasterised.
    """
    font = _load_font_without_tables(data, "SVG ")
    is_colr_v1 = "COLR" in font and font["COLR"].version > 0
    if not (is_colr_v1 or "sbix" in font or "CBDT" in font):
        return PygameFonts(save_font(font), None)
    color_glyphs = get_color_glyphs(font)
    character_map = {
        code: glyph
        for code, glyph in font.getBestCmap().items()
        if glyph in color_glyphs or not has_outline(font, glyph)
    }
    outlines = None
    if len(character_map) < len(font.getBestCmap()):
        outlines = save_font(
            _load_font_without_tables(data, "SVG ", "COLR", "CPAL", "sbix", "CBDT", "CBLC")
        )
    FontBuilder(font=font).setupCharacterMap(character_map)
    if is_colr_v1:
        _validate_paints(font, name)
        _add_bitmap_tables(font, data, name)
        font = _load_font_without_tables(save_font(font), "COLR", "CPAL", "sbix")
    return PygameFonts(outlines, save_font(font))


def _load_font_without_tables(data: bytes, *table_tags: str) -> TTFont:
    font = load_font(data)
    for tag in table_tags:
        if tag in font:
            del font[tag]
    return font


def _iterate_paints(font: TTFont) -> Iterator[tuple[str, Paint]]:
    """Yield (glyph name, paint) for every node of every COLRv1 paint graph."""
    table = font["COLR"].table
    for record in getattr(table.BaseGlyphList, "BaseGlyphPaintRecord", ()):
        paints: list[Paint] = []
        record.Paint.traverse(table, paints.append)
        yield from ((record.BaseGlyph, paint) for paint in paints)


def _validate_paints(font: TTFont, name: str) -> None:
    """Raise `InputError` for a paint that resvg misrenders or a bitmap cannot represent."""
    for glyph, paint in _iterate_paints(font):
        color_sources = paint.ColorLine.ColorStop if hasattr(paint, "ColorLine") else [paint]
        mode = CompositeMode(getattr(paint, "CompositeMode", CompositeMode.SRC_OVER))
        if "Sweep" in paint.getFormatName():
            feature = "a sweep gradient"
        elif mode != CompositeMode.SRC_OVER and mode < CompositeMode.SCREEN:
            feature = f"the composite mode {mode.name}"
        elif any(
            getattr(source, "PaletteIndex", 0) == _TEXT_COLOR_INDEX for source in color_sources
        ):
            feature = "the text's own colour"
        else:
            continue
        codes = [code for code, mapped in font.getBestCmap().items() if mapped == glyph]
        subject = repr(chr(codes[0])) if codes else "a ligature"
        raise InputError(
            LocatedMessage(
                name,
                f"the COLRv1 glyph of {subject} uses {feature}, which videos, the desktop "
                "window and pygbag cannot draw; use another font for those",
            )
        )


def _add_bitmap_tables(font: TTFont, data: bytes, name: str) -> None:
    """Write CBDT and CBLC with one strike of raw BGRA, which FreeType reads without libpng.

    The alpha is not premultiplied, since SDL_ttf takes it as straight.
    """
    units_per_em = font["head"].unitsPerEm
    advances = [font["hmtx"][glyph][0] / units_per_em for glyph in font.getGlyphOrder()]
    # In ems. The format stores a glyph's top in a signed byte, and its size in unsigned ones.
    ascent = max(1.25, font["hhea"].ascent / units_per_em)
    cell_ems = max(2 * ascent, max(advances) + 1)
    pixels_per_em = max(1, min(_MAX_STRIKE_SIZE, int(254 / cell_ems)))
    # Most glyphs are only layers of others, and are never drawn alone.
    layers = {getattr(paint, "Glyph", None) for _, paint in _iterate_paints(font)}
    layers -= {*font.getBestCmap().values(), *get_color_glyphs(font)}
    glyphs = [glyph for glyph in font.getGlyphOrder() if glyph not in layers]
    bitmaps_by_glyph = dict(
        zip(glyphs, _rasterize_glyphs(data, name, glyphs, pixels_per_em, cell_ems, ascent))
    )
    bitmaps = [bitmaps_by_glyph.get(glyph, _BLANK_BITMAP) for glyph in font.getGlyphOrder()]
    glyph_data, offsets = bytearray(), [0]
    for (image, left, top), advance in zip(bitmaps, advances):
        metrics = image.height, image.width, left, top, round(advance * pixels_per_em)
        glyph_data += struct.pack(">BBbbB", *metrics) + image.tobytes("raw", "BGRA")
        offsets.append(len(glyph_data))
    last_id = len(bitmaps) - 1
    # One subtable of 32-bit offsets (index format 1) to images with small metrics (image format 1).
    index = struct.pack(f">HHIHHI{len(offsets)}I", 0, last_id, 8, 1, 1, 4, *offsets)
    ascender = max(bitmap.top for bitmap in bitmaps)
    descender = max(-128, min(bitmap.top - bitmap.image.height for bitmap in bitmaps))
    line_metrics = struct.pack(">bbB9x", ascender, descender, int(cell_ems * pixels_per_em))
    strike = struct.pack(">4I", 56, len(index), 1, 0) + line_metrics * 2
    strike += struct.pack(">HH4B", 0, last_id, pixels_per_em, pixels_per_em, 32, 1)
    version = struct.pack(">HH", 3, 0)
    for tag, body in (("CBDT", glyph_data), ("CBLC", struct.pack(">I", 1) + strike + index)):
        font[tag] = DefaultTable(tag)
        font[tag].data = version + body


def _rasterize_glyphs(
    data: bytes,
    name: str,
    glyphs: list[str],
    pixels_per_em: int,
    cell_ems: float,
    ascent_ems: float,
) -> Iterator[_GlyphBitmap]:
    """Render `glyphs` at `pixels_per_em`, each in a square cell of an atlas.

    resvg draws characters, not glyphs, so each glyph is mapped to a private-use character.
    """
    font = _load_font_without_tables(data, "SVG ", "sbix", "CBDT", "CBLC", "GSUB", "GPOS")
    character_map = dict(enumerate(glyphs, _PRIVATE_USE_START))
    FontBuilder(font=font).setupCharacterMap(character_map)
    url = f"data:font/ttf;base64,{base64.b64encode(save_font(font)).decode()}"
    cell_size, ascent = int(cell_ems * pixels_per_em), int(ascent_ems * pixels_per_em)
    atlas_size, margin = cell_size * _ATLAS_COLUMNS, pixels_per_em // 2
    corners = [
        (x, y) for y in range(0, atlas_size, cell_size) for x in range(0, atlas_size, cell_size)
    ]
    for codes in batched(character_map, len(corners), strict=False):
        texts = "".join(
            f'<text x="{x + margin}" y="{y + ascent}">&#{code};</text>'
            for code, (x, y) in zip(codes, corners)
        )
        document = (
            f'<svg viewBox="0 0 {atlas_size} {atlas_size}" font-family="Glyphs" '
            f'font-size="{pixels_per_em}" fill="white">'
            f"<style>@font-face{{font-family:Glyphs;src:url({url})}}</style>"
            f"{texts}</svg>"
        )
        atlas = Image.open(io.BytesIO(rasterize_svg(document.encode(), name, atlas_size)))
        for x, y in corners[: len(codes)]:
            cell = atlas.crop((x, y, x + cell_size, y + cell_size))
            if box := cell.getbbox():
                yield _GlyphBitmap(cell.crop(box), box[0] - margin, ascent - box[1])
            else:
                yield _BLANK_BITMAP
