"""Full-screen backgrounds. A gradient is a narrow strip that is stretched, which is faster."""

import math

from gameplay.graphics.rect import Rect
from gameplay.graphics.shapes import create_box, create_vertical_gradient
from gameplay.graphics.sprites import Z_BACKGROUND, Sprite, SpriteGroup, VectorImage
from gameplay.ui.context import Context
from gameplay.ui.layers import Layer

STRIP_WIDTH = 16  # of an image that is stretched horizontally


def get_strip_scale(group: SpriteGroup, width: float) -> float:
    """Return the scale that stretches a strip to `width`. A host pads it to even device pixels."""
    step = 2 * group.animator.host.get_pixel_size()
    return width / (math.ceil(STRIP_WIDTH / step - 1e-9) * step)


def draw_gradient(
    group: SpriteGroup, rect: Rect, top_color: str, bottom_color: str, z: float
) -> Sprite:
    height = rect.height + 2
    paint = create_vertical_gradient(-height / 2, height / 2, 0, top_color, 1, bottom_color)
    strip = VectorImage(
        [create_box(0, 0, 2 * STRIP_WIDTH, height + 4, 0, paint)], STRIP_WIDTH, height
    )
    return fit_strip(group, group.create_sprite_from_art(strip, z), rect, 1)


def fit_strip(group: SpriteGroup, strip: Sprite, rect: Rect, alpha: float) -> Sprite:
    """Stretch a sprite from `draw_gradient` horizontally to fill `rect`."""
    return strip.set_transform(rect.x, rect.y, get_strip_scale(group, rect.width + 2), 0, alpha, 1)


def draw_cover(context: Context, group: SpriteGroup, role: str, opacity: float, z: float) -> bool:
    """Cover the screen with the variant's image for `role`. Return False if there is none."""
    bounds = context.view.bounds.inflate(1)
    image_shape = context.get_image_shape(role, bounds.width + 2, bounds.height + 2, True, opacity)
    if image_shape:
        group.create_sprite_from_art(
            VectorImage([image_shape], bounds.width, bounds.height), z
        ).set_transform(bounds.x, bounds.y)
    return bool(image_shape)


def draw_background(context: Context, layer: Layer, role: str = "", opacity: float = 1) -> bool:
    """Draw a screen's `background` layer, whose default image is the one for `role`.

    Return whether it has an image or a colour of its own.
    """
    if not layer.props:
        return draw_cover(context, layer.group, role, opacity, Z_BACKGROUND + 1)
    if not layer.is_visible:
        return False
    has_fill = layer.draw_fill(Z_BACKGROUND + 1)
    if not (has_fill or "image" in layer.props):
        layer.draw_face(Z_BACKGROUND + 1, "background", "cover")
    art = None if has_fill and "image" not in layer.props else layer.create_face(role, "cover")
    if art:
        alpha = 1 if "image" in layer.props else opacity
        sprite = layer.group.create_sprite_from_art(art, Z_BACKGROUND + 1)
        sprite.set_transform(layer.rect.x, layer.rect.y, alpha=alpha)
    return has_fill or bool(art)
