"""The play screen's HUD: the progress meter, the counters and the message."""

import math

from gameplay.graphics.easing import ease_out
from gameplay.graphics.effects import pop_in
from gameplay.graphics.rect import Rect, distribute_evenly
from gameplay.graphics.shapes import (
    WHITE,
    Paint,
    create_box,
    create_vertical_gradient,
    darken_color,
    lighten_color,
)
from gameplay.graphics.sprites import (
    Z_BACKGROUND,
    Z_HUD,
    Animation,
    Sprite,
    SpriteGroup,
    VectorImage,
)
from gameplay.graphics.text_layout import layout_text
from gameplay.session.level_flow import LevelFlow
from gameplay.ui.backdrop import STRIP_WIDTH, draw_gradient, get_strip_scale
from gameplay.ui.context import Context
from gameplay.ui.layer_list import LayerList
from gameplay.ui.layers import Layer, draw_brand_image
from gameplay.ui.theme import ALERT_COLOR, TextStyle

_DIGIT_WIDTH, _SEPARATOR_WIDTH = 0.58, 0.36  # as fractions of the font size
_CHIP_ASPECT_RATIO = 4.5  # width to height; selects between a row and a column of chips


class Counter:
    def __init__(self, context: Context, group: SpriteGroup, rect: Rect, color: str) -> None:
        self._context, self._group, self._rect, self._color = context, group, rect, color
        self._displayed_value: tuple[str, str, bool] | None = None

    def set_value(self, key: str, value: str, is_low: bool) -> None:
        """Display `value` beside the label with text key `key`, in the alert colour if `is_low`."""
        if (key, value, is_low) == self._displayed_value:
            return
        self._displayed_value = (key, value, is_low)
        group, sprite_cache, rect = self._group, self._context.sprite_cache, self._rect
        text_color = WHITE if is_low else self._color
        group.clear()
        chip = sprite_cache.get_image(
            f"{key} {is_low} {rect.width} {rect.height} {text_color}",
            1,
            self._draw_chip,
            key,
            text_color,
            is_low,
        )
        group.create_sprite(chip, Z_HUD).set_transform(rect.x, rect.y)
        widths = [_DIGIT_WIDTH if character.isdigit() else _SEPARATOR_WIDTH for character in value]
        size = int(min(rect.height * 0.78, rect.width * 0.38 / sum(widths))) or 1
        x = rect.x + rect.width * 0.27 - sum(widths) * size / 2
        for character, width in zip(value, widths):
            image = sprite_cache.get_image(
                f"figure {character} {size} {text_color}",
                size,
                _draw_character,
                character,
                text_color,
            )
            group.create_sprite(image, Z_HUD + 1).set_transform(x + width * size / 2, rect.y)
            x += width * size

    def _draw_chip(self, key: str, text_color: str, is_low: bool) -> VectorImage:
        context, width, height = self._context, self._rect.width, self._rect.height
        background = create_box(
            0, 0, width, height, height * 0.4, ALERT_COLOR if is_low else text_color + "1c"
        )
        text_bounds = Rect(-width * 0.19, 0, width * 0.52, height * 0.94)
        label = layout_text(
            context.host, context.get_text(key), text_bounds, height * 0.62, text_color
        )
        return VectorImage([background] + label, width + 2, height + 2)


def _draw_character(character: str, text_color: str) -> VectorImage:
    return VectorImage([("text", character, 0, 0, 1, text_color, None, 0)], 0.9, 1.1)


class Hud:
    """Each flow's subclass adds its own parts."""

    def __init__(self, context: Context, group: SpriteGroup, level_flow: LevelFlow) -> None:
        """This draws nothing, since the layout depends on `get_parts`."""
        self._context, self._group, self._session = context, group, level_flow.session
        self._level_flow, session = level_flow, level_flow.session
        self._goal = session.puzzle.get_help_text(session.initial_state)[1]
        self._chip_count = len(self._list_counter_values())
        self._chip_rects: list[Rect] = []
        self._counters: list[Counter] = []
        self._message = ("", "")  # the last arguments to `show_message`
        self._message_group, self._praise_group = group, group
        self._message_sprite: Sprite | None = None
        self._meter_sprites: list[Sprite] = []
        self._displayed_progress = self._target_progress = session.puzzle.get_progress(
            session.state
        )

    def get_parts(self) -> dict[str, int]:
        """Return the HUD's parts and flags for `Layout.resolve`."""
        level = self._session.level
        has_tutorial_text = "teach" in level or any(
            "text" in step for step in level.get("tutorial") or ()
        )
        return {
            "headline": 1,
            "progress": not self._context.is_hidden("progress"),
            "moves": self._chip_count,
            "tutorial": has_tutorial_text,
        }

    def draw(self, layers: LayerList) -> None:
        self._layers = layers
        self._praise_group = self._group.create_child()
        layers["bar"].attach(self._draw_bar, self._has_bar())
        if not self._context.is_hidden("progress"):
            layers["progress"].attach(self._draw_meter)
        if self._chip_count:
            layers["moves"].attach(self._draw_counters)
        layers["headline"].attach(self._draw_headline, self._has_headline())
        for layer_id in ("icon", "logo"):
            if layers.has_image(layer_id):
                layers[layer_id].attach(draw_brand_image, self._is_image_shown(layer_id))

    def update(self) -> None:
        """Update the progress meter and the counters from the session."""
        progress = self._session.puzzle.get_progress(self._session.state)
        if progress != self._target_progress:
            self._target_progress = progress
            self._group.run(self._animate_meter(self._displayed_progress, progress), self)
        self.update_counters()

    def update_counters(self) -> None:
        for counter, value in zip(self._counters, self._list_counter_values()):
            counter.set_value(*value)

    def get_message(self, tutorial_text: str) -> tuple[str, str]:
        """Return the arguments to `show_message` when there is no notice."""
        raise NotImplementedError

    def show_message(self, text: str, banner_color: str) -> None:
        """Show `text` on a banner of `banner_color`, or as plain text if that is empty."""
        if (text, banner_color) != self._message:
            self._message = (text, banner_color)
            self._draw_message()

    def show_praise(self, streak: int) -> None:
        """Animate the praise for `streak` in place of the message, where it covers no piece."""
        from gameplay.ui.screens.praise import show_praise

        rect = self._layers["headline"].rect
        show_praise(self._context, self._praise_group, rect, streak, self._set_message_alpha)

    def clear_praise(self) -> None:
        self._praise_group.clear()
        self._set_message_alpha(1)

    def _set_message_alpha(self, alpha: float) -> None:
        if sprite := self._message_sprite:
            sprite.set_transform(sprite.x, sprite.y, alpha=alpha)

    def _has_bar(self) -> bool:
        return True

    def _has_headline(self) -> bool:
        return True

    def _is_image_shown(self, layer_id: str) -> bool:
        """Return whether the layer "icon" or "logo" is visible by default."""
        return self._layers.is_placed(layer_id)

    def _get_headline_text(self, default_text: str) -> str:
        """Return the text that is displayed when there is no tutorial text and no notice."""
        layer = self._layers["headline"]
        return layer.get_text(default_text) if layer.is_visible else ""

    def _get_plain_text_style(self) -> tuple[float, TextStyle]:
        """Return the font size, at a view scale of 1, and the style of a message with no banner."""
        raise NotImplementedError

    def _draw_bar(self, layer: Layer) -> None:
        if layer.is_visible and ("color" in layer.props or "image" not in layer.props):
            color = layer.props.get("color", self._context.theme.bar)
            draw_gradient(layer.group, layer.rect, color, color, Z_BACKGROUND + 2)
        layer.draw_face(Z_BACKGROUND + 2)

    def _draw_counters(self, layer: Layer) -> None:
        layer.draw_face(Z_HUD)
        self._chip_rects = (
            _split_into_chips(layer.rect, self._chip_count) if layer.is_visible else []
        )
        self._counters = [
            Counter(self._context, layer.group.create_child(), rect, self._get_chip_color())
            for rect in self._chip_rects
        ]
        self.update_counters()

    def _get_chip_color(self) -> str:
        return str(self._layers["moves"].props.get("color", self._context.theme.bar_text)[:7])

    def _draw_headline(self, layer: Layer) -> None:
        layer.draw_face(Z_HUD + 1)
        self._draw_message()

    def _draw_message(self) -> None:
        context, layer, (text, banner_color) = (
            self._context,
            self._layers["headline"],
            self._message,
        )
        self._praise_group.clear()
        self._message_group.remove(self._message_sprite)
        self._message_sprite, rect = None, layer.rect
        if not text:
            return
        # A notice or a tutorial's text is displayed even if the layer is hidden.
        self._message_group = group = layer.group if layer.is_visible else self._group
        theme, ui_scale, width, height = context.theme, context.view.scale, rect.width, rect.height
        size, text_style = (
            (21, theme.get_plain_style(banner_color))
            if banner_color
            else self._get_plain_text_style()
        )
        if "color" in layer.props and not banner_color:
            text_style = theme.recolor_style(text_style, layer.props["color"])
        if "height" in layer.props and not banner_color:
            size = max(size, min(height / ui_scale * 0.5, layer.scale_font_size(size)))
        text_bounds = Rect(
            0, 0, width - (18 if banner_color else 4) * ui_scale, height - 4 * ui_scale
        )
        shapes = layout_text(context.host, text, text_bounds, size * ui_scale, *text_style)
        if banner_color:  # fit the banner to the text shapes: [1] is the text, [4] the size
            size = shapes[0][4]
            width = min(
                width,
                max(context.host.measure_text(line[1]) for line in shapes) * size + 36 * ui_scale,
            )
            height = min(height, len(shapes) * size * 1.12 + 20 * ui_scale)
            shapes.insert(0, create_box(0, 0, width, height, 16 * ui_scale, banner_color))
        self._message_sprite = group.create_sprite_from_art(
            VectorImage(shapes, width + 8, height + 8), Z_HUD + 2
        )
        self._message_sprite.set_transform(rect.x, rect.y)
        if banner_color == theme.accent:
            pop_in(group, self._message_sprite, rect.x, rect.y)

    def _list_counter_values(self) -> list[tuple[str, str, bool]]:
        """Return the arguments to `Counter.set_value` for each visible counter."""
        session, is_hidden, values = self._session, self._context.is_hidden, []
        time_left = session.puzzle.get_time_left(session.state)
        moves_left = session.puzzle.get_moves_left(session.state)
        if time_left is not None:
            seconds = math.ceil(time_left)
            values.append(("time", f"{seconds // 60}:{seconds % 60:02d}", seconds <= 10))
        if (time_left is None or moves_left is not None) and not is_hidden("moves"):
            moves_counter = ("moves", str(session.get_move_count()), False)
            values.append(
                moves_counter
                if moves_left is None
                else ("movesLeft", str(moves_left), moves_left < 4)
            )
        if self._goal and not is_hidden("progress"):
            done_count = round(self._goal * session.puzzle.get_progress(session.state))
            values.append(("goal", f"{done_count}/{self._goal}", False))
        return values

    def _draw_meter(self, layer: Layer) -> None:
        """Draw the progress meter: a track, two round caps and a stretched center segment."""
        self._meter_sprites = []
        if not layer.is_visible:
            return
        group, theme, rect = layer.group, self._context.theme, layer.rect
        size, color = min(rect.width, rect.height), layer.props.get("color", theme.meter)[:7]
        if not layer.draw_face(Z_HUD):
            track = create_box(0, 0, rect.width, size, size, theme.bar_text + "26")
            layer.draw_art(VectorImage([track], rect.width + 2, size + 2), Z_HUD)
        for radius in (size, size, 0):
            image = group.get_image(
                f"meter {radius}", 1, _draw_meter_segment, size, radius, color, theme.is_flat
            )
            self._meter_sprites.append(group.create_sprite(image, Z_HUD + 1))
        self._set_meter_fraction(self._displayed_progress)

    def _animate_meter(self, start: float, end: float) -> Animation:
        # The duration is proportional to the change, so a small change costs few frames.
        for t in self._group.animator.iter_tween(min(0.3, 5 * abs(end - start))):
            self._set_meter_fraction(start + (end - start) * ease_out(t))
            yield

    def _set_meter_fraction(self, fraction: float) -> None:
        self._displayed_progress, rect = fraction, self._layers["progress"].rect
        span, alpha = max(0, rect.width - rect.height), min(1, fraction * 50)
        for sprite, anchor, scale_x in zip(
            self._meter_sprites, (0, 1, 0.5), (1, 1, get_strip_scale(self._group, span * fraction))
        ):
            sprite.set_transform(
                rect.x + span * (fraction * anchor - 0.5), rect.y, scale_x, 0, alpha, 1
            )


def _split_into_chips(rect: Rect, count: int) -> list[Rect]:
    """Divide `rect` into a row or a column of `count` chips, whichever has the better shape."""
    x, y, width, height = rect
    if width > height * _CHIP_ASPECT_RATIO:
        pitch = width / count
        return [Rect(x, y, pitch - height / 4, height) for x in distribute_evenly(x, count, pitch)]
    pitch = height / count
    return [Rect(x, y, width, pitch * 0.86) for y in distribute_evenly(y, count, pitch)]


def _draw_meter_segment(size: float, radius: float, color: str, is_flat: bool) -> VectorImage:
    paint: Paint = color
    if not is_flat:
        top = -size / 2
        paint = create_vertical_gradient(
            top, -top, 0, lighten_color(color, 0.5), 0.5, color, 1, darken_color(color, 0.15)
        )
    if radius:
        return VectorImage([create_box(0, 0, size, size, radius, paint)], size + 2, size + 2)
    return VectorImage([create_box(0, 0, 24, size, 0, paint)], STRIP_WIDTH, size + 2)
