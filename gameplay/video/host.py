"""The off-screen host of a video. It can shake the frame, and it saves work on moving sprites."""

from collections import OrderedDict
from pathlib import Path
from typing import Any

import pygame

from gameplay.hosts.offscreen.surface_host import SurfaceHost
from gameplay.hosts.pygame_host.rasterizer import transform_surface
from gameplay.video.frames import get_pixels

_MAX_CACHED_PIXELS = 8_000_000
# A large sprite that turns this fast, in degrees per frame, is rotated without interpolation, which
# takes a third of the time and shows no difference in motion.
_FAST_ROTATION_DEGREES, _FAST_ROTATION_MIN_PIXELS = 0.8, 20_000


class VideoHost(SurfaceHost):
    def __init__(self, assets: Path, ratio: float, language: str) -> None:
        super().__init__(assets, ratio, language)
        self.camera_offset: tuple[float, float] = (0, 0)  # in CSS pixels; it shakes the frame
        self._was_offset = False
        # By slot, the last `set_sprite` of this frame. A frame can have several animation steps.
        self._pending_sprites: dict[int, tuple[Any, ...]] = {}
        self._angles: dict[int, float] = {}  # by slot, in degrees
        self._rough_slots: set[int] = set()  # rotated without interpolation in this frame
        self._rough_sprites: dict[int, tuple[Any, ...]] = {}  # likewise, until they are set again
        self._scaled_images: OrderedDict[tuple[int, int, int], pygame.Surface] = OrderedDict()
        self._cached_pixel_count = 0

    def set_sprite(self, slot: int, *arguments: Any, **_: Any) -> None:
        self._pending_sprites[slot] = arguments

    def remove_sprite(self, slot: int) -> None:
        self._pending_sprites.pop(slot, None)
        self._rough_sprites.pop(slot, None)
        super().remove_sprite(slot)

    def crop_sprite(self, slot: int, top: float) -> None:
        self._apply_pending_sprites([slot])
        self._rough_sprites.pop(slot, None)
        super().crop_sprite(slot, top)

    def set_clip_rect(self, left: float, top: float, right: float, bottom: float) -> None:
        self._apply_pending_sprites(list(self._pending_sprites))
        super().set_clip_rect(left, top, right, bottom)

    def release_image(self, image: int) -> None:
        sprites = self._pending_sprites
        self._apply_pending_sprites([slot for slot in sprites if sprites[slot][0] == image])
        super().release_image(image)

    def render_frame(self) -> pygame.Surface:
        self._redraw_resting_sprites()
        self._apply_pending_sprites(list(self._pending_sprites))
        surface = super().render_frame()
        offset = [round(length * self.ratio) for length in self.camera_offset]
        if any(offset) or self._was_offset:
            self.dirty_rects = [surface.get_rect()]
        self._was_offset = any(offset)
        if self._was_offset:
            surface = surface.copy()
            surface.scroll(*offset)
        return surface

    def _redraw_resting_sprites(self) -> None:
        """Interpolate each roughly rotated sprite that has stopped turning."""
        for slot, arguments in list(self._rough_sprites.items()):
            pending_arguments = self._pending_sprites.get(slot, arguments)
            if pending_arguments[6] == arguments[6] and pending_arguments[0] in self._images:
                self.remove_sprite(slot)
                self._pending_sprites[slot] = pending_arguments

    def _apply_pending_sprites(self, slots: list[int]) -> None:
        for slot in slots:
            if arguments := self._pending_sprites.pop(slot, None):
                super().set_sprite(slot, *arguments)
                if slot in self._rough_slots:
                    self._rough_slots.clear()
                    self._rough_sprites[slot] = arguments

    def _transform_image(
        self, slot: int, image: int, scale_x: float, scale_y: float, degrees: float
    ) -> pygame.Surface:
        rotation, self._angles[slot] = abs(degrees - self._angles.get(slot, degrees)), degrees
        source = self._images[image]
        if not round(degrees) % 360:
            return self._scale_image(image, scale_x, scale_y)
        is_large = source.width * source.height >= _FAST_ROTATION_MIN_PIXELS
        if is_large and rotation >= _FAST_ROTATION_DEGREES:
            self._rough_slots.add(slot)
            return pygame.transform.rotate(self._scale_image(image, scale_x, scale_y), -degrees)
        return transform_surface(source, scale_x, scale_y, degrees)

    def _scale_image(self, image: int, scale_x: float, scale_y: float) -> pygame.Surface:
        """Return the scaled image, from a least-recently-used cache by size in pixels."""
        source, cache = self._images[image], self._scaled_images
        if scale_x == scale_y == 1:
            return source
        key = image, round(source.width * scale_x), round(source.height * scale_y)
        if key not in cache:
            cache[key] = surface = transform_surface(source, scale_x, scale_y, 0)
            self._cached_pixel_count += surface.width * surface.height
        cache.move_to_end(key)
        while self._cached_pixel_count > _MAX_CACHED_PIXELS and len(cache) > 1:
            _, surface = cache.popitem(last=False)
            self._cached_pixel_count -= surface.width * surface.height
        return cache[key]

    def _copy_static_layer(self, window: pygame.Surface, rect: pygame.Rect) -> None:
        """SDL's copy bypasses the CPU cache, and takes five times as long as this one."""
        rect = rect.clip(window.get_rect())
        get_pixels(window, rect)[:] = get_pixels(self._static_layer, rect)
