"""A render target that moves, fades, crops and restacks all the sprites of one layer."""

import math
from typing import Any, NamedTuple

from gameplay.graphics.host import Host, Shape

# Device pixels. A longer animated image is rasterised again on each frame change.
_MAX_CACHED_FRAME_AREA = 8_000_000
_IMAGE_SHAPES = ("picture", "slices")


class Transform(NamedTuple):
    """Scales and rotates about (`origin_x`, `origin_y`), and moves that point to (`x`, `y`)."""

    origin_x: float = 0
    origin_y: float = 0
    x: float = 0
    y: float = 0
    scale: float = 1
    angle: float = 0
    opacity: float = 1
    crop_top: float | None = None  # as in `Host.crop_sprite`
    depth: float | None = None  # None keeps each sprite's own
    frame_file: str = ""  # the current frame of an animated image


class LayerTarget:
    """Implements `RenderTarget`. It retains each sprite, to set it again for a new transform."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self.first_frame_file = ""  # of the layer's animated image, if it has one
        self._transform = Transform()
        self._sprites: dict[int, tuple[Any, ...]] = {}  # by slot: the arguments of `set_sprite`
        # By image: the arguments of `create_image`, and the images of its later frames by file.
        self._images: dict[int, tuple[tuple[Any, ...], dict[str, int]]] = {}

    def reset(self) -> None:
        """Forget the transform before a redraw, since its frame belongs to the old image."""
        self._transform = Transform()

    def set_transform(self, transform: Transform) -> None:
        if transform != self._transform:
            self._transform = transform
            for slot, arguments in self._sprites.items():
                self._forward_sprite(slot, *arguments)

    def create_image(self, shapes: list[Shape], width: float, height: float, unit: float) -> int:
        image = self._host.create_image(shapes, width, height, unit)
        if any(shape[0] in _IMAGE_SHAPES for shape in shapes):
            self._images[image] = (shapes, width, height, unit), {}
        return image

    def release_image(self, image: int) -> None:
        self._host.release_image(image)
        if image in self._images:
            for frame_image in self._images.pop(image)[1].values():
                self._host.release_image(frame_image)

    def set_sprite(self, slot: int, *arguments: Any, **_: Any) -> None:
        self._sprites[slot] = arguments
        self._forward_sprite(slot, *arguments)

    def remove_sprite(self, slot: int) -> None:
        self._sprites.pop(slot, None)
        self._host.remove_sprite(slot)

    def _forward_sprite(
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
        transform = self._transform
        scale, dx, dy = transform.scale, x - transform.origin_x, y - transform.origin_y
        if transform.angle:
            cos, sin = math.cos(transform.angle), math.sin(transform.angle)
            dx, dy = dx * cos - dy * sin, dx * sin + dy * cos
        if transform.frame_file and image in self._images:
            image = self._get_frame_image(image, transform.frame_file)
        self._host.set_sprite(
            slot,
            image,
            z if transform.depth is None else transform.depth + z / 1e5,
            transform.x + dx * scale,
            transform.y + dy * scale,
            scale_x * scale,
            scale_y * scale,
            angle + transform.angle,
            alpha * transform.opacity,
            *bands,
        )
        if transform.crop_top is not None:
            self._host.crop_sprite(slot, transform.crop_top)

    def _get_frame_image(self, image: int, file: str) -> int:
        """Return `image` with `file` in place of `first_frame_file`."""
        (shapes, width, height, unit), frame_images = self._images[image]
        if file not in frame_images:
            frame_shapes = [
                (shape[0], file) + shape[2:]
                if shape[0] in _IMAGE_SHAPES and shape[1] == self.first_frame_file
                else shape
                for shape in shapes
            ]
            if frame_shapes == shapes:
                return image
            host = self._host
            area = width * height * (unit / host.get_pixel_size()) ** 2
            if frame_images and (len(frame_images) + 1) * area > _MAX_CACHED_FRAME_AREA:
                newest_file = max(frame_images, key=lambda name: frame_images[name])
                host.release_image(frame_images.pop(newest_file))
            frame_images[file] = host.create_image(frame_shapes, width, height, unit)
        return frame_images[file]
