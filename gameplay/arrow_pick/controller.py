"""Tap input: a press selects a path, the release picks it, and a drag clears the selection."""

from gameplay.arrow_pick.puzzle import convert_move_to_action
from gameplay.arrow_pick.rules import State
from gameplay.core.controller import Controller
from gameplay.core.puzzle import Action


class PathController(Controller[State]):
    piece_name = "path"

    def press(self, state: State, piece: int | None) -> Action | None:
        self.selected = piece
        return None

    def drag(self, piece: int | None) -> None:
        self.selected = None

    def release(self, state: State, piece: int | None, is_drag: bool) -> Action | None:
        pressed_piece, self.selected = self.selected, None
        return (
            convert_move_to_action(piece) if piece is not None and piece == pressed_piece else None
        )

    def cancel(self) -> None:
        self.selected = None

    def get_pieces_to_tap(self, action: Action) -> list[int]:
        return [action["pathIndex"]] if action["type"] == "clickPath" else []
