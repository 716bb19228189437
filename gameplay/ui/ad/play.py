"""An ad's play screen: it has an install button, and may open with an intro."""

import math
from typing import TYPE_CHECKING, Any, Protocol

from gameplay.graphics.effects import emit_confetti
from gameplay.graphics.rect import Rect
from gameplay.graphics.sprites import Z_TOP
from gameplay.session.ad_level_flow import END_CARD, NEXT_LEVEL, AdLevelFlow
from gameplay.session.session import Session
from gameplay.ui.ad.hud import AdHud
from gameplay.ui.ad.layouts import PLAY_LANDSCAPE, PLAY_PORTRAIT
from gameplay.ui.buttons import Button, LayerButton
from gameplay.ui.context import Context
from gameplay.ui.layers import Layer, resolve_rect
from gameplay.ui.layout import Layout, get_overlap_area
from gameplay.ui.screens.controls import NamedAction
from gameplay.ui.screens.play import PlayScreen, ResultAction
from gameplay.ui.screens.screen import Screen

if TYPE_CHECKING:
    from gameplay.ui.ad.intro import Intro


class AdRouter(Protocol):
    """The part of `AdFlow` that its play screen uses."""

    def open_next_level(self) -> None: ...

    def open_end_card(self) -> None: ...


class AdPlayScreen(PlayScreen[AdLevelFlow]):
    hint_repeat_count = 6

    def __init__(self, context: Context, router: AdRouter, level_flow: AdLevelFlow) -> None:
        super().__init__(context, level_flow)
        self._router = router
        self._intro: Intro | None = None
        if (
            context.settings.intro_replay
            and not context.has_input
            and not context.animator.reduced_motion
        ):
            from gameplay.ui.ad import intro  # only an ad with an intro carries it

            self._intro = intro.Intro(context, level_flow)
            level_flow.are_hints_paused = True
            self.show_session(self._intro.board.session)

    def list_targets(self) -> list[tuple[str, Rect]]:
        if self._intro:
            return self._intro.board.list_targets() + Screen.list_targets(self)
        return super().list_targets()

    def handle_pointer(self, kind: str, x: float = 0, y: float = 0) -> bool:
        if not self._intro:
            return super().handle_pointer(kind, x, y)
        self.level_flow.hints.on_input()
        if kind != "down":
            return True
        self._end_intro()
        # Buttons only, since the tapped board has been replaced.
        return Screen.handle_pointer(self, kind, x, y)

    def zoom(self, x: float, y: float, factor: float, dx: float, dy: float) -> bool:
        return not self._intro and super().zoom(x, y, factor, dx, dy)

    def run_tasks(self) -> bool:
        if self._intro:
            if self._intro.is_finished:
                self._end_intro()
            self.layers.update_scene()
            return False
        is_searching = super().run_tasks()
        return self.level_flow.near_win.advance_search() or is_searching

    def _create_hud(self) -> AdHud:
        return AdHud(self.context, self.group, self.level_flow)

    def _get_layout(self) -> tuple[Layout, dict[str, int]]:
        tool_count = sum(name != "mute" for name, _ in self._list_actions())
        parts = {
            "cta": 1,
            "icon": self.layers.has_image("icon"),
            "tools": tool_count,
            "toolRow": tool_count > 1,
        }
        return PLAY_LANDSCAPE if self.context.view.is_landscape else PLAY_PORTRAIT, parts

    def _resolve_parts(self, layout: Layout, parts: dict[str, int]) -> dict[str, Rect]:
        """In portrait, the buttons move above a `cta` that the scene has placed over them."""
        view = self.context.view
        parts["stacked"] = view.is_tall and parts["toolRow"]
        rects = layout.resolve(view, parts)
        if view.is_landscape or not self._get_covered_height(rects):
            return rects
        parts["stacked"] = True
        parts["clearance"] = math.ceil(self._get_covered_height(layout.resolve(view, parts)))
        return layout.resolve(view, parts)

    def _get_covered_height(self, rects: dict[str, Rect]) -> float:
        """Return how far the unplaced buttons must rise to clear the scene's `cta`, in pixels."""
        layers = self.layers
        cta = resolve_rect(self.context.view, rects["cta"], layers.get_props("cta"))
        for name, _ in self._list_actions():
            rect = rects[name]
            if not layers.is_placed(name) and get_overlap_area(cta, rect):
                return rect.y - cta.y + (rect.height + cta.height) / 2
        return 0

    def _list_actions(self) -> list[NamedAction]:
        return self._filter_visible(
            [
                ("undo", self._undo),
                ("hint", self._request_hint),
                ("restart", self._restart),
                ("mute", self.context.toggle_mute),
            ]
        )

    def _draw_flow_parts(self) -> None:
        self._install_button = create_install_button(self.context, self.layers["cta"])
        self._controls.buttons.append(self._install_button)

    def _draw_board(self) -> None:
        (self._intro or self.board).draw(self._board_group, self.layers["board"].rect)

    def _draw_result(self, animate: bool) -> list[Button]:
        context, is_won = self.context, self.level_flow.is_won()
        actions: list[ResultAction] = [("next", "next", self._close_result)]
        if not (is_won or context.settings.end_on_loss):
            actions = self._list_retry_actions()
        elif self.layers.reacts_to("win" if is_won else "lose"):
            # The scene shows the outcome in place of a card, until the result times out.
            if is_won and animate:
                view, colors = context.view, context.get_confetti_colors()
                emit_confetti(self._card_group, view.bounds, view.scale, 0, colors)
            mute_buttons = [button for button in self._controls.buttons if button.name == "mute"]
            return [self._install_button] + mute_buttons
        return self._draw_result_card(self.layers["board"].rect, actions, animate) + [
            self._install_button
        ]

    def _end_intro(self) -> None:
        self._intro, self.level_flow.are_hints_paused = None, False
        self._board_group.clear()
        self._draw_board()
        self.show_session(self.session)
        self._hint_presenter.update()

    def show_session(self, session: Session[Any]) -> None:
        """Make the scene follow `session`, whose board is on screen."""
        if self.layers.scene:
            self.layers.scene.session = session
            self.layers.scene.update()

    def _restart(self) -> None:
        # An ad has no level picker, so an accidental tap must not discard a win.
        if not self.level_flow.is_won():
            super()._restart()

    def _on_dead_end_timeout(self) -> None:
        if not self.context.settings.end_on_loss:  # otherwise `AdLevelFlow` ends the ad
            self._restart()

    def _close_result(self) -> None:
        self._run_transition(self.level_flow.get_transition_after_result())

    def _run_pending_transition(self) -> None:
        if self.context.is_visible:
            super()._run_pending_transition()

    def _run_transition(self, transition: str) -> None:
        if transition == NEXT_LEVEL:
            self._router.open_next_level()
        elif transition == END_CARD:
            self._router.open_end_card()
        else:
            super()._run_transition(transition)


def create_install_button(context: Context, layer: Layer) -> Button:
    button = LayerButton(context, layer, "cta", Z_TOP, lambda: context.host.emit_event("cta"))
    return button.set_style(context.theme.cta, "", context.get_text("cta"))
