"""The flow of a video: the ad's screens without their controls. No page carries it.

It has no timers of its own. `PlanPlayback` opens each board, its outcome and the end card.
"""

import json
from contextlib import suppress
from copy import deepcopy

from gameplay.arrow_pick.rules import State as ArrowState
from gameplay.core.puzzle import Move
from gameplay.graphics.rect import Rect
from gameplay.session.ad_level_flow import AdLevelFlow
from gameplay.ui.ad.end_card import EndCard
from gameplay.ui.ad.flow import AdFlow
from gameplay.ui.ad.hud import AdHud
from gameplay.ui.ad.overlay_card import OverlayCard
from gameplay.ui.ad.play import AdPlayScreen, AdRouter
from gameplay.ui.context import Context
from gameplay.ui.layer_list import LayerList
from gameplay.ui.layers import Layer
from gameplay.ui.layout import FILL, FIT, Box, Column, Layout, Row, extend_past_insets
from gameplay.ui.navigator import Navigator
from gameplay.ui.screens.controls import NamedAction
from gameplay.ui.theme import TextStyle
from gameplay.video.outcome import show_payoff, show_stamp
from gameplay.video.safe_zone import SafeLayerList, SafeZone
from gameplay.video.texts import OPEN_TITLE_KEY

OPTIONS_FILE = "video.json"  # staged beside `settings.json`: {"zone", "hasCaptions"}
_MAX_HEADER_WIDTH = 460


class VideoLevelFlow(AdLevelFlow):
    def get_hint_move(self) -> Move | None:
        return None

    def get_notice(self) -> str | None:
        return None

    def get_pending_transition(self, is_animating: bool) -> str | None:
        return None


class VideoHud(AdHud):
    """Shows the bar and the move count only if the scene has that layer."""

    is_message_hidden = False

    def show_message(self, text: str, banner_color: str) -> None:
        super().show_message("" if self.is_message_hidden else text, banner_color)

    def _has_bar(self) -> bool:
        return _has_scene_layer(self._context, "bar")

    def _get_plain_text_style(self) -> tuple[float, TextStyle]:
        return 33, self._context.theme.heading_style

    def _list_counter_values(self) -> list[tuple[str, str, bool]]:
        has_move_count = _has_scene_layer(self._context, "moves")
        values = super()._list_counter_values()
        return [value for value in values if has_move_count or value[0] != "moves"]


class VideoPlayScreen(AdPlayScreen):
    layers: SafeLayerList
    _hud: VideoHud

    def __init__(
        self,
        context: Context,
        router: AdRouter,
        level_flow: AdLevelFlow,
        zone: SafeZone,
        has_captions: bool,
    ) -> None:
        super().__init__(context, router, level_flow)
        self.zone, self._has_captions = zone, has_captions
        self.layers = SafeLayerList(context, "play", level_flow, zone)

    def redraw(self) -> None:
        self.context.view = self.layers.create_stage()
        super().redraw()

    def resolve_layout(self) -> dict[str, Rect]:
        view, parts = self.context.view, self._create_hud().get_parts()
        parts["board"], parts["icon"] = 1, self.layers.has_image("icon")
        has_title = not self.context.is_hidden("title")
        parts["headline"] = has_title or parts["tutorial"] or self._has_captions
        width = min(_MAX_HEADER_WIDTH, self.zone.get_text_rect(view).width / view.scale)
        is_inset = view.top > 0
        header = Column(
            [
                Row([Box("icon", 46, 46), Box("headline", FILL, 50)], height=FIT, gap=6),
                Row([Box("progress", FILL, 13), Box("moves", 112, 24)], height=24, gap=7),
            ],
            width=width,
            height=FIT,
            margin=(0, 0, 0, 0) if is_inset else (12, 14, 0, 14),
        )
        board = Box("board", margin=(4, 8, 0 if is_inset else 14, 8))
        rects = Layout(Column([Column([header], "bar", height=FIT), board])).resolve(view, parts)
        state, board_rect = self.session.state, rects["board"]
        if is_inset and isinstance(state, ArrowState) and state.level.has_tray:
            # In a wider area, the tray moves to the right edge, under a feed's buttons.
            rects["board"] = board_rect._replace(width=min(board_rect.width, board_rect.height))
        if "bar" in rects:
            rects["bar"] = extend_past_insets(view, rects["bar"])
        return rects

    def set_headline_hidden(self, is_hidden: bool) -> None:
        self._hud.is_message_hidden = is_hidden
        self._hint_presenter.update()

    def show_outcome(self) -> None:
        """Show the payoff of a win, or the stamp of a loss."""
        context, session, level_flow = self.context, self.session, self.level_flow
        text_rect, board_rect = self.zone.get_text_rect(context.view), self.layers["board"].rect
        width = min(text_rect.width, board_rect.width)
        max_offset = (text_rect.width - width) / 2
        x = max(text_rect.x - max_offset, min(board_rect.x, text_rect.x + max_offset))
        area = Rect(x, board_rect.y, width, board_rect.height)
        self.name = "won" if level_flow.is_won() else "lost"
        if not level_flow.is_won():
            show_stamp(context, self._card_group, area, session.outcome or "deadlock")
        else:
            title_key = None if self.layers.reacts_to("win") else level_flow.score.get_title_key()
            show_payoff(context, self._card_group, area, title_key)

    def _create_hud(self) -> VideoHud:
        return VideoHud(self.context, self.group, self.level_flow)

    def _list_actions(self) -> list[NamedAction]:
        return []

    def _draw_flow_parts(self) -> None:
        """A video's play screen has no install button."""

    def _on_dead_end(self) -> None:
        """The stamp announces it."""


class VideoEndCard(EndCard):
    play_screen: VideoPlayScreen
    layers: SafeLayerList
    design_sizes = ((340, 450), (720, 320))  # of `layouts`, without `replay` and `mute`
    _is_headline_hidden = False

    def redraw(self) -> None:
        self.context.view = self.layers.create_stage()
        zone = self.play_screen.zone
        height_fraction = 1 if zone.top else 0.88  # an inset zone is its own margin
        portrait, landscape = (
            Layout(layout._root, (width / zone.text_width, height / height_fraction))
            for layout, (width, height) in zip(type(self).layouts, self.design_sizes)
        )
        self.layouts = portrait, landscape
        super().redraw()

    def set_headline_hidden(self, is_hidden: bool) -> None:
        self._is_headline_hidden = is_hidden
        self.layers["headline"].set_props(self.layers["headline"].props)

    def _create_layers(self) -> LayerList:
        play_screen = self.play_screen
        return SafeLayerList(self.context, "endCard", play_screen.level_flow, play_screen.zone)

    def _get_parts(self) -> dict[str, int]:
        return super()._get_parts() | {"replay": 0, "mute": 0}

    def _draw_headline(self, layer: Layer) -> None:
        if not self._is_headline_hidden:
            super()._draw_headline(layer)


class VideoOverlayCard(OverlayCard, VideoEndCard):
    design_sizes = ((346, 520), (750, 350))


class VideoFlow(AdFlow):
    _play_screen: VideoPlayScreen

    def __init__(self, context: Context, navigator: Navigator) -> None:
        super().__init__(context, navigator)
        options = json.loads(context.host.read_asset(OPTIONS_FILE))
        self._zone, self._has_captions = SafeZone(*options["zone"]), options["hasCaptions"]
        self._settings = context.settings

    def open_level(self, game: str, level_index: int) -> None:
        context, host = self._context, self._context.host
        # `SafeLayerList` changes the scene's entries, so each board starts from a copy.
        context.settings = settings = self._settings._replace(scene=deepcopy(self._settings.scene))
        levels = context.get_levels(game)
        level_flow = VideoLevelFlow(
            settings, self._playthrough, levels, level_index, host.get_time, host.emit_event
        )
        self._navigator.current = self._play_screen = VideoPlayScreen(
            context, self, level_flow, self._zone, self._has_captions
        )

    def open_end_card(self) -> None:
        is_overlay = self._context.settings.end_style == "overlay"
        screen_class = VideoOverlayCard if is_overlay else VideoEndCard
        screen = screen_class(self._context, self._play_screen, self.open_first_screen)
        if self._play_screen.name == "play":
            with suppress(KeyError):
                screen.headline = self._context.get_text(OPEN_TITLE_KEY)
        self._navigator.current = screen


def _has_scene_layer(context: Context, layer_id: str) -> bool:
    return any(entry["id"] == layer_id for entry in context.settings.scene.get("play", ()))


FLOW = VideoFlow
