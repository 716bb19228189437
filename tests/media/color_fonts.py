"""Colour fonts in each OpenType format. "A" is a red and blue bar, and "B" is a plain bar."""

import struct

from fontTools.colorLib.builder import buildCOLR, buildCPAL
from fontTools.ttLib import TTFont, newTable
from fontTools.ttLib.tables.DefaultTable import DefaultTable
from fontTools.ttLib.tables.S_V_G_ import SVGDocument
from fontTools.ttLib.tables.sbixGlyph import Glyph
from fontTools.ttLib.tables.sbixStrike import Strike
from PIL import Image

from tests.media.samples import encode_image
from tests.texts.bars import write_bar_font

STOPS = {"ColorStop": [(0, 1), (1, 0)], "Extend": "pad"}


def make_color_font(path, *tables, has_outlines=True):
    """`tables` are keys of `TABLE_BUILDERS`."""
    heights = {"A": 6 * has_outlines, "B": 4, "upper": 6, "lower": 3, "AA": 3}
    font = TTFont(
        write_bar_font(path, heights, "feature liga { sub g0 g0 by g4; } liga;"), lazy=False
    )
    for table in tables:
        TABLE_BUILDERS[table](font)
    font.save(path)
    return path


def make_solid(palette_index, alpha=1):
    return {"Format": 2, "PaletteIndex": palette_index, "Alpha": alpha}


def make_fill(glyph, paint):
    return {"Format": 10, "Glyph": glyph, "Paint": paint}


def add_colr(font, paint):
    font["CPAL"] = buildCPAL([[(1, 0, 0, 1), (0, 0, 1, 1)]])
    ligature_paint = [("g3", 0)] if isinstance(paint, list) else make_fill("g3", make_solid(0, 0.5))
    paints = {"g0": paint, "g4": ligature_paint}
    font["COLR"] = buildCOLR(paints, glyphMap=font.getReverseGlyphMap())


def add_colr_gradient(font):
    points = {"x0": 0, "y0": 200, "x1": 0, "y1": 400, "x2": 100, "y2": 200}
    gradient = {"Format": 4, "ColorLine": STOPS, **points}
    add_colr(font, make_fill("g2", gradient))


def add_svg(font):
    glyph_id = font.getGlyphID("g0")
    bars = '<path d="M100-600h300V0H100" fill="red"/><path d="M100-300h300V0H100" fill="blue"/>'
    document = f'<svg xmlns="http://www.w3.org/2000/svg"><g id="glyph{glyph_id}">{bars}</g></svg>'
    font["SVG "] = newTable("SVG ")
    font["SVG "].docList = [SVGDocument(document, glyph_id, glyph_id)]


def add_sbix(font):
    image = Image.new("RGBA", (30, 60), "red")
    image.paste("blue", (0, 30, 30, 60))
    strike = Strike(ppem=100, resolution=72)
    strike.glyphs["g0"] = Glyph(glyphName="g0", graphicType="png ", imageData=encode_image(image))
    font["sbix"] = newTable("sbix")
    font["sbix"].strikes[100] = strike


def add_cbdt(font):
    """Add PNG glyphs and remove the outlines, as in an emoji font."""
    image = Image.new("RGBA", (30, 60), "red")
    image.paste("blue", (0, 30, 30, 60))
    png = encode_image(image)
    record = struct.pack(">BBbbBI", 60, 30, 10, 60, 50, len(png)) + png
    glyph_count = len(font.getGlyphOrder())
    offsets = range(0, len(record) * (glyph_count + 1), len(record))
    index = struct.pack(f">HHIHHI{len(offsets)}I", 0, glyph_count - 1, 8, 1, 17, 4, *offsets)
    strike = struct.pack(">4I", 56, len(index), 1, 0) + struct.pack(">bbB9x", 90, -20, 50) * 2
    strike += struct.pack(">HH4B", 0, glyph_count - 1, 100, 100, 32, 1)
    for tag, body in (("CBDT", record * glyph_count), ("CBLC", b"\0\0\0\1" + strike + index)):
        font[tag] = DefaultTable(tag)
        font[tag].data = b"\0\3\0\0" + body
    del font["glyf"], font["loca"]


SWEEP = {
    "Format": 8,
    "ColorLine": STOPS,
    "centerX": 0,
    "centerY": 0,
    "startAngle": 0,
    "endAngle": 90,
}
MASKED = {"Format": 32, "CompositeMode": "src_in", "BackdropPaint": make_solid(1, 0.5)}
MASKED["SourcePaint"] = make_fill("g2", make_solid(0))
TABLE_BUILDERS = {
    "CBDT": add_cbdt,
    "COLRv1_sweep": lambda font: add_colr(font, make_fill("g2", SWEEP)),
    "COLRv1_masked": lambda font: add_colr(font, MASKED),
    "COLRv1_text_color": lambda font: add_colr(font, make_fill("g2", make_solid(0xFFFF))),
    "COLRv0": lambda font: add_colr(font, [("g2", 0), ("g3", 1)]),
    "COLRv1": add_colr_gradient,
    "SVG": add_svg,
    "sbix": add_sbix,
}
