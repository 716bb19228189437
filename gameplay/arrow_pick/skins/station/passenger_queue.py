"""The visible front of the passenger queue, and the sign that counts all of it."""

import math

from gameplay.arrow_pick.skins.station import art
from gameplay.arrow_pick.skins.station.geometry import StationGeometry
from gameplay.arrow_pick.skins.style import PathStyle
from gameplay.arrow_pick.skins.tray_view import Z_PARKED
from gameplay.graphics.shapes import create_box
from gameplay.graphics.sprites import Z_BOARD, Sprite, VectorImage


def get_fill_color(style: PathStyle, color: str) -> str:
    """Return the display colour for `color`, without the contrast adjustment of `lines`."""
    return PathStyle.get_path_color(style, color)


class QueueView:
    def __init__(
        self,
        style: PathStyle,
        geometry: StationGeometry,
        colors: tuple[str, ...],
        boarded_count: int,
    ) -> None:
        """Draw the passengers of `colors` from index `boarded_count`."""
        self._style, self._geometry, self._colors = style, geometry, colors
        self.boarded_count = boarded_count
        self._figures: list[Sprite] = []
        self._sign: Sprite | None = None
        self._signed_count = -1
        marker = [create_box(0, 0, 62, 30, 15, style.theme.accent)]
        x, y, _ = geometry.queue_poses[0]
        style.group.create_sprite_from_art(
            VectorImage(marker, 64, 32), Z_BOARD + 1, style.unit
        ).set_transform(x, y + 28 * style.unit)
        self._add_figures()
        self.set_lag(0)

    def pop_front(self) -> Sprite:
        """Remove the front passenger, and return its sprite. Call `set_lag` afterwards."""
        self.boarded_count += 1
        figure = self._figures.pop(0)
        self._add_figures()
        return figure

    def set_lag(self, lag: float) -> None:
        """Show each passenger `lag`, from 0 to 1, of a step behind its position."""
        poses = self._geometry.queue_poses
        last_index, bounce = len(poses) - 1, math.sin(lag * math.pi) * 7 * self._style.unit
        for index, figure in enumerate(self._figures):
            x, y, scale = poses[index]
            if index == last_index:
                figure.set_transform(x, y, scale, 0, 1 - lag)
            else:
                previous_x, previous_y, previous_scale = poses[index + 1]
                figure.set_transform(
                    x + (previous_x - x) * lag,
                    y + (previous_y - y) * lag - (bounce if index % 2 else bounce / 2),
                    scale + (previous_scale - scale) * lag,
                )
        self._update_sign()

    def _add_figures(self) -> None:
        style, group = self._style, self._style.group
        end = self.boarded_count + len(self._geometry.queue_poses)
        for color in self._colors[self.boarded_count + len(self._figures) : end]:
            image = group.get_image(
                "passenger " + color,
                style.unit,
                art.draw_passenger,
                get_fill_color(style, color),
                style.symbols.get(color),
            )
            self._figures.append(group.create_sprite(image, Z_PARKED))

    def _update_sign(self) -> None:
        count, group = len(self._colors) - self.boarded_count, self._style.group
        if count != self._signed_count:
            group.remove(self._sign)
            self._signed_count = count
            self._sign = group.create_sprite_from_art(
                art.draw_queue_sign(count), Z_BOARD + 1, self._style.unit
            ).set_transform(*self._geometry.sign_center)
