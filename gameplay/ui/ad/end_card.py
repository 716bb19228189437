"""The last screen of an ad: logo, install button and replay."""

import math
from collections.abc import Callable

from gameplay.core.values import Json
from gameplay.graphics.effects import pop_in
from gameplay.graphics.rect import Rect
from gameplay.graphics.shapes import create_glow, create_path, lighten_color
from gameplay.graphics.sprites import Z_BACKGROUND, Z_HUD, Z_TOP, VectorImage
from gameplay.graphics.text_layout import layout_text
from gameplay.ui.ad.play import AdPlayScreen, create_install_button
from gameplay.ui.backdrop import draw_background
from gameplay.ui.buttons import LayerButton, bind_mute_icon
from gameplay.ui.context import Context
from gameplay.ui.layer_list import LayerList
from gameplay.ui.layers import Layer, resolve_rect
from gameplay.ui.layout import (
    BUTTON,
    FIT,
    RESERVED_CORNER_SIZE,
    Box,
    Column,
    Layout,
    Row,
    get_overlap_area,
)
from gameplay.ui.screens.screen import Screen
from gameplay.ui.skin import load_skin
from gameplay.ui.theme import TextStyle

FINAL_BOARD = Layout(
    Column(
        [
            Box("board", margin=((8, 33), 8, 8, 8)),
            Box("cta", 250, BUTTON, margin=(0, 8, 16, 8)),
        ]
    )
)

END_BUTTONS = [
    Box("cta", 280, (72, 48)),
    Row(
        [Box("replay", 160, (50, 44)), Box("mute", (50, 44), (50, 44))],
        height=FIT,
        gap=10,
        margin=(16, 0, 0, 0),
    ),
]
# Flags: "brand" is set if the variant has a logo, and "header" if a title or an icon is above the
# headline. An icon takes the place of a missing logo.
_END_ART = [Box("logo", 300, 200), Box("icon", 180, 180, margin=(10, 0, 10, 0), when="!brand")]
_END_TEXTS = [
    Box("icon", 88, 88, margin=(0, 0, 12, 0), when="brand"),
    Box("title", 320, 70),
    Box("headline", 316, 52, margin=(0, 0, 16, 0), when="header"),
    Box("headline", 320, 92, margin=(0, 0, 18, 0), when="!header"),
]
END_PORTRAIT = Layout(
    Column(_END_ART + [Box("", 0, 22)] + _END_TEXTS + END_BUTTONS, margin=(20, 0, 0, 0)), (360, 620)
)
END_LANDSCAPE = Layout(
    Row(
        [
            Column(_END_ART + [Box("", 0, 0)], width=350),
            Column(_END_TEXTS + END_BUTTONS, width=350, margin=(10, 0, 10, 0)),
        ]
    ),
    (720, 370),
)


class EndCard(Screen):
    name = "end"
    layers: LayerList
    layouts = (END_PORTRAIT, END_LANDSCAPE)
    content_z = Z_HUD  # of the images and the texts

    def __init__(
        self, context: Context, play_screen: AdPlayScreen, on_replay: Callable[[], None]
    ) -> None:
        super().__init__(context)
        self._on_replay = on_replay
        self.play_screen, level_flow = play_screen, play_screen.level_flow
        self.layers = self._create_layers()
        is_lost = level_flow.session.outcome or level_flow.hints.is_dead_end
        key_suffix = "Won" if level_flow.is_won() else "Lost" if is_lost else ""
        self.headline = context.get_text("endTitle" + key_suffix)

    def draw(self) -> None:
        context, layers = self.context, self.layers
        layout, self._parts = self.layouts[context.view.is_landscape], self._get_parts()
        self._unit = layout.get_unit(context.view)
        rects = layout.resolve(context.view, self._parts)
        self._move_covered_buttons(rects)
        layers.arrange(self.group, rects)
        self._draw_backdrop()
        for layer_id, draw in (
            ("logo", self._draw_logo),
            ("icon", self._draw_logo),
            ("title", self._draw_title),
            ("headline", self._draw_headline),
        ):
            if self._parts[layer_id]:
                layers[layer_id].attach(draw)
        self._draw_buttons()

    def draw_last_board(self, layer: Layer) -> None:
        """Draw the final state of the board. It takes no input."""
        self.play_screen.draw_board_panel(layer)
        self.play_screen.board.controller.selected = None
        self.play_screen.board.draw(layer.group.create_child(), layer.rect)

    def describe(self) -> Json:
        session = self.play_screen.session
        state = session.puzzle.describe(session.state)
        return {"state": state, "skin": self.play_screen.board.skin_entry.name}

    def _create_layers(self) -> LayerList:
        return LayerList(self.context, "endCard", self.play_screen.level_flow)

    def _get_parts(self) -> dict[str, int]:
        """Return the parts and flags for `Layout.resolve`."""
        context, layers = self.context, self.layers
        has_logo, has_icon = layers.has_image("logo"), layers.has_image("icon")
        # A logo includes the app's name.
        needs_title = (
            not has_logo or layers.is_placed("title") or "text" in layers.get_props("title")
        )
        has_title = needs_title and not context.is_hidden("title")
        return {
            "logo": has_logo or not has_icon,  # with neither, it holds the skin's thumbnail
            "brand": has_logo,
            "icon": has_icon,
            "title": has_title,
            "header": has_title or (has_logo and has_icon),
            "headline": 1,
            "cta": 1,
            "replay": context.settings.end_after_levels > 0 and not layers.is_removed("replay"),
            "mute": not layers.is_removed("mute"),
        }

    def _move_covered_buttons(self, rects: dict[str, Rect]) -> None:
        """Move an unplaced `replay` or `mute` in `rects` out from under the scene's placed parts.

        It takes the first free position of: below `cta`, the default row of `cta`, and the corners
        that no network reserves.
        """
        view, layers = self.context.view, self.layers
        placed_rects = {
            layer_id: resolve_rect(view, rect, layers.get_props(layer_id))
            for layer_id, rect in rects.items()
            if layer_id != "panel" and layers.get_props(layer_id).get("visible", True)
        }
        for name in ("replay", "mute"):
            if name not in placed_rects or layers.is_placed(name):
                continue
            x, y, width, height = placed_rects.pop(name)
            cta, margin = placed_rects.get("cta", view.safe), 1.5 * view.gap
            left, right = view.left + margin + width / 2, view.right - margin - width / 2
            top, bottom = (
                view.top + RESERVED_CORNER_SIZE + height / 2,
                view.bottom - margin - height / 2,
            )
            below_cta = min(bottom, cta.y + (cta.height + height) / 2 + margin)
            positions = [
                (x, y),
                (x, below_cta),
                (x, rects["cta"].y),
                (right, bottom),
                (left, bottom),
                (right, top),
                (left, top),
            ]
            for x, y in positions:
                rect = Rect(x, y, width, height)
                if not any(get_overlap_area(rect, other) for other in placed_rects.values()):
                    rects[name] = rect
                    break
            placed_rects[name] = rects[name]

    def _draw_backdrop(self) -> None:
        """Draw all that is behind the logo, the texts and the buttons."""
        self.layers["background"].attach(self._draw_background)

    def _draw_background(self, layer: Layer) -> None:
        theme, art_layer = (
            self.context.theme,
            self.layers["logo" if self._parts["logo"] else "icon"],
        )
        self._has_cover = draw_background(self.context, layer, "endCard")
        has_art = art_layer.props.get("visible", True)
        if layer.is_visible and has_art and not (self._has_cover or theme.is_flat):
            rays = _draw_rays(theme.accent if theme.is_light else lighten_color(theme.top, 0.6))
            sprite = layer.group.create_sprite_from_art(rays, Z_BACKGROUND + 2, self._unit)
            sprite.set_transform(art_layer.rect.x, art_layer.rect.y)

    def _draw_logo(self, layer: Layer) -> None:
        """Draw the layer's image, or else the skin's thumbnail unless the background has art."""
        if not layer.is_visible:
            return
        context, group, (x, y, width, height) = self.context, layer.group, layer.rect
        art, unit = layer.create_face(layer.id), 1.0
        if art is None and self._has_cover:
            layer.is_visible = False
            return
        if art is None:
            unit = min(width / 300, height / 200)
            art = load_skin(self.play_screen.board.skin_entry).draw_thumbnail(context, group, unit)
        pop_in(
            group,
            group.create_sprite_from_art(art, self.content_z, unit).set_transform(x, y, 0),
            x,
            y,
        )

    def _draw_title(self, layer: Layer) -> None:
        self._draw_text(layer, self.context.get_text("title"), *self._get_text_style(True))

    def _draw_headline(self, layer: Layer) -> None:
        self._draw_text(layer, self.headline, *self._get_text_style(False))

    def _get_text_style(self, is_title: bool) -> tuple[float, TextStyle]:
        """Return the font size in layout units, and the style, of the title or the headline."""
        theme, is_caption = self.context.theme, not is_title and self._parts["header"]
        style = theme.caption_style if is_caption else theme.heading_style
        return (
            46 if is_title else 26 if is_caption else 38,
            theme.outlined_style if self._has_cover else style,
        )

    def _draw_text(self, layer: Layer, default_text: str, size: float, style: TextStyle) -> None:
        if not layer.is_visible:
            return
        layer.draw_face(self.content_z)
        if "color" in layer.props:
            style = self.context.theme.recolor_style(style, layer.props["color"])
        _, _, width, height = layer.rect
        size = height * 0.8 if "height" in layer.props else size * self._unit
        bounds = Rect(0, 0, width - min(size * 0.2, width / 10), height)
        shapes = layout_text(self.context.host, layer.get_text(default_text), bounds, size, *style)
        layer.draw_art(VectorImage(shapes, width, height + size * 0.4), self.content_z + 1)

    def _draw_buttons(self) -> None:
        context, layers = self.context, self.layers
        if self._parts["replay"]:
            replay = LayerButton(context, layers["replay"], "replay", Z_TOP, self._replay)
            self.buttons.append(
                replay.set_style(context.theme.button, "", context.get_text("replay"))
            )
        if self._parts["mute"]:
            mute = LayerButton(context, layers["mute"], "mute", Z_TOP, context.toggle_mute)
            self.buttons.append(bind_mute_icon(context, self.group, mute))
        self.buttons.append(create_install_button(context, layers["cta"]))
        if "animation" not in layers["cta"].props:
            self.buttons[-1].animate_pulse(6)

    def _replay(self) -> None:
        self.context.host.emit_event("retry")
        self._on_replay()


class FinalBoard(EndCard):
    """Replaces the end card where the network has its own: the board and the install button."""

    name = "finished"

    def draw(self) -> None:
        layers, play_screen = self.layers, self.play_screen
        # A scene is designed around the play screen's layout, so it keeps that.
        rects = (
            play_screen.resolve_layout()
            if layers.scene
            else FINAL_BOARD.resolve(self.context.view, {"board": 1, "cta": 1})
        )
        layers.arrange(self.group, rects)
        layers["background"].attach(play_screen.draw_background)
        layers["board"].attach(self.draw_last_board)
        self.buttons = [create_install_button(self.context, layers["cta"])]

    def _create_layers(self) -> LayerList:
        self.play_screen.show_session(self.play_screen.session)  # in case an intro is playing
        return self.play_screen.layers


def _draw_rays(color: str) -> VectorImage:
    path_data = ""
    for index in range(28):
        x, y = math.cos(index * math.pi / 14) * 260, math.sin(index * math.pi / 14) * 260
        path_data += f"L{int(x)} {int(y)}Z" if index % 2 else f"M0 0L{int(x)} {int(y)}"
    fade = ("radial", 0, 0, 250, (0, color + "00", 0.4, color + "3c", 1, color + "00"))
    return VectorImage(
        [create_glow(0, 0, 380, 340, color + "38"), create_path(path_data, fade)], 500, 500
    )
