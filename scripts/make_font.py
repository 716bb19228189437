"""Builds the display font from Lilita One, adding the Turkish glyphs that it lacks.

`hatch_build.py` runs this script with the source path and the output path.
"""

import sys
from typing import Any

from fontTools import subset
from fontTools.pens.recordingPen import DecomposingRecordingPen, replayRecording
from fontTools.pens.transformPen import TransformPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont

Outline = list[tuple[str, tuple[Any, ...]]]  # a recording pen's (operator, points) pairs

_SPACE_WIDTH = 240  # the original is so narrow that outlined words in other scripts touch
_ACCENT_GAP = 45  # between a glyph and its accent, in thousandths of an em
_BREVE: Outline = [
    ("moveTo", ((-165, 165),)),
    ("lineTo", ((-60, 175),)),
    ("qCurveTo", ((-45, 110), (45, 110), (60, 175))),
    ("lineTo", ((165, 165),)),
    ("qCurveTo", ((155, 0), (-155, 0), (-165, 165))),
    ("closePath", ()),
]


def make_font(source_path: str, output_path: str) -> None:
    font = TTFont(source_path, recalcTimestamp=False)
    subsetter = subset.Subsetter(subset.Options(hinting=False, name_IDs=[0, 1, 2, 13, 14]))
    subsetter.populate(unicodes=font.getBestCmap())
    subsetter.subset(font)
    _add_turkish_glyphs(font)
    font["hmtx"]["space"] = _SPACE_WIDTH, 0
    font["name"].removeNames(nameID=1)  # the licence reserves the name for the unmodified font
    font["name"].setName("Playable Display", 1, 3, 1, 0x409)
    font.flavor = None
    font.save(output_path)


def _add_turkish_glyphs(font: TTFont) -> None:
    dot = max(_split_contours(_get_outline(font, "i")), key=lambda contour: _get_bounds(contour)[1])
    for character, base, accent in ("ğ", "g", _BREVE), ("Ğ", "G", _BREVE), ("İ", "I", dot):
        y_offset = _get_bounds(_get_outline(font, base))[3] + _ACCENT_GAP - _get_bounds(accent)[1]
        _add_accented_glyph(font, character, base, accent, y_offset)
    for character, base in "şs", "ŞS":
        _add_accented_glyph(font, character, base, _get_outline(font, "¸"), 0)


def _add_accented_glyph(
    font: TTFont, character: str, base: str, accent: Outline, y_offset: float
) -> None:
    """Add a glyph for `character`: `base`, with `accent` centred and raised by `y_offset`."""
    body, pen, name = _get_outline(font, base), TTGlyphPen(None), f"uni{ord(character):04X}"
    replayRecording(body, pen)
    replayRecording(
        accent,
        TransformPen(pen, (1, 0, 0, 1, _get_center_x(body) - _get_center_x(accent), y_offset)),
    )
    glyph = font["glyf"][name] = pen.glyph()
    glyph.recalcBounds(font["glyf"])
    font["hmtx"][name] = font["hmtx"][font.getBestCmap()[ord(base)]][0], glyph.xMin
    font.setGlyphOrder(font["glyf"].glyphOrder)
    for table in font["cmap"].tables:
        table.cmap[ord(character)] = name


def _get_outline(font: TTFont, character: str) -> Outline:
    glyphs = font.getGlyphSet()
    pen = DecomposingRecordingPen(glyphs)
    glyphs[font.getBestCmap()[ord(character)]].draw(pen)
    return list(pen.value)


def _split_contours(outline: Outline) -> list[Outline]:
    ends = [index + 1 for index, (operator, _) in enumerate(outline) if operator == "closePath"]
    return [outline[start:end] for start, end in zip([0, *ends], ends)]


def _get_bounds(outline: Outline) -> tuple[float, float, float, float]:
    """Return (left, bottom, right, top)."""
    xs, ys = zip(*(point for _, points in outline for point in points if point))
    return min(xs), min(ys), max(xs), max(ys)


def _get_center_x(outline: Outline) -> float:
    left, _, right, _ = _get_bounds(outline)
    return (left + right) / 2


if __name__ == "__main__":
    make_font(*sys.argv[1:])
