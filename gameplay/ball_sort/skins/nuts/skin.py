"""Nut animations. A moved nut joins its target bolt at once, and then animates to it."""

import json

from gameplay.ball_sort.skins.glass import TubeGeometry
from gameplay.ball_sort.skins.nuts import art
from gameplay.ball_sort.skins.nuts.bolt import Bolt, LevelStyles, Nut
from gameplay.ball_sort.skins.tube_skin import CONTENTS_Z, TubeSkin
from gameplay.graphics.easing import ease_in_out, ease_parabola
from gameplay.graphics.sprites import Animation, VectorImage

_HOVER_GAP = 14  # from the tip of a post to the bottom of a lifted nut


class NutsSkin(TubeSkin[Bolt]):
    draw_thumbnail = staticmethod(art.draw_thumbnail)
    glass_z = CONTENTS_Z - 0.0005
    has_holding_glass = False

    def draw(self) -> None:
        context = self.context
        self._styles: LevelStyles | None = None
        self._base_fraction: float | None = (
            json.loads(context.host.read_asset("tube.json"))
            if "tube" in context.settings.images
            else None
        )
        super().draw()

    def get_height_range(self) -> tuple[float, float]:
        height = self.create_geometry(0, self.capacity).height
        return height, height

    def create_geometry(self, height: float, capacity: int) -> TubeGeometry:
        stack_height = capacity * self._get_styles().max_height * self.get_compression(capacity)
        return art.create_geometry(stack_height, self._base_fraction)

    def get_compression(self, capacity: int) -> float:
        """Return the y scale of the nuts on a bolt. A giant's are thin, so that the board fits."""
        is_giant = self.is_giant(capacity)
        return max(0.55, min(1, 3 * self.capacity / capacity)) if is_giant else 1

    def load_custom_tube(self, capacity: int) -> None:
        """The variant's `tube` is a post, which `draw_glass` fits to the default geometry."""

    def draw_glass(self, tube: Bolt) -> VectorImage:
        standard_height = self.get_height_range()[0]
        picture = self.context.get_image_shape("tube", art.BOLT_WIDTH, standard_height)
        if picture is None or tube.spec.is_buffer:
            return art.draw_bolt(tube.geometry, tube.spec.is_buffer)
        height = tube.geometry.height
        return VectorImage([picture[:5] + (height,) + picture[6:]], art.BOLT_WIDTH, height)

    def list_geometries(self, height: float) -> list[TubeGeometry]:
        """Also clear the styles' images, since every new layout calls this."""
        self._get_styles().clear_images()
        return super().list_geometries(height)

    def draw_cap(self, color: str) -> VectorImage:
        return art.draw_cap()

    def create_tube(self, index: int) -> Bolt:
        return Bolt(self, index, self._get_styles(), self.get_compression(self.capacities[index]))

    def animate_selection(self, tube: Bolt) -> None:
        nut = tube.nuts[-1]
        self.run_animation(
            self._animate_lift(nut) if tube is self.selected_tube else self._animate_drop(nut, 0),
            nut,
        )

    def animate_transfer(self, source: Bolt, target: Bolt, ball_count: int) -> None:
        for index in range(ball_count):
            nut = source.nuts.pop()
            nut.bolt, nut.slot_index, nut.is_seated = target, len(target.nuts), False
            target.nuts.append(nut)
            target.stack_nuts()
            self.run_animation(self._animate_drop(nut, index * min(0.1, 0.6 / ball_count)), nut)
        source.covered = min(source.covered, len(source.nuts))
        self.finalize_tube(source)

    def finalize_tube(self, tube: Bolt) -> None:
        had_cap = tube.cap_color
        super().finalize_tube(tube)
        if tube.cap_color and not had_cap:
            self.run_animation(self._animate_tightening(tube), tube)

    def _get_styles(self) -> LevelStyles:
        """Create the styles on first use, when `TubeSkin.draw` has assigned the colours."""
        self._styles = self._styles or LevelStyles(self)
        return self._styles

    def _animate_lift(self, nut: Nut) -> Animation:
        while nut.bolt.is_shaking:
            yield
        yield from self._animate_flight(nut)
        yield from self._animate_unscrewing(nut, 0.24)

    def _animate_drop(self, nut: Nut, delay: float) -> Animation:
        if delay and not self.animator.reduced_motion:
            yield from self.animator.wait(delay)
        yield from self._animate_flight(nut)
        start_y, start_spin, bolt = nut.y, nut.spin % 1, nut.bolt
        nut.squash, nut.is_seated = 0, False
        if not delay:
            self.context.play_sound("screw")
        for t in self.animator.iter_tween(0.22):
            nut.y = start_y + (nut.rest_y - start_y) * t * (1.6 - 0.6 * t)
            nut.spin = (start_spin + 3) * (1 - t)
            nut.update_sprite()
            yield
        nut.y, nut.is_seated = nut.rest_y, True
        self.context.play_sound("drop")
        if nut is bolt.nuts[-1]:
            self.finalize_tube(bolt)
        for t in self.animator.iter_tween(0.1):
            nut.squash = 0.08 * (1 - t)
            nut.update_sprite()
            yield

    def _animate_unscrewing(self, nut: Nut, seconds: float) -> Animation:
        start_y, start_spin = nut.y, nut.spin % 1
        hover_y, end_spin = _get_hover_y(nut, nut.anchor_bolt), round(seconds * 13)
        nut.squash, nut.is_seated = 0, False
        for t in self.animator.iter_tween(seconds):
            remaining = 1 - t
            nut.y = hover_y + (start_y - hover_y) * remaining * remaining
            nut.spin = end_spin + (start_spin - end_spin) * remaining
            nut.update_sprite()
            yield

    def _animate_flight(self, nut: Nut) -> Animation:
        """Move `nut` along an arc to just above `nut.bolt`, unless it is already at that bolt."""
        bolt, anchor_bolt = nut.bolt, nut.anchor_bolt
        if anchor_bolt is bolt and not nut.is_flying:
            return
        if not nut.is_flying and nut.y > _get_hover_y(nut, anchor_bolt) + _HOVER_GAP:
            yield from self._animate_unscrewing(nut, 0.14)
        nut.anchor_bolt, nut.is_flying, hover_y = bolt, True, _get_hover_y(nut, bolt)
        nut.x = x = nut.x + (anchor_bolt.x - bolt.x) / bolt.unit
        nut.y = y = nut.y + (anchor_bolt.y - bolt.y) / bolt.unit
        # Clamped so that the nut stays on screen.
        arc_height = max(0, min(abs(x) * 0.25, 60, bolt.y / bolt.unit + (hover_y + y) / 2 - 54))
        for t in self.animator.iter_tween(0.19):
            remaining = 1 - ease_in_out(t)
            nut.x = x * remaining
            nut.y = hover_y + (y - hover_y) * remaining - arc_height * ease_parabola(remaining)
            nut.update_sprite()
            yield
        nut.is_flying = False

    def _animate_tightening(self, bolt: Bolt) -> Animation:
        """Spin and swell the nuts of a complete bolt in a wave, from the bottom up."""
        nuts, lag = list(bolt.nuts), 0.9 / len(bolt.nuts)
        for t in self.animator.iter_tween(0.6):
            for index, nut in enumerate(nuts):
                progress = min(1, 2 * t - index * lag)
                if progress > 0 and nut.is_seated and (progress < 1 or nut.spin):
                    nut.spin = 3 - 3 * ease_in_out(progress)
                    nut.squash = 0.07 * ease_parabola(progress)
                    nut.update_sprite()
            yield


def _get_hover_y(nut: Nut, bolt: Bolt) -> float:
    return -(bolt.geometry.height + nut.style.height) / 2 - _HOVER_GAP
