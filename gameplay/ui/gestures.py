"""Distinguishes taps from pinches, so that a screen receives one pointer at a time or a zoom.

The press of a second pointer is deferred. If either pointer then moves, the gesture is a pinch and
produces no tap. If one is released first, both are dispatched as taps, in press order.
"""

import math
from collections.abc import Callable

from gameplay.ui.screens.screen import Screen

# Pixels that two fingers may move in total and still be two taps. It is smaller than one finger's
# slop, because a false tap can cost a life and a dropped tap costs nothing.
_TWO_FINGER_SLOP = 4.5
_MAX_TAP_SECONDS = 0.5  # with two pointers down, a longer press is not a tap


class _Pointer:
    def __init__(self, pointer_id: int, x: float, y: float, now: float) -> None:
        self.pointer_id, self.press_time = pointer_id, now
        self.x = self.start_x = x
        self.y = self.start_y = y

    def get_displacement(self) -> float:
        return math.sqrt((self.x - self.start_x) ** 2 + (self.y - self.start_y) ** 2)


class GestureRecognizer:
    def __init__(self, get_screen: Callable[[], Screen], now: Callable[[], float]) -> None:
        self._get_screen = get_screen
        self._now = now
        self._pointers: list[_Pointer] = []  # at most two; only the first has been dispatched
        self._is_pinch = False

    def press(self, x: float, y: float, pointer_id: int) -> None:
        if self._find_pointer(pointer_id):  # its release was lost
            self.release("cancel", x, y, pointer_id)
        if len(self._pointers) < 2:
            self._pointers.append(_Pointer(pointer_id, x, y, self._now()))
            first = self._pointers[0]
            first.start_x, first.start_y = first.x, first.y
            if len(self._pointers) == 1:
                self._get_screen().handle_pointer("down", x, y)

    def move(self, x: float, y: float, pointer_id: int) -> None:
        pointer = self._find_pointer(pointer_id)
        if pointer is None:
            return
        previous_span = self._get_span()
        pointer.x, pointer.y = x, y
        if len(self._pointers) == 2:
            self._update_pinch(previous_span)
        elif not self._is_pinch:
            self._get_screen().handle_pointer("move", x, y)

    def release(self, kind: str, x: float, y: float, pointer_id: int) -> None:
        """Release `pointer_id`. `kind` is "up", or "cancel" if the platform took over the touch."""
        pointer = self._find_pointer(pointer_id)
        if pointer is None:
            return
        if kind == "up" and len(self._pointers) == 2:
            self.move(x, y, pointer_id)  # a host may report the last movement only with the release
        previous_pointers, self._pointers = (
            self._pointers,
            [other for other in self._pointers if other is not pointer],
        )
        if self._is_pinch:
            self._is_pinch = bool(self._pointers)
        elif len(previous_pointers) == 1:
            self._get_screen().handle_pointer(kind, x, y)
        elif kind == "cancel":
            self._pointers = []
            self._get_screen().handle_pointer(kind, x, y)
        else:
            self._dispatch_two_taps(previous_pointers[0], previous_pointers[1], pointer)

    def reset(self) -> None:
        """Discard the active pointers, which belong to a screen that has been replaced."""
        self._pointers, self._is_pinch = [], False

    def _find_pointer(self, pointer_id: int) -> _Pointer | None:
        return next(
            (pointer for pointer in self._pointers if pointer.pointer_id == pointer_id), None
        )

    def _get_span(self) -> tuple[float, float, float]:
        """Return the x and y of the pointers' midpoint, and their distance (at least 1)."""
        first, second = self._pointers[0], self._pointers[-1]
        distance = math.sqrt((first.x - second.x) ** 2 + (first.y - second.y) ** 2)
        return (first.x + second.x) / 2, (first.y + second.y) / 2, max(1, distance)

    def _update_pinch(self, previous_span: tuple[float, float, float]) -> None:
        if not self._is_pinch:
            if sum(pointer.get_displacement() for pointer in self._pointers) <= _TWO_FINGER_SLOP:
                return
            self._is_pinch = True
            self._get_screen().handle_pointer("cancel")
        x, y, distance = self._get_span()
        self._get_screen().zoom(
            x, y, distance / previous_span[2], x - previous_span[0], y - previous_span[1]
        )

    def _dispatch_two_taps(self, first: _Pointer, second: _Pointer, released: _Pointer) -> None:
        """Complete the tap of `first`, then dispatch the deferred press of `second`.

        A pointer held for `_MAX_TAP_SECONDS` is dropped, as is `second` if the screen changed.
        """
        screen, now = self._get_screen(), self._now()
        screen_name = screen.name
        screen.handle_pointer(
            "up" if now - first.press_time < _MAX_TAP_SECONDS else "cancel", first.x, first.y
        )
        is_same_screen = self._get_screen() is screen and screen.name == screen_name
        self._pointers = []
        if is_same_screen and now - second.press_time < _MAX_TAP_SECONDS:
            screen.handle_pointer("down", second.x, second.y)
            if released is second:
                screen.handle_pointer("up", second.x, second.y)
            else:
                self._pointers = [second]
