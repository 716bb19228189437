"""Tube geometry, and the images that all tube skins share."""

import json
from collections.abc import Callable
from typing import NamedTuple

from gameplay.graphics.shapes import (
    create_box,
    create_glow,
    create_vertical_gradient,
    darken_color,
    lighten_color,
)
from gameplay.graphics.sprites import VectorImage
from gameplay.ui.context import Context

COVERED_COLORS = ("#59617d", "#4d546f")  # for covered pieces; liquid layers alternate


class TubeGeometry(NamedTuple):
    """A tube's dimensions, from its centre, in layout units: a ball is 100 units wide."""

    width: float
    height: float
    interior_path: str  # SVG path data
    fill_bottom: float
    fill_top: float  # y of the top of a full tube's contents
    mouth_radius: float  # half the width of the opening
    fill_width: float = 100


def load_custom_tube(
    context: Context, get_scale: Callable[[float, int], tuple[float, float]], capacity: int
) -> tuple[TubeGeometry, VectorImage] | None:
    """Return the geometry and image of the variant's `tube` asset, or None if it has none.

    `gameplay.media.image_analysis` measured it at build time. `get_scale` maps its fill height and
    `capacity` to x and y scale factors.
    """
    if "tube" not in context.settings.images:
        return None
    x, width, height, fill_bottom, fill_top, mouth_radius, outline = json.loads(
        context.host.read_asset("tube.json")
    )
    scale_x, scale_y = get_scale(fill_bottom - fill_top, capacity)
    interior_path = "M" + " ".join([f"{x * scale_x} {y * scale_y}" for x, y in outline])
    filename, total_width = context.settings.images["tube"][0], (width + 2 * abs(x)) * scale_x
    image_shape = ("picture", filename, x * scale_x, 0, width * scale_x, height * scale_y, None, 1)
    geometry = TubeGeometry(
        total_width,
        height * scale_y,
        interior_path,
        fill_bottom * scale_y,
        fill_top * scale_y,
        mouth_radius * scale_x,
        100 * scale_x,
    )
    return geometry, VectorImage([image_shape], total_width, geometry.height)


def draw_custom_cap(context: Context, geometry: TubeGeometry) -> VectorImage:
    """Draw the variant's `cap` asset, slightly wider than the mouth, with its origin on the rim."""
    size = 2 * geometry.mouth_radius + 30
    image_shape = context.get_image_shape("cap", size, 100)
    shapes = [image_shape[:3] + (16 - image_shape[5] / 2,) + image_shape[4:]] if image_shape else []
    return VectorImage(shapes, size, 170)


def draw_halo(geometry: TubeGeometry, color: str) -> VectorImage:
    """Draw the outlined glow that is behind a highlighted tube."""
    width, height = geometry.width + 8, geometry.height + 30
    layers = (("#ffffff24", 0), (color + "1c", 26), (color + "38", 15), (color, 5))
    shapes = [
        create_box(0, -4, width, height, 46, layer_color, stroke_width)
        for layer_color, stroke_width in layers
    ]
    return VectorImage(shapes, width + 32, height + 40)


def draw_shadow(width: float) -> VectorImage:
    return VectorImage([create_glow(0, 0, width * 1.1, 24, "#00001458")], width * 1.1, 24)


def draw_shelf(length: float, color: str) -> VectorImage:
    """Draw the shelf under a row of tubes, with its origin on the top face."""
    top_gradient = create_vertical_gradient(
        -16, 14, 0, darken_color(color, 0.3), 1, lighten_color(color, 0.12)
    )
    return VectorImage(
        [
            create_box(0, 22, length - 24, 30, 15, "#00001422"),
            create_box(0, 6, length, 40, 18, darken_color(color, 0.45)),
            create_box(0, -1, length, 30, 15, top_gradient),
            create_box(0, 12, length - 26, 3, 2, "#ffffff50"),
        ],
        length + 4,
        76,
    )
