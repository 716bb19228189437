"""A layer: one rectangle of a screen, with the variant's `scene` keys for it applied."""

from collections.abc import Callable

from gameplay.core.values import Json
from gameplay.graphics.rect import Rect
from gameplay.graphics.shapes import create_box, create_nine_slice
from gameplay.graphics.sprites import Z_HUD, SpriteGroup, VectorImage
from gameplay.ui.context import Context
from gameplay.ui.layout import Viewport

# By screen, the ids that a scene can override. A layout's other ids are private to it.
BUILT_IN_IDS = {
    "play": ("background", "bar", "board", "headline", "icon", "logo", "progress", "moves")
    + ("undo", "hint", "restart", "mute", "cta"),
    "endCard": ("background", "logo", "icon", "title", "headline", "cta", "replay", "mute"),
}


class Layer:
    """One part of a screen. `group` owns all its sprites, so that it can be redrawn alone."""

    def __init__(
        self, context: Context, layer_id: str, group: SpriteGroup, default_rect: Rect, props: Json
    ) -> None:
        self._context, self.id, self.group, self.default_rect = (
            context,
            layer_id,
            group,
            default_rect,
        )
        self._draw: Callable[[Layer], None] | None = None
        self._is_visible_by_default = False
        # `Scene.get_bound_rect`, if the scene overrides this built-in layer.
        self.get_bound_rect: Callable[[str], Rect | None] | None = None
        self.set_props(props)

    def attach(self, draw: Callable[["Layer"], None], is_visible: bool = True) -> None:
        """Call `draw` now and after each `set_props`. It must check `is_visible` itself.

        `is_visible` is the default, which the layer's `visible` key overrides.
        """
        self._draw, self._is_visible_by_default = draw, is_visible
        self.set_props(self.props)

    def set_props(self, props: Json) -> None:
        """Replace the scene's keys for this layer, and redraw it."""
        self.props = props
        self.rect = resolve_rect(self._context.view, self.default_rect, props)
        self.is_visible = bool(self._draw and props.get("visible", self._is_visible_by_default))
        self.group.clear()
        if self._draw:
            self._draw(self)

    def get_displayed_rect(self) -> Rect:
        """Return `rect`, as the scene's bindings have moved and scaled it."""
        return (self.get_bound_rect and self.get_bound_rect(self.id)) or self.rect

    def get_text(self, default_text: str) -> str:
        return self._context.get_text(self.props["text"]) if "text" in self.props else default_text

    def scale_font_size(self, size: float) -> float:
        """Return `size`, which suits `default_rect`, scaled for `rect`."""
        return size * self.rect.height / self.default_rect.height

    def create_face(
        self, default_role: str = "", default_fit: str = "contain"
    ) -> VectorImage | None:
        """Return the art of the layer's `image`, or else of `default_role`, at the layer's size."""
        role, fit = self.props.get("image", default_role), self.props.get("fit", default_fit)
        return create_image_art(self._context, role, self.rect.width, self.rect.height, fit)

    def draw_face(self, z: float, default_role: str = "", default_fit: str = "contain") -> bool:
        """Draw the art of `create_face`, if the layer is visible. Return whether there was any."""
        art = self.is_visible and self.create_face(default_role, default_fit)
        if art:
            self.draw_art(art, z)
        return bool(art)

    def draw_fill(self, z: float, radius: float = 0) -> bool:
        """Fill the layer with its `color`, if it is visible. Return whether it has one."""
        color, (_, _, width, height) = self.is_visible and self.props.get("color"), self.rect
        if color:
            self.draw_art(
                VectorImage([create_box(0, 0, width, height, radius, color)], width, height), z
            )
        return bool(color)

    def draw_art(self, art: VectorImage, z: float) -> None:
        self.group.create_sprite_from_art(art, z).set_transform(self.rect.x, self.rect.y)


def draw_brand_image(layer: Layer) -> None:
    """Draw the layer "icon" or "logo", whose default image has the same name."""
    layer.draw_face(Z_HUD, layer.id)


def describe_layer(rect: Rect, is_visible: bool) -> Json:
    x, y, width, height = rect
    edges = (x - width / 2, y - height / 2, width, height)
    return {"rect": [round(value * 100) / 100 for value in edges], "visible": is_visible}


def resolve_rect(view: Viewport, default_rect: Rect, props: Json) -> Rect:
    """Return `default_rect` with the geometry of `props`, in fractions of the safe area."""
    width, height = view.safe.width, view.safe.height
    return Rect(
        view.left + props["x"] * width if "x" in props else default_rect.x,
        view.top + props["y"] * height if "y" in props else default_rect.y,
        props["width"] * width if "width" in props else default_rect.width,
        props["height"] * height if "height" in props else default_rect.height,
    )


def create_image_art(
    context: Context, role: str, width: float, height: float, fit: str = "contain"
) -> VectorImage | None:
    """Return the variant's image for `role` in a box of this size, or None if there is none."""
    shape = context.get_image_shape(role, width, height, fit == "cover")
    if shape and fit == "slice":
        shape = create_nine_slice(shape[1], width, height)
    return VectorImage([shape], width, height) if shape else None
