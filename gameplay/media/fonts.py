"""Subsets fonts to the characters that a build displays."""

import io
import logging
from functools import lru_cache

from fontTools import subset
from fontTools.pens.boundsPen import ControlBoundsPen
from fontTools.ttLib import TTFont

from gameplay.core.errors import InputError

_BOLD_WEIGHT = 700
_KEYCAP = 0x20E3
_KEPT_NAME_IDS = [0, 1, 2, 4, 6, 13, 14]  # copyright, font names and licence


@lru_cache(maxsize=16)
def subset_font(data: bytes, name: str, characters: frozenset[str]) -> bytes | None:
    """Subset the font `data` to `characters`, as TTF or OTF. Return None if it has none of them.

    Raises `InputError`, prefixed with `name`.
    """
    logging.getLogger("fontTools").setLevel(logging.ERROR)
    try:
        font = load_font(data)
        if font.getBestCmap() is None:
            raise InputError(f"{name}: the font has no Unicode character map")
        code_points = _select_code_points(set(font.getBestCmap()), characters)
        if not code_points - {ord(" ")}:
            return None
        font = _select_bold_instance(_subset_glyphs(font, code_points))
        _validate_svg_glyphs(font, name)
        return save_font(font)
    except InputError:
        raise
    except Exception:  # fontTools raises arbitrary exceptions for a corrupt table
        raise InputError(f"{name}: not a valid TTF, OTF, TTC, WOFF or WOFF2 font") from None


@lru_cache(maxsize=16)
def convert_to_woff2(font: bytes) -> bytes:
    return save_font(load_font(font), "woff2")


def get_supported_characters(font: bytes) -> set[str]:
    return set(map(chr, TTFont(io.BytesIO(font)).getBestCmap()))


def load_font(data: bytes) -> TTFont:
    return TTFont(io.BytesIO(data), fontNumber=0, recalcTimestamp=False, recalcBBoxes=False)


def save_font(font: TTFont, flavor: str | None = None) -> bytes:
    file = io.BytesIO()
    font.flavor = flavor
    font.save(file)
    return file.getvalue()


def get_color_glyphs(font: TTFont) -> set[str]:
    """Return the names of the glyphs that Chromium draws in colour: COLR, sbix and CBDT."""
    glyphs: set[str] = set()
    if "COLR" in font and font["COLR"].version == 0:
        glyphs.update(font["COLR"].ColorLayers)
    elif "COLR" in font:
        table = font["COLR"].table
        records = getattr(table.BaseGlyphList, "BaseGlyphPaintRecord", [])
        records = records + getattr(table.BaseGlyphRecordArray, "BaseGlyphRecord", [])
        glyphs.update(record.BaseGlyph for record in records)
    for strike in font["sbix"].strikes.values() if "sbix" in font else ():
        glyphs.update(name for name, glyph in strike.glyphs.items() if glyph.graphicType)
    return glyphs.union(*font["CBDT"].strikeData) if "CBDT" in font else glyphs


def has_outline(font: TTFont, glyph: str) -> bool:
    if not any(tag in font for tag in ("glyf", "CFF ", "CFF2")):
        return False
    glyph_set = font.getGlyphSet()
    pen = ControlBoundsPen(glyph_set, ignoreSinglePoints=True)
    glyph_set[glyph].draw(pen)
    return pen.bounds is not None


def _validate_svg_glyphs(font: TTFont, name: str) -> None:
    """Raise `InputError` for a glyph that is only in the `SVG ` table, which Chromium ignores."""
    if "SVG " not in font:
        return
    color_glyphs = get_color_glyphs(font)
    svg_glyphs = {
        font.getGlyphName(glyph_id)
        for document in font["SVG "].docList
        for glyph_id in range(document.startGlyphID, document.endGlyphID + 1)
    }
    for code_point, glyph in font.getBestCmap().items():
        is_svg_only = glyph in svg_glyphs - color_glyphs and not has_outline(font, glyph)
        if is_svg_only and chr(code_point).isprintable() and chr(code_point) != " ":
            raise InputError(
                f"{name}: {chr(code_point)!r} is only in the font's OpenType-SVG table, "
                "which Chrome and Android do not draw; use a COLR version of the font"
            )


def _select_code_points(available: set[int], characters: frozenset[str]) -> set[int]:
    """Return the code points of `characters` that are in `available` and usable for text.

    An emoji font's digits and space are only keycap components, so they are excluded.
    """
    is_emoji_font = _KEYCAP in available and ord("A") not in available
    return {
        code_point
        for code_point in available & set(map(ord, characters))
        if code_point > 0xFF or not is_emoji_font
    }


def _subset_glyphs(font: TTFont, code_points: set[int]) -> TTFont:
    subsetter = subset.Subsetter(subset.Options(hinting=False, name_IDs=_KEPT_NAME_IDS))
    subsetter.populate(unicodes=code_points)
    subsetter.subset(font)
    return font


def _select_bold_instance(font: TTFont) -> TTFont:
    """Instantiate a variable font at bold weight, so that all hosts draw the same instance."""
    if "fvar" not in font:
        return font
    from fontTools.varLib.instancer import instantiateVariableFont

    axis_values = {axis.axisTag: axis.defaultValue for axis in font["fvar"].axes}
    for axis in font["fvar"].axes:
        if axis.axisTag == "wght":
            axis_values["wght"] = min(max(_BOLD_WEIGHT, axis.minValue), axis.maxValue)
    return instantiateVariableFont(font, axis_values, inplace=True)
