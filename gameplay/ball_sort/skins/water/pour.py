"""One pour: the pose of the source bottle, and the flow into the target."""

import math
from collections.abc import Callable, Iterator

from gameplay.ball_sort.skins.tube_skin import CONTENTS_Z, RESTING_Z
from gameplay.ball_sort.skins.water import art
from gameplay.ball_sort.skins.water.bottle import (
    FILM_DEPTH,
    Bottle,
    Pose,
    find_pouring_angle,
    get_lip_position,
)
from gameplay.graphics.sprites import Animation

DROP_HEIGHT = 52  # from the source's lip to the target's mouth
LANDING_FRACTION = 0.14  # the fraction of a pour's duration before the stream lands


class Stream:
    def __init__(self, target: Bottle, color: str, side: int) -> None:
        self._target, self._side, skin = target, side, target.skin
        images = (
            skin.get_image("stream" + color, art.draw_stream, skin.display_colors[color]),
            skin.get_image("splash" + color, art.draw_splash, skin.display_colors[color]),
            skin.get_image("ripple", art.draw_ripple),
        )
        self._unit = skin.layout.unit
        self.sprites = [
            skin.group.create_sprite(image, RESTING_Z + CONTENTS_Z + 0.001) for image in images
        ]

    def update_sprites(self, t: float, ripple_phase: float, film_depth: float) -> None:
        """Update the sprites at pour progress `t`, from 0 to 1.

        `ripple_phase` increases by 1 per ripple. `film_depth` is the liquid's depth at the lip.
        """
        target, side, (stream, splash, ripple) = self._target, self._side, self.sprites
        unit, x, width_scale = target.unit, target.x, min(1, (1 - t) * 7)
        target.wave_amplitude = 0.3 * math.sin(ripple_phase * 9)
        target.update_contents()
        top = (
            target.y - (target.geometry.height / 2 + DROP_HEIGHT + film_depth * width_scale) * unit
        )
        y = target.center[1] + target.surface_y
        stream_height = (y - top) * min(1, t / LANDING_FRACTION)
        offset_x, scale_y = (
            side * art.STREAM_OFFSET * (1 - width_scale) * unit,
            stream_height / (art.STREAM_LENGTH * self._unit),
        )
        stream.set_transform(
            x - offset_x, top + stream_height / 2, side * width_scale, 0, 1, scale_y
        )
        splash_scale, ripple_progress = (
            width_scale * max(0, min(1, (t - LANDING_FRACTION) * 9)),
            ripple_phase % 1,
        )
        splash.set_transform(
            x,
            y,
            splash_scale if ripple_phase % 0.6 < 0.3 else -splash_scale,
            0,
            1,
            splash_scale * (1 + target.wave_amplitude),
        )
        ripple.set_transform(
            x,
            y,
            0.3 + ripple_progress * 0.7,
            0,
            splash_scale * (1 - ripple_progress * ripple_progress),
        )


_MIN_SCALE = 0.72  # a pouring bottle shrinks to stay on screen, but no further than this
_MAX_LENGTH = 1.4  # of a pouring bottle, as a multiple of the standard height
_TILT_SEGMENT_COUNT = 4  # the tilt is solved at segment ends and interpolated between them


class Pour:
    def __init__(self, source: Bottle, target: Bottle, layer_count: int, side: int) -> None:
        """`side` is 1 if the source tilts to the right, and -1 if to the left."""
        skin = source.skin
        self.source, self.target, self.side, self._layer_count = source, target, side, layer_count
        self.color = skin.colors[skin.state.board[target.index][-1]]
        self.covered = skin.count_covered(source.index)  # the source's count after the pour
        # Only an undo pours from a fixed bottle. It stays on its shelf while the levels change.
        self.has_stream = not source.spec.is_receive_only
        available_width = target.x if side > 0 else skin.context.view.bounds.width - target.x
        height = source.geometry.height
        size_ratio = min(1, skin.layout.tube_height / height)  # below 1 for a tall bottle
        self._scale = max(
            _MIN_SCALE * size_ratio,
            min(1, _MAX_LENGTH * size_ratio, available_width / ((height + 24) * target.unit)),
        )

    def has_bottle(self, bottle: Bottle) -> bool:
        return bottle is self.source or bottle is self.target

    def should_move_after(self, earlier: "Pour") -> bool:
        """Return whether `earlier` uses this pour's source, or its position over the target."""
        return earlier.has_bottle(self.source) or (earlier.target, earlier.side) == (
            self.target,
            self.side,
        )

    def should_flow_after(self, earlier: "Pour") -> bool:
        """Return whether `earlier` pours from this pour's target, or another colour into it."""
        return earlier.source is self.target or (
            earlier.target is self.target and earlier.color != self.color
        )

    def get_start_pose(self) -> Pose:
        return self._get_pose(self._get_tilt(0))

    def animate_flow(self, tween: Callable[[float], Iterator[float]]) -> Animation:
        source, target, layer_count = self.source, self.target, self._layer_count
        skin, remaining_count, previous_received = (
            source.skin,
            len(source.layers) - layer_count,
            0.0,
        )
        tilts = [
            self._get_tilt(segment / _TILT_SEGMENT_COUNT)
            for segment in range(_TILT_SEGMENT_COUNT + 1)
        ]
        stream = Stream(target, self.color, self.side)
        source.covered = min(source.covered, remaining_count)
        target.layers += [self.color] * layer_count
        skin.context.play_sound("pour")
        seconds = 0.26 + 0.16 * math.sqrt(layer_count * 3 - 2)
        for t in tween(seconds):
            poured_fraction, received_fraction = (
                min(1, t / 0.9),
                max(0, 1 - (1 - t) / (1 - LANDING_FRACTION)),
            )
            # Another pour may be filling the target too, so add only this pour's increment.
            target.amount, previous_received = (
                target.amount + (received_fraction - previous_received) * layer_count,
                received_fraction,
            )
            source.amount, segment = (
                remaining_count + (1 - poured_fraction) * layer_count,
                min(_TILT_SEGMENT_COUNT - 1, int(poured_fraction * _TILT_SEGMENT_COUNT)),
            )
            tilt = tilts[segment] + (tilts[segment + 1] - tilts[segment]) * (
                poured_fraction * _TILT_SEGMENT_COUNT - segment
            )
            if self.has_stream:
                source.set_pose(self._get_pose(tilt))
                stream.update_sprites(t, t * seconds * 4, FILM_DEPTH * self._scale)
            else:
                source.update_contents()
                target.update_contents()
            yield
        del source.layers[remaining_count:]
        target.amount = round(target.amount, 6)
        for sprite in stream.sprites:
            skin.group.remove(sprite)

    def _get_tilt(self, poured_fraction: float) -> float:
        source = self.source
        amount = len(source.layers) - poured_fraction * self._layer_count
        return find_pouring_angle(source.geometry, amount / source.capacity) * self.side

    def _get_pose(self, angle: float) -> Pose:
        """Return the pose at `angle` that puts the source's lip just above the target's mouth."""
        source, target, scale = self.source, self.target, self._scale
        unit = source.unit
        x, y = get_lip_position(source.geometry, angle)
        dx = (target.x - source.x) / unit - x * scale - art.STREAM_OFFSET * self.side
        return (
            dx,
            (target.y - source.y) / unit - y * scale - target.geometry.height / 2 - DROP_HEIGHT,
            angle,
            scale,
        )
