"""The hand sprite that points at a hinted move. It takes no input, so it never blocks play.

The hand is rotated about its fingertip. At angle 0 it points up; angles are clockwise radians.
Hand coordinates start at the fingertip, with x to the right and y toward the wrist at angle 0.
"""

import math
from collections.abc import Callable, Iterator, Sequence

from gameplay.graphics.easing import ease_in_out, ease_out, ease_parabola
from gameplay.graphics.rect import Rect
from gameplay.graphics.shapes import WHITE, create_disc
from gameplay.graphics.sprites import Z_POINTER, Animation, Sprite, SpriteGroup, VectorImage
from gameplay.graphics.widgets import draw_hand
from gameplay.ui.context import Context
from gameplay.ui.layout import get_overlap_area

type _Point = tuple[float, float]
type _HitTest = Callable[[float, float], int | None]  # `Skin.hit_test`
type _Pose = tuple[float, float, float]  # the fingertip's x and y, and the angle

_ANGLES = [eighths * math.pi / 4 for eighths in (0, -1, 1, -2, 2, -3, 3, 4)]  # preferred first
_LIFT_SCALE = 0.2  # added to the hand's scale at `lift` 1
_FINGER_FRACTION = 0.45  # of the hand's length, over which it widens from the fingertip
# Sample points, as fractions of the hand's size from its centre.
_PALM_POINTS = ((-0.3, 0), (0.3, 0), (0, 0.15), (-0.2, 0.4), (0.3, 0.4))


class HintPointer:
    def __init__(
        self,
        context: Context,
        group: SpriteGroup,
        list_button_rects: Callable[[], list[Rect]] = list,
        repeat_count: int = 1,
    ) -> None:
        """`list_button_rects` returns the buttons, which the hand avoids.

        `set_targets` stops after `repeat_count` repetitions, so that an idle page draws nothing.
        """
        self._context = context
        self._group = group
        self._list_button_rects = list_button_rects
        self._repeat_count = repeat_count
        self._unit = 0.56 * context.view.scale
        self._hand: Sprite | None = None
        self._ring: Sprite | None = None
        self._pose: _Pose | None = None
        self._custom_image = custom_image = context.get_image_shape("hand", 140, 140)
        # The art's opaque extent, in hand coordinates and the art's units.
        self._bounds = Rect(14, 63, 98, 126)
        if custom_image:
            (tip_x, tip_y), width, height = (
                context.settings.fingertip,
                custom_image[4],
                custom_image[5],
            )
            self._bounds = Rect((0.5 - tip_x) * width, (0.5 - tip_y) * height, width, height)

    def set_targets(
        self,
        targets: list[Rect],
        visible_points: Sequence[_Point] = (),
        hit_test: _HitTest | None = None,
    ) -> None:
        """Tap each of `targets` in turn, repeatedly. An empty list removes the hand.

        The hand covers as little of `visible_points` and of the pieces that `hit_test` finds as
        it can.
        """
        group = self._group
        group.stop(self)
        group.remove(self._hand)
        group.remove(self._ring)
        self._hand = None
        targets = [target for target in targets if target.width]  # the rest are zoomed out of view
        if targets:
            angle = self.choose_angle(targets, visible_points, hit_test)
            poses = [_get_pose(target, angle) for target in targets]
            self.set_pose(poses[0], 0)
            if not group.animator.reduced_motion:
                self._ring = group.create_sprite(
                    group.get_image("ring", self._unit, _draw_ring), Z_POINTER - 1
                )
                group.run(self._animate_taps(poses, self._ring), self, is_ambient=True)

    def move_to_target(self, target: Rect, seconds: float) -> Animation:
        """Move the fingertip onto `target`. The caller applies the tap."""
        x, y, angle = pose = _get_pose(target, self.choose_angle([target]))
        self._pose = self._pose or (x + 60, y + 140, angle)
        return self._animate_move(pose, self._group.animator.iter_progress(seconds))

    def set_pose(self, pose: _Pose, lift: float) -> None:
        """Draw the fingertip at `pose`. As `lift` goes from 0 (pressed) to 1 (hovering), the hand
        grows about its fingertip, which must stay on the target in every frame."""
        if not self._hand:
            image = self._group.get_image("hand", self._unit, self._draw_hand)
            self._hand = self._group.create_sprite(image, Z_POINTER)
        self._pose = x, y, angle = pose
        center_x, center_y, _, _ = self._get_bounds(lift)
        dx, dy = _rotate_point(center_x, center_y, angle)
        self._hand.set_transform(x + dx, y + dy, 1 + _LIFT_SCALE * lift, angle)

    def choose_angle(
        self,
        targets: list[Rect],
        visible_points: Sequence[_Point] = (),
        hit_test: _HitTest | None = None,
    ) -> float:
        """Return the angle that best keeps the hand on screen, off the buttons, off
        `visible_points` and off the pieces that `hit_test` finds, in that order of priority.
        """
        bounds = self._get_bounds(0)
        areas = [target.inflate(bounds.width + bounds.height) for target in targets]
        points = [
            point for point in visible_points if any(area.contains_point(*point) for area in areas)
        ]
        button_rects = self._list_button_rects()
        best_cost: tuple[int, ...] = ()
        best_angle = 0.0
        for angle in _ANGLES:
            poses = [_get_pose(target, angle) for target in targets]
            hidden_area = button_area = covered_count = 0
            for pose in poses:
                box = self._get_screen_bounds(pose)
                visible_area = get_overlap_area(box, self._context.view.safe)
                hidden_area += round(box.width * box.height - visible_area)
                button_area += round(sum(get_overlap_area(box, rect) for rect in button_rects))
                covered_count += self._count_covered_points(pose, points)
            cost: tuple[int, ...] = (hidden_area, button_area, covered_count)
            if best_cost and cost > best_cost[:3]:
                continue  # skip the hit tests, which are slower
            if hit_test:
                cost += (sum(self._count_hits(pose, hit_test) for pose in poses),)
            if not best_cost or cost < best_cost:
                best_cost, best_angle = cost, angle
            if not any(cost):
                break
        return best_angle

    def _get_bounds(self, lift: float) -> Rect:
        """Return the hand's bounds at `lift`, in hand coordinates and pixels."""
        (x, y, width, height), scale = self._bounds, (1 + _LIFT_SCALE * lift) * self._unit
        return Rect(x * scale, y * scale, width * scale, height * scale)

    def _get_screen_bounds(self, pose: _Pose) -> Rect:
        """Return the axis-aligned screen box that contains the hand at `pose`, at every `lift`."""
        (x, y, angle), local = pose, self._get_bounds(1)
        dx, dy = _rotate_point(local.x, local.y, angle)
        cos, sin = abs(math.cos(angle)), abs(math.sin(angle))
        width, height = local.width, local.height
        return Rect(x + dx, y + dy, width * cos + height * sin, width * sin + height * cos)

    def _count_covered_points(self, pose: _Pose, points: Sequence[_Point]) -> int:
        """Count the `points` under the hand, modelled as a box that tapers to the fingertip."""
        (tip_x, tip_y, angle), bounds, count = pose, self._get_bounds(0), 0
        for point_x, point_y in points:
            x, y = _rotate_point(point_x - tip_x, point_y - tip_y, -angle)
            taper = min(1, y / (_FINGER_FRACTION * bounds.height))
            count += taper > 0.01 and bounds.contains_point(x / taper, y)
        return count

    def _count_hits(self, pose: _Pose, hit_test: _HitTest) -> int:
        """Count the `_PALM_POINTS` of the hand at `pose` that are over another piece."""
        (tip_x, tip_y, angle), bounds, count = pose, self._get_bounds(0), 0
        ignored_hits = (None, hit_test(tip_x, tip_y))
        for x, y in _PALM_POINTS:
            dx, dy = _rotate_point(bounds.x + x * bounds.width, bounds.y + y * bounds.height, angle)
            count += hit_test(tip_x + dx, tip_y + dy) not in ignored_hits
        return count

    def _animate_move(self, end: _Pose, steps: Iterator[float]) -> Animation:
        x, y, angle = self._pose or end
        dx, dy, rotation = end[0] - x, end[1] - y, end[2] - angle
        for t in steps:
            eased = ease_in_out(t)
            self.set_pose(
                (x + dx * eased, y + dy * eased, angle + rotation * eased), ease_parabola(eased)
            )
            yield

    def _animate_taps(self, poses: list[_Pose], ring: Sprite) -> Animation:
        animator = self._group.animator
        for index in range(self._repeat_count * len(poses) + 1):
            pose = poses[index % len(poses)]
            yield from self._animate_move(pose, animator.iter_tween(0.55))
            for t in animator.iter_tween(0.35):
                ring.set_transform(pose[0], pose[1], 0.3 + ease_out(t), 0, 1 - t * t)
                yield

    def _draw_hand(self) -> VectorImage:
        return (
            VectorImage([self._custom_image], 140, 140)
            if self._custom_image
            else draw_hand(self._context.theme.accent)
        )


def _get_pose(target: Rect, angle: float) -> _Pose:
    """Return the pose whose fingertip is farthest from the edges of `target`.

    That is the centre of a square, or half a width inside the wrist's end of a longer rectangle.
    """
    short_side, (dx, dy) = min(target.width, target.height), _rotate_point(0, 0.5, angle)
    x, y = dx * (target.width - short_side), dy * (target.height - short_side)
    return target.x + x, target.y + y, angle


def _rotate_point(x: float, y: float, angle: float) -> _Point:
    cos, sin = math.cos(angle), math.sin(angle)
    return x * cos - y * sin, x * sin + y * cos


def _draw_ring() -> VectorImage:
    return VectorImage(
        [create_disc(0, 0, 30, "#00001a70", 11), create_disc(0, 0, 30, WHITE, 6)], 76, 76
    )
