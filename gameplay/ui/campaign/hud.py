"""The full game's HUD, with the level's number, par and stars."""

from gameplay.core.values import parse_int
from gameplay.graphics.icons import draw_icon
from gameplay.graphics.rect import Rect
from gameplay.graphics.shapes import WHITE, create_box, create_path
from gameplay.graphics.sprites import Z_HUD, Sprite, SpriteGroup, VectorImage
from gameplay.graphics.text_layout import layout_text
from gameplay.graphics.widgets import draw_star
from gameplay.session.level_flow import LevelFlow
from gameplay.ui.campaign.screen import create_hard_mark
from gameplay.ui.context import Context
from gameplay.ui.layer_list import LayerList
from gameplay.ui.layers import Layer
from gameplay.ui.screens.hud import Hud
from gameplay.ui.theme import TextStyle

_AT_MOST_SIGN = "M3-6L-4-2.5 3 1M-4 5.5H3"
_HARD_BANNER_COLOR = "#dc1f3a"
_BADGE_COLOR, _BADGE_STAR_COLOR = "#262047", "#ffc933"


class CampaignHud(Hud):
    """The stars use the last chip, and a par the chip before it."""

    def __init__(self, context: Context, group: SpriteGroup, level_flow: LevelFlow) -> None:
        super().__init__(context, group, level_flow)
        self._score = level_flow.score
        self._has_score_chips = not context.is_hidden("moves")
        if self._has_score_chips:
            self._chip_count += 2 if self._score.scoring.par else 1
        self._star_count: int | None = None
        self._star_band: Sprite | None = None
        self._cost_badge: Sprite | None = None

    def draw(self, layers: LayerList) -> None:
        super().draw(layers)
        if not self._context.is_hidden("title"):
            self._draw_title(layers["level"].rect)
        if not self._context.is_hidden("hint"):
            self._draw_cost_badge(layers["hint"].rect)

    def _draw_cost_badge(self, button_rect: Rect) -> None:
        """Create a minus sign and a star, which `update` puts on the corner of `button_rect`."""
        shapes = [
            create_box(0, 0, 32, 19, 9.5, WHITE),
            create_box(0, 0, 30, 17, 8.5, _BADGE_COLOR),
            create_box(-7, 0.5, 7, 2.4, 1.2, WHITE),
        ] + draw_star(4.5, 0.3, 13, _BADGE_STAR_COLOR, True)
        self._cost_badge = self._group.create_sprite_from_art(
            VectorImage(shapes, 34, 21), Z_HUD + 2, min(button_rect.width, button_rect.height) / 54
        )

    def update(self) -> None:
        super().update()
        self._update_star_band()
        if self._cost_badge:
            hint = self._layers["hint"]
            (x, y, width, height), size = hint.rect, min(hint.rect.width, hint.rect.height)
            alpha = int(hint.is_visible and self._score.can_hint_cost_star())
            self._cost_badge.set_transform(
                x + width / 2 - size * 0.22, y - height / 2 + size * 0.06, alpha=alpha
            )

    def get_message(self, tutorial_text: str) -> tuple[str, str]:
        session, theme, text = self._session, self._context.theme, self._context.get_text
        banner_color = theme.button if theme.is_flat else theme.panel
        if tutorial_text:
            return tutorial_text, banner_color
        if self._level_flow.hints.is_showing_requested_hint() and self._score.has_hint_penalty():
            return text("hintCost"), banner_color
        if "teach" in session.level:
            return text(session.level["teach"]), banner_color
        if session.level.get("hard") and not session.get_move_count():
            return text("hard"), _HARD_BANNER_COLOR
        key, goal = session.puzzle.get_help_text(session.initial_state)
        has_help = self._level_flow.is_first or goal or not session.get_move_count()
        return self._get_headline_text(text(key, goal) if has_help else ""), ""

    def _get_plain_text_style(self) -> tuple[float, TextStyle]:
        theme = self._context.theme
        return 18, (
            theme.bar_text,
            None,
        ) if self._context.view.is_landscape else theme.caption_style

    def _draw_counters(self, layer: Layer) -> None:
        super()._draw_counters(layer)
        context, par, self._star_count = self._context, self._score.scoring.par, None
        if self._has_score_chips and par and layer.is_visible:
            rect = self._chip_rects[-2]
            bounds = Rect(0, 0, rect.width * 0.9, rect.height * 0.72)
            text = context.get_text("par", par)
            shapes = layout_text(context.host, text, bounds, 99, self._get_chip_color())
            self._draw_chip(rect, VectorImage(shapes, rect.width, rect.height), 1)
        self._update_star_band()

    def _update_star_band(self) -> None:
        star_count = self._score.get_stars()
        if self._has_score_chips and self._chip_rects and star_count != self._star_count:
            rect = self._chip_rects[-1]
            self._star_count, scale = star_count, min(rect.height / 26, rect.width / 96)
            self._layers["moves"].group.remove(self._star_band)
            art = self._create_star_band(star_count, rect.width / scale, rect.height / scale)
            self._star_band = self._draw_chip(rect, art, scale)

    def _draw_title(self, rect: Rect) -> None:
        context, level = self._context, self._session.level
        number = parse_int(level.get("name")) if len(self._level_flow.levels) == 1 else None
        text, size = (
            context.get_text("level", number or self._level_flow.level_index + 1),
            rect.height,
        )
        mark_width = size * 0.9 if level.get("hard") else 0
        bounds = Rect(mark_width / 2, 0, rect.width - mark_width, size)
        shapes = layout_text(context.host, text, bounds, 99, context.theme.bar_text)
        self._group.create_sprite_from_art(
            VectorImage(shapes, rect.width + 8, size + 8), Z_HUD
        ).set_transform(rect.x, rect.y)
        if mark_width:
            text_width = context.host.measure_text(shapes[0][1]) * shapes[0][4]
            mark = self._group.create_sprite_from_art(create_hard_mark(), Z_HUD, size / 54)
            mark.set_transform(rect.x - text_width / 2 - size * 0.08, rect.y)

    def _create_star_band(self, star_count: int, width: float, height: float) -> VectorImage:
        """Draw `star_count` filled stars of three, and the move or undo limit that earns them."""
        context, scoring = self._context, self._score.scoring
        theme, color = context.theme, self._get_chip_color()
        limit = str(scoring.three_star_limit if star_count == 3 else scoring.two_star_limit)
        icon_width, text_width = 17 * scoring.counts_undos, min(len(limit) * 9.5, width - 70)
        sign_width = 0 if limit == "0" else 12
        x = 8 - (49 + (2 + sign_width + icon_width + text_width if star_count > 1 else 0)) / 2
        shapes = []
        for index in range(3):
            star_color = theme.meter if index < star_count else color + "38"
            shapes += draw_star(x + 16 * index, 0.5, 17, star_color, True)
        if star_count > 1:
            shapes += draw_icon("undo", color, x + 52, 0, 14) if icon_width else []
            shapes += (
                [create_path(_AT_MOST_SIGN, color, 1.8, x + 50 + icon_width)] if sign_width else []
            )
            bounds = Rect(x + 44 + sign_width + icon_width + text_width / 2, 0, text_width + 2, 20)
            shapes += layout_text(context.host, limit, bounds, 17, color)
        return VectorImage(shapes, width, height)

    def _draw_chip(self, rect: Rect, art: VectorImage, scale: float) -> Sprite:
        color = self._get_chip_color() + "1c"
        art.shapes.insert(0, create_box(0, 0, art.width, art.height, art.height * 0.4, color))
        sprite = self._layers["moves"].group.create_sprite_from_art(art, Z_HUD, scale)
        return sprite.set_transform(rect.x, rect.y)
