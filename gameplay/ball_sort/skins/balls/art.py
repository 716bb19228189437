"""Vector images of the `balls` skin. A ball is 100 units wide."""

from typing import Any

from gameplay.ball_sort.skins.glass import COVERED_COLORS, TubeGeometry
from gameplay.core.colors import PALETTE
from gameplay.graphics.host import Shape
from gameplay.graphics.shapes import (
    WHITE,
    create_box,
    create_disc,
    create_glow,
    create_horizontal_gradient,
    create_path,
    darken_color,
    lighten_color,
)
from gameplay.graphics.sprites import SpriteGroup, VectorImage
from gameplay.graphics.symbols import SPARKLE, create_symbol_shape
from gameplay.ui.context import Context

BALL_SPACING = 99  # between the centres of adjacent balls
_WIDTH = 134
# In a giant jar the balls zigzag, so that it is half as high and each is still above the last.
ZIGZAG_WIDTH, ZIGZAG_SPACING = 85, 52
_SHOULDER_HEIGHT = 84


def get_fill_height(capacity: int, is_giant: bool) -> int:
    return BALL_SPACING + (capacity - 1) * (ZIGZAG_SPACING if is_giant else BALL_SPACING)


def create_geometry(capacity: int, is_giant: bool = False) -> TubeGeometry:
    fill_height = get_fill_height(capacity, is_giant)
    height, extra_width = fill_height + 40 + _SHOULDER_HEIGHT * is_giant, ZIGZAG_WIDTH * is_giant
    bottom = height / 2 - 12
    return TubeGeometry(
        _WIDTH + extra_width, height, "", bottom, bottom - fill_height, 56, 100 + extra_width
    )


def draw_ball_symbol(index: int, color: str) -> Shape:
    return create_symbol_shape(index, color, 1, 4, 42)


def draw_ball(color: str, *overlays: Shape) -> VectorImage:
    stops = (
        0,
        lighten_color(color, 0.45),
        0.36,
        color,
        0.72,
        darken_color(color, 0.12),
        1,
        darken_color(color, 0.5),
    )
    return VectorImage(
        [
            create_disc(0, 0, 50, ("radial", -14, -18, 76, stops)),
            create_glow(10, 35, 54, 22, lighten_color(color, 0.55) + "70"),
            create_glow(-17, -27, 52, 36, "#ffffff70"),
            create_path("M-35-17A39 39 0 0 1-14-37", "#ffffffe6", 8),
        ]
        + list(overlays),
        104,
        104,
    )


def draw_covered_ball() -> VectorImage:
    return draw_ball(COVERED_COLORS[0], ("text", "?", 1, 3, 62, "#dfe5f7", None, 0))


def draw_tube(geometry: TubeGeometry, is_light: bool) -> VectorImage:
    """Draw the translucent tube, which is layered over the balls."""
    top, outline = -geometry.height / 2, _create_outline_path(geometry)
    outset, shoulder_height = (geometry.width - _WIDTH) / 2, geometry.fill_top - top - 28
    edge_x = 60 + outset
    tint, rim_color = ("#5d78b8", "#a9bbe4") if is_light else ("#d5e6ff", "#dfeaff")
    sheen_stops = (0, tint + "52", 0.16, tint + "10", 0.8, tint + "0a", 1, tint + "42")
    return VectorImage(
        [
            create_path(outline, create_horizontal_gradient(-edge_x, edge_x, *sheen_stops)),
            create_path(outline, tint + "b4", 5),
            create_box(
                -45 - outset,
                shoulder_height / 2 - 24,
                9,
                geometry.height - 112 - shoulder_height,
                5,
                "#ffffff42",
            ),
            create_box(48 + outset, top + 66 + shoulder_height, 5, 56, 3, "#ffffff30"),
            create_box(0, top + 8, 134, 20, 10, darken_color(rim_color, 0.4)),
            create_box(
                0,
                top + 5,
                134,
                18,
                9,
                create_horizontal_gradient(
                    -67, 67, 0, rim_color, 0.25, WHITE, 1, darken_color(rim_color, 0.2)
                ),
            ),
        ],
        geometry.width + 4,
        geometry.height + 12,
    )


def draw_cap(color: str) -> VectorImage:
    """Draw the cap, with its origin on the tube's rim."""
    gradient = create_horizontal_gradient(
        -72, 72, 0, color, 0.25, lighten_color(color, 0.5), 0.6, color, 1, darken_color(color, 0.3)
    )
    return VectorImage(
        [
            create_path("M-56-12C-56-62 56-62 56-12Z", gradient),
            create_path("M-38-24Q-30-38-12-41", "#ffffffc8", 6),
            create_box(0, 6, 146, 34, 15, darken_color(color, 0.45)),
            create_box(0, 0, 146, 32, 15, gradient),
            create_box(-8, -8, 104, 5, 3, "#ffffff70"),
            create_path(SPARKLE, WHITE, 0, 48, -38, 0.5),
            create_path(SPARKLE, WHITE, 0, 68, -14, 0.22),
        ],
        164,
        130,
    )


def draw_thumbnail(context: Context, group: SpriteGroup, unit: float) -> VectorImage:
    """Draw four tubes of a game in progress."""
    scale, geometry = 0.42, create_geometry(3)
    shapes: list[Shape] = []
    colors = [context.get_piece_color(color) for color in PALETTE[:3]]

    def add_stamp(name: str, x: float, y: float, *draw_call: Any) -> None:
        image = group.get_image("thumbnail " + name, unit * scale, *draw_call)
        shapes.append(("stamp", image, x, 18 + y * scale, 0))

    for index, color_indices in enumerate(((0, 0, 0), (1, 2), (2, 1, 1), (2,))):
        x = (index - 1.5) * 72
        for slot_index, color_index in enumerate(color_indices):
            color, y = (
                colors[color_index],
                -226 if index == 3 else geometry.fill_bottom - (slot_index + 0.5) * BALL_SPACING,
            )
            add_stamp(
                str(color_index), x, y, draw_ball, color, draw_ball_symbol(color_index, color)
            )
        add_stamp("tube", x, 0, draw_tube, geometry, context.theme.is_light)
    add_stamp("cap", -108, -geometry.height / 2, draw_cap, colors[0])
    return VectorImage(shapes, 300, 210)


def _create_outline_path(geometry: TubeGeometry) -> str:
    top, arc_y, side = 8 - geometry.height / 2, geometry.height / 2 - 62, geometry.width / 2 - 8
    if geometry.width == _WIDTH:
        return f"M-59 {top}V{arc_y}A59 59 0 0 0 59 {arc_y}V{top}"
    return (
        f"M-59 {top}v22C-59 {top + 56}-{side} {top + 44}-{side} {top + 110}V{arc_y}"
        f"a59 59 0 0 0 59 59H{side - 59}A59 59 0 0 0 {side} {arc_y}V{top + 110}"
        f"C{side} {top + 44} 59 {top + 56} 59 {top + 22}V{top}"
    )
