"""The main loop and the dispatcher of host events."""

import json
from typing import Any

from gameplay.core.values import Json
from gameplay.graphics.host import Host
from gameplay.ui.context import Context
from gameplay.ui.flow import create_flow
from gameplay.ui.gestures import GestureRecognizer
from gameplay.ui.input_lock import InputLock
from gameplay.ui.keyboard import Keyboard
from gameplay.ui.layout import Viewport
from gameplay.ui.navigator import Navigator
from gameplay.ui.screens.screen import Screen

_DEFAULT_FRAME_SECONDS = 1 / 60
_MAX_FRAME_SECONDS = 0.1  # caps the animation time step after a stall
_IDLE_POLL_INTERVAL = 0.2  # seconds between updates while nothing is animating
# Seconds between `_run_tasks` calls during an animation, since most frames only move sprites.
_TASK_INTERVAL = 0.1
_STORAGE_POLL_INTERVAL = 0.5  # seconds between idle reads of what another tab may have saved


async def run(host: Host) -> None:
    """Run the main loop until `host` closes."""
    app = App(host)
    host.listen(app.handle)
    while await host.present_frame(app.update()):
        pass
    app.navigator.current.on_leave()


class App:
    def __init__(self, host: Host) -> None:
        self.context = Context(host)
        self.navigator = Navigator(self.context)
        self.flow = create_flow(self.context, self.navigator)
        self._input_lock = InputLock(self.context)
        self._gestures = GestureRecognizer(self.navigator.get_screen, host.get_time)
        self._keyboard = Keyboard(self.context, self.navigator.get_screen)
        self._last_tick_time = self._last_storage_read_time = host.get_time()
        self._next_task_time = 0.0
        self._last_frame_time: float | None = None  # None after a frame with no animation
        self._last_screen_name = ""  # at the last `Keyboard.sync_focus` call
        # Presents one frame of a tap's feedback, such as a button's release, before the slower
        # drawing of the screen that the tap opened.
        self._should_skip_frame = False
        # True from a "visible" event with False until one with True, or until any input.
        self._is_animation_paused = False

    def update(self) -> float:
        """Advance one frame. Return the seconds that the host may sleep: 0 while work remains."""
        if self._should_skip_frame:
            self._should_skip_frame = False
            return 0
        animator, now = self.context.animator, self.context.host.get_time()
        if now - self._last_storage_read_time >= _STORAGE_POLL_INTERVAL and not (
            self._is_animating() and animator.is_busy()
        ):
            self._sync_storage(now)
        screen = self.navigator.get_screen()
        are_tasks_due = (
            now >= self._next_task_time
            or not self._is_animating()
            or not self._input_lock.is_unlocked
        )
        has_pending_tasks = are_tasks_due and self._run_tasks(screen)
        self._sync_input_lock(False)
        elapsed_seconds = (
            now - self._last_frame_time if self._last_frame_time else _DEFAULT_FRAME_SECONDS
        )
        # A step of 0 pauses timed animations, while those that only create images continue.
        animator.advance(
            0 if self._is_animation_paused else min(elapsed_seconds, _MAX_FRAME_SECONDS)
        )
        is_animating = self._is_animating()
        if are_tasks_due:
            self.flow.sync_host(screen, self._input_lock.is_unlocked)
        is_settled = not is_animating or (are_tasks_due and not animator.is_busy())
        if is_settled or screen.name != self._last_screen_name:
            self._last_screen_name = screen.name
            self._keyboard.sync_focus()
        # One more frame follows an animation's last, to run the tasks that waited for it.
        was_animating, self._last_frame_time = self._last_frame_time, now if is_animating else None
        return 0 if is_animating or was_animating or has_pending_tasks else _IDLE_POLL_INTERVAL

    def handle(self, kind: str, *values: Any) -> str | bool | None:
        """Handle the host event `kind` synchronously, inside the host's event handler.

        Return JSON for "snapshot", whether the event was consumed for "key" and "wheel", and
        otherwise None.
        """
        if kind == "snapshot":
            return json.dumps(self.snapshot())
        self._next_task_time = 0
        if kind == "size":
            self._resize(Viewport(*values))
            return None
        self._advance_clocks()
        if kind == "wheel":
            return self.navigator.get_screen().zoom(values[0], values[1], values[2], 0, 0)
        if kind == "mute":
            if not self.context.is_muted():
                self.context.toggle_mute()
            return None
        if kind == "endCard":
            self.flow.on_host_request(kind, bool(values[0]))
            return None
        if kind == "sceneEvent":
            layers = self.navigator.get_screen().layers
            if layers and layers.scene:
                layers.scene.fire_event(values[0])
            return None
        result = None
        if kind == "visible":
            self._set_visible(bool(values[0]))
        elif kind == "skip":
            self.flow.on_host_request(kind)
        elif kind == "key":
            result = self._press_key(values[0])
        else:
            self._handle_pointer(kind, *values)
        self._sync_input_lock(kind != "skip")
        return result

    def snapshot(self) -> Json:
        """Return the state that tests and QA tools read through the "snapshot" event."""
        screen = self.navigator.get_screen()
        snapshot = screen.describe()
        snapshot["screen"] = screen.name
        snapshot["layers"] = screen.layers.describe() if screen.layers else {}
        snapshot["language"] = self.context.language
        snapshot["busy"] = self.context.animator.is_busy() or screen.has_blocking_task()
        snapshot["muted"] = self.context.is_muted()
        snapshot["takesTaps"] = self._input_lock.is_unlocked
        snapshot["targets"] = {
            name: [round(rect.x), round(rect.y)] for name, rect in screen.list_targets()
        }
        return snapshot

    def _is_animating(self) -> bool:
        return bool(self.context.animator.animations) and not self._is_animation_paused

    def _run_tasks(self, screen: Screen) -> bool:
        """Advance the clocks and `screen`'s tasks. Return whether they need the next frame too."""
        now = self._advance_clocks()
        has_pending_tasks = screen.run_tasks() or self.navigator.is_changing()
        self._next_task_time = 0 if has_pending_tasks else now + _TASK_INTERVAL
        return has_pending_tasks

    def _resize(self, view: Viewport) -> None:
        """Redraw everything for `view`. The first call opens the first screen."""
        self._keyboard.clear_focus()
        self.context.view = view
        if not self.navigator.has_drawn():
            self.flow.open_first_screen()
        self.navigator.redraw_with_backdrop()
        self._sync_input_lock(False)

    def _handle_pointer(self, kind: str, x: float = 0, y: float = 0, pointer_id: int = 0) -> None:
        if kind == "move":
            self._gestures.move(x, y, pointer_id)
        elif kind != "down":
            self._gestures.release(kind, x, y, pointer_id)
        else:
            self._keyboard.clear_focus()
            self._on_input()
            if self._input_lock.register_press():
                self._gestures.press(x, y, pointer_id)
        self._should_skip_frame = self.navigator.is_changing()

    def _press_key(self, key: str) -> bool:
        """Handle `key`. Return False if the page should handle it instead."""
        if not self._keyboard.is_bound(key):
            return False
        self._on_input()
        if self._keyboard.is_exempt_from_lock(key) or self._input_lock.register_press():
            return self._keyboard.press(key)
        return True

    def _sync_input_lock(self, is_user_initiated: bool) -> None:
        if self._input_lock.sync_screen(self.navigator.current, is_user_initiated):
            self._gestures.reset()

    def _set_visible(self, is_visible: bool) -> None:
        self.context.is_visible = is_visible
        self._is_animation_paused = not is_visible
        self.context.sync_music()
        if is_visible:
            self._sync_storage(self._last_tick_time)
        else:
            self.navigator.current.on_leave()

    def _sync_storage(self, now: float) -> None:
        self._last_storage_read_time = now
        self.flow.sync_storage()

    def _advance_clocks(self) -> float:
        """Advance game time by the time since the last call, if visible. Return the host's time."""
        now = self.context.host.get_time()
        seconds, self._last_tick_time = now - self._last_tick_time, now
        if self.context.is_visible:
            self.flow.advance_time(seconds)
            self.navigator.current.advance_time(seconds)
        return now

    def _on_input(self) -> None:
        context = self.context
        self._is_animation_paused = False  # a webview that reports a size of 0 can still be tapped
        self.flow.on_input()
        layers = self.navigator.current.layers
        if layers and layers.scene:
            layers.scene.on_input()
        if not context.has_input:
            context.has_input = True
            context.host.emit_event("start")
            context.sync_music()
