"""Top-down images of cars, facing up. A cell is 100 units wide."""

from gameplay.core.colors import get_brightness
from gameplay.graphics.host import Shape
from gameplay.graphics.shapes import (
    WHITE,
    create_horizontal_gradient,
    create_path,
    create_vertical_gradient,
    darken_color,
    lighten_color,
)

_MAX_DARK_BRIGHTNESS = 0.27  # a darker car is close to the road's colour

_BODY_PATH = "M-24-19Q-24-39-6-39H6Q24-39 24-19V22Q24 38 9 38H-9Q-24 38-24 22Z"
_WHEELS_PATH = "M-23-22V-14M23-22V-14M-23 16V24M23 16V24"
_GLASS_PATH = "M-19-17Q0-27 19-17V26Q0 33-19 26Z"
_ROOF_PATH = "M-14-7Q0-10 14-7V20Q0 22-14 20Z"
_PILLARS_PATH = "M-20-17L-14-7M20-17L14-7M-20 27L-14 20M20 27L14 20"
_HEADLIGHTS_PATH = "M-17-30L-12-34M17-30L12-34"
_TAIL_LIGHTS_PATH = "M-17 32L-12 35M17 32L12 35"
_LEAD_BODY_PATH = "M-31-22Q-31-47-8-47H8Q31-47 31-22V32Q31 44 19 44H-19Q-31 44-31 32Z"
_LEAD_WHEELS_PATH = "M-31-26V-14M31-26V-14M-31 21V33M31 21V33"
_LEAD_GLASS_PATH = "M-25-22Q0-37 25-22L26 32H-26Z"
_LEAD_ROOF_PATH = "M-20-14Q0-20 20-14V37H-20Z"
_LEAD_PILLARS_PATH = "M-26-22L-20-14M26-22L20-14M-27 9H27M-27 33H27"
_LEAD_HEADLIGHTS_PATH = "M-24-35L-16-41M24-35L16-41"
_BEAMS_PATH = "M-26-34L-39-60H-5L-14-40ZM26-34L39-60H5L14-40Z"
_ROOF_ARROW_PATH = "M0-15L19 9H7V33H-7V9H-19Z"
_CHEVRON_PATH = "M-26-33L0-52 26-33"


def draw_car(color: str, scale: float) -> list[Shape]:
    """Draw a car whose roof is centred `6 * scale` units behind the origin."""
    color = _get_paint_color(color)
    shapes = _draw_body(color, _BODY_PATH, _WHEELS_PATH, 24)
    shapes += _draw_cabin(color, _GLASS_PATH, _ROOF_PATH, _PILLARS_PATH)
    shapes += [
        create_path(_HEADLIGHTS_PATH, "#fffbd8", 5),
        create_path(_TAIL_LIGHTS_PATH, "#a3091f", 4),
    ]
    return [shape[:6] + (scale, scale) for shape in shapes]


def draw_lead_car(color: str) -> list[Shape]:
    """Draw the larger car at a path's head, with its headlights on and an arrow on its roof."""
    beam_gradient = create_vertical_gradient(-38, -60, 0, "#fff3a8e0", 1, "#fff3a800")
    color = _get_paint_color(color)
    return (
        [create_path(_BEAMS_PATH, beam_gradient)]
        + _draw_body(color, _LEAD_BODY_PATH, _LEAD_WHEELS_PATH, 31)
        + _draw_cabin(color, _LEAD_GLASS_PATH, _LEAD_ROOF_PATH, _LEAD_PILLARS_PATH)
        + [create_path(_LEAD_HEADLIGHTS_PATH, WHITE, 7)]
        + draw_roof_arrow(color)
    )


def draw_roof_arrow(color: str) -> list[Shape]:
    return [
        create_path(_ROOF_ARROW_PATH, darken_color(color, 0.7), 8),
        create_path(_ROOF_ARROW_PATH, WHITE),
    ]


def draw_chevron(color: str) -> list[Shape]:
    """Draw the road marking ahead of a lead car that has no arrow on its roof."""
    return [
        create_path(_CHEVRON_PATH, darken_color(color, 0.7), 16),
        create_path(_CHEVRON_PATH, WHITE, 10),
    ]


def _get_paint_color(color: str) -> str:
    """Return `color`, or a darker shade if it would otherwise blend into the road."""
    return darken_color(color, 0.3) if get_brightness(color) < _MAX_DARK_BRIGHTNESS else color


def _draw_body(color: str, body_path: str, wheels_path: str, half_width: int) -> list[Shape]:
    is_dark = get_brightness(color) < _MAX_DARK_BRIGHTNESS
    side_color = darken_color(color, 0.2)
    gradient = create_horizontal_gradient(
        -half_width,
        half_width,
        *(0, side_color, 0.18, color, 0.45, lighten_color(color, 0.24), 0.82, color, 1, side_color),
    )
    return [
        create_path(wheels_path, "#0c0b14", 8),
        create_path(body_path, "#aab3c8" if is_dark else darken_color(color, 0.68), 4),
        create_path(body_path, gradient),
    ]


def _draw_cabin(color: str, glass_path: str, roof_path: str, pillars_path: str) -> list[Shape]:
    glass_gradient = create_vertical_gradient(-34, -12, 0, "#7cc4f5", 1, "#101838")
    return [
        create_path(glass_path, glass_gradient),
        create_path(pillars_path, color, 3),
        create_path(roof_path, color, 5),
        create_path(roof_path, color),
    ]
