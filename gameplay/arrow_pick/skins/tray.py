"""Draws and animates the tray. Cars arrive in tap order, even when their animations overlap."""

from gameplay.arrow_pick.level import get_matchable_colors
from gameplay.arrow_pick.rules import State
from gameplay.arrow_pick.skins.layout import Layout
from gameplay.arrow_pick.skins.panels import draw_panel
from gameplay.arrow_pick.skins.style import PathStyle
from gameplay.arrow_pick.skins.tray_view import Z_PARKED, Approach, Destination, TrayView
from gameplay.arrow_pick.tray import MATCH_SIZE, Parking
from gameplay.graphics.easing import ease_out
from gameplay.graphics.effects import emit_burst
from gameplay.graphics.rect import Rect
from gameplay.graphics.shapes import create_box
from gameplay.graphics.sprites import Z_BOARD, Z_MOVING, Animation, Sprite, VectorImage


def create_tray_view(style: PathStyle, layout: Layout, state: State) -> TrayView:
    """Draw the tray of `state`: bays and a queue if the level has passengers, or else slots."""
    if state.level.passengers is None:
        return _MatchTrayView(style, layout, state)
    from gameplay.arrow_pick.skins.station import StationView  # an optional module

    return StationView(style, layout, state)


class _MatchTrayView(TrayView):
    """Square slots, in which three cars of a colour match."""

    def __init__(self, style: PathStyle, layout: Layout, state: State) -> None:
        max_car_count = (MATCH_SIZE - 1) * len(get_matchable_colors(state.level))
        super().__init__(style, layout, layout.tray, max_car_count >= state.level.tray_capacity)
        rect, slot_size, slot_centers = layout[2:]
        self._enqueued_count = self._arrived_count = 0
        shapes = draw_panel(
            0,
            rect.width,
            rect.height,
            slot_size * 0.3,
            slot_size * 0.018 * style.border_width,
            style.theme,
        )
        shapes = [] if style.context.is_hidden("frame") else shapes
        for x, y in slot_centers:
            side = slot_size * 0.9
            shapes.append(
                create_box(
                    x - rect.x, y - rect.y, side, side, slot_size * 0.22, style.theme.text + "1c"
                )
            )
        self._group.create_sprite_from_art(
            VectorImage(shapes, rect.width + 2, rect.height + 2), Z_BOARD
        ).set_transform(rect.x, rect.y)
        self._cars = [
            self._group.create_sprite(style.get_token_image(color), Z_PARKED).set_transform(
                *slot_center
            )
            for color, slot_center in zip(state.tray, slot_centers)
        ]
        self._update_warning(len(self._cars))

    def receive_car(self, color: str, parking: Parking, approach: Approach) -> None:
        self._enqueued_count += 1
        self._group.run(self._animate_arrival(self._enqueued_count, color, parking, approach))

    def _animate_arrival(
        self, sequence_number: int, color: str, parking: Parking, approach: Approach
    ) -> Animation:
        car = self._group.create_sprite(self._style.get_token_image(color), Z_MOVING)
        (x, y), size, board = self._slot_centers[parking.slot], self._slot_size, self._layout.board
        entry = (
            (x, board.y + board.height / 2)
            if self._layout.tray.x == board.x
            else (board.x + board.width / 2, y)
        )
        rect = Rect(x, y, size * 0.56, size * 0.9)
        yield from approach(car, Destination(rect, 0, entry, lambda: True, lambda: 1))
        while self._arrived_count + 1 != sequence_number:
            yield
        self._arrived_count = sequence_number
        self._insert_car(car, color, parking)

    def _insert_car(self, car: Sprite, color: str, parking: Parking) -> None:
        car.z = Z_PARKED
        self._cars.insert(parking.slot, car.set_transform(car.x, car.y))
        self._style.context.play_sound("drop")
        if parking.matched:
            first = parking.slot + 1 - MATCH_SIZE
            triple = self._cars[first : first + MATCH_SIZE]
            self._cars[first : first + MATCH_SIZE] = []
            for parked_car in triple:
                self._group.stop(parked_car)
            self._group.run(
                self._animate_match(
                    triple, self._style.get_path_color(color), *self._slot_centers[first + 1]
                )
            )
        for parked_car, slot_center in zip(self._cars, self._slot_centers):
            self._group.stop(parked_car)
            if (parked_car.x, parked_car.y) != slot_center:
                self._group.run(
                    self._animate_shift(parked_car, slot_center, 0.16 if parking.matched else 0),
                    parked_car,
                )
        self._update_warning(len(self._cars))

    def _animate_shift(
        self, car: Sprite, slot_center: tuple[float, float], delay: float
    ) -> Animation:
        animator, (x, y) = self._group.animator, slot_center
        yield from animator.wait(delay)
        dx, dy = car.x - x, car.y - y
        for t in animator.iter_tween(0.16):
            remaining = 1 - ease_out(t)
            car.set_transform(x + dx * remaining, y + dy * remaining)
            yield

    def _animate_match(self, triple: list[Sprite], color: str, x: float, y: float) -> Animation:
        offsets = [(car, car.x - x, car.y - y) for car in triple]
        for t in self._group.animator.iter_tween(0.17):
            for car, dx, dy in offsets:
                car.set_transform(x + dx * (1 - t * t), y + dy * (1 - t * t), 1 + 0.25 * t)
            yield
        self._style.context.play_sound("match")
        emit_burst(self._group, x, y, self._slot_size, color)
        for t in self._group.animator.iter_tween(0.14):
            for car in triple:
                car.set_transform(x, y, 1.25 * (1 - t * t))
            yield
        for car in triple:
            self._group.remove(car)
