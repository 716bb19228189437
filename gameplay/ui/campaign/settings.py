"""The settings screen: preference switches and a legend of keyboard shortcuts."""

from collections.abc import Callable

from gameplay.graphics.host import Shape
from gameplay.graphics.icons import Glyph, draw_icon
from gameplay.graphics.rect import Rect, distribute_evenly
from gameplay.graphics.shapes import WHITE, create_box, create_disc, darken_color
from gameplay.graphics.sprites import Z_HUD, VectorImage
from gameplay.graphics.text_layout import layout_text
from gameplay.session.campaign_level_flow import CampaignLevelFlow
from gameplay.ui.campaign.screen import CampaignRouter, CampaignScreen
from gameplay.ui.context import Context

# Each preference's name, which is also its text key, and its icon.
_PREFERENCES = (("sound", "sound"), ("music", "music"), ("symbols", "heart"), ("idleHints", "hint"))
_KEY_LEGEND: tuple[tuple[str, Glyph], ...] = (
    ("Tab", "forward"),
    ("Enter", "play"),
    ("U", "undo"),
    ("H", "hint"),
    ("R", "restart"),
    ("M", "muted"),
    ("L", "levels"),
    ("Esc", "back"),
)
_WIDTH, _ROW_HEIGHT, _LEGEND_HEIGHT = 330, 68, 170  # unscaled


class SettingsScreen(CampaignScreen):
    name = "settings"

    def __init__(
        self, context: Context, router: CampaignRouter, level_flow: CampaignLevelFlow
    ) -> None:
        super().__init__(context, router)
        self._level_flow = level_flow

    def draw(self) -> None:
        view = self.context.view
        preferences = [
            preference for preference in _PREFERENCES if not self.context.is_hidden(preference[0])
        ]
        bounds, rows_height = (
            self.draw_header(self.context.get_text("settings")),
            len(preferences) * _ROW_HEIGHT,
        )
        if view.is_landscape:
            unit = min(
                bounds.width / (2 * _WIDTH + 50), bounds.height / (rows_height + 10), view.scale
            )
            x, legend_x = distribute_evenly(bounds.x, 2, (_WIDTH + 20) * unit)
            y = legend_y = bounds.y
        else:
            total_height = rows_height + _LEGEND_HEIGHT + 30
            unit = min(bounds.width / (_WIDTH + 24), bounds.height / total_height, view.scale * 1.1)
            x = legend_x = bounds.x
            y = (
                min(bounds.y - total_height * unit / 2, bounds.y - bounds.height / 2 + 30 * unit)
                + rows_height * unit / 2
            )
            legend_y = y + (rows_height + _LEGEND_HEIGHT + 30) * unit / 2
        for (name, glyph), row_y in zip(
            preferences, distribute_evenly(y, len(preferences), _ROW_HEIGHT * unit)
        ):
            face = self.group.get_image(name, unit, self._draw_switch, name, glyph)
            rect = Rect(x, row_y, _WIDTH * unit, (_ROW_HEIGHT - 8) * unit)
            self.add_button(name, rect, self._create_toggle_callback(name)).set_image(face)
        self.group.create_sprite_from_art(self._draw_key_legend(), Z_HUD, unit).set_transform(
            legend_x, legend_y
        )

    def _is_enabled(self, name: str) -> bool:
        if name == "idleHints":
            return self._level_flow.has_idle_hints()
        return self.progress.choices.get(name, True)

    def _create_toggle_callback(self, name: str) -> Callable[[], None]:
        def toggle() -> None:
            self.progress.set_choice(name, not self._is_enabled(name))
            self.context.sync_music()
            self._level_flow.apply_preferences()
            self.redraw()

        return toggle

    def _draw_switch(self, name: str, glyph: str) -> VectorImage:
        context, is_enabled, height = self.context, self._is_enabled(name), _ROW_HEIGHT - 8
        text_color, knob_x = context.theme.text, 133 if is_enabled else 105
        shapes = [self._create_background(height)] + draw_icon(glyph, text_color, -132, 0, 30)
        label_rect = Rect(-13, 0, 180, 48)
        # Idle hints are free while they are on by the variant's default.
        if name == "idleHints" and (not is_enabled or name in self.progress.choices):
            label_rect, note_rect = Rect(-13, -9, 180, 28), Rect(-13, 15, 180, 18)
            shapes += layout_text(
                context.host, context.get_text("hintCost"), note_rect, 15, text_color
            )
        shapes += layout_text(context.host, context.get_text(name), label_rect, 24, text_color)
        shapes += [
            create_box(119, 0, 64, 36, 18, context.theme.cta if is_enabled else text_color + "38"),
            create_disc(
                knob_x, 1.5, 14, darken_color(context.theme.cta, 0.5) if is_enabled else "#00001440"
            ),
            create_disc(knob_x, 0, 14, WHITE),
        ]
        return VectorImage(shapes, _WIDTH + 2, height + 2)

    def _draw_key_legend(self) -> VectorImage:
        context, booster = self.context, self._level_flow.game.booster
        text_color = context.theme.text
        keys = [key for key in _KEY_LEGEND if key[1] not in context.settings.hide]
        if booster:
            keys.insert(-3, (booster.key.upper(), booster.icon))
        shapes = [self._create_background(_LEGEND_HEIGHT)]
        shapes += layout_text(
            context.host, context.get_text("keys"), Rect(0, -62, 300, 26), 19, text_color
        )
        for index, (key, glyph) in enumerate(keys):
            x, y = 106 * (index % 3 - 1), 41 * (index // 3) - 24
            shapes.append(create_box(x - 15, y, 50, 30, 8, text_color + "90", 2))
            shapes += layout_text(context.host, key, Rect(x - 15, y, 42, 24), 16, text_color)
            shapes += draw_icon(glyph, text_color, x + 26, y, 22)
        return VectorImage(shapes, _WIDTH + 2, _LEGEND_HEIGHT + 2)

    def _create_background(self, height: float) -> Shape:
        theme = self.context.theme
        return create_box(
            0, 0, _WIDTH, height, 18, theme.lot if theme.has_background_image else theme.text + "16"
        )
