"""Button widgets, which shrink while pressed and run their action on release."""

from collections.abc import Callable

from gameplay.graphics.easing import ease_parabola
from gameplay.graphics.host import Shape
from gameplay.graphics.icons import Glyph, draw_icon
from gameplay.graphics.rect import Rect
from gameplay.graphics.sprites import Animation, Sprite, SpriteGroup, VectorImage
from gameplay.graphics.text_layout import layout_text
from gameplay.graphics.widgets import draw_bevel_box
from gameplay.ui.context import Context
from gameplay.ui.layers import Layer
from gameplay.ui.theme import TextStyle

_PRESSED_SCALE = 0.92


class Button:
    is_visible = True
    label = ""  # the displayed text of a `LayerButton`

    def __init__(
        self,
        context: Context,
        group: SpriteGroup,
        name: str,
        rect: Rect,
        z: int,
        action: Callable[[], None],
    ) -> None:
        self.name = name
        self.rect = rect
        self.action = action
        self.sprite: Sprite | None = None
        self._context = context
        self._group = group
        self._z = z
        self._style_key = ""
        self._alpha = 1.0

    def set_style(self, color: str, glyph: Glyph = "", label: str = "") -> "Button":
        """Use the default style: a `color` background with the icon `glyph`, or else `label`."""
        style_key = (
            f"{color} {glyph} {label} {int(self.rect.width * 99)} {int(self.rect.height * 99)}"
        )
        if style_key != self._style_key:
            self._style_key = style_key
            self.set_image(
                self._context.sprite_cache.get_image(
                    style_key, 1, self._draw_face, color, glyph, label
                )
            )
        return self

    def set_image(self, image: int) -> "Button":
        """Replace the button's sprite with one that displays the host image id `image`."""
        self._group.remove(self.sprite)
        self.sprite = self._group.create_sprite(image, self._z)
        self._set_scale(1)
        return self

    def get_hit_rect(self) -> Rect:
        return self.rect

    def set_dimmed(self, is_dimmed: bool) -> None:
        if is_dimmed != (self._alpha < 1):
            self._alpha = 0.45 if is_dimmed else 1
            self._set_scale(1)

    def set_pressed(self, is_pressed: bool) -> None:
        self._group.stop(self)
        self._set_scale(_PRESSED_SCALE if is_pressed else 1)

    def animate_release(self) -> None:
        def animate_scale() -> Animation:
            for t in self._group.animator.iter_tween(0.12):
                self._set_scale(_PRESSED_SCALE + (1 - _PRESSED_SCALE) * t)
                yield

        self._set_scale(_PRESSED_SCALE)
        self._group.run(animate_scale(), self, is_ambient=True)

    def animate_pulse(self, pulse_count: int) -> None:
        """Scale the button up and back down `pulse_count` times."""

        def animate_scale() -> Animation:
            for _ in range(pulse_count):
                for t in self._group.animator.iter_tween(0.6):
                    self._set_scale(1 + 0.08 * ease_parabola(t) ** 2)
                    yield

        self._group.run(animate_scale(), self, is_ambient=True)

    def _draw_face(self, color: str, glyph: Glyph, label: str) -> VectorImage:
        width, height = self.rect.width, self.rect.height
        theme = self._context.theme
        bevel_height = 0 if theme.is_flat else height * 0.09
        shapes = draw_bevel_box(
            width, height, color, height * (0.3 if bevel_height else 0.5), bevel_height
        )
        shapes += self._draw_content(
            glyph, label, -bevel_height / 2, theme.get_label_style(color, bool(glyph))
        )
        return VectorImage(shapes, width + height * 0.3, height * 1.3)

    def _draw_content(self, glyph: Glyph, label: str, y: float, style: TextStyle) -> list[Shape]:
        """Return the shapes of `glyph`, or else of `label`, centred at the height `y`."""
        width, height = self.rect.width, self.rect.height
        size, (foreground_color, outline_color) = min(width, height), style
        if glyph:
            shadow = (
                draw_icon(glyph, outline_color, 0, y + size * 0.03, size * 0.52)
                if outline_color
                else []
            )
            glyph_size = size * (0.46 if self._context.theme.is_flat else 0.52)
            return shadow + draw_icon(glyph, foreground_color, 0, y, glyph_size)
        bounds = Rect(0, y, width - size * 0.4, height * 0.74)
        return (
            layout_text(self._context.host, label, bounds, height * 0.46, *style) if label else []
        )

    def _set_scale(self, scale: float) -> None:
        if self.sprite:
            self.sprite.set_transform(self.rect.x, self.rect.y, scale, 0, self._alpha)


class LayerButton(Button):
    """A button that follows a layer's rectangle, and its `visible`, `color`, `image` and `text`."""

    def __init__(
        self, context: Context, layer: Layer, name: str, z: int, action: Callable[[], None]
    ) -> None:
        super().__init__(context, layer.group, name, layer.rect, z, action)
        self._layer = layer
        self._style: tuple[str, Glyph, str] | None = None  # the last arguments to `set_style`
        layer.attach(self._redraw)

    def set_style(self, color: str, glyph: Glyph = "", label: str = "") -> Button:
        if (color, glyph, label) != self._style:
            self._style = (color, glyph, label)
            self._redraw(self._layer)
        return self

    def get_hit_rect(self) -> Rect:
        return self._layer.get_displayed_rect()

    def _redraw(self, layer: Layer) -> None:
        self.rect, self.is_visible, self._style_key = layer.rect, layer.is_visible, ""
        self._group.remove(self.sprite)
        self.sprite = None
        if self._style is None or not layer.is_visible:
            return
        color, glyph, label = self._style
        color = layer.props.get("color", color)
        if "text" in layer.props:
            glyph, label = "", layer.get_text("")
        self.label, face = label, layer.create_face()
        if face is None:
            super().set_style(color, glyph, label)
            return
        theme = self._context.theme
        style = theme.get_label_style(color) if "color" in layer.props else theme.image_label_style
        art = VectorImage(
            face.shapes + self._draw_content(glyph, label, 0, style), face.width, face.height
        )
        self.sprite = self._group.create_sprite_from_art(art, self._z)
        self._set_scale(1)


def bind_mute_icon(context: Context, group: SpriteGroup, button: Button) -> Button:
    """Keep the icon of `button` in step with the mute state, until `group` is cleared."""

    def update_icon() -> None:
        button.set_style(context.theme.button, "muted" if context.is_muted() else "sound")

    group.on_clear(context.add_mute_listener(update_icon))
    update_icon()
    return button
