"""The pygame host under pygbag, which reaches the page through `platform.window`."""

import asyncio
import platform
from pathlib import Path
from typing import Any

import pygame

from gameplay.hosts.constants import VIEWPORT_POLL_INTERVAL_MS
from gameplay.hosts.page import saves
from gameplay.hosts.pygame_host.host import PygameHost, Viewport

_MAX_PIXEL_RATIO = 2  # rendering is in software, so a denser screen is upscaled
_MAX_FRAME_SECONDS = 0.5  # a longer frame means that the tab was hidden


class BrowserHost(PygameHost):
    waits_for_tap = False
    has_touch_screen = True
    viewport_poll_interval = VIEWPORT_POLL_INTERVAL_MS / 1000  # querying the page is slow
    blend_flags = pygame.BLEND_ALPHA_SDL2  # pygame's blitter is 8 times slower without SIMD

    def __init__(self, assets: Path) -> None:
        super().__init__(assets)
        self._page: Any = platform.window  # type: ignore[attr-defined]
        # pygbag's default template has no bridge, so load it from the archive.
        if getattr(self._page, "playableBridge", None) is None:
            for script in ("bridge.js", "saves.js"):
                self._page.eval(Path(saves.__file__).with_name(script).read_text("utf-8"))
        self._bridge = self._page.playableBridge
        languages = self._page.eval("navigator.languages + ',' + navigator.language")
        self.languages = str(languages).split(",")
        self.reduced_motion = bool(
            self._page.matchMedia("(prefers-reduced-motion: reduce)").matches
        )
        self._is_ready = False
        self._hidden_seconds = 0.0

    def __enter__(self) -> "BrowserHost":
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        """Report an exception to the page, which displays its fallback card."""
        if isinstance(error, Exception):
            self._bridge.reportFailure(ascii(error))

    def measure_viewport(self) -> Viewport:
        width, height, ratio, *insets = map(float, str(self._bridge.measureViewport()).split(","))
        return (width, height, min(ratio, _MAX_PIXEL_RATIO), *insets)

    def open_window(self, viewport: Viewport) -> pygame.Surface:
        width, height, ratio = viewport[:3]
        surface = pygame.display.set_mode((round(width * ratio), round(height * ratio)))
        if getattr(self._page, "window_resize", None):  # the stock template then fits the canvas
            self._page.window_resize()
        return surface

    def is_visible(self) -> bool:
        return bool(self._bridge.isVisible)

    async def wait_for_frame(self, idle_seconds: float) -> None:
        if not self._is_ready:
            self._is_ready = True
            self.emit_event("ready")
        deadline = self.get_time() + idle_seconds
        while True:
            start_time = self.get_time()
            await asyncio.sleep(0)
            if self.get_time() - start_time > _MAX_FRAME_SECONDS:
                self._hidden_seconds += self.get_time() - start_time
            if self.get_time() >= deadline or pygame.event.peek():
                return

    def get_time(self) -> float:
        return super().get_time() - self._hidden_seconds

    def load(self, key: str) -> str | None:
        return saves.load(self._bridge, key)

    def store(self, key: str, text: str | None) -> None:
        saves.store(self._bridge, key, text)

    def list_keys(self) -> list[str]:
        return saves.list_keys(self._bridge)

    def emit_event(self, event: str) -> None:
        self._bridge.emitEvent(event)

    def set_cta_rect(self, x: float, y: float, width: float, height: float, label: str) -> None:
        self._bridge.setCtaRect(round(x), round(y), round(width), round(height), label)
