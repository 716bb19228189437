"""A host that records images and sprites without rasterising. It also runs on MicroPython."""

import json
from binascii import crc32
from collections.abc import Mapping
from typing import Any

from gameplay.graphics.host import Shape
from gameplay.hosts.offscreen.host import OffscreenHost

_CHARACTER_WIDTH = 0.5


class RecordingHost(OffscreenHost):
    def __init__(self, files: Mapping[str, bytes], language: str = "en") -> None:
        """`files` are a variant's staged files, by name."""
        super().__init__()
        self._files, self._language = files, language
        self.images: dict[int, tuple[list[Shape], float, float, float]] = {}
        # by slot: the other arguments of `set_sprite`
        self.sprites: dict[int, tuple[Any, ...]] = {}
        self.clip_edges: tuple[float, ...] = ()  # the last arguments of `set_clip_rect`
        self.crop_tops: dict[int, float] = {}  # by slot, from `crop_sprite`
        self._checksums: dict[int, int] = {}
        self._last_image_id = 0

    def describe_frame(self) -> list[tuple[float, ...]]:
        """Return the visible sprites as sorted tuples, independent of slots and image ids."""
        visible_sprites = []
        for slot, sprite in self.sprites.items():
            image, z, x, y, scale_x, scale_y, angle, alpha, *bands = sprite
            if scale_x and scale_y and alpha:
                transform = [round(value, 2) for value in (x, y, scale_x, scale_y, angle, alpha)]
                transform += [round(value, 2) for value in bands]
                if slot in self.crop_tops:
                    transform.append(round(self.crop_tops[slot], 2))
                visible_sprites.append(tuple([z, self._checksums[image]] + transform))
        return sorted(visible_sprites)

    def get_text_lines(self) -> set[str]:
        """Return the text of every text shape in the current sprites."""
        shape_lists = [self.images[sprite[0]][0] for sprite in self.sprites.values()]
        return {shape[1] for shapes in shape_lists for shape in shapes if shape[0] == "text"}

    def read_asset(self, name: str) -> bytes:
        return self._files[name]

    def get_texts(self) -> tuple[str, dict[str, str]]:
        return self._language, json.loads(self.read_asset("catalog.json"))[self._language]

    def measure_text(self, text: str) -> float:
        return len(text) * _CHARACTER_WIDTH

    def create_image(self, shapes: list[Shape], width: float, height: float, unit: float) -> int:
        resolved_shapes = [
            (self._checksums[shape[1]],) + shape[2:] if shape[0] == "stamp" else shape
            for shape in shapes
        ]
        self._last_image_id += 1
        self.images[self._last_image_id] = (shapes, width, height, unit)
        description = repr([resolved_shapes, width, height, unit])
        for delimiter in ",)]":  # 44.0 draws as 44 does
            description = description.replace(".0" + delimiter, delimiter)
        self._checksums[self._last_image_id] = crc32(description.encode())
        return self._last_image_id

    def release_image(self, image: int) -> None:
        del self.images[image], self._checksums[image]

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
        if image not in self.images:
            raise KeyError(f"image {image} has been freed")
        self.sprites[slot] = (image, z, x, y, scale_x, scale_y, angle, alpha) + bands
        self.crop_tops.pop(slot, None)

    def crop_sprite(self, slot: int, top: float) -> None:
        self.crop_tops[slot] = top

    def set_clip_rect(self, left: float, top: float, right: float, bottom: float) -> None:
        self.clip_edges = (left, top, right, bottom)

    def get_pixel_size(self) -> float:
        return 0.5

    def remove_sprite(self, slot: int) -> None:
        self.sprites.pop(slot, None)
        self.crop_tops.pop(slot, None)
