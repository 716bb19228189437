"""A host that renders with pygame into an in-memory surface. It needs no display."""

import threading
from pathlib import Path

import pygame

from gameplay.hosts.offscreen.host import OffscreenHost
from gameplay.hosts.pygame_host.compositor import Compositor
from gameplay.hosts.pygame_host.texts import select_drawable_texts

RENDER_LOCK = threading.Lock()  # SDL's font rendering is not thread-safe


class SurfaceHost(Compositor, OffscreenHost):
    def __init__(self, assets: Path, ratio: float = 1, language: str = "en") -> None:
        """`assets` is a directory of a variant's files, staged for the pygame host."""
        Compositor.__init__(self, assets)
        OffscreenHost.__init__(self)
        self.ratio = ratio
        self.dirty_rects: list[pygame.Rect] = []  # redrawn by the last `render_frame`
        self._assets, self._language = assets, language
        self._surface = pygame.Surface((0, 0), 0, 32)

    def resize(self, width: float, height: float) -> None:
        size = round(width * self.ratio), round(height * self.ratio)
        self._surface = pygame.Surface(size, 0, 32)

    def render_frame(self) -> pygame.Surface:
        """Render and return the current frame. Each call reuses the same surface."""
        self.dirty_rects = self.compose(self._surface)
        return self._surface

    def read_asset(self, name: str) -> bytes:
        return (self._assets / name).read_bytes()

    def get_texts(self) -> tuple[str, dict[str, str]]:
        return select_drawable_texts(self._assets, [self._language], self._rasterizer.fonts)
