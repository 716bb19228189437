"""The menu: a card for each game."""

from gameplay.graphics.icons import draw_icon
from gameplay.graphics.rect import Rect, distribute_evenly
from gameplay.graphics.shapes import (
    create_box,
    create_disc,
    create_glow,
    create_vertical_gradient,
    darken_color,
    lighten_color,
)
from gameplay.graphics.sprites import VectorImage
from gameplay.graphics.text_layout import layout_text
from gameplay.graphics.widgets import draw_bevel_box
from gameplay.ui.buttons import bind_mute_icon
from gameplay.ui.campaign.screen import CampaignScreen
from gameplay.ui.skin import load_skin

_WIDTH, _HEIGHT, _GAP = 330, 280, 22  # a card's unscaled size, and the spacing


class MenuScreen(CampaignScreen):
    name = "menu"
    theme_name = ""

    def draw(self) -> None:
        context, view = self.context, self.context.view
        games, safe = context.settings.games, view.safe
        column_count, row_count = (len(games), 1) if view.is_landscape else (1, len(games))
        header_height = max(
            view.button_size + 2 * view.gap, safe.height * (0.24 if view.is_landscape else 0.18)
        )
        available_height = safe.height - header_height - view.gap
        unit = min(
            safe.width / (_WIDTH + _GAP) / column_count,
            available_height / (_HEIGHT + _GAP) / row_count,
        )
        unit = min(unit, view.scale * 1.05)
        center_y = view.top + header_height + available_height / 2
        xs = distribute_evenly(safe.x, column_count, (_WIDTH + _GAP) * unit)
        ys = distribute_evenly(center_y, row_count, (_HEIGHT + _GAP) * unit)
        for index, game in enumerate(games):
            self._draw_card(game, xs[index % column_count], ys[index // column_count], unit)
        title_y = (view.top + ys[0] - _HEIGHT * unit / 2) / 2
        corner_size = view.button_size + 2 * view.gap
        self._draw_title(
            Rect(safe.x, title_y + view.gap / 2, safe.width - 2 * corner_size, header_height * 0.8)
        )
        mute_rect = Rect(
            view.right - corner_size / 2,
            view.top + corner_size / 2,
            view.button_size,
            view.button_size,
        )
        if not context.is_hidden("mute"):
            bind_mute_icon(
                context, self.group, self.add_button("mute", mute_rect, context.toggle_mute)
            )

    def _draw_title(self, rect: Rect) -> None:
        context = self.context
        if not (context.draw_image(self.group, "logo", rect) or context.is_hidden("title")):
            self.draw_heading(context.get_text("title"), rect, 52 * context.view.scale)

    def _draw_card(self, game: str, x: float, y: float, unit: float) -> None:
        context = self.context
        level_index = self.progress.get_first_unsolved_index(context.get_levels(game))
        face = self.group.get_image(game, unit, self._draw_card_face, game, level_index, unit)
        button = self.add_button(
            f"game:{game}",
            Rect(x, y, _WIDTH * unit, _HEIGHT * unit),
            lambda: self.router.open_level(game, level_index),
        )
        button.set_image(face)

    def _draw_card_face(self, game: str, level_index: int, unit: float) -> VectorImage:
        context, theme = self.context, self.context.theme
        skin = load_skin(
            context.get_skin_entry(game, context.get_levels(game).get_level(level_index))
        )
        size = unit * 0.88
        thumbnail = self.group.get_image(
            f"{game} thumbnail", size, skin.draw_thumbnail, context, self.group, size
        )
        text_style, bevel_height = theme.get_label_style(theme.button), 0 if theme.is_flat else 9
        shapes = draw_bevel_box(_WIDTH, _HEIGHT, theme.button, 32, bevel_height)
        shapes.append(
            create_box(
                0,
                -37,
                308,
                184,
                23,
                create_vertical_gradient(-130, 55, 0, theme.top, 1, theme.bottom),
            )
        )
        if bevel_height:
            shapes += [
                create_glow(0, -37, 300, 180, lighten_color(theme.top, 0.35) + "50"),
                create_box(0, -37, 308, 184, 23, darken_color(theme.button, 0.6) + "90", 2),
                create_disc(122, 96, 28, darken_color(theme.cta, 0.42)),
            ]
        shapes += [
            ("stamp", thumbnail, 0, -37, 0),
            create_disc(122, 96 - bevel_height / 2, 28, theme.cta),
        ]
        shapes += draw_icon(
            "play", theme.get_label_style(theme.cta, True)[0], 123, 96 - bevel_height / 2, 34
        )
        shapes += layout_text(
            context.host, context.get_text(game), Rect(-32, 80, 232, 38), 30, *text_style
        )
        level_text = context.get_text("level", level_index + 1)
        shapes += layout_text(context.host, level_text, Rect(-32, 111, 232, 24), 19, *text_style)
        return VectorImage(shapes, _WIDTH + 36, _HEIGHT + 40)
