"""Vector art for buttons, cards, stars and the hint pointer."""

from gameplay.graphics.host import Shape
from gameplay.graphics.shapes import (
    WHITE,
    create_box,
    create_box_shadow,
    create_glow,
    create_path,
    create_vertical_gradient,
    darken_color,
    lighten_color,
)
from gameplay.graphics.sprites import VectorImage
from gameplay.graphics.symbols import STAR

_HAND_PATH = (
    "M-9 8A9 9 0 0 1 9 8V36C11 28 25 29 26 39C29 32 41 34 42 44C46 39 57 42 57 52V72"
    "C57 86 50 92 48 102H4C0 90-12 82-27 60C-34 49-21 42-15 51L-9 58Z"
)


def draw_bevel_box(
    width: float, height: float, color: str, radius: float, bevel_height: float
) -> list[Shape]:
    """Return a rounded box with a gradient face and a dark bevel; flat if `bevel_height` is 0."""
    if not bevel_height:
        return [create_box(0, 0, width, height, radius, color)]
    top, face_height = -height / 2, height - bevel_height
    paint = create_vertical_gradient(
        top,
        top + face_height,
        0,
        lighten_color(color, 0.26),
        0.55,
        color,
        1,
        darken_color(color, 0.08),
    )
    rim = create_vertical_gradient(
        top, top + face_height, 0, "#ffffffa0", 0.4, "#ffffff14", 1, "#ffffff00"
    )
    rim_width = bevel_height * 0.3
    return create_box_shadow(bevel_height * 0.6, width, height, radius, bevel_height * 0.8) + [
        create_box(0, 0, width, height, radius, darken_color(color, 0.42)),
        create_box(0, -bevel_height / 2, width, face_height, radius, paint),
        create_box(
            0,
            -bevel_height / 2,
            width - rim_width,
            face_height - rim_width,
            radius - rim_width / 2,
            rim,
            rim_width,
        ),
    ]


def draw_star(x: float, y: float, size: float, color: str, is_flat: bool) -> list[Shape]:
    """Return a shaded star or, if `is_flat`, a plain one whose `color` may be translucent."""
    scale = size / 112
    if is_flat:
        return [create_path(STAR, color, 0, x, y, scale * 1.08)]
    paint = create_vertical_gradient(
        -50, 45, 0, lighten_color(color, 0.65), 0.5, color, 1, darken_color(color, 0.16)
    )
    return [
        create_path(STAR, darken_color(color, 0.5), 18, x, y + 4 * scale, scale),
        create_path(STAR, paint, 10, x, y, scale),
        create_path(STAR, paint, 0, x, y, scale),
        create_path("M-30-9L-10-11-1-30", "#ffffffc0", 6, x, y, scale),
    ]


def draw_hand(cuff_color: str) -> VectorImage:
    """Return the default hand. Its fingertip is 14 units left of and 63 above its centre."""
    x, y, outline_color = -14, -58, "#262047"
    return VectorImage(
        [
            create_glow(12, 18, 110, 120, "#00001a50"),
            create_path(_HAND_PATH, outline_color, 9, x, y),
            create_path(
                _HAND_PATH,
                ("linear", -10, 10, 55, 100, (0, WHITE, 0.55, WHITE, 1, "#c9cff0")),
                0,
                x,
                y,
            ),
            create_path("M9 38V52M26 41V54M42 46V56", "#9aa1cc", 3, x, y),
            create_box(12, 50, 62, 22, 9, outline_color),
            create_box(12, 50, 53, 13, 5, cuff_color),
        ],
        140,
        160,
    )
