"""Displays hints and notices: the hint pointer, the piece highlights and the HUD message."""

from typing import Any

from gameplay.session.level_flow import PLAYING, LevelFlow
from gameplay.ui.board import Board
from gameplay.ui.context import Context
from gameplay.ui.hint_pointer import HintPointer
from gameplay.ui.screens.hud import Hud


class HintPresenter:
    def __init__(
        self,
        context: Context,
        hint_pointer: HintPointer,
        level_flow: LevelFlow,
        board: Board[Any],
        hud: Hud,
    ) -> None:
        self._context, self._level_flow, self._board, self._hud = context, level_flow, board, hud
        self._hint_pointer = hint_pointer
        self.pieces: list[int] = []  # the hint pointer's targets, in tap order
        self.notice: str | None = None  # the text key of the displayed notice
        self.is_instructing = False  # whether the message is a notice or a tutorial's text

    def update(self) -> None:
        """Update the pointer, the highlights and the message from the level's hint and notice."""
        level_flow, board = self._level_flow, self._board
        move = level_flow.get_hint_move()
        pieces = (
            []
            if move is None
            else board.controller.get_pieces_to_tap(
                level_flow.game.puzzle.convert_move_to_action(move)
            )
        )
        if pieces != self.pieces:
            self.pieces = pieces
            board.skin.highlight_pieces(pieces)
            self.restart_pointer()
        elif board.is_panning:
            self.restart_pointer()
        self.notice = level_flow.get_notice() if level_flow.phase == PLAYING else None
        tutorial_text = self._get_tutorial_text()
        self.is_instructing = bool(self.notice or tutorial_text)
        if self.notice:
            self._hud.show_message(self._context.get_text(self.notice), self._context.theme.accent)
        else:
            self._hud.show_message(*self._hud.get_message(tutorial_text))

    def clear(self) -> None:
        """Remove the hint, so that `update` redraws it: the same pieces may have moved."""
        self.pieces = []
        self._board.skin.highlight_pieces([])
        self._hint_pointer.set_targets([])

    def restart_pointer(self) -> None:
        skin, pieces = self._board.skin, self.pieces
        body_points = skin.get_body_points(pieces[0]) if pieces else []
        # A skin with body points has long pieces, whose hit test also depends on recent taps.
        hit_test = None if body_points else skin.hit_test
        targets = [skin.get_pointer_rect(piece) for piece in pieces]
        self._hint_pointer.set_targets(targets, body_points, hit_test)

    def _get_tutorial_text(self) -> str:
        step = self._level_flow.get_tutorial_step()
        return self._context.get_text(step["text"]) if step and "text" in step else ""
