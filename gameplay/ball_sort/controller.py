"""Converts input to moves: a tap on the source tube and one on the target, or a drag."""

from gameplay.ball_sort.puzzle import convert_move_to_action
from gameplay.ball_sort.rules import State, is_complete, is_valid_move
from gameplay.core.controller import Controller
from gameplay.core.puzzle import Action


class TubeController(Controller[State]):
    piece_name = "tube"
    _is_holding = False  # whether the pointer that selected the source tube is still down
    _target: int | None = None  # the pressed target tube, while a source is selected

    def press(self, state: State, piece: int | None) -> Action | None:
        """Update the selection. A move waits for `release`, since a press may start a pinch."""
        source, self._is_holding, self._target = self.selected, False, None
        if piece is None or piece == source:
            self.selected = None
        elif source is not None:
            self._target = piece
        elif _is_selectable(state, piece):
            self.selected, self._is_holding = piece, True
        else:
            return convert_move_to_action((piece, piece))  # rejected, so the tube shakes
        return None

    def release(self, state: State, piece: int | None, is_drag: bool) -> Action | None:
        source, target, was_holding = self.selected, self._target, self._is_holding
        self._is_holding, self._target = False, None
        if source is None:
            return None
        if target is not None and (piece == target or not is_drag):
            self.selected = target if _should_reselect(state, source, target) else None
            return convert_move_to_action((source, target))
        if was_holding and is_drag and piece not in (None, source):
            self.selected = None
            return convert_move_to_action((source, piece))
        return None

    def cancel(self) -> None:
        if self._is_holding:
            self.selected = None
        self._is_holding, self._target = False, None

    def get_pieces_to_tap(self, action: Action) -> list[int]:
        if action["type"] != "move":
            return []
        if self.selected is None:
            return [action["from"], action["to"]]
        return [action["to"] if self.selected == action["from"] else self.selected]


def _is_selectable(state: State, index: int) -> bool:
    return bool(state.board[index]) and not (
        state.locked[index] or state.specs[index].is_receive_only
    )


def _should_reselect(state: State, source: int, target: int) -> bool:
    """Return whether a tap on `target` should select it, because `source` cannot move there."""
    is_selectable = _is_selectable(state, target) and not is_complete(state, target)
    return is_selectable and not is_valid_move(state, source, target)
