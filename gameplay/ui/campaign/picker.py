"""The level picker: pages of tiles, with the stars earned on each."""

from collections.abc import Callable

from gameplay.core.colors import lerp_color
from gameplay.graphics.icons import draw_icon
from gameplay.graphics.rect import Rect, create_rect_from_edges, distribute_evenly
from gameplay.graphics.shapes import create_box
from gameplay.graphics.sprites import Z_HUD, VectorImage
from gameplay.graphics.text_layout import layout_text
from gameplay.graphics.widgets import draw_bevel_box, draw_star
from gameplay.ui.buttons import Button
from gameplay.ui.campaign.screen import CampaignRouter, CampaignScreen, create_hard_mark
from gameplay.ui.context import Context


class PickerScreen(CampaignScreen):
    name = "levels"

    def __init__(
        self, context: Context, router: CampaignRouter, game: str, level_index: int
    ) -> None:
        super().__init__(context, router)
        self._levels = context.get_levels(game)
        # The displayed page is the one that contains `_visible_index`.
        self._playing_index = self._visible_index = level_index
        self.default_target = f"level:{level_index + 1}"

    def draw(self) -> None:
        view = self.context.view
        bar_height = view.button_size + 2.5 * view.gap
        area = create_rect_from_edges(
            view.left, view.top + bar_height, view.right, view.bottom - bar_height
        ).inflate(-view.gap / 2)
        column_count = max(1, min(8, int(area.width / (view.button_size * 1.55))))
        row_count = max(
            1, min(6, int(area.height / min(area.width / column_count, view.button_size * 1.5)))
        )
        pitch = min(area.width / column_count, area.height / row_count, view.button_size * 1.9)
        page_size = column_count * row_count
        first_index = self._visible_index // page_size * page_size
        tile_count = min(page_size, len(self._levels) - first_index)
        xs = distribute_evenly(area.x, min(column_count, len(self._levels)), pitch)
        ys = distribute_evenly(area.y, min(row_count, -(-len(self._levels) // column_count)), pitch)
        unsolved_index = self.progress.get_first_unsolved_index(self._levels)
        for index in range(tile_count):
            rect = Rect(
                xs[index % column_count], ys[index // column_count], pitch * 0.88, pitch * 0.88
            )
            self._draw_tile(first_index + index, unsolved_index, rect)
        self._draw_pager(first_index, page_size, view.bottom - bar_height / 2)
        self.draw_header(self.context.get_text("levels"))
        self._draw_total(view.top + bar_height / 2)

    def _draw_total(self, y: float) -> None:
        context, view = self.context, self.context.view
        ui_scale = view.scale
        total = str(self.progress.get_total_stars(self._levels))
        shapes = [create_box(0, 0, 94, 38, 19, context.theme.text + "1c")] + draw_star(
            -27, -1, 28, context.theme.get_star_color(context.theme.top), context.theme.is_flat
        )
        shapes += context.layout_caption(total, Rect(15, 0, 50, 30), 22)
        self.group.create_sprite_from_art(
            VectorImage(shapes, 96, 40), Z_HUD, ui_scale
        ).set_transform(view.right - 57 * ui_scale, y)

    def _draw_pager(self, first_index: int, page_size: int, y: float) -> None:
        """Draw the page number and the previous and next buttons, if there are several pages."""
        context, view = self.context, self.context.view
        page_count, button_size = -(-len(self._levels) // page_size), view.button_size
        if page_count == 1:
            return
        for name, glyph, direction in (("previousPage", "back", -1), ("nextPage", "forward", 1)):
            rect = Rect(view.safe.x + direction * button_size * 1.8, y, button_size, button_size)
            on_press = self._create_page_callback(
                (first_index + direction * page_size) % (page_count * page_size)
            )
            self.add_button(name, rect, on_press).set_style(context.theme.button, glyph)
        label_bounds = Rect(0, 0, button_size * 2.3, button_size)
        label = context.layout_caption(
            f"{first_index // page_size + 1} / {page_count}", label_bounds, button_size * 0.44
        )
        self.group.create_sprite_from_art(
            VectorImage(label, label_bounds.width, button_size), Z_HUD
        ).set_transform(view.safe.x, y)

    def _draw_tile(self, level_index: int, unsolved_index: int, rect: Rect) -> None:
        group, unit = self.group, rect.width / 100
        star_count = self.progress.get_stars(self._levels, level_index)
        if not star_count and level_index != unsolved_index:
            group.create_sprite(
                group.get_image("locked", unit, self._draw_locked_tile), Z_HUD
            ).set_transform(rect.x, rect.y)
            foreground_color, outline_color = self.context.theme.text + "80", None
        else:
            color = self.context.theme.button if star_count else self.context.theme.cta
            face = group.get_image(
                f"tile {star_count}", unit, self._draw_unlocked_tile, color, star_count
            )
            self.buttons.append(
                Button(
                    self.context,
                    group,
                    f"level:{level_index + 1}",
                    rect,
                    Z_HUD,
                    self._create_open_callback(level_index),
                ).set_image(face)
            )
            foreground_color, outline_color = self.context.theme.get_label_style(color)
        if level_index == self._playing_index:
            ring = VectorImage(
                [create_box(0, 0, 108, 108, 28, self.context.theme.highlight_color, 6)], 116, 116
            )
            group.create_sprite_from_art(ring, Z_HUD + 1, unit).set_transform(rect.x, rect.y)
        if self._levels.is_hard(level_index):
            flame = group.create_sprite(group.get_image("hard", unit, create_hard_mark), Z_HUD + 2)
            flame.set_transform(rect.x + 38 * unit, rect.y - 38 * unit)
        number = layout_text(
            self.context.host,
            str(level_index + 1),
            Rect(0, 0, 78, 50),
            42,
            foreground_color,
            outline_color,
        )
        group.create_sprite_from_art(VectorImage(number, 90, 60), Z_HUD + 1, unit).set_transform(
            rect.x, rect.y - 15 * unit
        )

    def _draw_unlocked_tile(self, color: str, star_count: int) -> VectorImage:
        theme = self.context.theme
        shapes = draw_bevel_box(100, 100, color, 24, 0 if theme.is_flat else 8)
        foreground_color = theme.get_label_style(color, True)[0]
        if not star_count:
            return VectorImage(shapes + draw_icon("play", foreground_color, 0, 23, 28), 124, 128)
        for index in range(3):
            paint = theme.get_star_color(color) if index < star_count else "#00001a40"
            shapes += draw_star(
                27 * index - 27, 22, 27, paint, theme.is_flat or index >= star_count
            )
        return VectorImage(shapes, 124, 128)

    def _draw_locked_tile(self) -> VectorImage:
        theme = self.context.theme
        background_color = theme.lot + "d0" if theme.has_background_image else theme.text + "14"
        foreground_color = lerp_color(theme.text, theme.lot, 0.55)
        return VectorImage(
            [create_box(0, 0, 100, 100, 24, background_color)]
            + draw_icon("lock", foreground_color, 0, 25, 28),
            102,
            102,
        )

    def _create_open_callback(self, level_index: int) -> Callable[[], None]:
        return lambda: self.router.open_level(self._levels.game, level_index)

    def _create_page_callback(self, level_index: int) -> Callable[[], None]:
        def show_page() -> None:
            self._visible_index = level_index
            self.redraw()

        return show_page
