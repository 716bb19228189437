"""Draws a `hidden` path in grey with question marks, and animates the reveal of its colour."""

from gameplay.arrow_pick.blocking import get_set_bits
from gameplay.arrow_pick.skins.overlay import Z_EFFECTS, OverlaidSkin, PathOverlay
from gameplay.arrow_pick.skins.path_shape import CELL_UNITS, PathShape
from gameplay.arrow_pick.skins.path_sprite import PathSprite
from gameplay.graphics.easing import ease_out
from gameplay.graphics.effects import emit_burst
from gameplay.graphics.host import Shape
from gameplay.graphics.shapes import WHITE, create_disc
from gameplay.graphics.sprites import Animation, VectorImage

COVER_COLOR = "#9ba1b3"
_OUTLINE_COLOR = "#1d2030"


class HiddenOverlay(PathOverlay):
    def __init__(self, skin: OverlaidSkin) -> None:
        super().__init__(skin)
        self._covered = skin.state.covered
        for index in get_set_bits(self._covered):
            skin.get_shape(index).color = COVER_COLOR

    def draw_static_paths(self, paths: list[PathShape], x: float, y: float) -> list[Shape]:
        shapes: list[Shape] = []
        for shape in paths:
            for distance in self._get_marker_distances(shape):
                marker_x, marker_y = shape.get_point(distance)
                shapes.append(("stamp", self._get_marker_image(), marker_x - x, marker_y - y, 0))
        return shapes

    def decorate_sprite(self, sprite: PathSprite) -> None:
        for distance in self._get_marker_distances(sprite.shape):
            sprite.attach_image(self._get_marker_image(), distance, 0)

    def sync_with_state(self) -> list[PathShape]:
        skin, shapes = self._skin, []
        for index in get_set_bits(self._covered & ~skin.state.covered):
            shape = skin.get_shape(index)
            distances = self._get_marker_distances(shape)
            shape.color = skin.state.level.paths[index].color
            shapes.append(shape)
            if not skin.animator.reduced_motion:
                self._group.run(self._animate_reveal(shape, distances))
        self._covered = skin.state.covered
        return shapes

    def _get_marker_distances(self, shape: PathShape) -> list[int]:
        return self._skin.style.get_marker_distances(shape) if shape.color == COVER_COLOR else []

    def _get_marker_image(self) -> int:
        style = self._skin.style
        return style.group.get_image("question mark", style.unit, _draw_marker, style.marker_radius)

    def _animate_reveal(self, shape: PathShape, distances: list[int]) -> Animation:
        """Emit a burst in the path's colour, while its question marks rise and fade."""
        skin, group, camera = self._skin, self._group, self._skin.camera
        image = group.get_image("marker", camera.unit, _draw_marker, skin.style.marker_radius)
        markers = [
            (group.create_sprite(image, Z_EFFECTS), camera.to_screen(*shape.get_point(distance)))
            for distance in distances
        ]
        x, y = camera.to_screen(*shape.get_point(shape.length / 2))
        color = skin.style.get_path_color(shape.color)
        emit_burst(group, x, y, max(24, 1.1 * camera.cell_size), color)
        for t in group.animator.iter_tween(0.5):
            progress = ease_out(t)
            rise, alpha = 0.6 * camera.cell_size * progress, min(1, 2 - 2 * t)
            for marker, (x, y) in markers:
                marker.set_transform(x, y - rise, 1 + 0.5 * progress, 0, alpha)
            yield
        for marker, _ in markers:
            group.remove(marker)


def _draw_marker(radius: int) -> VectorImage:
    """Draw a question mark, on a disc unless `radius` is 0."""
    discs = [create_disc(0, 0, radius, _OUTLINE_COLOR), create_disc(0, 0, radius - 5, COVER_COLOR)]
    text = ("text", "?", 0, 0, 58, WHITE, _OUTLINE_COLOR, 5)
    return VectorImage((discs if radius else []) + [text], CELL_UNITS, CELL_UNITS)
