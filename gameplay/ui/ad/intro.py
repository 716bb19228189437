"""`intro: "fail"`: the ad plays a losing replay and undoes it, unless a tap interrupts."""

from typing import Any

from gameplay.core.puzzle import Action
from gameplay.graphics.effects import pop_in
from gameplay.graphics.icons import draw_icon
from gameplay.graphics.rect import Rect
from gameplay.graphics.shapes import WHITE, create_disc, darken_color
from gameplay.graphics.sprites import Z_CARD, Animation, SpriteGroup, VectorImage
from gameplay.graphics.text_layout import layout_text
from gameplay.session.level_flow import LevelFlow
from gameplay.session.session import RESTART, UNDO, Session
from gameplay.ui.board import Board
from gameplay.ui.context import Context
from gameplay.ui.hint_pointer import HintPointer
from gameplay.ui.theme import ALERT_COLOR

_REPLAY_SECONDS = 4  # target duration of all the taps
_MAX_TAP_INTERVAL, _MIN_TAP_INTERVAL = 0.5, 0.2
_REWIND_SECONDS = 0.8


class Intro:
    """Plays a separate `Session`, so that it records no move and emits no ad event."""

    def __init__(self, context: Context, level_flow: LevelFlow) -> None:
        self._context = context
        self._replay = context.settings.intro_replay
        session = level_flow.session
        intro_session = Session(session.puzzle, session.level, context.settings.options)
        self.board: Board[Any] = Board(context, level_flow.game, intro_session, self._apply)
        self.is_finished = False

    def draw(self, group: SpriteGroup, area: Rect) -> None:
        """Draw the board in `area` and start the replay. A resize restarts it."""
        self.board.session.apply(RESTART)
        self.board.controller.selected = None
        self.board.draw(group.create_child(), area)
        group.run(self._animate(group, area), is_ambient=True)

    def _apply(self, action: Action) -> None:
        self.board.apply(action)

    def _animate(self, group: SpriteGroup, area: Rect) -> Animation:
        """Tap through the replay, show the failure badge, then undo every move."""
        board, animator = self.board, group.animator
        pieces = [
            piece
            for _, action in self._replay
            for piece in board.controller.get_pieces_to_tap(action)
        ]
        tap_interval = max(_MIN_TAP_INTERVAL, min(_MAX_TAP_INTERVAL, _REPLAY_SECONDS / len(pieces)))
        hint_pointer = HintPointer(self._context, group.create_child())
        for piece in pieces:
            yield from hint_pointer.move_to_target(board.skin.get_pointer_rect(piece), tap_interval)
            board.tap(piece)
        hint_pointer.set_targets([])
        while board.skin.group.is_animating():
            yield
        badge = group.create_sprite_from_art(
            self._draw_failure_badge(), Z_CARD, self._context.view.scale
        )
        pop_in(group, badge, area.x, area.y)
        yield from animator.wait(1.1)
        group.remove(badge)
        move_count = board.session.get_move_count()
        while board.session.get_move_count() and board.apply(UNDO):
            yield from animator.wait(_REWIND_SECONDS / move_count)
        while board.skin.group.is_animating():
            yield
        self.is_finished = True

    def _draw_failure_badge(self) -> VectorImage:
        outline_color = darken_color(ALERT_COLOR, 0.6)
        shapes = [
            create_disc(0, -22, 68, outline_color),
            create_disc(0, -28, 68, WHITE),
            create_disc(0, -28, 60, ALERT_COLOR),
        ]
        shapes += draw_icon("cross", WHITE, 0, -28, 92)
        text = self._context.get_text("failed")
        shapes += layout_text(
            self._context.host, text, Rect(0, 76, 290, 56), 46, WHITE, outline_color
        )
        return VectorImage(shapes, 310, 220)
