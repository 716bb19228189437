"""Retains the sprites, and redraws only the window's dirty rectangles."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import pygame

from gameplay.graphics.host import Shape
from gameplay.graphics.sprites import Z_BOARD, Z_CLIPPED
from gameplay.hosts.pygame_host.rasterizer import Rasterizer, transform_surface

# A band's upper edge, as fractions of its width and sag. The canvas host uses the same curve.
_BAND_EDGE_CURVE = [
    (t * t * (3 - 2 * t), 4 * t * (1 - t)) for t in (step / 12 for step in range(13))
]


def fill_with_bands(shape: pygame.Surface, bands: Sequence[float], ratio: float) -> pygame.Surface:
    """Return the white `shape` filled with `bands`, as described in `Host.set_sprite`."""
    width, height = shape.size
    surface = pygame.Surface(shape.size, pygame.SRCALPHA)
    surface.fill(pygame.Color(int(bands[0]) << 8))  # transparent, to avoid a dark fringe
    for index in range(0, len(bands), 3):
        color = pygame.Color(int(bands[index]) << 8 | 255)
        top, sag = height / 2 + bands[index + 1] * ratio, bands[index + 2] * ratio
        is_last = index + 3 == len(bands)
        bottom = (
            height if is_last else height / 2 + (bands[index + 4] + abs(bands[index + 5])) * ratio
        )
        edge = [(x * width, top + y * sag) for x, y in _BAND_EDGE_CURVE]
        lower_edge = [(x, y + 1) for x, y in edge]
        pygame.draw.polygon(surface, color, [*lower_edge, (width, bottom + 2), (0, bottom + 2)])
        pygame.draw.aalines(surface, color, False, edge)
        pygame.draw.aalines(surface, color, False, lower_edge)
    surface.blit(shape, special_flags=pygame.BLEND_RGBA_MULT)
    return surface


class _Sprite(NamedTuple):
    z: float
    slot: int
    transform_key: tuple[float, ...]  # the inputs from which `surface` was rendered
    surface: pygame.Surface
    top_left: tuple[int, int]
    visible_rect: pygame.Rect  # after clipping
    alpha: int


class Compositor:
    blend_flags = 0  # pygame's `special_flags` for blitting a sprite

    def __init__(self, assets: Path) -> None:
        self.ratio = 1.0
        self._images: dict[int, pygame.Surface] = {}
        self._last_image_id = 0
        self._sprites: dict[int, _Sprite] = {}
        self._dirty_rects: list[pygame.Rect] = []
        # Caches the background and the board's panel, which are large and rarely change.
        self._static_layer = pygame.Surface((0, 0))
        self._static_dirty_rects: list[pygame.Rect] = []
        self._clip_rect = pygame.Rect()
        self._rasterizer = Rasterizer(assets, self._images)

    def create_image(self, shapes: list[Shape], width: float, height: float, unit: float) -> int:
        self._last_image_id += 1
        self._images[self._last_image_id] = self._rasterizer.rasterize(
            shapes, width, height, unit * self.ratio
        )
        return self._last_image_id

    def release_image(self, image: int) -> None:
        del self._images[image]

    def measure_text(self, text: str) -> float:
        return self._rasterizer.fonts.measure(text)

    def set_sprite(
        self,
        slot: int,
        image: int,
        z: float,
        x: float,
        y: float,
        scale_x: float,
        scale_y: float,
        angle: float,
        alpha: float,
        *bands: float,
    ) -> None:
        previous, transform_key = self._sprites.get(slot), (image, scale_x, scale_y, angle, *bands)
        if alpha <= 0 or not scale_x or not scale_y:
            self.remove_sprite(slot)
            return
        if previous and previous.transform_key == transform_key:
            surface = previous.surface
        else:
            surface = self._transform_image(slot, image, scale_x, scale_y, math.degrees(angle))
            surface = fill_with_bands(surface, bands, self.ratio) if bands else surface
        rect = surface.get_rect(center=(round(x * self.ratio), round(y * self.ratio)))
        visible_rect = rect.clip(self._clip_rect) if int(z) == Z_CLIPPED else rect
        sprite = _Sprite(
            z, slot, transform_key, surface, rect.topleft, visible_rect, round(alpha * 255)
        )
        if sprite != previous:
            self.remove_sprite(slot)
            self._sprites[slot] = sprite
            self._invalidate(sprite)

    def set_clip_rect(self, left: float, top: float, right: float, bottom: float) -> None:
        x, y, end_x, end_y = (round(edge * self.ratio) for edge in (left, top, right, bottom))
        self._clip_rect = pygame.Rect(x, y, end_x - x, end_y - y)

    def crop_sprite(self, slot: int, top: float) -> None:
        if sprite := self._sprites.get(slot):  # a transparent sprite is not retained
            rect = sprite.visible_rect
            self._invalidate(sprite)
            crop_rect = rect.move(0, max(0, round(top * self.ratio) - rect.top))
            self._sprites[slot] = sprite._replace(visible_rect=rect.clip(crop_rect))

    def get_pixel_size(self) -> float:
        return 1 / self.ratio

    def remove_sprite(self, slot: int) -> None:
        if slot in self._sprites:
            self._invalidate(self._sprites.pop(slot))

    def compose(self, window: pygame.Surface) -> list[pygame.Rect]:
        """Redraw the dirty rectangles of `window`, and return them."""
        if not self._dirty_rects:
            return []
        if self._static_layer.size != window.size:
            self._static_layer, self._static_dirty_rects = window.copy(), [window.get_rect()]
        sprites = sorted(self._sprites.values())
        static_sprites = [sprite for sprite in sprites if sprite.z <= Z_BOARD]
        for rect in _merge_rects(self._static_dirty_rects):
            _draw_sprites(self._static_layer, rect, static_sprites, self.blend_flags)
        rects = _merge_rects(self._dirty_rects)
        for rect in rects:
            self._copy_static_layer(window, rect)
            _draw_sprites(window, rect, sprites[len(static_sprites) :], self.blend_flags)
        self._dirty_rects, self._static_dirty_rects = [], []
        return rects

    def close(self) -> None:
        self._rasterizer.close()

    def _transform_image(
        self, slot: int, image: int, scale_x: float, scale_y: float, degrees: float
    ) -> pygame.Surface:
        return transform_surface(self._images[image], scale_x, scale_y, degrees)

    def _copy_static_layer(self, window: pygame.Surface, rect: pygame.Rect) -> None:
        window.blit(self._static_layer, rect, rect)

    def _invalidate(self, sprite: _Sprite) -> None:
        self._dirty_rects.append(sprite.visible_rect)
        if sprite.z <= Z_BOARD:
            self._static_dirty_rects.append(sprite.visible_rect)


def _merge_rects(rects: list[pygame.Rect]) -> list[pygame.Rect]:
    """Merge overlapping `rects` into disjoint bounding rectangles."""
    disjoint_rects: list[pygame.Rect] = []
    for rect in rects:
        while (overlap_index := rect.collidelist(disjoint_rects)) >= 0:
            rect = rect.union(disjoint_rects.pop(overlap_index))
        disjoint_rects.append(rect)
    return disjoint_rects


def _draw_sprites(
    target: pygame.Surface, rect: pygame.Rect, sprites: list[_Sprite], blend_flags: int
) -> None:
    for index in rect.collidelistall([sprite.visible_rect for sprite in sprites]):
        _, _, _, surface, top_left, visible_rect, alpha = sprites[index]
        target.set_clip(rect.clip(visible_rect))
        surface.set_alpha(alpha)
        target.blit(surface, top_left, None, blend_flags)
        surface.set_alpha(255)
    target.set_clip(None)
