"""Draws a `frozen` path in ice with a count. The ice cracks as the count falls, and shatters."""

import math

from gameplay.arrow_pick import rules
from gameplay.arrow_pick.blocking import get_set_bits
from gameplay.arrow_pick.skins.overlay import Z_EFFECTS, OverlaidSkin, PathOverlay
from gameplay.arrow_pick.skins.path_shape import CELL_UNITS, PathShape
from gameplay.graphics.easing import ease_damped_sine, ease_out, ease_parabola
from gameplay.graphics.host import Shape
from gameplay.graphics.shapes import WHITE, create_disc, create_path, create_vertical_gradient
from gameplay.graphics.sprites import Animation, Sprite, VectorImage
from gameplay.ui.theme import ALERT_COLOR

_HALF_WIDTH = 45  # from a path's centre line to the edge of its ice
_CORNER_RADIUS = 18
_RIM_COLOR, _BADGE_COLOR = "#3d9be0", "#1468c4"
_BADGE_RADIUS = 35
_BADGE_OFFSET = 26  # from the centre line of a path of one or two cells
_MIN_BADGE_UNIT = 0.22  # in CSS pixels, so that a count is legible on the largest board
_MAX_SHARD_COUNT = 24  # for one path
_GLINT_PATH = "M-32-18L-18-32M-33-2L-2-33M20 32L32 20"
_CRACK_PATHS = (
    "",
    "M-38-22L-16-14-8 4 12 8M-16-14L-10-32",
    "M-38-22L-16-14-8 4 12 8 22 24 38 28M-16-14L-10-38M-8 4L-24 20-20 38M12 8L24-12 38-16",
)
_SHARD_PATH = "M-20-15L8-24 22 2-4 24Z"


class FrozenOverlay(PathOverlay):
    def __init__(self, skin: OverlaidSkin) -> None:
        super().__init__(skin)
        self._counts = self._get_counts()  # by path index, for each path that is in ice
        self._indices = {
            skin.get_shape(index): index
            for index, path in enumerate(skin.state.level.paths)
            if path.frozen and path.points
        }
        self._outlines: dict[PathShape, str] = {}
        self._badges: dict[int, Sprite] = {}

    def draw_static_paths(self, paths: list[PathShape], x: float, y: float) -> list[Shape]:
        style, shapes = self._skin.style, []
        for shape in paths:
            index = self._indices.get(shape, -1)
            if index in self._counts:
                outline = self._outlines.get(shape) or _format_outline(shape)
                self._outlines[shape] = outline
                shapes += [
                    create_path(outline, "#a6e2ff4c", 0, -x, -y),
                    create_path(outline, _RIM_COLOR, 9, -x, 1 - y),
                    create_path(outline, "#eafaff", 5, -x, -y),
                ]
                damage = self._get_damage(index, self._counts[index])
                for distance in range(0, shape.length + 1, CELL_UNITS):
                    if distance == shape.length:
                        damage = 0  # cracks would obscure the direction of the head
                    image = style.group.get_image(
                        f"frost {damage}", style.unit, _draw_frost, damage
                    )
                    cell_x, cell_y = shape.get_point(distance)
                    shapes.append(("stamp", image, cell_x - x, cell_y - y, distance % 200 * 9 // 5))
        return shapes

    def sync_with_camera(self) -> None:
        super().sync_with_camera()
        self._badges = {}
        for index in self._counts:
            self._draw_badge(index, _BADGE_COLOR)

    def sync_with_state(self) -> list[PathShape]:
        previous_counts, self._counts = self._counts, self._get_counts()
        changed_shapes = []
        for shape, index in self._indices.items():
            previous_count, count = previous_counts.get(index, 0), self._counts.get(index, 0)
            if count != previous_count:
                self._group.remove(self._badges.pop(index, None))
                if count:
                    badge = self._draw_badge(index, _BADGE_COLOR)
                    self._group.run(self._animate_count(badge), badge)
                if self._get_damage(index, count) != self._get_damage(index, previous_count):
                    changed_shapes.append(shape)
                    if count < previous_count:
                        self._emit_shards(shape, 0.5 if count else 1)
        if any(index not in self._counts for index in previous_counts):
            self._skin.context.play_sound("match")
        return changed_shapes

    def animate_rejection(self, index: int) -> None:
        self._skin.context.play_sound("blocked")
        self._emit_shards(self._skin.get_shape(index), 0.35)
        badge = self._draw_badge(index, ALERT_COLOR)
        self._group.run(self._animate_shake(index, badge), badge)

    def _get_counts(self) -> dict[int, int]:
        state = self._skin.state
        return {
            index: rules.count_exits_to_thaw(state, index) for index in get_set_bits(state.frozen)
        }

    def _get_damage(self, index: int, count: int) -> int:
        """Return an index of `_CRACK_PATHS`, or 3 for no ice. Cracks start at half of `frozen`."""
        if count < 2:
            return 3 - count
        return int(2 * count <= self._skin.state.level.paths[index].frozen + 1)

    def _draw_badge(self, index: int, color: str) -> Sprite:
        """Replace the badge that shows the count of path `index`."""
        camera, count = self._skin.camera, self._counts[index]
        unit = max(_MIN_BADGE_UNIT, camera.unit)
        self._group.remove(self._badges.get(index))
        badge = self._group.create_sprite_from_art(_draw_badge(count, color), Z_EFFECTS + 0.1, unit)
        x, y = camera.to_screen(*self._get_badge_point(index))
        self._badges[index] = badge.set_transform(camera.snap_to_pixel(x), camera.snap_to_pixel(y))
        return badge

    def _get_badge_point(self, index: int) -> tuple[float, float]:
        """Return a board point on path `index` that leaves its arrow and its symbol visible."""
        skin, shape = self._skin, self._skin.get_shape(index)
        is_tail_free = shape.length and not skin.state.level.paths[index].is_hidden
        if skin.style.has_tail_badge and is_tail_free:
            return shape.get_point(0)
        x, y = shape.get_point(shape.length / 2 or -_BADGE_OFFSET)
        offset = _BADGE_OFFSET if shape.length < 2 * CELL_UNITS else 0
        return x + offset * abs(shape.dy), y - offset * abs(shape.dx)

    def _animate_count(self, badge: Sprite) -> Animation:
        for t in self._group.animator.iter_tween(0.28):
            badge.set_transform(badge.x, badge.y, 1 + 0.4 * ease_parabola(ease_out(t)))
            yield

    def _animate_shake(self, index: int, badge: Sprite) -> Animation:
        animator, x = self._group.animator, badge.x
        amplitude = max(4, 0.16 * self._skin.camera.cell_size)
        for t in animator.iter_progress(0.45):
            if not animator.reduced_motion:
                swing = ease_damped_sine(t)
                scale = 1 + 0.3 * ease_parabola(t)
                badge.set_transform(x + amplitude * swing, badge.y, scale, 0.25 * swing)
            yield
        self._draw_badge(index, _BADGE_COLOR)

    def _emit_shards(self, shape: PathShape, strength: float) -> None:
        """Throw pieces of ice from `shape`. `strength`, up to 1, scales their number and size."""
        if not self._group.animator.reduced_motion:
            self._group.run(self._animate_shards(shape, strength))

    def _animate_shards(self, shape: PathShape, strength: float) -> Animation:
        group, camera = self._group, self._skin.camera
        image = group.get_image("shard", camera.unit, _draw_shard)
        count = int(min(_MAX_SHARD_COUNT, 6 + shape.length // 22) * strength)
        shards = []
        for index in range(count):
            x, y = camera.to_screen(*shape.get_point((shape.length + 60) * index / count - 30))
            dx, dy = math.cos(index * 2.4), math.sin(index * 2.4)  # steps of the golden angle
            size = strength * (0.8 + index * 0.37 % 0.6)
            shards.append((group.create_sprite(image, Z_EFFECTS), x, y, dx, dy, size))
        for t in group.animator.iter_tween(0.3 + 0.3 * strength):
            radius = camera.cell_size * (0.25 + 0.6 * strength * ease_out(t))
            fall, alpha = camera.cell_size * t * (1.5 * t - 0.6), min(1, 3 - 3 * t)
            for sprite, x, y, dx, dy, size in shards:
                sprite.set_transform(
                    x + dx * radius, y + dy * radius + fall, size, dx * 9 + dy * 5 * t, alpha
                )
            yield
        for shard in shards:
            group.remove(shard[0])


def _format_outline(shape: PathShape) -> str:
    """Return SVG path data for the rounded polygon that is `_HALF_WIDTH` around `shape`."""
    corners: list[tuple[int, int]] = []
    # The sum of the directions before and after a vertex, turned 90 degrees, is its mitre.
    x, y, dx, dy, _ = shape.segments[0]
    vertices = [(x - dx * _HALF_WIDTH, y - dy * _HALF_WIDTH, dx, dy)]
    for x, y, next_dx, next_dy, _ in shape.segments[1:]:
        vertices.append((x, y, dx + next_dx, dy + next_dy))
        dx, dy = next_dx, next_dy
    vertices.append((shape.x + dx * _HALF_WIDTH, shape.y + dy * _HALF_WIDTH, dx, dy))
    for x, y, dx, dy in vertices:
        corners.append((x + dy * _HALF_WIDTH, y - dx * _HALF_WIDTH))
        corners.insert(0, (x - dy * _HALF_WIDTH, y + dx * _HALF_WIDTH))

    def format_approach(corner: tuple[int, int], neighbor: tuple[int, int]) -> str:
        """Return the point on the edge to `neighbor` at which the rounding of `corner` ends."""
        x, y = [
            start + max(-_CORNER_RADIUS, min(_CORNER_RADIUS, (end - start) // 2))
            for start, end in zip(corner, neighbor)
        ]
        return f"{x} {y}"

    curves = [
        f"{format_approach(corner, corners[index - 1])}Q{corner[0]} {corner[1]} "
        + format_approach(corner, corners[(index + 1) % len(corners)])
        for index, corner in enumerate(corners)
    ]
    return "M" + "L".join(curves) + "Z"


def _draw_frost(damage: int) -> VectorImage:
    """Draw the glints of one cell of ice, and the cracks for `damage`."""
    shapes = [create_path(_GLINT_PATH, "#ffffff90", 5)]
    if damage:
        cracks = _CRACK_PATHS[damage]
        shapes += [create_path(cracks, _BADGE_COLOR + "70", 6), create_path(cracks, WHITE, 3)]
    return VectorImage(shapes, CELL_UNITS, CELL_UNITS)


def _draw_badge(count: int, color: str) -> VectorImage:
    text = str(count)
    shapes = [
        create_disc(0, 4, _BADGE_RADIUS, "#04153a80"),
        create_disc(0, 0, _BADGE_RADIUS, WHITE),
        create_disc(0, 0, _BADGE_RADIUS - 5, color),
        ("text", text, 0, 0, min(54, 84 // len(text)), WHITE, WHITE, 0),
    ]
    return VectorImage(shapes, 90, 90)


def _draw_shard() -> VectorImage:
    gradient = create_vertical_gradient(-24, 24, 0, WHITE, 1, "#8fd8ff")
    return VectorImage(
        [create_path(_SHARD_PATH, _RIM_COLOR, 4), create_path(_SHARD_PATH, gradient)], 56, 56
    )
