"""The card that follows a win or a loss."""

from collections.abc import Callable
from typing import Any

from gameplay.core.puzzle import WON
from gameplay.graphics.easing import ease_out_back
from gameplay.graphics.effects import emit_burst, emit_confetti, pop_in
from gameplay.graphics.icons import draw_icon
from gameplay.graphics.rect import Rect
from gameplay.graphics.shapes import (
    WHITE,
    create_box,
    create_disc,
    create_glow,
    create_vertical_gradient,
    darken_color,
    lighten_color,
)
from gameplay.graphics.sprites import Z_CARD, Z_SCRIM, Animation, SpriteGroup, VectorImage
from gameplay.graphics.text_layout import layout_text
from gameplay.graphics.widgets import draw_bevel_box, draw_star
from gameplay.session.score import Score
from gameplay.session.session import Session
from gameplay.ui.backdrop import draw_gradient, fit_strip
from gameplay.ui.buttons import Button
from gameplay.ui.context import Context
from gameplay.ui.theme import ALERT_COLOR

_WIDTH, _HEIGHT = 300, 300  # the card's unscaled size
_ENTER_SECONDS, _STAR_INTERVAL = 0.35, 0.22  # seconds
_NO_DETAIL_OFFSET = 24  # moves the stars down when the card has no detail line
_STAR_SLOTS = ((-84, -30, 74), (0, -44, 94), (84, -30, 74))


class ResultCard:
    def __init__(
        self,
        context: Context,
        group: SpriteGroup,
        area: Rect,
        session: Session[Any],
        score: Score,
        has_scrim: bool,
    ) -> None:
        """`has_scrim` is whether the screen behind the card is dimmed."""
        self._context, self._group, self._session = context, group, session
        self._unit = min(context.view.scale * 1.1, area.width / 304, area.height / 330)
        self._x, self._y = area.x, area.y + 10 * self._unit
        self._score = score
        self._star_count = score.get_stars() if session.outcome == WON else 0
        self._theme = theme = context.theme
        scrim_color = theme.top + "d8" if theme.is_flat else theme.scrim_color
        self._scrim = (
            draw_gradient(group, context.view.bounds, scrim_color, scrim_color, Z_SCRIM)
            if has_scrim
            else None
        )
        role = "winPanel" if self._star_count else "losePanel"
        self._custom_image = context.get_image_shape(role, _WIDTH + 20, _HEIGHT + 30)
        self._is_flat = theme.is_flat and not self._custom_image
        self._text_style = (
            theme.outlined_style if self._custom_image else theme.get_label_style(theme.panel)
        )
        self._set_scrim_alpha(0)
        detail = self._get_detail_text()
        self._star_offset = 0 if detail else _NO_DETAIL_OFFSET
        # Separate images, so that a slow device can rasterize them over several frames.
        parts = (
            (self._draw_body(), 0),
            (self._draw_outcome_icon(), self._star_offset - 40),
            (self._draw_detail(detail) if detail else None, 38),
            (self._draw_title(), -122 if self._is_flat else -136),
        )
        self._parts = [
            (group.create_sprite_from_art(art, Z_CARD, self._unit), y) for art, y in parts if art
        ]
        color = theme.get_star_color(theme.panel)
        self._star_sprites = [
            group.create_sprite_from_art(
                VectorImage(draw_star(0, 0, size, color, theme.is_flat), 120, 120),
                Z_CARD + 1,
                self._unit,
            )
            for _, _, size in _STAR_SLOTS[: self._star_count]
        ]

    def add_buttons(self, actions: list[tuple[str, str, Callable[[], None]]]) -> list[Button]:
        """Create a button for each (name, text key, callback) of `actions`, from right to left.

        The first displays its text, and the others an icon.
        """
        size = max(54 * self._unit, self._context.view.button_size * 0.85, min(44, 66 * self._unit))
        gap, y = 8 * self._unit, self._y + 136 * self._unit - size * 0.62
        primary_width = min(200 * self._unit, 268 * self._unit - (len(actions) - 1) * (size + gap))
        right = self._x + (primary_width + (len(actions) - 1) * (size + gap)) / 2
        buttons: list[Button] = []
        for name, key, action in actions:
            width = size if buttons else primary_width
            button = Button(
                self._context,
                self._group,
                name,
                Rect(right - width / 2, y, width, size),
                Z_CARD + 1,
                action,
            )
            if buttons:
                button.set_style(self._theme.button, name)
            else:
                button.set_style(self._theme.cta, "", self._context.get_text(key))
            buttons.append(button)
            right -= width + gap
        return buttons

    def show(self) -> None:
        """Display the card in its final state, with no animation."""
        self._set_scrim_alpha(1)
        self._set_transform(1, 1)
        for index, sprite in enumerate(self._star_sprites):
            sprite.set_transform(*self._get_star_position(index))

    def animate_entrance(self, buttons: list[Button]) -> Animation:
        """Scale the card in, pop in `buttons`, and for a win add confetti and each star in turn."""
        group, animator = self._group, self._group.animator
        for button in buttons:
            if button.sprite:
                pop_in(group, button.sprite, button.rect.x, button.rect.y, 0.12)
        if self._star_count:
            emit_confetti(
                group,
                self._context.view.bounds,
                self._context.view.scale,
                _ENTER_SECONDS,
                self._context.get_confetti_colors(),
            )
        for index, sprite in enumerate(self._star_sprites):
            (x, y), delay = self._get_star_position(index), _ENTER_SECONDS + index * _STAR_INTERVAL
            pop_in(group, sprite, x, y, delay)
            emit_burst(group, x, y, 62 * self._unit, self._theme.accent, delay)
        scrim_alpha = 0.0
        for t in animator.iter_tween(_ENTER_SECONDS):
            if scrim_alpha < 1:  # each alpha change redraws the whole screen
                scrim_alpha = min(1, t * 2.5)
                self._set_scrim_alpha(scrim_alpha)
            self._set_transform(0.6 + 0.4 * ease_out_back(t), min(1, t * 3))
            yield
        for _star in self._star_sprites:
            self._context.play_sound("star")
            for _ in animator.iter_tween(_STAR_INTERVAL):
                yield

    def _set_transform(self, scale: float, alpha: float) -> None:
        for sprite, y in self._parts:
            sprite.set_transform(self._x, self._y + y * scale * self._unit, scale, 0, alpha)

    def _get_star_position(self, index: int) -> tuple[float, float]:
        x, y, _ = _STAR_SLOTS[index]
        return self._x + x * self._unit, self._y + (y + self._star_offset) * self._unit

    def _set_scrim_alpha(self, alpha: float) -> None:
        if self._scrim:
            fit_strip(self._group, self._scrim, self._context.view.bounds, alpha)

    def _draw_body(self) -> VectorImage:
        color, width = self._theme.panel, _WIDTH - 12
        if self._custom_image:
            return VectorImage([self._custom_image], _WIDTH + 20, _HEIGHT + 30)
        if self._is_flat:
            card = create_box(0, -4, width, _HEIGHT + 16, 28, color)
            return VectorImage(
                [card, card[:6] + (self._text_style[0] + "24", 2)], width + 4, _HEIGHT + 28
            )
        face = create_vertical_gradient(-150, 141, 0, lighten_color(color, 0.2), 1, color)
        shapes = [
            create_box(0, 0, width, _HEIGHT, 34, darken_color(color, 0.45)),
            create_box(0, -4.5, width, _HEIGHT - 9, 34, lighten_color(color, 0.32)),
            create_box(0, -3.5, width - 6, _HEIGHT - 13, 31, face),
        ]
        return VectorImage(shapes, width + 2, _HEIGHT + 2)

    def _draw_outcome_icon(self) -> VectorImage:
        """Draw the empty star slots for a win, or a cross for a loss."""
        if not self._star_count:
            shadow = (
                [] if self._is_flat else [create_disc(0, -3, 42, darken_color(ALERT_COLOR, 0.45))]
            )
            return VectorImage(
                shadow
                + [create_disc(0, -8, 42, ALERT_COLOR)]
                + draw_icon("cross", WHITE, 0, -8, 62),
                90,
                104,
            )
        shapes = [] if self._is_flat else [create_glow(0, 0, 270, 130, "#ffffff30")]
        for x, y, size in _STAR_SLOTS:
            shapes += draw_star(
                x, y + 40, size, self._text_style[0] + "20" if self._is_flat else "#00001a55", True
            )
        return VectorImage(shapes, 270, 130)

    def _draw_detail(self, detail: str) -> VectorImage:
        text_bounds = Rect(0, 0, 256, 50)
        return VectorImage(
            layout_text(self._context.host, detail, text_bounds, 25, *self._text_style), 264, 60
        )

    def _draw_title(self) -> VectorImage:
        context, color = self._context, self._theme.accent if self._star_count else ALERT_COLOR
        text_style = self._text_style if self._is_flat else self._theme.get_label_style(color)
        title_shapes = layout_text(
            context.host,
            context.get_text(self._score.get_title_key()),
            Rect(0, -4, 212, 48),
            37,
            *text_style,
        )
        return VectorImage(
            ([] if self._is_flat else draw_bevel_box(240, 62, color, 24, 6)) + title_shapes, 254, 80
        )

    def _get_detail_text(self) -> str:
        """Return the reason for a loss, or a win's visible counters and its hint penalty."""
        session, context, text = self._session, self._context, self._context.get_text
        if not self._star_count:
            return text(str(session.outcome))
        scoring, lines = self._score.scoring, []
        if not context.is_hidden("moves"):
            counters = [text("score", session.get_move_count())]
            if scoring.counts_undos and not context.is_hidden("undo"):
                counters.append(text("undos", self._score.get_count()))
            elif scoring.par:
                counters.append(text("par", scoring.par))
            lines.append("    ".join(counters))
        if self._score.has_hint_penalty():
            lines.append(text("hintCost"))
        return "\n".join(lines)
