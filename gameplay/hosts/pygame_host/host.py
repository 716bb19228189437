"""The parts of the pygame-ce host that the desktop and pygbag share."""

import time
from pathlib import Path

import pygame

from gameplay.graphics.host import Listener
from gameplay.hosts.constants import WHEEL_ZOOM_FACTOR
from gameplay.hosts.pygame_host.audio import AudioPlayer
from gameplay.hosts.pygame_host.compositor import Compositor
from gameplay.hosts.pygame_host.texts import select_drawable_texts

_KEYS = {
    pygame.K_LEFT: "arrowleft",
    pygame.K_RIGHT: "arrowright",
    pygame.K_UP: "arrowup",
    pygame.K_DOWN: "arrowdown",
    pygame.K_RETURN: "enter",
    pygame.K_KP_ENTER: "enter",
    pygame.K_SPACE: " ",
}
_POINTER = {pygame.MOUSEBUTTONDOWN: "down", pygame.MOUSEBUTTONUP: "up"}
_FINGER = {pygame.FINGERDOWN: "down", pygame.FINGERMOTION: "move", pygame.FINGERUP: "up"}

Viewport = tuple[float, ...]  # width, height, pixel ratio, and the safe area's four insets


class PygameHost(Compositor):
    """Base class. A subclass supplies the window, frame pacing and storage."""

    languages: list[str]  # the device's languages, most preferred first
    has_touch_screen = False  # until a touch moves the mouse; a trackpad also sends finger events
    viewport_poll_interval = 0.0  # seconds between viewport checks during animation

    def __init__(self, assets: Path) -> None:
        pygame.display.init()
        super().__init__(assets)
        self._assets = assets
        audio_player = AudioPlayer(assets / "sounds")
        self.play_sound, self.set_music_enabled = audio_player.play, audio_player.set_music_enabled
        self._listener: Listener = lambda *_: None
        self._viewport: Viewport = ()
        self._was_visible = True
        self._is_open = True
        self._next_poll_time = 0.0
        self._mouse_finger_id: int | None = None  # the finger that SDL also reports as the mouse

    def measure_viewport(self) -> Viewport:
        raise NotImplementedError

    def open_window(self, viewport: Viewport) -> pygame.Surface:
        raise NotImplementedError

    def is_visible(self) -> bool:
        raise NotImplementedError

    async def wait_for_frame(self, idle_seconds: float) -> None:
        """Wait for the next frame or, if `idle_seconds` is nonzero, that long or until an event."""
        raise NotImplementedError

    def listen(self, listener: Listener) -> None:
        self._listener = listener
        self._poll_viewport()

    async def present_frame(self, idle_seconds: float) -> bool:
        if dirty_rects := self.compose(self._surface):
            pygame.display.update(dirty_rects)
        await self.wait_for_frame(idle_seconds)
        for event in pygame.event.get():
            self.dispatch_event(event)
        if idle_seconds or self.get_time() >= self._next_poll_time:
            self._poll_viewport()
        return self._is_open

    def is_rasterizing(self) -> bool:
        return False

    def get_time(self) -> float:
        return time.perf_counter()

    def read_asset(self, name: str) -> bytes:
        return (self._assets / name).read_bytes()

    def get_texts(self) -> tuple[str, dict[str, str]]:
        return select_drawable_texts(self._assets, self.languages, self._rasterizer.fonts)

    def dispatch_event(self, event: pygame.event.Event) -> None:
        """Translate a pygame `event` into a listener call."""
        if event.type in _POINTER and event.button == pygame.BUTTON_LEFT:
            self.has_touch_screen = self.has_touch_screen or getattr(event, "touch", False)
            self._listener(
                _POINTER[event.type], *(coordinate / self.ratio for coordinate in event.pos)
            )
        elif event.type == pygame.MOUSEMOTION and event.buttons[0]:
            self._listener("move", *(coordinate / self.ratio for coordinate in event.pos))
        elif event.type == pygame.MOUSEWHEEL:
            x, y = (coordinate / self.ratio for coordinate in pygame.mouse.get_pos())
            self._listener("wheel", x, y, WHEEL_ZOOM_FACTOR**event.precise_y)
        elif event.type in _FINGER and self.has_touch_screen:
            self._dispatch_finger_event(_FINGER[event.type], event)
        elif event.type == pygame.KEYDOWN:
            if not getattr(event, "mod", 0) & (
                pygame.KMOD_CTRL | pygame.KMOD_META | pygame.KMOD_ALT
            ):
                name = _KEYS.get(event.key) or pygame.key.name(event.key).replace(" ", "")
                is_backwards = name == "tab" and event.mod & pygame.KMOD_SHIFT
                self._listener("key", "shift+tab" if is_backwards else name)
        elif event.type == pygame.WINDOWEXPOSED:
            pygame.display.flip()
        elif event.type == pygame.QUIT:
            self._is_open = False

    def _dispatch_finger_event(self, kind: str, event: pygame.event.Event) -> None:
        """SDL emulates the mouse with a finger that lands while it is tracking no other. That
        finger is handled as the mouse, so its finger events are dropped."""
        if kind == "down" and self._mouse_finger_id is None:
            self._mouse_finger_id = event.finger_id
        if event.finger_id != self._mouse_finger_id:
            x, y = event.x * self._viewport[0], event.y * self._viewport[1]
            self._listener(kind, x, y, abs(event.finger_id) + 1)
        elif kind == "up":
            self._mouse_finger_id = None

    def _poll_viewport(self) -> None:
        """Notify the listener if the viewport or the visibility has changed."""
        self._next_poll_time = self.get_time() + self.viewport_poll_interval
        viewport, is_visible = self.measure_viewport(), self.is_visible()
        if viewport != self._viewport:
            self._viewport, self._surface = viewport, self.open_window(viewport)
            width, height, self.ratio, *insets = viewport
            self._listener("size", width, height, *insets)
        if is_visible != self._was_visible:
            self._was_visible = is_visible
            self._listener("visible", is_visible)
