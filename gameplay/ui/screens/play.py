"""The play screen, for any game. Each flow's subclass supplies the layout and the buttons."""

from collections.abc import Callable
from typing import Any

from gameplay.core.puzzle import Action
from gameplay.core.values import Json
from gameplay.graphics.rect import Rect
from gameplay.graphics.sprites import Z_BACKGROUND, Animation
from gameplay.session.level_flow import PLAYING, RESULT, RESULT_SHOWN, LevelFlow
from gameplay.session.session import HINT, RESTART, UNDO
from gameplay.ui.backdrop import draw_background
from gameplay.ui.board import Board
from gameplay.ui.buttons import Button
from gameplay.ui.context import Context
from gameplay.ui.hint_pointer import HintPointer
from gameplay.ui.layer_list import LayerList
from gameplay.ui.layers import Layer
from gameplay.ui.layout import Layout, extend_past_insets
from gameplay.ui.screens.controls import Controls, NamedAction, get_layer_id
from gameplay.ui.screens.hint_presenter import HintPresenter
from gameplay.ui.screens.hud import Hud
from gameplay.ui.screens.screen import Screen

type ResultAction = tuple[str, str, Callable[[], None]]  # a button's name, text key and callback

_RESTART_DELAY = 2  # seconds at a dead end, if the variant hides every button that could resolve it
_UNDO_INTERVAL = 0.16  # seconds, when a hint rewinds to a solvable position


class PlayScreen[R: LevelFlow](Screen):
    name = "play"
    layers: LayerList
    hint_repeat_count: int  # how often the hand repeats a hint before it stops animating

    def __init__(self, context: Context, level_flow: R) -> None:
        super().__init__(context)
        self.level_flow, self.session = level_flow, level_flow.session
        self.layers = LayerList(context, "play", level_flow)
        game = level_flow.game
        self.theme_name = str(self.session.level.get("theme"))
        self.board: Board[Any] = Board(context, game, self.session, self._apply_action)
        self.shortcuts = {game.booster.key: game.booster.name} if game.booster else {}

    def draw(self) -> None:
        self._draw_shared_parts()
        self._draw_flow_parts()
        self.buttons = self._controls.buttons
        self._card_group = self.group.create_child()
        if self.level_flow.phase == RESULT_SHOWN:
            self._show_result(animate=False)
        self._refresh()

    def resolve_layout(self) -> dict[str, Rect]:
        """Return the default rectangle of each layer, for the current viewport."""
        view, (layout, parts) = self.context.view, self._get_layout()
        parts.update(self._create_hud().get_parts())
        parts.update({get_layer_id(self.level_flow, name): 1 for name, _ in self._list_actions()})
        parts["board"], parts["tall"] = 1, view.is_tall
        rects = self._resolve_parts(layout, parts)
        rects["bar"] = extend_past_insets(view, rects["bar"])
        return rects

    def draw_background(self, layer: Layer) -> None:
        image = self.session.level.get("background") or {}
        draw_background(self.context, layer, image.get("imageKey", ""), image.get("opacity", 1))

    def draw_board_panel(self, layer: Layer) -> None:
        """Draw the `color` and the `image` of the layer "board", behind the pieces."""
        layer.draw_fill(Z_BACKGROUND + 3, 2 * self.context.view.gap)
        layer.draw_face(Z_BACKGROUND + 3)

    def list_targets(self) -> list[tuple[str, Rect]]:
        return (self.board.list_targets() if self.name == "play" else []) + super().list_targets()

    def handle_pointer(self, kind: str, x: float = 0, y: float = 0) -> bool:
        self.level_flow.hints.on_input()
        if kind == "down":
            self.group.stop(self)  # cancels `_rewind`
        if not super().handle_pointer(kind, x, y) and self.level_flow.phase == PLAYING:
            self.level_flow.is_clock_running = self.level_flow.is_clock_running or kind == "down"
            self.board.handle_pointer(kind, x, y)
            self._hint_presenter.update()
        return True

    def zoom(self, x: float, y: float, factor: float, dx: float, dy: float) -> bool:
        skin = self.board.skin
        has_moved = self.name == "play" and any([skin.zoom(x, y, factor), skin.pan(dx, dy)])
        if has_moved:
            self._hint_presenter.restart_pointer()
        return has_moved

    def advance_time(self, seconds: float) -> None:
        self.level_flow.advance_time(seconds)
        super().advance_time(seconds)

    def run_tasks(self) -> bool:
        hints = self.level_flow.hints
        if self.level_flow.has_unhandled_end():
            self._on_action()
        if hints.advance_search():
            self._refresh()
            if hints.rewind_count:
                self._apply_hint_penalty()
                self.group.run(self._rewind(hints.rewind_count), self)
        if hints.is_penalty_due():
            self._apply_hint_penalty()
        self.layers.update_scene()
        self._hud.update_counters()
        self._hint_presenter.update()
        self._run_pending_transition()
        return hints.is_searching()

    def has_blocking_task(self) -> bool:
        return self.level_flow.hints.is_requested and self.level_flow.hints.is_searching()

    def describe(self) -> Json:
        return {
            "state": self.session.puzzle.describe(self.session.state),
            "game": self.level_flow.game.id,
            "skin": self.board.skin_entry.name,
            "level": self.level_flow.level_index + 1,
            "hint": [self.board.get_target_name(piece) for piece in self._hint_presenter.pieces],
            "notice": self._hint_presenter.notice,
        }

    def _create_hud(self) -> Hud:
        raise NotImplementedError

    def _get_layout(self) -> tuple[Layout, dict[str, int]]:
        """Return the layout for this orientation, and the flow's own parts and flags of it."""
        raise NotImplementedError

    def _resolve_parts(self, layout: Layout, parts: dict[str, int]) -> dict[str, Rect]:
        return layout.resolve(self.context.view, parts)

    def _list_actions(self) -> list[NamedAction]:
        """Return the buttons that the variant does not hide, except the install button."""
        raise NotImplementedError

    def _draw_flow_parts(self) -> None:
        """Draw what only this flow has, after the layers that both flows share."""

    def _draw_result(self, animate: bool) -> list[Button]:
        """Call `_draw_result_card`. Return all the buttons that take input beside that card."""
        raise NotImplementedError

    def _draw_shared_parts(self) -> None:
        context, group, layers = self.context, self.group, self.layers
        layers.arrange(group, self.resolve_layout())
        self._hud = hud = self._create_hud()
        self._controls = Controls(context, group, self.level_flow, layers, self._list_actions())
        hint_pointer = HintPointer(
            context, group.create_child(), self._list_button_rects, self.hint_repeat_count
        )
        self._hint_presenter = HintPresenter(
            context, hint_pointer, self.level_flow, self.board, hud
        )
        layers["background"].attach(self.draw_background)
        layers["board"].attach(self._draw_board_layer)
        hud.draw(layers)

    def _list_button_rects(self) -> list[Rect]:
        return [button.get_hit_rect() for button in self._controls.buttons if button.is_visible]

    def _draw_board_layer(self, layer: Layer) -> None:
        self.draw_board_panel(layer)
        self._board_group = layer.group.create_child()
        self._draw_board()
        if self._hint_presenter.pieces:  # the layer is redrawn during a hint
            self._hint_presenter.clear()

    def _draw_board(self) -> None:
        self.board.draw(self._board_group, self.layers["board"].rect)

    def _draw_result_card(
        self, bounds: Rect, actions: list[ResultAction], animate: bool
    ) -> list[Button]:
        from gameplay.ui.screens.result import ResultCard  # not needed for the first frame

        has_scrim = not (self.layers.scene and self.layers.scene.has_custom_layers)
        card = ResultCard(
            self.context, self._card_group, bounds, self.session, self.level_flow.score, has_scrim
        )
        buttons = card.add_buttons(actions)
        if animate:
            self._card_group.run(card.animate_entrance(buttons))
        else:
            card.show()
        return buttons

    def _list_retry_actions(self) -> list[ResultAction]:
        """A loss always offers a retry, even if the variant hides `restart`."""
        is_hidden = self.layers.is_removed
        actions: list[ResultAction] = []
        if not (self.level_flow.is_won() and is_hidden("restart")):
            actions.append(("restart", "retry", self._restart))
        if self.session.can_undo() and not is_hidden("undo"):
            actions.append(("undo", "", self._undo))
        return actions

    def _filter_visible(self, actions: list[NamedAction]) -> list[NamedAction]:
        return [action for action in actions if not self.layers.is_removed(action[0])]

    def _apply_button_action(self, action: Action) -> None:
        self.board.deselect()
        self._apply_action(action)

    def _apply_action(self, action: Action) -> None:
        attempt, streak = self.session.attempt, self.session.attempt.streak
        if not self.level_flow.accepts_action(action):
            self._hint_presenter.restart_pointer()
        elif self.board.apply(action):
            self._on_action()
            if attempt.streak > streak:
                self._show_praise(attempt.streak)

    def _on_action(self) -> None:
        if self.level_flow.on_action():
            self._card_group.clear()
            self.name, self.buttons, self.default_target = "play", self._controls.buttons, ""
            self._hint_presenter.clear()
            if self.level_flow.phase != PLAYING:
                self.board.deselect()
            elif self.level_flow.hints.is_dead_end:
                self._on_dead_end()
        self._refresh()

    def _on_dead_end(self) -> None:
        self.context.play_sound("lose")
        if not self._controls.highlight_recovery_buttons():
            self._card_group.run(self._wait_at_dead_end())

    def _wait_at_dead_end(self) -> Animation:
        yield from self.group.animator.wait(_RESTART_DELAY - self.level_flow.dead_end_seconds)
        self._on_dead_end_timeout()

    def _on_dead_end_timeout(self) -> None:
        self._restart()

    def _show_praise(self, streak: int) -> None:
        can_praise = streak > 1 and self.level_flow.phase == PLAYING
        if can_praise and not (
            self.context.is_hidden("praise") or self._hint_presenter.is_instructing
        ):
            self._hud.show_praise(streak)

    def _refresh(self) -> None:
        self.layers.update_scene()
        self._hud.update()
        self._hint_presenter.update()
        self._controls.update(self._hint_presenter.notice == "deadEnd")

    def _request_hint(self) -> None:
        self.level_flow.hints.request_hint()
        if self.level_flow.hints.is_penalty_due():
            self._apply_hint_penalty()
        # Cleared so that a repeated hint is animated and scrolled into view again.
        self._hint_presenter.clear()
        self._hint_presenter.update()

    def _apply_hint_penalty(self) -> None:
        self.session.apply(HINT)
        self._on_action()

    def _rewind(self, undo_count: int) -> Animation:
        """Undo `undo_count` moves, one per `_UNDO_INTERVAL`, then request a hint."""
        for _ in range(undo_count):
            self._undo()
            yield from self.group.animator.wait(_UNDO_INTERVAL)
        self.level_flow.hints.request_hint()

    def _undo(self) -> None:
        self._apply_button_action(UNDO)

    def _restart(self) -> None:
        self.context.host.emit_event("retry")
        self._apply_button_action(RESTART)

    def _run_pending_transition(self) -> None:
        scene = self.layers.scene
        is_animating = self.board.skin.group.is_animating() or bool(scene and scene.is_busy())
        transition = self.level_flow.get_pending_transition(is_animating)
        if transition:
            self._run_transition(transition)

    def _run_transition(self, transition: str) -> None:
        if transition == RESULT:
            self.level_flow.on_result_shown()
            self.context.play_sound("win" if self.level_flow.is_won() else "lose")
            self._show_result(animate=True)

    def _show_result(self, animate: bool) -> None:
        self.handle_pointer("cancel")
        self._hud.clear_praise()
        self.name = "won" if self.level_flow.is_won() else "lost"
        self.buttons = self._draw_result(animate)
        self.default_target = self.buttons[0].name
