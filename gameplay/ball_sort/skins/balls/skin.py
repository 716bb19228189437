"""Ball animations. A moved ball joins its target tube at once, and then animates to it."""

import math

from gameplay.ball_sort.skins.balls import art
from gameplay.ball_sort.skins.balls.ball_tube import Ball, BallTube
from gameplay.ball_sort.skins.glass import TubeGeometry
from gameplay.ball_sort.skins.tube_skin import TubeSkin
from gameplay.graphics.easing import ease_in_out, ease_out, ease_parabola
from gameplay.graphics.sprites import Animation, VectorImage


class BallsSkin(TubeSkin[BallTube]):
    draw_thumbnail = staticmethod(art.draw_thumbnail)

    def get_height_range(self) -> tuple[float, float]:
        height = art.create_geometry(self.capacity).height
        return height, height

    def get_custom_tube_scale(self, fill_height: float, capacity: int) -> tuple[float, float]:
        is_giant = self.is_giant(capacity)
        scale_x = max(1.04, self.capacity * art.BALL_SPACING / fill_height)
        scale_y = art.get_fill_height(capacity, is_giant) / fill_height
        return scale_x + is_giant * art.ZIGZAG_WIDTH / 100, scale_y

    def create_geometry(self, height: float, capacity: int) -> TubeGeometry:
        return art.create_geometry(capacity, self.is_giant(capacity))

    def draw_glass(self, tube: BallTube) -> VectorImage:
        return art.draw_tube(tube.geometry, self.context.theme.is_light)

    def draw_cap(self, color: str) -> VectorImage:
        return art.draw_cap(
            self.context.theme.accent if color in self.piece_images else self.display_colors[color]
        )

    def create_tube(self, index: int) -> BallTube:
        return BallTube(self, index)

    def animate_selection(self, tube: BallTube) -> None:
        ball = tube.balls[-1]
        self.run_animation(
            self._animate_lift(ball) if tube is self.selected_tube else self._animate_drop(ball, 0),
            ball,
        )

    def animate_transfer(self, source: BallTube, target: BallTube, ball_count: int) -> None:
        for index in range(ball_count):
            ball = source.balls.pop()
            ball.tube, ball.slot_index = target, len(target.balls)
            target.balls.append(ball)
            self.run_animation(self._animate_drop(ball, index * min(0.07, 0.4 / ball_count)), ball)
        source.covered = min(source.covered, len(source.balls))
        self.finalize_tube(source)

    def _animate_lift(self, ball: Ball) -> Animation:
        while ball.tube.is_shaking:
            yield
        yield from self._animate_flight(ball)
        yield from self._animate_rise(ball, 0.15)

    def _animate_drop(self, ball: Ball, delay: float) -> Animation:
        if delay and not self.animator.reduced_motion:
            yield from self.animator.wait(delay)
        yield from self._animate_flight(ball)
        start_y, tube = ball.y, ball.tube
        rest_x, rest_y = tube.get_rest_position(ball.slot_index)
        for t in self.animator.iter_tween(0.13 * self._get_time_factor(rest_y - start_y)):
            ball.move(rest_x * t**4, start_y + (rest_y - start_y) * t * t)
            yield
        self.context.play_sound("drop")
        if ball is tube.balls[-1]:
            self.finalize_tube(tube)
        for t in self.animator.iter_tween(0.17):
            squash = 0.14 * max(0, 1 - t * 4)
            ball.move(rest_x, rest_y + squash * 50 - 20 * ease_parabola(t), -squash)
            yield

    def _animate_rise(self, ball: Ball, seconds: float) -> Animation:
        start_x, start_y, target_y = ball.x, ball.y, ball.anchor_tube.get_hover_y()
        for t in self.animator.iter_tween(seconds * self._get_time_factor(start_y - target_y)):
            remaining = 1 - ease_out(t)
            y = target_y + (start_y - target_y) * remaining
            ball.move(start_x * remaining * remaining, y, 0.1 * ease_parabola(t))
            yield

    def _animate_flight(self, ball: Ball) -> Animation:
        """Move `ball` along an arc to just above `ball.tube`, unless it is already at that tube."""
        tube, anchor_tube = ball.tube, ball.anchor_tube
        if anchor_tube is tube and not ball.is_flying:
            return
        if not ball.is_flying and ball.y > -anchor_tube.geometry.height / 2:
            yield from self._animate_rise(ball, 0.08)
        ball.anchor_tube, ball.is_flying, target_y = tube, True, tube.get_hover_y()
        x, y = (
            ball.x + (anchor_tube.x - tube.x) / tube.unit,
            ball.y + (anchor_tube.y - tube.y) / tube.unit,
        )
        ball.x, ball.y = x, y
        # Clamped so that the ball stays on screen.
        arc_height = max(0, min(abs(x) * 0.3, 70, tube.y / tube.unit + (target_y + y) / 2 - 50))
        # Between unequal tubes, the arc bends away from the higher tube's wall.
        bend = 0 if tube.capacity == anchor_tube.capacity else max(-1, min(1, (y - target_y) / 150))
        for t in self.animator.iter_tween(0.19 + 0.07 * abs(bend)):
            remaining = 1 - ease_in_out(t)
            height_fraction = ease_parabola(remaining)
            lag = bend * height_fraction / 4
            ball.move(
                x * (remaining + lag),
                target_y + (y - target_y) * (remaining - lag) - arc_height * height_fraction,
            )
            yield
        ball.is_flying = False

    def _get_time_factor(self, distance: float) -> float:
        """Return how many times longer `distance` takes than the depth of a standard tube."""
        return math.sqrt(max(1, distance / (self.layout.tube_height + 30)))
