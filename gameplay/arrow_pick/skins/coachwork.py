"""The top-down body of a rigid vehicle, which the `buses` skin and the station's bays share."""

from gameplay.arrow_pick.level import CAR_ART_SLOT
from gameplay.core.colors import get_brightness
from gameplay.graphics.host import Shape
from gameplay.graphics.shapes import (
    Paint,
    create_box,
    create_horizontal_gradient,
    create_path,
    darken_color,
    lighten_color,
)
from gameplay.ui.context import Context

BODY_WIDTH = 74
_SLICE_BORDER = 0.48  # of the width: the length of each end of a custom image that is not stretched


def create_gloss(color: str, half_width: float) -> Paint:
    """Return a gradient across a curved, glossy panel of `color`."""
    edge_color, highlight_color = darken_color(color, 0.2), lighten_color(color, 0.34)
    stops = (0, edge_color, 0.1, color, 0.3, highlight_color, 0.55, color, 0.9, color)
    return create_horizontal_gradient(-half_width, half_width, *stops + (1, edge_color))


def get_glass_color(color: str) -> str:
    """Return a window colour that contrasts with a body of `color`."""
    return "#182650" if get_brightness(color) > 0.27 else "#9db6e8"


def draw_body(
    color: str, front: int, rear: int, radius: float, has_nose: bool = True, has_tail: bool = True
) -> list[Shape]:
    """Draw a body from y = `front` down to `rear`, with its lights but no windows."""
    y, length = (front + rear) / 2, rear - front
    shapes = [
        create_box(0, y, BODY_WIDTH + 2, length + 2, radius + 2, darken_color(color, 0.62)),
        create_box(0, y, BODY_WIDTH - 4, length - 4, radius, create_gloss(color, 35)),
    ]
    slope = radius / 5  # the lights follow the corners
    if has_nose:
        lights = f"M-15 {front + 6}l-9 {slope}M15 {front + 6}l9 {slope}"
        shapes.append(create_path(lights, "#fffbd8", 7))
    if has_tail:
        lights = f"M-15 {rear - 4}l-9-{slope}M15 {rear - 4}l9-{slope}"
        shapes.append(create_path(lights, "#b80f28", 5))
    return shapes


def create_custom_body(
    context: Context, piece_role: str | None, color: str, length: float
) -> Shape | None:
    """Return the variant's image for `piece_role`, or else its car tinted with `color`, or None.

    Only the middle is stretched to `length`, so that the nose and the tail keep their shape.
    """
    piece_image = context.get_image_shape(piece_role or "", 1, 1)
    image = piece_image or context.get_image_shape(CAR_ART_SLOT.key, 1, 1)
    tint = None if piece_image else color
    return image and ("slices", image[1], BODY_WIDTH + 8, length, _SLICE_BORDER, tint, 1)
