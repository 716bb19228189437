"""The pointer in a video, with human-like motion: curved paths, easing and idle sway."""

import math
from random import Random

from gameplay.graphics.easing import ease_out
from gameplay.graphics.shapes import WHITE, create_disc
from gameplay.graphics.sprites import Z_POINTER, Animation, SpriteGroup, VectorImage
from gameplay.ui.context import Context
from gameplay.ui.hint_pointer import HintPointer

type Point = tuple[float, float]

_SWAY_AMPLITUDE = 2.5  # pixels
_RIPPLE_SECONDS = 0.3
_LIFT_STEP_COUNT = 6  # the host caches one scaled image for each


class TouchIndicator:
    """Shows only a ripple at each tap, as a screen recording does."""

    def __init__(self, context: Context) -> None:
        self._context, self._group = context, SpriteGroup(context.animator)

    def start_travel(self, target: Point, ends_with_tap: bool) -> None:
        """Start moving to `target` from the current position."""

    def update(self, time: float, progress: float) -> None:
        """Draw the pointer at `progress`, from 0 to 1, of its travel. `time` is in seconds."""

    def hide(self) -> None:
        """Remove the pointer until the next `update`."""

    def show_tap(self, point: Point) -> None:
        group = self._group
        image = group.get_image("ripple", self._context.view.scale, _draw_ripple)
        sprite = group.create_sprite(image, Z_POINTER - 1)

        def animate_ripple() -> Animation:
            for t in group.animator.iter_tween(_RIPPLE_SECONDS):
                sprite.set_transform(*point, 0.4 + 0.6 * ease_out(t), 0, 1 - t * t)
                yield
            group.remove(sprite)

        group.run(animate_ripple())


class AnimatedHand(TouchIndicator):
    _target: Point
    _lift: float  # from 0, pressed, to 1

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._pointer = HintPointer(context, self._group)
        self._rng = Random(0)
        self.hide()

    def start_travel(self, target: Point, ends_with_tap: bool) -> None:
        self._start, self._target, self._ends_with_tap = self._target, target, ends_with_tap
        self._curvature = self._rng.uniform(0.06, 0.18) * self._rng.choice((-1, 1))

    def update(self, time: float, progress: float) -> None:
        (start_x, start_y), (end_x, end_y) = self._start, self._target
        eased = progress**3 * (10 - 15 * progress + 6 * progress * progress)  # minimum jerk
        lateral_offset = self._curvature * math.sin(math.pi * eased)
        x = start_x + (end_x - start_x) * eased - (end_y - start_y) * lateral_offset
        y = start_y + (end_y - start_y) * eased + (end_x - start_x) * lateral_offset
        max_lift = 4 * (1 - progress) if self._ends_with_tap else 1
        self._lift = lift = min(1, self._lift + 2 / _LIFT_STEP_COUNT, max_lift)
        x += math.sin(time * 2.3) * _SWAY_AMPLITUDE * lift
        y += math.sin(time * 3.1) * _SWAY_AMPLITUDE * lift
        self._pointer.set_pose((x, y, 0), round(lift * _LIFT_STEP_COUNT) / _LIFT_STEP_COUNT)

    def hide(self) -> None:
        self._pointer.set_targets([])
        view = self._context.view
        self._start = self._target = (view.bounds.width * 0.72, view.top + view.safe.height * 0.85)
        self._ends_with_tap, self._curvature, self._lift = False, 0.0, 1.0


def _draw_ripple() -> VectorImage:
    shapes = [create_disc(0, 0, 22, "#00001a50", 7), create_disc(0, 0, 22, "#ffffff50")]
    return VectorImage([*shapes, create_disc(0, 0, 22, WHITE, 4)], 54, 54)
