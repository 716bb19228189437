"""Converts pointer input into actions. A piece is a tappable element, identified by index."""

from gameplay.core.puzzle import Action


class Controller[S]:
    """A game's input handler. It neither draws nor changes the state.

    `piece` is None when the pointer is not over a piece.
    """

    piece_name = ""  # the prefix of the snapshot's targets, such as `tube` in `tube:0`
    selected: int | None = None  # the piece that the skin draws as selected

    def press(self, state: S, piece: int | None) -> Action | None:
        """Handle a pointer press on `piece`. Return the resulting action, if any."""
        return None

    def drag(self, piece: int | None) -> None:
        """Handle a pointer that has moved beyond the tap tolerance and is now over `piece`."""

    def release(self, state: S, piece: int | None, is_drag: bool) -> Action | None:
        """Handle a pointer release over `piece`. Return the resulting action, if any."""
        return None

    def cancel(self) -> None:
        """Discard the current press, because the gesture is not a tap."""

    def get_pieces_to_tap(self, action: Action) -> list[int]:
        """Return the pieces to tap, in order, to perform `action`; empty for a button's action."""
        raise NotImplementedError
