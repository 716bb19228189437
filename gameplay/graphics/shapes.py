"""Constructors for the shapes and paints that a host draws."""

from typing import Any

from gameplay.core.colors import lerp_color
from gameplay.graphics.host import Shape

type Paint = str | tuple[Any, ...]

WHITE = "#ffffff"
DISC_PATH = "M-50 0A50 50 0 1 0 50 0A50 50 0 1 0-50 0Z"  # 100 units in diameter
_SLICE_BORDER = 0.45  # of the short side: nearly half, so that a pill keeps its round ends


def create_box(
    x: float, y: float, width: float, height: float, radius: float, paint: Paint, stroke: float = 0
) -> Shape:
    return ("box", x, y, width, height, min(radius, width / 2, height / 2), paint, stroke)


def create_disc(x: float, y: float, radius: float, paint: Paint, stroke: float = 0) -> Shape:
    return ("box", x, y, 2 * radius, 2 * radius, radius, paint, stroke)


def create_path(
    data: str, paint: Paint, stroke: float = 0, x: float = 0, y: float = 0, scale: float = 1
) -> Shape:
    return ("path", data, paint, stroke, x, y, scale, scale)


def create_glow(x: float, y: float, width: float, height: float, color: str) -> Shape:
    """Return an ellipse of `color` (`#rrggbbaa`) that fades to transparent at its edge."""
    paint = ("radial", 0, 0, 50, (0, color, 0.35, color, 1, color[:7] + "00"))
    return ("path", DISC_PATH, paint, 0, x, y, width / 100, height / 100)


def create_nine_slice(file: str, width: float, height: float) -> Shape:
    """Return the image `file` at this size, with only its middle stretched."""
    return ("slices", file, width, height, _SLICE_BORDER, None, 1)


def create_vertical_gradient(top: float, bottom: float, *stops: float | str) -> Paint:
    return ("linear", 0, top, 0, bottom, stops)


def create_horizontal_gradient(left: float, right: float, *stops: float | str) -> Paint:
    return ("linear", left, 0, right, 0, stops)


def create_box_shadow(
    y: float, width: float, height: float, radius: float, blur: float
) -> list[Shape]:
    """Approximate a box's blurred shadow by translucent outlines, since pygame has no blur."""
    return [create_box(0, y, width, height, radius, "#00001418", blur * step) for step in (2, 1)]


def lighten_color(color: str, fraction: float) -> str:
    return lerp_color(color, WHITE, fraction)


def darken_color(color: str, fraction: float) -> str:
    """Saturate `color`, then mix it with dark blue. Mixing with black would desaturate yellow."""
    rgb, saturated_rgb = int(color[1:7], 16), 0
    gain = min(1, fraction * 2.5) / 255
    for shift in (16, 8, 0):
        channel = rgb >> shift & 255
        saturated_rgb |= int(channel - channel * (255 - channel) * gain) << shift
    return lerp_color(f"#{saturated_rgb:06x}", "#0c0628", fraction * 0.85)
