"""Vector images of the `nuts` skin's bolts, cap and thumbnail."""

from typing import Any

from gameplay.ball_sort.skins.glass import TubeGeometry
from gameplay.ball_sort.skins.nuts.nut_art import (
    HOLE_RADIUS,
    NUT_HEIGHT,
    TILT,
    create_ellipse,
    create_shades,
    draw_nut,
)
from gameplay.core.colors import PALETTE
from gameplay.graphics.host import Shape
from gameplay.graphics.shapes import (
    WHITE,
    Paint,
    create_box,
    create_glow,
    create_horizontal_gradient,
    create_path,
)
from gameplay.graphics.sprites import SpriteGroup, VectorImage
from gameplay.graphics.symbols import SPARKLE, create_symbol_shape
from gameplay.ui.context import Context

BOLT_WIDTH = 152

_TIP_LENGTH = 46  # of the post, above a full stack
_PLATE_HEIGHT = 28  # from the shelf to the bottom of the stack
_THREAD_PITCH = 13
# From the darkest to the lightest.
_STEEL = ("#333b58", "#5d6889", "#93a0c0", "#c9d3ea", "#f6f9ff")
_WOOD = ("#5c3418", "#94592b", "#c58a4c", "#e3b377", "#f7d9a8")
_GOLD = ("#7a4100", "#c47a08", "#f5b11c", "#ffdb5c", "#fff8d0")


def create_geometry(stack_height: float, base_fraction: float | None = None) -> TubeGeometry:
    """`base_fraction` is the part of a custom post's height that is below the stack."""
    post_length = stack_height + _TIP_LENGTH
    plate_height = (
        _PLATE_HEIGHT if base_fraction is None else post_length / (1 - base_fraction) - post_length
    )
    height = plate_height + post_length
    return TubeGeometry(
        BOLT_WIDTH, height, "", height / 2 - plate_height, _TIP_LENGTH - height / 2, HOLE_RADIUS
    )


def create_nut_symbol(index: int, color: str) -> Shape:
    return create_symbol_shape(index, color, 0, 0, 36)


def draw_bolt(geometry: TubeGeometry, is_buffer: bool = False) -> VectorImage:
    """Draw a threaded steel post on its base plate. A buffer is a smooth wooden peg."""
    shades = _WOOD if is_buffer else _STEEL
    top, bottom, radius = 8 - geometry.height / 2, geometry.fill_bottom, HOLE_RADIUS
    plate_radius = BOLT_WIDTH / 2 - 1
    shapes = [
        create_path(_format_cylinder(plate_radius, bottom, bottom + 18), shades[0], 3),
        create_path(
            _format_cylinder(plate_radius, bottom, bottom + 18), _shade_round(shades, plate_radius)
        ),
        create_ellipse(bottom, plate_radius, shades[4]),
        create_ellipse(
            bottom - 0.5,
            plate_radius - 4,
            create_horizontal_gradient(-50, 50, 0, shades[3], 1, shades[2]),
        ),
        create_ellipse(bottom, 50, shades[1] + "70", 2.5),
        create_glow(7, bottom + 2, 96, 32, shades[0] + "90"),
        create_path(_format_cylinder(radius - 1, top, bottom), shades[0], 3),
        create_path(_format_cylinder(radius - 1, top, bottom), _shade_round(shades, radius)),
    ]
    if not is_buffer:
        ridge_count = int((bottom - top - 4) / _THREAD_PITCH)
        ridges = "".join(
            [f"M-23 {top + 10 + ridge * _THREAD_PITCH}q23 10 46-5" for ridge in range(ridge_count)]
        )
        shapes += [
            create_path(ridges, shades[0] + "c0", 7, 0, 2.5),
            create_path(ridges, _shade_round(shades, radius + 5), 6.5),
        ]
    shapes += [
        create_ellipse(top, radius - 1, shades[4]),
        create_ellipse(top, radius - 6, shades[3]),
    ]
    return VectorImage(shapes, BOLT_WIDTH + 4, geometry.height + 26)


def draw_cap() -> VectorImage:
    """Draw a gold cap nut, with its origin on the tip of the post."""
    dome = "M-33 14C-37-46 37-46 33 14Q0 32-33 14Z"
    gloss = ("radial", -11, -12, 52, (0, _GOLD[4], 0.3, _GOLD[3], 0.65, _GOLD[2], 1, _GOLD[1]))
    return VectorImage(
        [
            create_glow(0, 50, 112, 36, "#00001460"),
            create_path("M-46 16L-23 3H23L46 16V44L23 58H-23L-46 44Z", _GOLD[0], 4),
            create_path("M-46 16L-23 3H23L46 16V44L23 58H-23L-46 44Z", _GOLD[1]),
            create_path("M-46 16H0L-23 58-46 44Z", _GOLD[3]),
            create_box(0, 43, 46, 30, 0, _GOLD[2]),
            create_path("M-46 16L-23 3H23L46 16 23 30H-23Z", _GOLD[3]),
            create_path("M-44 17L-23 30H23L44 17M-23 30V56", _GOLD[4], 2.5),
            create_path(dome, _GOLD[1], 3),
            create_path(dome, gloss),
            create_path("M-22-4Q-19-18-7-21", WHITE, 5),
            create_path(SPARKLE, WHITE, 0, 36, -22, 0.46),
            create_path(SPARKLE, WHITE, 0, 56, 2, 0.22),
        ],
        140,
        140,
    )


def draw_thumbnail(context: Context, group: SpriteGroup, unit: float) -> VectorImage:
    """Draw four bolts of a game in progress."""
    scale, geometry = 0.47, create_geometry(3 * NUT_HEIGHT)
    shapes: list[Shape] = []

    def add_stamp(name: str, x: float, y: float, *draw_call: Any) -> None:
        image = group.get_image("nuts thumbnail " + name, unit * scale, *draw_call)
        shapes.append(("stamp", image, x, 24 + y * scale, 0))

    for index, color_indices in enumerate(((0, 0, 0), (1, 2), (2, 1, 1), (2,))):
        x, is_on_post = (index - 1.5) * 75, index < 3
        add_stamp("bolt", x, 0, draw_bolt, geometry)
        for slot_index, color_index in enumerate(color_indices):
            color = context.get_piece_color(PALETTE[color_index])
            y = geometry.fill_bottom - (slot_index + 0.5) * NUT_HEIGHT if is_on_post else -196
            arguments = create_shades(color), 0, is_on_post, create_nut_symbol(color_index, color)
            add_stamp(f"{color_index} {is_on_post}", x, y, draw_nut, *arguments)
    add_stamp("cap", -112.5, -geometry.height / 2, draw_cap)
    return VectorImage(shapes, 300, 210)


def _format_cylinder(radius: float, top: float, bottom: float) -> str:
    """Return the path data of a cylinder's side, without the back half of its top face."""
    return f"M{-radius} {top}V{bottom}A{radius} {radius * TILT} 0 0 0 {radius} {bottom}V{top}Z"


def _shade_round(shades: tuple[str, ...], radius: float) -> Paint:
    """Return the gradient of a vertical cylinder that is lit from the left."""
    stops = (0, shades[2], 0.28, shades[4], 0.5, shades[3], 0.8, shades[1], 1, shades[2])
    return create_horizontal_gradient(-radius, radius, *stops)
