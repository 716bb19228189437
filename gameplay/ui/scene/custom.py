"""Draws a custom layer: an image, a text, a text on an image, or a box of one colour."""

from gameplay.core.values import Json
from gameplay.graphics.host import Shape
from gameplay.graphics.rect import Rect
from gameplay.graphics.shapes import create_box
from gameplay.graphics.sprites import Z_HUD, SpriteGroup, VectorImage
from gameplay.graphics.text_layout import layout_text
from gameplay.ui.context import Context
from gameplay.ui.layers import Layer

_MAX_RESOLUTION = 2  # the most that a layer is oversampled for a bound `scale`


def create_custom_layer(context: Context, layer_id: str, group: SpriteGroup, props: Json) -> Layer:
    layer = Layer(context, layer_id, group, _get_default_rect(context, props), props)
    layer.attach(lambda _: _draw_layer(context, layer))
    return layer


def get_content_height(layer: Layer) -> float:
    """Return the height that the layer's image occupies, which `contain` may leave smaller."""
    face = layer.create_face() if "image" in layer.props else None
    if face and face.shapes[0][0] == "picture":
        return float(min(layer.rect.height, face.shapes[0][5]))
    return layer.rect.height


def _get_default_rect(context: Context, props: Json) -> Rect:
    """An image that has only a `width` or only a `height` takes the other from its aspect ratio."""
    x, y, safe_width, safe_height = context.view.safe
    if "image" not in props and "text" in props:
        return Rect(x, y, 0.8 * safe_width, 0.08 * safe_height)
    width, height = props.get("width", 0.4) * safe_width, props.get("height", 0.2) * safe_height
    if "image" in props:
        _, source_width, source_height = context.settings.images[props["image"]]
        if "width" in props:
            height = width * source_height / source_width
        elif "height" in props:
            width = height * source_width / source_height
    return Rect(x, y, width, height)


def _draw_layer(context: Context, layer: Layer) -> None:
    if not layer.is_visible:
        return
    props, (x, y, width, height) = layer.props, layer.rect
    color, face = props.get("color"), layer.create_face()
    shapes: list[Shape] = face.shapes if face else []
    if "text" in props:
        shapes = shapes + _layout_label(context, layer, bool(face))
    elif not face:
        shapes = [create_box(0, 0, width, height, 0, color or "#00000000")]
    elif color:  # an image shape ends with its tint and its opacity
        shapes = [shapes[0][:-2] + (color[:7], int(color[7:] or "ff", 16) / 255)]
    scales = [max(keys.get("scale", (1,))) for keys in props.get("bind", {}).values()]
    resolution = min(_MAX_RESOLUTION, max(scales + [1]))
    # A transparent margin antialiases rotated edges. `cover` relies on the bounds to crop.
    margin = 0 if props.get("fit") == "cover" else 2
    sprite = layer.group.create_sprite_from_art(
        VectorImage(shapes, width + margin, height + margin), Z_HUD, resolution
    )
    sprite.set_transform(x, y, 1 / resolution)


def _layout_label(context: Context, layer: Layer, has_face: bool) -> list[Shape]:
    """Without a `color`, the text is styled as a heading that is legible on any background."""
    _, _, width, height = layer.rect
    margin = min(width, height) * (0.3 if has_face else 0.1)
    bounds, color = Rect(0, 0, width - 1.5 * margin, height - margin), layer.props.get("color")
    style = (color, None) if color else context.theme.outlined_style
    return layout_text(context.host, layer.get_text(""), bounds, height, *style)
