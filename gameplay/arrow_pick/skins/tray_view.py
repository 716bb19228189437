"""What both kinds of tray share: the arrival of a car from the board, and the overflow warning."""

from collections.abc import Callable
from typing import NamedTuple

from gameplay.arrow_pick.skins.layout import Layout
from gameplay.arrow_pick.skins.path_sprite import RADIANS_PER_DEGREE
from gameplay.arrow_pick.skins.style import PathStyle
from gameplay.arrow_pick.tray import Parking
from gameplay.graphics.easing import ease_in_out, ease_parabola
from gameplay.graphics.rect import Rect
from gameplay.graphics.shapes import create_box
from gameplay.graphics.sprites import Z_BOARD, Animation, Sprite, VectorImage
from gameplay.ui.theme import ALERT_COLOR

Z_PARKED = Z_BOARD + 2


class Destination(NamedTuple):
    """The slot or bay in which an arriving car stops."""

    rect: Rect  # the parked car's centre, and its size when it faces up
    angle: float  # of the parked car
    entry: tuple[float, float]  # the point in front of `rect` on the road beside the board
    is_vacant: Callable[[], bool]  # until it returns True, the car must wait outside
    get_speed: Callable[[], float]  # a factor of at least 1, by which the tray is catching up


# Moves a hidden sprite from the board to its destination, and leaves it there unscaled.
type Approach = Callable[[Sprite, Destination], Animation]


class TrayView:
    def __init__(
        self, style: PathStyle, layout: Layout, warning_rect: Rect, can_fill: bool
    ) -> None:
        """The warning is a border at `warning_rect`, which appears only if `can_fill`."""
        self._style, self._group, self._layout = style, style.group, layout
        self._slot_size, self._slot_centers = layout.slot_size, layout.slot_centers
        self._warning_rect, self._can_fill = warning_rect, can_fill
        self._warning_sprite: Sprite | None = None
        self._warning_level = 0

    def receive_car(self, color: str, parking: Parking, approach: Approach) -> None:
        """Animate `parking`, starting with `approach`. Call it in tap order."""
        raise NotImplementedError

    def add_car(
        self, color: str, parking: Parking, start_rect: Rect, degrees: float, delay: float
    ) -> None:
        """After `delay` seconds, fly a car from `start_rect` on the board to its slot."""
        animator, start_scale = self._group.animator, start_rect.width / self._slot_size

        def animate_flight(car: Sprite, destination: Destination) -> Animation:
            x, y = destination.rect[:2]
            turn = (degrees - destination.angle / RADIANS_PER_DEGREE + 180) % 360 - 180
            for _ in animator.iter_tween(delay):
                yield
            for t in animator.iter_tween(0.26 / destination.get_speed()):
                while t > 0.5 and not destination.is_vacant():
                    yield
                progress, arc_height = ease_in_out(t), ease_parabola(t)
                car.set_transform(
                    start_rect.x + (x - start_rect.x) * progress,
                    start_rect.y
                    + (y - start_rect.y) * progress
                    - arc_height * self._slot_size * 0.6,
                    start_scale + (1 - start_scale) * progress + 0.3 * arc_height,
                    destination.angle + turn * RADIANS_PER_DEGREE * (1 - progress),
                )
                if t < 1:
                    yield

        self.receive_car(color, parking, animate_flight)

    def _update_warning(self, car_count: int) -> None:
        """Show an amber border with two free slots, and a red one with one or none."""
        x, y, width, height = self._warning_rect
        warning_level = (
            max(0, min(2, car_count + 3 - len(self._slot_centers)))
            if car_count > 1 and self._can_fill
            else 0
        )
        if warning_level != self._warning_level:
            self._warning_level = warning_level
            self._group.remove(self._warning_sprite)
            if warning_level:
                color = ALERT_COLOR if warning_level == 2 else "#ffab1f"
                fill = create_box(0, 0, width - 3, height - 3, self._slot_size * 0.3, color + "24")
                shapes = [fill, fill[:7] + (10,), fill[:6] + (color, 4)]
                image = self._group.get_image(
                    "warning " + color, 1, VectorImage, shapes, width + 10, height + 10
                )
                self._warning_sprite = self._group.create_sprite(image, Z_BOARD + 1).set_transform(
                    x, y
                )
