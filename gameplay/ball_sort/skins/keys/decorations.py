"""The sprites that show a tube's keys. They follow the tube, and animate to match the state."""

import math
from collections.abc import Callable

from gameplay.ball_sort.puzzle import LOCKED, ONLY_COLOR, RECEIVE_ONLY
from gameplay.ball_sort.rules import is_complete
from gameplay.ball_sort.skins.keys import art
from gameplay.ball_sort.skins.tube_skin import Tube
from gameplay.graphics.easing import (
    ease_damped_sine,
    ease_in_out,
    ease_out,
    ease_out_back,
    ease_parabola,
)
from gameplay.graphics.effects import emit_burst
from gameplay.graphics.host import Shape
from gameplay.graphics.sprites import Z_PARTICLES, Animation, VectorImage
from gameplay.graphics.symbols import create_symbol_shape

# Offsets from the tube's z. A decoration's sprites are stacked in creation order above its own.
_COVER_Z, _BRACKET_Z, _TAG_Z = 0.007, 0.008, 0.009
_MAX_SHARDS = 22


class Decoration:
    reason = ""  # the `Rejected.reason` of a move that this key forbids
    z_offset = 0.0
    sprite_count = 2
    emphasis = 0.0  # rises to 1 and returns to 0 during `animate_emphasis`
    swing = 0.0  # radians

    def __init__(self, tube: Tube) -> None:
        self.tube, self.skin = tube, tube.skin
        self.sprites = [tube.skin.group.create_sprite(0, 0) for _ in range(self.sprite_count)]

    def update_sprites(self) -> None:
        raise NotImplementedError

    def animate_emphasis(self, strength: float = 1) -> None:
        """Swell and swing the part that names the key."""

        def animate_pulse() -> Animation:
            for t in self.skin.animator.iter_tween(0.5):
                self.emphasis = ease_parabola(ease_out(t)) * strength
                self.swing = ease_damped_sine(t) * 0.45 * strength
                self.update_sprites()
                yield

        self.skin.run_animation(animate_pulse(), self.sprites)

    def set_sprite(
        self,
        index: int,
        image: int,
        x: float,
        y: float,
        scale: float = 1,
        angle: float = 0,
        alpha: float = 1,
        width_scale: float = 1,
    ) -> None:
        """Show `image` at (`x`, `y`) in the tube's frame, or hide the sprite if `image` is 0."""
        tube, sprite = self.tube, self.sprites[index]
        if not image or alpha <= 0:
            self.skin.group.target.remove_sprite(sprite.slot)
            return
        unit, scale = tube.unit * tube.scale, scale * tube.zoom * tube.scale
        cos, sin = math.cos(tube.angle) * unit, math.sin(tube.angle) * unit
        x, y = tube.center[0] + x * cos - y * sin, tube.center[1] + x * sin + y * cos
        sprite.image, sprite.z = image, tube.z + self.z_offset + index / 1e4
        sprite.set_transform(x, y, scale * width_scale, tube.angle + angle, alpha, scale)

    def get_image_with_icon(
        self, draw: Callable[[str, list[Shape]], VectorImage], color: str, size: float, scale: float
    ) -> int:
        """Return `draw`'s image at `scale`, with the piece image or the symbol of `color`."""
        skin, display_color = self.skin, self.skin.display_colors[color]

        def draw_with_icon() -> VectorImage:
            custom_piece = skin.draw_custom_piece(color, size * 1.2)
            icon = custom_piece.shapes if custom_piece else []
            if not icon and skin.context.should_show_symbols():
                icon = [create_symbol_shape(skin.symbols[color], display_color, 0, 0, size)]
            return draw(display_color, icon)

        unit = skin.layout.unit * scale
        return skin.group.get_image(f"icon {color} {size} {unit}", unit, draw_with_icon)


class ColorTag(Decoration):
    """`onlyColor`: a collar in that colour, and a tag that hangs from it."""

    reason = ONLY_COLOR
    z_offset = _TAG_Z

    def __init__(self, tube: Tube, color_index: int) -> None:
        super().__init__(tube)
        self._color_index = color_index

    def update_sprites(self) -> None:
        tube, skin, geometry = self.tube, self.skin, self.tube.geometry
        color = skin.colors[self._color_index]
        collar = tube.get_image(
            "collar" + color, art.draw_collar, geometry, skin.display_colors[color]
        )
        collar_y = 24 - geometry.height / 2
        self.set_sprite(0, collar, 0, collar_y)
        size = 1.2 if skin.is_giant(tube.capacity) else 0.95
        # The tag hangs by gravity, so it turns against a tilted tube.
        angle, scale = self.swing - 0.3 - tube.angle, 1 + self.emphasis * 0.5
        length = 44 * size * scale
        x, y = (
            min(46, geometry.mouth_radius + 9) - math.sin(angle) * length,
            collar_y + math.cos(angle) * length,
        )
        self.set_sprite(
            1, self.get_image_with_icon(art.draw_tag, color, 46, size), x, y, scale, angle
        )


class Bracket(Decoration):
    """`receiveOnly`: a socket that is bolted to the shelf, with an arrow that points in."""

    reason = RECEIVE_ONLY
    z_offset = _BRACKET_Z

    def update_sprites(self) -> None:
        tube = self.tube
        x, y = -tube.shake_offset, tube.geometry.height / 2  # the tube rattles inside the socket
        self.set_sprite(0, tube.get_image("bracket", art.draw_bracket, tube.geometry), x, y)
        arrow = self.skin.get_image("arrow", art.draw_arrow)
        self.set_sprite(1, arrow, x, y + 1 - self.emphasis * 16, 1 + self.emphasis * 0.9)


class Lock(Decoration):
    """A cover that is shown while the tube is locked."""

    reason = LOCKED
    z_offset = _COVER_Z
    sprite_count = 4
    is_urgent = False  # whether a move already uses the tube, so that the cover must open at once

    def __init__(self, tube: Tube) -> None:
        super().__init__(tube)
        self._target_count = self.count_missing_tubes()
        self.openness = 0.0 if self._target_count else 1.0

    def count_missing_tubes(self) -> int:
        """Return how many more tubes must be completed to open the lock, or 0 if it is open."""
        return int(self.skin.state.locked[self.tube.index])

    def sync(self, last_target: Tube) -> None:
        """Start animating to the state, which a move into `last_target` may have changed."""
        skin, tube, count = self.skin, self.tube, self.count_missing_tubes()
        if count != self._target_count:
            if not self._target_count:  # an undo has locked it again
                skin.remove_cap(tube)
                skin.animate_reveal(tube, skin.count_covered(tube.index))
            self._target_count, self.is_urgent = count, False
            skin.run_animation(self._animate_to_count(count, last_target), self)

    def animate_change(self, count: int) -> Animation:
        """Animate to the look for `count` missing tubes."""
        raise NotImplementedError

    def animate_openness(self, end: float, seconds: float) -> Animation:
        start = self.openness
        for t in self.skin.animator.iter_tween(seconds * abs(end - start)):
            self.openness = end + (start - end) * (1 - t)
            self.update_sprites()
            yield

    def _animate_to_count(self, count: int, last_target: Tube) -> Animation:
        skin, tube = self.skin, self.tube
        # The cause is shown before its effect: wait for the cap of the tube that was completed.
        while (
            not (skin.animator.reduced_motion or self.is_urgent or skin.selected_tube is tube)
            and skin.get_cap_color(last_target)
            and not (last_target.cap_color and last_target.cap_progress >= 1)
        ):
            yield
        if not count:
            skin.context.play_sound("star")
        yield from self.animate_change(count)
        if not count and not self.is_urgent:
            skin.finalize_tube(tube)  # it may have been sorted behind its cover


class Ice(Lock):
    """`lock.tubes`: a block that counts down, cracks further with each tube, and shatters."""

    def __init__(self, tube: Tube, tube_count: int) -> None:
        self._tube_count = tube_count
        super().__init__(tube)
        self._displayed_count = self.count_missing_tubes()

    def count_missing_tubes(self) -> int:
        if not super().count_missing_tubes():
            return 0
        state = self.skin.state
        return self._tube_count - sum(
            is_complete(state, index) for index in range(len(state.board))
        )

    def update_sprites(self) -> None:
        tube, geometry, count = self.tube, self.tube.geometry, self._displayed_count
        alpha, scale = 1 - self.openness, 1 + self.openness * 0.15
        block = cracks = badge = 0
        if alpha > 0:
            block = tube.get_image("ice", art.draw_ice, geometry)
            badge = self.skin.get_image(f"count {count}", art.draw_ice_count, max(1, count))
            if count < self._tube_count:
                stage = math.ceil(4 * (1 - count / self._tube_count))
                cracks = tube.get_image(f"cracks {stage}", art.draw_cracks, geometry, stage / 4)
        self.set_sprite(0, block, 0, -4, scale, 0, alpha)
        self.set_sprite(1, cracks, 0, -4, scale, 0, alpha)
        badge_y, badge_scale = -22 - geometry.height / 2, alpha * (1 + self.emphasis * 0.5)
        self.set_sprite(2, badge, 0, badge_y, badge_scale, self.swing / 2, alpha)

    def animate_change(self, count: int) -> Animation:
        if count:
            if count < self._displayed_count:
                self.skin.context.play_sound("tap")
                self._emit_shards(6, 0.45)
            self._displayed_count = count
            self.animate_emphasis()
            yield from self.animate_openness(0, 0.25)
            return
        self._displayed_count = 0
        self.animate_emphasis()
        for _ in self.skin.animator.iter_tween(0 if self.is_urgent else 0.16):
            yield
        self.openness = 1
        self.update_sprites()
        self._emit_shards(min(_MAX_SHARDS, 6 + int(self.tube.geometry.height / 40)), 1)
        x, y = self.tube.center
        emit_burst(self.skin.group, x, y, 170 * self.skin.layout.unit, art.ICE_COLOR)

    def _emit_shards(self, shard_count: int, size: float) -> None:
        """Throw shards from all over the block. They spin, fall and fade."""
        skin, group, unit = self.skin, self.skin.group, self.tube.unit
        if skin.animator.reduced_motion:
            return
        (center_x, center_y), (width, height) = (
            self.tube.center,
            art.get_cover_size(self.tube.geometry),
        )
        shards = []
        for index in range(shard_count):
            image = skin.get_image(f"shard {index % 3}", art.draw_shard, index % 3)
            offset = (index * 0.618 + 0.1) % 1 - 0.5  # a low-discrepancy sequence
            y = ((index + 0.5) / shard_count - 0.5) * height * 0.9
            scale = size * (1.3 - index * 0.755 % 1 * 0.6)
            shards.append((group.create_sprite(image, Z_PARTICLES), offset, y, scale))

        def animate_fall() -> Animation:
            for t in skin.animator.iter_tween(0.65):
                spread, fall = width * 0.8 + 330 * ease_out(t), 620 * t * t - 230 * t
                for sprite, offset, y, scale in shards:
                    x, y = (
                        center_x + offset * spread * unit,
                        center_y + (y * (1 + t / 4) + fall * scale) * unit,
                    )
                    sprite.set_transform(x, y, scale, offset * (6 + 14 * t), min(1, 3 - 3 * t))
                yield
            for shard in shards:
                group.remove(shard[0])

        group.run(animate_fall())


class Curtain(Lock):
    """`lock.color`: two opaque panels, which part when the padlock of that colour springs off."""

    def __init__(self, tube: Tube, color_index: int) -> None:
        super().__init__(tube)
        self._color = tube.skin.colors[color_index]

    def update_sprites(self) -> None:
        tube, geometry, color, openness = self.tube, self.tube.geometry, self._color, self.openness
        panel = valance = padlock = 0
        if openness < 1:
            arguments = geometry, self.skin.display_colors[color]
            panel = tube.get_image("panel" + color, art.draw_curtain_panel, *arguments)
            valance = tube.get_image("valance" + color, art.draw_valance, *arguments)
            padlock = self.get_image_with_icon(art.draw_padlock, color, 54, 1)
        width, height = art.get_cover_size(geometry)
        release, alpha = min(1, openness / 0.4), min(1, (1 - openness) / 0.25)
        panel_scale = 1 - 0.8 * ease_in_out(max(0, min(1, openness / 0.6 - 0.33)))
        x, y = width / 2 - width / 4 * panel_scale, -6 - 30 * (1 - alpha)
        self.set_sprite(0, panel, -x, y, 1, 0, alpha, panel_scale)
        self.set_sprite(1, panel, x, y, 1, 0, alpha, panel_scale)
        self.set_sprite(2, valance, 0, y - height / 2, 1, 0, alpha)
        scale = min(1, height / 190) * (1 + self.emphasis * 0.4 + ease_out_back(release) * 0.5)
        angle = self.swing + release * release * 0.4
        self.set_sprite(
            3, padlock, 0, 14 - 70 * release * release, scale, angle, min(1, 3 - 3 * release)
        )

    def animate_change(self, count: int) -> Animation:
        if count:
            return self.animate_openness(0, 0.35)
        x, y = self.tube.center
        color = self.skin.display_colors[self._color]
        emit_burst(self.skin.group, x, y, 130 * self.skin.layout.unit, color)
        return self.animate_openness(1, 0.3 if self.is_urgent else 0.8)
