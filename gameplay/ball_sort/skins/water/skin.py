"""Schedules pours. Each starts once the earlier pours have released its two bottles."""

import math
from collections.abc import Callable, Iterator

from gameplay.ball_sort.skins.glass import TubeGeometry
from gameplay.ball_sort.skins.tube_skin import CAP_Z, TubeSkin
from gameplay.ball_sort.skins.water import art
from gameplay.ball_sort.skins.water.bottle import Bottle, Pose
from gameplay.ball_sort.skins.water.pour import Pour
from gameplay.core.colors import get_brightness, lerp_color
from gameplay.graphics.easing import ease_damped_sine, ease_in_out, ease_parabola
from gameplay.graphics.sprites import Animation, VectorImage

_LIFT_HEIGHT = 36
_MIN_HEIGHT = 140  # fits the neck, the shoulders and the base


class WaterSkin(TubeSkin[Bottle]):
    draw_thumbnail = staticmethod(art.draw_thumbnail)
    cap_z = CAP_Z
    top_clearance = 130
    max_height_ratio = 0.9

    def draw(self) -> None:
        self._pours: list[Pour] = []  # unfinished pours, oldest first
        self._waiting_count = 0
        super().draw()

    def get_height_range(self) -> tuple[float, float]:
        root = math.sqrt(self.capacity)
        return 100 + 130 * root, 100 + 225 * root

    def create_geometry(self, height: float, capacity: int) -> TubeGeometry:
        height += (height - 93) * (self._get_fill_ratio(capacity) - 1)  # 93 units hold no liquid
        if self.is_giant(capacity):
            return art.create_geometry(height + 38, art.GIANT_FILL_WIDTH)
        return art.create_geometry(max(_MIN_HEIGHT, height))

    def get_custom_tube_scale(self, fill_height: float, capacity: int) -> tuple[float, float]:
        scale_x = art.GIANT_FILL_WIDTH / 100 if self.is_giant(capacity) else 1
        return scale_x, self._get_fill_ratio(capacity)

    def draw_glass(self, tube: Bottle) -> VectorImage:
        return art.draw_bottle(tube.geometry, self.context.theme.is_light)

    def draw_cap(self, color: str) -> VectorImage:
        return art.draw_cork()

    def get_display_color(self, color: str) -> str:
        """Return the display colour, darkened if it is nearly white and the theme is light."""
        color = super().get_display_color(color)
        has_low_contrast = self.context.theme.is_light and get_brightness(color) > 0.9
        return lerp_color(color, "#8a7a66", 0.36) if has_low_contrast else color

    def create_tube(self, index: int) -> Bottle:
        return Bottle(self, index)

    def animate_selection(self, tube: Bottle) -> None:
        if not self._has_pending_pour(tube):
            self.run_animation(self._animate_return(tube), tube)

    def animate_transfer(self, source: Bottle, target: Bottle, ball_count: int) -> None:
        self._pours.append(Pour(source, target, ball_count, self._choose_pour_side(source, target)))
        self.run_animation(self._animate_pour(self._pours[-1]))

    def _get_fill_ratio(self, capacity: int) -> float:
        """Return the depth of a full bottle of `capacity`, as a multiple of the standard depth.

        A giant bottle is wider and has thinner layers, so that it is about two rows high.
        """
        ratio = capacity / self.capacity
        return 2 + (ratio - 2) / 5 if self.is_giant(capacity) else ratio

    def _has_pending_pour(self, bottle: Bottle) -> bool:
        return any(pour.source is bottle for pour in self._pours)

    def _choose_pour_side(self, source: Bottle, target: Bottle) -> int:
        """Return `Pour.side`: the near side, unless it is occupied or would be off screen."""
        other_pours = [pour for pour in self._pours if pour.target is target]
        if other_pours:
            return (
                other_pours[-1].side if other_pours[-1].source is source else -other_pours[-1].side
            )
        length, width = source.geometry.height * target.unit, self.context.view.bounds.width
        side = 1 if source.x < target.x else -1
        if 0 < target.x - side * length < width or abs(target.x - width / 2) < 1:
            return side
        return 1 if target.x > width / 2 else -1

    def _animate_pour(self, pour: Pour) -> Animation:
        source, target = pour.source, pour.target
        yield from self._wait_while(
            lambda: any(
                pour.should_move_after(earlier) for earlier in self._get_earlier_pours(pour)
            )
        )
        self.group.stop(source)
        if pour.has_stream:
            source.is_airborne = True
            yield from self._animate_to_pose(source, pour.get_start_pose(), 0.26, 2)
        yield from self._wait_while(
            lambda: (
                target.is_airborne
                or any(pour.should_flow_after(earlier) for earlier in self._get_earlier_pours(pour))
            )
        )
        self.group.stop(source.shadow)  # cancel the reveal: the flow reveals the poured layers
        yield from pour.animate_flow(self._tween_accelerated)
        self._pours.remove(pour)
        self.animate_reveal(source, min(pour.covered, len(source.layers)))
        self.run_animation(self._animate_return(source), source)
        self.run_animation(self._animate_wave(target), target.liquid)
        self._finalize_if_idle(target)

    def _get_earlier_pours(self, pour: Pour) -> list[Pour]:
        return self._pours[: self._pours.index(pour)]

    def _wait_while(self, is_blocked: Callable[[], bool]) -> Animation:
        self._waiting_count += 1
        while is_blocked():
            yield
        self._waiting_count -= 1

    def _tween_accelerated(self, seconds: float) -> Iterator[float]:
        """Like `Animator.iter_tween`, but faster by a factor of 1 + the number of waiting pours."""
        progress = previous_t = 0.0
        for t in self.animator.iter_tween(seconds):
            progress, previous_t = progress + (t - previous_t) * (1 + self._waiting_count), t
            if progress >= 1 or t == 1:
                break
            yield progress
        yield 1

    def _animate_return(self, bottle: Bottle) -> Animation:
        while bottle.is_shaking and not bottle.is_airborne:
            yield
        lift_height = (
            _LIFT_HEIGHT if bottle is self.selected_tube or self._has_pending_pour(bottle) else 0
        ) * (not bottle.spec.is_receive_only)
        yield from self._animate_to_pose(
            bottle, (0, -lift_height, 0, 1), 0.26 if bottle.is_airborne else 0.11, 0.6
        )
        if bottle.is_airborne:
            bottle.is_airborne = False
            bottle.update_sprites()
        self._finalize_if_idle(bottle)

    def _animate_to_pose(
        self, bottle: Bottle, target_pose: Pose, seconds: float, tilt_exponent: float
    ) -> Animation:
        """Move `bottle` along an arc to `target_pose`.

        The rotation lags the translation if `tilt_exponent` is above 1, and leads it if below.
        """
        x, y, angle, scale = target_pose
        dx, dy, angle_delta, scale_delta = (
            bottle.dx - x,
            bottle.dy - y,
            bottle.angle - angle,
            bottle.scale - scale,
        )
        arc_height = min(60, abs(dx) * 0.2)
        for t in self._tween_accelerated(seconds):
            remaining = 1 - ease_in_out(t)
            tilt = angle + angle_delta * (1 - ease_in_out(t**tilt_exponent))
            bottle.set_pose(
                (
                    x + dx * remaining,
                    y + dy * remaining - arc_height * ease_parabola(remaining),
                    tilt,
                    scale + scale_delta * remaining,
                )
            )
            yield

    def _animate_wave(self, bottle: Bottle) -> Animation:
        for t in self.animator.iter_tween(0.26):
            bottle.wave_amplitude = ease_damped_sine(t) * 0.6
            bottle.update_liquid()
            yield

    def _finalize_if_idle(self, bottle: Bottle) -> None:
        if not bottle.is_airborne and not any(pour.has_bottle(bottle) for pour in self._pours):
            self.finalize_tube(bottle)
