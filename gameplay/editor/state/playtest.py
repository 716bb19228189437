"""Playtests a level in the editor: manually, along a solution, or to record moves."""

from collections.abc import Sequence
from typing import Any

from gameplay.core import registry
from gameplay.core.errors import InputError
from gameplay.core.puzzle import Action, Move, apply_move
from gameplay.core.values import Json
from gameplay.design.losses import apply_move_or_penalty


class PlaytestSession:
    def __init__(
        self, game: str, level: Json, options: Json, is_tutorial: bool, is_video: bool = False
    ) -> None:
        """With `is_video`, a refused move that has a cost is recorded too."""
        game_record = registry.get_game(game)
        self.is_tutorial, self.is_video = is_tutorial, is_video
        self.controller, self._puzzle = game_record.controller(), game_record.puzzle
        self.moves: list[Move] = []
        self._states: list[Any] = [self._puzzle.create_state(level, options)]
        self._solution_path: list[Move] = []  # the last solution followed, from turn 0

    @property
    def state(self) -> Any:
        return self._states[-1]

    @property
    def outcome(self) -> str | None:
        return self._puzzle.get_outcome(self.state)

    def get_remaining_solution(self) -> list[Move] | None:
        """Return the remaining moves of the followed solution, or None if play has diverged."""
        is_on_path = self._solution_path and self._solution_path[: len(self.moves)] == self.moves
        return self._solution_path[len(self.moves) :] if is_on_path else None

    def seek_turn(self, turn: int, solution: Sequence[Move]) -> None:
        """Go to `turn` by undoing moves, or by playing `solution` from the current state."""
        if solution:
            self._solution_path = [*self.moves, *solution]
        for move in solution[: max(0, turn - len(self.moves))]:
            self._append_move(move, apply_move(self._puzzle, self.state, move))
        del self.moves[turn:], self._states[turn + 1 :]
        self.controller.selected = None

    def apply_touch(self, pressed_piece: int | None, released_piece: int | None) -> None:
        """Apply a pointer press on `pressed_piece` and a release on `released_piece`."""
        self._apply_action(self.controller.press(self.state, pressed_piece))
        is_drag = pressed_piece != released_piece
        if is_drag:
            self.controller.drag(released_piece)
        self._apply_action(self.controller.release(self.state, released_piece, is_drag))

    def _apply_action(self, action: Action | None) -> None:
        transition = self._puzzle.step(self.state, action) if action else None
        if not (action and transition):
            return
        taps = type(self.controller)().get_pieces_to_tap(action)
        move = taps[0] if len(taps) == 1 else tuple(taps)
        is_penalty = self.is_video and apply_move_or_penalty(self._puzzle, self.state, move)
        if not (transition.is_move or is_penalty):
            raise InputError("That move is blocked.")
        self._append_move(move, transition.state)

    def _append_move(self, move: Move, state: Any) -> None:
        self.moves.append(move)
        self._states.append(state)
