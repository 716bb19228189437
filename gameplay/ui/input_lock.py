"""Blocks input after a screen change, so that no tap hits something the player has not seen.

A new screen or card rejects input for `_LOCK_SECONDS`, which discards the second half of a double
tap. One that interrupts a burst of taps stays locked until the burst ends. The first screen is
never locked.
"""

from gameplay.graphics.sprites import Animation, SpriteGroup
from gameplay.ui.context import Context
from gameplay.ui.screens.screen import Screen

_LOCK_SECONDS = 0.45  # also the longest interval between two presses of one burst
_MAX_LOCK_SECONDS = 2  # a burst cannot extend the lock beyond this


class InputLock:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._group = SpriteGroup(context.animator)
        self._screen_key: tuple[Screen, str] | None = None
        self._last_press_time = -_LOCK_SECONDS - 1
        self._burst_start_time = 0.0
        self.is_unlocked = True

    def sync_screen(self, screen: Screen, is_user_initiated: bool) -> bool:
        """Lock input if `screen` or its name changed since the last call. Return whether it did."""
        previous_key, self._screen_key = self._screen_key, (screen, screen.name)
        if previous_key is None or previous_key == self._screen_key:
            return False
        self.is_unlocked = False
        self._group.run(self._wait_and_unlock(is_user_initiated), self)
        return True

    def register_press(self) -> bool:
        """Record a pointer or key press. Return whether it should be dispatched."""
        now = self._context.host.get_time()
        if now - self._last_press_time > _LOCK_SECONDS:
            self._burst_start_time = now
        self._last_press_time = now
        return self.is_unlocked

    def _wait_and_unlock(self, is_user_initiated: bool) -> Animation:
        """Unlock `_LOCK_SECONDS` after the screen is rasterized, or when the burst that it
        interrupted ends.
        """
        host = self._context.host
        change_time = host.get_time()
        yield
        while host.is_rasterizing():
            yield
        paint_time = host.get_time()
        while host.get_time() < paint_time + _LOCK_SECONDS or (
            not is_user_initiated
            and self._burst_start_time <= change_time
            and host.get_time()
            < min(self._last_press_time + _LOCK_SECONDS, paint_time + _MAX_LOCK_SECONDS)
        ):
            yield
        self.is_unlocked = True
