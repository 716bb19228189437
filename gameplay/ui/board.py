"""Board input: touch -> controller -> action -> `Session.apply` -> events -> skin."""

import math
from collections.abc import Callable

from gameplay.core.game import Game
from gameplay.core.puzzle import Action
from gameplay.graphics.rect import Rect
from gameplay.graphics.sprites import SpriteGroup
from gameplay.session.session import ResetEvent, Session, UndoEvent
from gameplay.ui.context import Context
from gameplay.ui.skin import Skin, load_skin

_TAP_SLOP = 12  # pixels from the press within which a touch is still a tap
_TRAVEL_DISTANCE = 44  # pixels from the press for `has_travelled`, on a screen of scale 1


class _Touch:
    """The finger or mouse button that is down on the board."""

    def __init__(self, x: float, y: float, piece: int | None) -> None:
        self.start_x = self.x = x
        self.start_y = self.y = y
        self.pressed_piece = piece
        self.distance = 0.0  # from the press
        self.is_drag = False  # stays True if it returns to the press

    def move_to(self, x: float, y: float) -> None:
        self.x, self.y = x, y
        self.distance = math.sqrt((x - self.start_x) ** 2 + (y - self.start_y) ** 2)
        self.is_drag = self.is_drag or self.distance > _TAP_SLOP


class Board[S]:
    skin: Skin[S]

    def __init__(
        self,
        context: Context,
        game: Game[S],
        session: Session[S],
        on_action: Callable[[Action], None],
    ) -> None:
        """`on_action` receives each action from the controller, and may pass it to `apply`."""
        self._context = context
        self.session = session
        self.controller = game.controller()
        self.skin_entry = context.get_skin_entry(game.id, session.level)
        self._on_action = on_action
        self._is_drawn = self.is_panning = False
        self._touch: _Touch | None = None

    def draw(self, group: SpriteGroup, area: Rect) -> None:
        """Create a skin that fills `area` and draw it. The zoom and the selection are preserved."""
        skin_class: type[Skin[S]] = load_skin(self.skin_entry)
        skin = skin_class(self._context, group, area, self.session.state)
        if self._is_drawn:
            skin.restore_view(self.skin)
        self.skin, self._is_drawn = skin, True
        self._touch = None
        self.controller.cancel()
        skin.draw()
        skin.select(self.controller.selected)

    def get_target_name(self, piece: int) -> str:
        return f"{self.controller.piece_name}:{piece}"

    def list_targets(self) -> list[tuple[str, Rect]]:
        return [(self.get_target_name(piece), rect) for piece, rect in self.skin.list_pieces()]

    def apply(self, action: Action) -> bool:
        """Apply `action` to the session and animate its events. Return whether there were any."""
        events, skin = self.session.apply(action), self.skin
        skin.state = self.session.state
        for event in events:
            if isinstance(event, ResetEvent):
                skin.redraw()
            elif isinstance(event, UndoEvent):
                skin.animate_undo(event.event)
            else:
                skin.animate_event(event)
        return bool(events)

    def deselect(self) -> None:
        self.controller.selected = None
        self.skin.select(None)

    def tap(self, piece: int) -> None:
        """Simulate a press and a release on `piece`."""
        self._dispatch_action(self.controller.press(self.session.state, piece))
        self._dispatch_action(self.controller.release(self.session.state, piece, False))

    def handle_pointer(self, kind: str, x: float, y: float) -> None:
        """Pass a "down", "move", "up" or "cancel" event to the controller.

        A release within `_TAP_SLOP` of the press is a tap on the pressed piece.
        """
        controller, state, touch, action = self.controller, self.session.state, self._touch, None
        if kind == "down":
            self._touch = touch = _Touch(x, y, self.skin.hit_test(x, y))
            action = controller.press(state, touch.pressed_piece)
        elif kind == "cancel" or touch is None:
            controller.cancel()
        else:
            piece = self._move_touch(touch, x, y)
            if kind == "up" and not self.is_panning:
                has_travelled = touch.distance > _TRAVEL_DISTANCE * self._context.view.scale
                action = controller.release(state, piece, has_travelled)
        if kind in ("up", "cancel"):
            self._touch = None
        self.is_panning = self.is_panning and kind == "move"
        self._dispatch_action(action)

    def _move_touch(self, touch: _Touch, x: float, y: float) -> int | None:
        """Pan the board or report the drag to the controller. Return the touched piece."""
        dx, dy = x - touch.x, y - touch.y
        touch.move_to(x, y)
        if not touch.is_drag:
            return touch.pressed_piece
        self.is_panning = self.skin.pan(dx, dy) or self.is_panning
        if self.is_panning:
            self.controller.cancel()
            return None
        piece = self.skin.hit_test(x, y)
        self.controller.drag(piece)
        return piece

    def _dispatch_action(self, action: Action | None) -> None:
        if action:
            self._on_action(action)
        self.skin.select(self.controller.selected)
