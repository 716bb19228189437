"""`endCard.style: "overlay"`: the end card as a panel beside the final board."""

from gameplay.graphics.shapes import create_box, lighten_color
from gameplay.graphics.sprites import Z_CARD, VectorImage
from gameplay.ui.ad.end_card import END_BUTTONS, EndCard
from gameplay.ui.backdrop import draw_background
from gameplay.ui.layers import Layer
from gameplay.ui.layout import FILL, FIT, Box, Column, Layout, Row
from gameplay.ui.theme import TextStyle

# Flags: "header" is set if there is a title, and "pair" if there are both a logo and an icon.
_OVERLAY_PANEL = (
    [
        Row(
            [
                Box("icon", 84, 84),
                Box("logo", 190, 88, when="pair"),
                Box("logo", 124, 88, when="!pair"),
                Column([Box("title", FILL, 42), Box("headline", FILL, 46)], when="header"),
                Box("headline", when="!header !pair"),
            ],
            width=290,
            height=88,
            gap=12,
            margin=(14, 0, 0, 0),
        ),
        Box("headline", 290, 46, margin=(4, 0, 0, 0), when="pair !header"),
        Box("", 0, 14),
    ]
    + END_BUTTONS
    + [Box("", 0, 22)]
)
OVERLAY_PORTRAIT = Layout(
    Column(
        [
            Box("board", margin=((8, 33), 8, 8, 8)),
            Column(_OVERLAY_PANEL, "panel", width=330, height=FIT, margin=(0, 0, 12, 0)),
        ]
    ),
    (346, 660),
)
OVERLAY_LANDSCAPE = Layout(
    Row(
        [
            Column(_OVERLAY_PANEL, "panel", width=330, height=FIT, margin=(25, 0, 0, 8)),
            Box("board", margin=(8, (8, 33), 8, 8)),
        ]
    ),
    (750, 390),
)


class OverlayCard(EndCard):
    layouts = (OVERLAY_PORTRAIT, OVERLAY_LANDSCAPE)
    content_z = Z_CARD + 1

    def _get_parts(self) -> dict[str, int]:
        parts = super()._get_parts()
        parts["board"], parts["logo"], parts["header"] = 1, parts["brand"], parts["title"]
        parts["pair"] = parts["logo"] and parts["icon"] and not parts["title"]
        return parts

    def _draw_backdrop(self) -> None:
        super()._draw_backdrop()
        self.layers["board"].attach(self.draw_last_board)
        self.layers["panel"].attach(self._draw_panel)

    def _draw_background(self, layer: Layer) -> None:
        if "endCard" in self.context.settings.images:
            draw_background(self.context, layer, "endCard")
        else:
            self.play_screen.draw_background(layer)

    def _draw_panel(self, layer: Layer) -> None:
        theme, unit, (_, _, width, height) = self.context.theme, self._unit, layer.rect
        border_color = theme.text + "24" if theme.is_flat else lighten_color(theme.panel, 0.3)
        shapes = [
            create_box(0, 0, width, height, 30 * unit, theme.panel),
            create_box(0, 0, width, height, 30 * unit, border_color, 3 * unit),
        ]
        layer.draw_art(VectorImage(shapes, width + 6 * unit, height + 6 * unit), Z_CARD)

    def _get_text_style(self, is_title: bool) -> tuple[float, TextStyle]:
        theme, parts = self.context.theme, self._parts
        size = 34 if is_title else 23 if parts["header"] else 26 if parts["pair"] else 32
        return size, theme.get_label_style(theme.panel)
