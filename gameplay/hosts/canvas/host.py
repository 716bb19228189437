"""The host protocol, mapped onto the functions that `js/main.js` offers as the module `page`."""

import json
from collections.abc import Generator
from typing import Any

import page  # type: ignore[import-not-found]

from gameplay.graphics.host import Listener, Shape
from gameplay.hosts.page import saves
from gameplay.ui.app import run


class CanvasHost:
    def __init__(self) -> None:
        self.reduced_motion: bool = page.prefersReducedMotion
        self.waits_for_tap: bool = page.waitsForTap
        # Bound directly, since they are called for every sprite in every frame.
        self.set_sprite, self.remove_sprite, self.release_image = (
            page.setSprite,
            page.removeSprite,
            page.releaseImage,
        )
        self.get_time, self.measure_text = page.getTime, page.measureText
        self.is_rasterizing, self.crop_sprite = page.isRasterizing, page.cropSprite
        self.get_pixel_size, self.set_clip_rect = page.getPixelSize, page.setClipRect
        self.play_sound, self.set_music_enabled = page.playSound, page.setMusicEnabled
        self.emit_event, self.set_cta_rect = page.emitEvent, page.setCtaRect
        self._present_frame, self._create_image = page.presentFrame, page.createImage

    def listen(self, listener: Listener) -> None:
        page.setListener(listener)

    def present_frame(self, idle_seconds: float) -> Any:
        return _await_next_frame(self._present_frame, idle_seconds)

    def read_asset(self, name: str) -> bytes:
        with open("/rom/assets/" + name, "rb") as file:
            return file.read()

    def create_image(self, shapes: list[Shape], width: float, height: float, unit: float) -> int:
        image: int = self._create_image(json.dumps(shapes), width, height, unit)
        return image

    def load(self, key: str) -> str | None:
        return saves.load(page, key)

    def store(self, key: str, text: str | None) -> None:
        saves.store(page, key, text)

    def list_keys(self) -> list[str]:
        return saves.list_keys(page)

    def get_texts(self) -> tuple[str, dict[str, str]]:
        """Return the language and its texts, parsing only that language's line of the catalog."""
        catalog_tail = self.read_asset("catalog.json").partition(f'\n"{page.language}":'.encode())[
            2
        ]
        return page.language, json.loads(catalog_tail.partition(b"\n")[0].rstrip(b","))


def _await_next_frame(present: Any, wait: float) -> Generator[None, None, bool]:
    """Present the frame, and yield to the browser. MicroPython can await any generator."""
    present(wait)
    yield
    return True


def start() -> None:
    """Register the main loop with the page, which resumes it once per frame."""
    loop = run(CanvasHost())
    page.setFrameCallback(lambda: loop.send(None))
