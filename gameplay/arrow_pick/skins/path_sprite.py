"""An animated or highlighted path, composed of a few small images that all paths share."""

from collections.abc import Callable

from gameplay.arrow_pick.skins.camera import Camera
from gameplay.arrow_pick.skins.path_shape import PathShape
from gameplay.graphics.shapes import create_box, create_disc, create_path
from gameplay.graphics.sprites import Sprite, SpriteGroup, VectorImage

RADIANS_PER_DEGREE = 0.017453292519943295
_BAR_LENGTH_PIXELS = 8  # length of the image that is stretched along a segment


class PathSprite:
    def __init__(self, group: SpriteGroup, camera: Camera, shape: PathShape, z: float) -> None:
        self.group, self.camera, self.shape, self._z = group, camera, shape, z
        # `set_offset` calls each of these with (offset, tail_offset).
        self.update_callbacks: list[Callable[[float, float], object]] = []
        self._sprites: list[Sprite] = []

    def set_offset(self, offset: float, tail_offset: float | None = None) -> "PathSprite":
        """Move the path `offset` along its centre line. A trail passes a smaller `tail_offset`."""
        for callback in self.update_callbacks:
            callback(offset, offset if tail_offset is None else tail_offset)
        return self

    def remove(self) -> None:
        for sprite in self._sprites:
            self.group.remove(sprite)

    def add_sprite(self, image: int) -> Sprite:
        """Add a sprite of `image` on top of the existing ones."""
        self._sprites.append(self.group.create_sprite(image, self._z))
        return self._sprites[-1]

    def attach_image(self, image: int, distance: float, degrees: float) -> None:
        """Add `image`, which moves with the path at `distance` from the tail."""
        sprite = self.add_sprite(image)
        to_screen, get_point = self.camera.to_screen, self.shape.get_point
        self.update_callbacks.append(
            lambda offset, _: sprite.set_transform(
                *to_screen(*get_point(distance + offset)), 1, degrees * RADIANS_PER_DEGREE
            )
        )

    def add_stroke(self, color: str, width: float, tail_overhang: float) -> None:
        """Add a line from `tail_overhang` behind the tail to the head."""
        stroke, length = _Stroke(self, color, width), self.shape.length
        self.update_callbacks.append(
            lambda offset, tail_offset: stroke.set_range(
                tail_offset - tail_overhang, length + offset
            )
        )

    def add_fixed_stroke(self, color: str, width: float, tail_overhang: float) -> None:
        """Like `add_stroke`, but the line stays at offset 0."""
        _Stroke(self, color, width).set_range(-tail_overhang, self.shape.length)


class _Stroke:
    """A line made of sprites: a bar per segment, an arc per corner, and a disc at each end."""

    def __init__(self, path_sprite: PathSprite, color: str, width: float) -> None:
        self._camera, self._shape = camera, shape = path_sprite.camera, path_sprite.shape
        length = (_BAR_LENGTH_PIXELS - 0.01) * camera.pixel_size / camera.unit
        side, corner_radius = width + 8, shape.corner_radius

        def add_sprite(
            name: str, image_width: float, image_height: float, primitive: tuple[object, ...]
        ) -> Sprite:
            key = f"{name} {color} {width}"
            return path_sprite.add_sprite(
                path_sprite.group.get_image(
                    key, camera.unit, VectorImage, [primitive], image_width, image_height
                )
            )

        self._bars = [
            add_sprite("horizontal", length, side, create_box(0, 0, 2 * length, width, 0, color))
            if segment[2]
            else add_sprite("vertical", side, length, create_box(0, 0, width, 2 * length, 0, color))
            for segment in shape.segments
        ]
        arc = create_path(f"M{corner_radius} 0Q0 0 0 {corner_radius}", color, width)
        arc_size = side + 2 * corner_radius
        self._arcs = [add_sprite("arc", arc_size, arc_size, arc) for _ in shape.segments[1:]]
        self._end_caps = [
            add_sprite("end", side, side, create_disc(0, 0, width / 2, color)) for _ in range(2)
        ]
        self._first_segment = -1  # the segment that contained `start` in the last `set_range`

    def set_range(self, start: float, end: float) -> None:
        """Show the line between the distances `start` and `end` from the tail.

        Only the last segment, and those that `start` crossed since the previous call, are updated.
        """
        segments, corner_radius = self._shape.segments, self._shape.corner_radius
        to_screen = self._camera.to_screen
        first, last = self._shape.get_segment_index(start), len(segments) - 1
        # An arc cannot be partly shown, so clamp `start` to the straight part.
        start = max(start, segments[first][4] + corner_radius) if first else start
        start = min(start, segments[first + 1][4] - corner_radius) if first < last else start
        previous_first, self._first_segment = self._first_segment, first
        for index in range(last + 1):
            if (
                index == last
                or previous_first < 0
                or min(first, previous_first) <= index <= max(first, previous_first)
            ):
                x, y, dx, dy, distance = segments[index]
                bar_start = start if index == first else distance + corner_radius
                bar_end = end if index == last else segments[index + 1][4] - corner_radius
                center_offset, is_visible = (bar_start + bar_end) / 2 - distance, index >= first
                bar_scale = (
                    (bar_end - bar_start)
                    * self._camera.unit
                    / self._camera.pixel_size
                    / _BAR_LENGTH_PIXELS
                )
                self._bars[index].set_transform(
                    *to_screen(x + dx * center_offset, y + dy * center_offset),
                    bar_scale if dx else 1,
                    0,
                    int(is_visible),
                    1 if dx else bar_scale,
                )
                if index < last:
                    x, y, next_dx, next_dy, _ = segments[index + 1]
                    self._arcs[index].set_transform(
                        *to_screen(x, y), next_dx - dx, 0, int(is_visible), next_dy - dy
                    )
        self._end_caps[0].set_transform(*to_screen(*self._shape.get_point(start)))
        self._end_caps[1].set_transform(*to_screen(*self._shape.get_point(end)))
