"""The base class of a game's renderer. A skin draws states and animates events, with no rules."""

from typing import Any

from gameplay.core import registry
from gameplay.core.game import SkinEntry
from gameplay.core.puzzle import Event
from gameplay.graphics.rect import Rect
from gameplay.graphics.sprites import SpriteGroup, VectorImage
from gameplay.ui.context import Context


class Skin[S]:
    """Once its animations end, the frame must equal the one that a new `draw` would produce."""

    def __init__(self, context: Context, group: SpriteGroup, area: Rect, state: S) -> None:
        self.context = context
        self.group = group
        self.animator = group.animator
        self.area = area
        self.state = state  # the latest state; updated before each `animate_event`

    @staticmethod
    def draw_thumbnail(context: Context, group: SpriteGroup, unit: float) -> VectorImage:
        """Return a 300 by 200 illustration of the game, for the menu and the end card."""
        raise NotImplementedError

    def draw(self) -> None:
        """Create the sprites of `state`, static and with no selection, in the empty `group`."""
        raise NotImplementedError

    def redraw(self) -> None:
        self.group.clear()
        self.draw()

    def restore_view(self, previous_skin: "Skin[S]") -> None:
        """Copy the zoom of `previous_skin`, which this replaces on a resize. Precedes `draw`."""

    def list_pieces(self) -> list[tuple[int, Rect]]:
        """Return the id and screen rectangle of each piece that can be tapped, in reading order.

        A piece that is zoomed out of view has a size of 0, here and in `get_pointer_rect`.
        """
        raise NotImplementedError

    def hit_test(self, x: float, y: float) -> int | None:
        """Return the piece that a touch at (`x`, `y`) selects, or None."""
        raise NotImplementedError

    def get_pointer_rect(self, piece: int) -> Rect:
        """Return the hint pointer's target rectangle, inside which `hit_test` must give `piece`."""
        return dict(self.list_pieces())[piece]

    def get_body_points(self, piece: int) -> list[tuple[float, float]]:
        """Return screen points of `piece` that the hint pointer should not cover."""
        return []

    def highlight_pieces(self, pieces: list[int]) -> None:
        """Highlight only `pieces`, for a hint, and scroll them into view."""

    def select(self, piece: int | None) -> None:
        """Display only `piece` as selected. Called after every input, even if it is unchanged."""

    def animate_event(self, event: Event) -> None:
        """Animate `event`, which `Puzzle.step` has just returned."""
        raise NotImplementedError

    def animate_undo(self, event: Event) -> None:
        """Animate the undo of the move that produced `event`."""
        self.redraw()

    def zoom(self, x: float, y: float, factor: float) -> bool:
        """Scale the board by `factor` about (`x`, `y`). Return whether the view changed."""
        return False

    def pan(self, dx: float, dy: float) -> bool:
        """Move a zoomed board by (`dx`, `dy`) pixels. Return False if it is not zoomed."""
        return False


def load_skin(entry: SkinEntry) -> type[Skin[Any]]:
    return registry.import_attribute(entry.module, "SKIN", type)
