"""Test fonts whose glyphs are bars of known heights, so that rendered text can be decoded."""

from itertools import groupby

import numpy as np
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

# Beh and teh, and the forms that they take at the start and at the end of a word.
ARABIC = {"ب": 1, "ت": 2, "ب.init": 3, "ت.fina": 4, "A": 5, "B": 6, "!": 7}
JOINING = """
languagesystem arab dflt;
feature init { sub g0 by g2; } init;
feature fina { sub g1 by g3; } fina;
"""


def write_bar_font(path, heights, features=None, flavor=None):
    """Write a font. `heights` is in tenths of an em; a multi-character key is an unmapped glyph."""
    names = {letter: f"g{index}" for index, letter in enumerate(heights)}
    glyphs = {".notdef": 0, "space": 0} | {names[letter]: heights[letter] for letter in heights}
    builder = FontBuilder(1000, isTTF=True)
    builder.setupGlyphOrder(list(glyphs))
    letters = {ord(letter): name for letter, name in names.items() if len(letter) == 1}
    builder.setupCharacterMap(letters | {ord(" "): "space"})
    builder.setupGlyf({name: _draw_bar(height) for name, height in glyphs.items()})
    builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (500, 100)))
    builder.setupHorizontalHeader(ascent=900, descent=-200)
    builder.setupNameTable({"familyName": "Bars", "styleName": "Bold", "psName": "Bars"})
    builder.setupOS2(usWinAscent=900, usWinDescent=200)
    builder.setupPost()
    if features:
        builder.addOpenTypeFeatures(features)
    builder.font.flavor = flavor
    builder.save(path)
    return path


def read_bars(mask, tallest):
    """Return the bar heights, left to right, in a boolean image whose tallest bar is `tallest`."""
    columns = np.asarray(mask).sum(axis=0)
    heights = [max(run) for is_set, run in groupby(columns, bool) if is_set]
    return [round(height * tallest / max(heights)) for height in heights]


def _draw_bar(height):
    pen = TTGlyphPen(None)
    if height:
        pen.moveTo((100, 0))
        for corner in (100, height * 100), (400, height * 100), (400, 0):
            pen.lineTo(corner)
        pen.closePath()
    return pen.glyph()
