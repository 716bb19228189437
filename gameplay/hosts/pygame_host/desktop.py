"""The pygame host in a desktop window."""

import asyncio
import os
import webbrowser
from pathlib import Path

import pygame

from gameplay.assets import ASSETS
from gameplay.hosts.pygame_host.host import PygameHost, Viewport

_FRAME_RATE = 60


class DesktopHost(PygameHost):
    waits_for_tap = False

    def __init__(self, assets: Path, store_url: str | None = None) -> None:
        os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
        super().__init__(assets)
        self._store_url = store_url
        self._clock = pygame.Clock()
        self._is_window_visible = True
        self.reduced_motion = os.environ.get("PLAYABLE_REDUCED_MOTION", "") not in ("", "0")
        self.languages = [
            "-".join(filter(None, (locale["language"], locale["country"])))
            for locale in pygame.system.get_pref_locales()
        ]
        height = max(480, min(900, int(pygame.display.get_desktop_sizes()[0][1] * 0.85)))
        pygame.display.set_caption("Playable Puzzles")
        pygame.display.set_icon(pygame.image.load(ASSETS / "icon.png"))
        pygame.display.set_mode((max(320, height * 9 // 16), height), pygame.RESIZABLE)

    def measure_viewport(self) -> Viewport:
        width, height = self.open_window(()).size
        return max(1, width), max(1, height), 1, 0, 0, 0, 0

    def open_window(self, viewport: Viewport) -> pygame.Surface:
        surface = pygame.display.get_surface()
        assert surface is not None
        return surface

    def is_visible(self) -> bool:
        return self._is_window_visible

    def dispatch_event(self, event: pygame.event.Event) -> None:
        if event.type in (pygame.WINDOWMINIMIZED, pygame.WINDOWHIDDEN):
            self._is_window_visible = False
        elif event.type in (pygame.WINDOWRESTORED, pygame.WINDOWMAXIMIZED, pygame.WINDOWSHOWN):
            self._is_window_visible = True
        super().dispatch_event(event)

    async def wait_for_frame(self, idle_seconds: float) -> None:
        await asyncio.sleep(0)
        if idle_seconds:
            self.dispatch_event(pygame.event.wait(int(idle_seconds * 1000)))
        else:
            self._clock.tick(_FRAME_RATE)

    def load(self, key: str) -> str | None:
        file = _get_save_path(key)
        # `surrogateescape` decodes any bytes, so that a corrupt save can be backed up unchanged.
        return file.read_bytes().decode(errors="surrogateescape") if file.exists() else None

    def store(self, key: str, text: str | None) -> None:
        file = _get_save_path(key)
        if text is None:
            file.unlink(missing_ok=True)
            return
        temporary_file = file.with_suffix(f".{os.getpid()}.draft")
        file.parent.mkdir(parents=True, exist_ok=True)
        temporary_file.write_bytes(text.encode(errors="surrogateescape"))
        temporary_file.replace(file)

    def list_keys(self) -> list[str]:
        return sorted(file.stem for file in _get_save_path("").parent.glob("*.json"))

    def emit_event(self, event: str) -> None:
        if event == "cta" and self._store_url:
            webbrowser.open(self._store_url)

    def set_cta_rect(self, x: float, y: float, width: float, height: float, label: str) -> None:
        """Do nothing: on the desktop, the "cta" event opens the store."""


def _get_save_path(key: str) -> Path:
    try:
        directory = os.environ.get("PLAYABLE_SAVES") or pygame.system.get_pref_path(
            "", "playable-puzzles"
        )
    except pygame.error as error:
        raise OSError(str(error)) from None
    return Path(directory, f"{key}.json")
