"""Vector images of the `water` skin. The liquid in a bottle is 100 units wide."""

import math
from typing import Any

from gameplay.ball_sort.skins.glass import TubeGeometry
from gameplay.core.colors import PALETTE
from gameplay.graphics.host import Shape
from gameplay.graphics.shapes import (
    DISC_PATH,
    WHITE,
    create_box,
    create_disc,
    create_horizontal_gradient,
    create_path,
    darken_color,
    lighten_color,
)
from gameplay.graphics.sprites import SpriteGroup, VectorImage
from gameplay.graphics.symbols import create_symbol_shape
from gameplay.ui.context import Context

GIANT_FILL_WIDTH = 176
STREAM_LENGTH = 240  # of the unscaled stream image
STREAM_OFFSET = 12  # horizontal distance from the lip to the falling stream
_MOUTH_RADIUS = 29


def create_geometry(height: float, fill_width: int = 100) -> TubeGeometry:
    """A bottle whose `fill_width` is above 100 has deeper shoulders, and the same neck."""
    return TubeGeometry(
        fill_width + 18,
        height,
        _create_outline_path(height, fill_width, 0),
        height / 2 - 15,
        78 + _get_shoulder_offset(fill_width) - height / 2,
        _MOUTH_RADIUS,
        fill_width,
    )


def draw_interior_mask(geometry: TubeGeometry) -> VectorImage:
    return VectorImage(
        [create_path(geometry.interior_path, WHITE)], geometry.fill_width + 2, geometry.height
    )


def draw_bottle(geometry: TubeGeometry, is_light: bool) -> VectorImage:
    """Draw the translucent bottle, which is layered over the liquid and shades it."""
    height, fill_width = geometry.height, int(geometry.fill_width)
    top, bottom, outer_path = -height / 2, height / 2, _create_outline_path(height, fill_width, 7)
    side, shoulder_offset = fill_width // 2, _get_shoulder_offset(fill_width)
    shoulder, body_height = top + shoulder_offset, height - shoulder_offset
    tint, rim_color = ("#4f6fb5", "#b4c6ee") if is_light else ("#cfe4ff", "#dfeaff")
    shade_stops = (
        0,
        "#0a104038",
        0.14,
        "#ffffff00",
        0.3,
        "#ffffff1c",
        0.55,
        "#ffffff00",
        1,
        "#0a104058",
    )
    highlight_gradient = ("linear", 0, top, 0, bottom, (0.1, "#ffffffb0", 0.9, "#ffffff20"))
    rim_gradient = create_horizontal_gradient(
        -42, 42, 0, rim_color, 0.25, WHITE, 1, darken_color(rim_color, 0.18)
    )
    return VectorImage(
        [
            create_path(outer_path, tint + "14"),
            create_path(
                geometry.interior_path, create_horizontal_gradient(-side, side, *shade_stops)
            ),
            create_path(_create_outline_path(height, fill_width, 3.5), tint + "48", 7),
            create_path(
                f"M{16 - side} {bottom - 13}Q0 {bottom - 3} {side - 16} {bottom - 13}",
                tint + "58",
                8,
            ),
            create_path(outer_path, tint + "d8", 3),
            create_path(f"M-22 {bottom - 8}Q-8 {bottom - 5} 6 {bottom - 6}", "#ffffffb0", 3),
            create_box(
                17 - side,
                30 + shoulder_offset // 2,
                10,
                max(1, body_height - 170),
                5,
                highlight_gradient,
            ),
            create_path(
                f"M{15 - side} {shoulder + 86}Q{15 - side} {shoulder + 64}"
                f"{30 - side} {shoulder + 53}",
                "#ffffffc0",
                7,
            ),
            create_box(
                side - 11, 34 + shoulder_offset // 2, 4, max(1, body_height - 190), 2, "#ffffff40"
            ),
            create_box(0, top + 11, 82, 16, 8, darken_color(rim_color, 0.4)),
            create_box(0, top + 7, 84, 16, 8, rim_gradient),
        ],
        geometry.width + 4,
        geometry.height + 4,
    )


def draw_cork() -> VectorImage:
    """Draw the cork, with its origin on the bottle's rim."""
    gradient = create_horizontal_gradient(
        -34, 34, 0, "#c98a48", 0.28, "#f3c88a", 0.65, "#d99c58", 1, "#96592a"
    )
    return VectorImage(
        [
            create_path("M-33-26H33L26 32Q0 40-26 32Z", gradient),
            ("path", DISC_PATH, "#f9dba8", 0, 0, -26, 0.66, 0.16),
            create_path("M-16-11h4M10-7h5M19-14h1M-12 24h3M9 27h4", "#8a4f2290", 3.5),
        ],
        72,
        80,
    )


def draw_symbol(color: str, index: int, size: float) -> VectorImage:
    size = min(38, size)
    return VectorImage([create_symbol_shape(index, color, 0, 0, size * 0.9)], size, size)


def draw_question_mark(size: float) -> VectorImage:
    return VectorImage([("text", "?", 0, 0, size, "#dfe5f7", None, 0)], size, size * 1.2)


def draw_stream(color: str) -> VectorImage:
    """Draw a stream that starts at the top left and narrows as it falls."""
    gradient = create_horizontal_gradient(-8, 8, 0, color, 0.4, lighten_color(color, 0.4), 1, color)
    return VectorImage(
        [create_path("M-26-120Q8-122 8-86L5 120H-5L-7-92Q-8-108-26-109Z", gradient)],
        54,
        STREAM_LENGTH,
    )


def draw_splash(color: str) -> VectorImage:
    light_color = lighten_color(color, 0.62)
    drops = [
        create_disc(x, y, radius, light_color)
        for x, y, radius in ((-24, -24, 4), (20, -31, 3), (30, -15, 3.5))
    ]
    return VectorImage(
        [create_path("M-20-13Q-9-4-6-14H6Q10-3 21-11Q17 6 0 6T-20-13Z", light_color)] + drops,
        72,
        72,
    )


def draw_ripple() -> VectorImage:
    return VectorImage(
        [create_path("M-44 0A44 7 0 1 0 44 0A44 7 0 1 0-44 0Z", "#ffffffd0", 3)], 94, 20
    )


def draw_thumbnail(context: Context, group: SpriteGroup, unit: float) -> VectorImage:
    """Draw four upright bottles, and a fifth that pours into one of them."""
    scale, geometry = 0.4, create_geometry(340)
    shapes: list[Shape] = []
    colors = [context.get_piece_color(color) for color in PALETTE[:5]]

    def draw_filled_bottle(angle: float, layers: tuple[int, ...]) -> VectorImage:
        """Draw a bottle of `layers`: flattened pairs of a palette index and the layer's top y."""
        stops: list[float | str] = [0, "#ffffff00"]
        for index in range(0, len(layers), 2):
            offset = 0.5 + layers[index + 1] / 400
            stops += [offset, stops[-1], offset + 0.002, colors[layers[index]]]
        x, y = 200 * math.sin(angle), 200 * math.cos(angle)
        glass = draw_bottle(geometry, context.theme.is_light)
        liquid = create_path(geometry.interior_path, ("linear", -x, -y, x, y, tuple(stops)))
        return VectorImage([liquid] + glass.shapes, glass.width, glass.height)

    def add_stamp(x: float, y: float, degrees: float, *draw_call: Any) -> None:
        image = group.get_image(f"thumbnail {x} {y}", unit * scale, *draw_call)
        shapes.append(("stamp", image, x, y, degrees))

    add_stamp(110, -24, 0, draw_cork)
    add_stamp(42, -8, 0, draw_stream, colors[1])
    add_stamp(110, 44, 0, draw_filled_bottle, 0, (0, -92))
    add_stamp(42, 44, 0, draw_filled_bottle, 0, (1, -20, 3, 92))
    add_stamp(-26, 44, 0, draw_filled_bottle, 0, (3, -30, 4, 30, 2, 92))
    add_stamp(-94, 44, 0, draw_filled_bottle, 0, (4, 30, 1, 92))
    add_stamp(-31, -61, 84, draw_filled_bottle, 1.466, (1, 0, 2, 30))
    return VectorImage(shapes, 300, 228)


def _get_shoulder_offset(fill_width: int) -> int:
    return (fill_width - 100) // 2


def _create_outline_path(height: float, fill_width: int, outset: float) -> str:
    """Return the SVG path of the bottle's interior, expanded by `outset` units."""
    top, neck, side = -height / 2, _MOUTH_RADIUS + outset, fill_width // 2 + outset
    bottom, shoulder = height / 2 - 15 + outset * 1.9, top + 84 - outset / 2
    shoulder += _get_shoulder_offset(fill_width)
    return (
        f"M{-neck} {top}V{top + 26 - outset / 2}"
        f"C{-neck} {top + 46 - outset} {-side} {top + 48 - outset} "
        f"{-side} {shoulder}V{bottom - 36}C{-side} {bottom - 6} "
        f"{20 - fill_width // 2} {bottom} 0 {bottom}"
        f"S{side} {bottom - 6} {side} {bottom - 36}V{shoulder}C{side} {top + 48 - outset} {neck} "
        f"{top + 46 - outset} {neck} {top + 26 - outset / 2}V{top}"
    )
