"""The screen after a campaign's last level: a trophy and the star total."""

from gameplay.graphics.effects import emit_confetti, pop_in
from gameplay.graphics.rect import Rect
from gameplay.graphics.shapes import (
    create_box,
    create_glow,
    create_horizontal_gradient,
    create_path,
    darken_color,
    lighten_color,
)
from gameplay.graphics.sprites import Z_HUD, VectorImage
from gameplay.graphics.widgets import draw_star
from gameplay.ui.campaign.screen import CampaignRouter, CampaignScreen
from gameplay.ui.context import Context

_GOLD = "#ffc42e"
_CUP_PATH = "M-62-88H62V-40C62 4 34 26 12 32V58H-12V32C-34 26-62 4-62-40Z"
_HANDLES_PATH = "M-62-68H-92C-92-28-78-10-50-4M62-68H92C92-28 78-10 50-4"


class EndingScreen(CampaignScreen):
    name = "ending"
    default_target = "levels"

    def __init__(self, context: Context, router: CampaignRouter, game: str) -> None:
        super().__init__(context, router)
        self._levels = context.get_levels(game)
        self._has_played_effects = False

    def draw(self) -> None:
        context, group, safe = self.context, self.group, self.context.view.safe
        if context.view.is_landscape:
            ui_scale = min(safe.width / 700, safe.height / 340)
            trophy_x, trophy_y, x, y = (
                safe.x - 180 * ui_scale,
                safe.y,
                safe.x + 150 * ui_scale,
                safe.y,
            )
        else:
            ui_scale = min(safe.width / 360, safe.height / 600)
            trophy_x, trophy_y, x, y = (
                safe.x,
                safe.y - 140 * ui_scale,
                safe.x,
                safe.y + 130 * ui_scale,
            )
        trophy = group.create_sprite_from_art(_draw_trophy(), Z_HUD, ui_scale * 1.1).set_transform(
            trophy_x, trophy_y
        )
        self.draw_heading(
            context.get_text("ending"),
            Rect(x, y - 80 * ui_scale, 330 * ui_scale, 96 * ui_scale),
            44 * ui_scale,
        )
        star_text = f"{self.progress.get_total_stars(self._levels)} / {3 * len(self._levels)}"
        theme = context.theme
        shapes = draw_star(-88, -2, 46, theme.get_star_color(theme.bottom), theme.is_flat)
        shapes += context.layout_caption(star_text, Rect(22, 0, 160, 44), 34)
        group.create_sprite_from_art(VectorImage(shapes, 240, 60), Z_HUD, ui_scale).set_transform(
            x, y + 5 * ui_scale
        )
        rect = Rect(
            x, y + 90 * ui_scale, 230 * ui_scale, max(context.view.button_size, 62 * ui_scale)
        )
        self.add_button("levels", rect, self._open_levels).set_style(
            context.theme.cta, "", context.get_text("levels")
        )
        if not self._has_played_effects:
            self._has_played_effects = True
            context.play_sound("win")
            pop_in(group, trophy, trophy_x, trophy_y)
            emit_confetti(
                group, context.view.bounds, context.view.scale, 0.2, context.get_confetti_colors()
            )

    def _open_levels(self) -> None:
        self.router.open_picker(self._levels.game, len(self._levels) - 1)


def _draw_trophy() -> VectorImage:
    outline_color = darken_color(_GOLD, 0.55)
    gold = create_horizontal_gradient(
        -62,
        62,
        0,
        _GOLD,
        0.28,
        lighten_color(_GOLD, 0.65),
        0.6,
        _GOLD,
        1,
        darken_color(_GOLD, 0.25),
    )
    shapes = [
        create_glow(0, -10, 290, 290, _GOLD + "40"),
        create_path(_HANDLES_PATH, outline_color, 20),
        create_path(_HANDLES_PATH, _GOLD, 11),
        create_path(_CUP_PATH, outline_color, 9),
        create_path(_CUP_PATH, gold),
        create_box(0, -88, 148, 22, 11, outline_color),
        create_box(0, -89, 140, 15, 8, gold),
        create_box(0, 60, 76, 20, 8, outline_color),
        create_box(0, 59, 68, 13, 6, gold),
        create_box(0, 84, 128, 36, 10, darken_color("#7a4a2b", 0.5)),
        create_box(0, 81, 122, 28, 8, "#7a4a2b"),
        create_box(0, 81, 56, 12, 4, gold),
    ]
    return VectorImage(shapes + draw_star(0, -34, 66, lighten_color(_GOLD, 0.5), False), 300, 300)
