"""Draws a station, and animates arrivals, boarding and departures.

The view lags behind the state, so the bay that the state gives a vehicle may still be occupied on
the screen. The vehicle then uses another, and moves to its own once the station is idle.
"""

import math
from collections.abc import Iterator

from gameplay.arrow_pick.level import get_path_colors
from gameplay.arrow_pick.rules import State
from gameplay.arrow_pick.skins.coachwork import BODY_WIDTH, create_custom_body
from gameplay.arrow_pick.skins.layout import BAY_DEPTH, Layout
from gameplay.arrow_pick.skins.station import art
from gameplay.arrow_pick.skins.station.geometry import StationGeometry
from gameplay.arrow_pick.skins.station.passenger_queue import QueueView, get_fill_color
from gameplay.arrow_pick.skins.style import PathStyle
from gameplay.arrow_pick.skins.tray_view import Z_PARKED, Approach, Destination, TrayView
from gameplay.arrow_pick.tray import Parking, Vehicle
from gameplay.graphics.easing import ease_in_out, ease_parabola
from gameplay.graphics.effects import emit_burst
from gameplay.graphics.rect import Rect
from gameplay.graphics.sprites import Z_BOARD, Z_MOVING, Animation, Sprite
from gameplay.ui.pieces import assign_piece_images

_STEP_SECONDS = 0.085  # between two passengers, unless many are due to board
_MAX_BACKLOG_SECONDS = 0.9  # the queue speeds up to clear its backlog in about this time
_WALK_SECONDS = 0.34
_SPEED_PER_DEPARTURE = 0.6  # the speed-up for each pending departure after the second


class _VehicleView:
    """A vehicle that is on its way to a bay, or in one."""

    sprite: Sprite
    bay: int  # on the screen
    along: float  # the station coordinates of its centre when it is parked in `bay`
    depth: float

    def __init__(self, vehicle: Vehicle, seat_count: int) -> None:
        self.vehicle = vehicle  # as in the latest state; with no `free_seats`, it will depart
        self.seat_count, self.plan = seat_count, art.SeatPlan(seat_count)
        self.seated_count = seat_count - vehicle.free_seats
        self.walking_count = 0
        self.badge: Sprite | None = None
        self.is_parked = False

    def is_idle(self) -> bool:
        """Return whether it is parked, will stay, and has seated all who are due to board it."""
        return self.is_parked and 0 < self.vehicle.free_seats == self.seat_count - self.seated_count


class StationView(TrayView):
    def __init__(self, style: PathStyle, layout: Layout, state: State) -> None:
        level = self._level = state.level
        geometry = self._geometry = StationGeometry(layout)
        can_fill = len(level.paths) >= level.tray_capacity
        super().__init__(style, layout, geometry.get_bays_rect(), can_fill)
        self._piece_roles = assign_piece_images(style.context, get_path_colors(level))
        self._group.create_sprite_from_art(geometry.draw(style), Z_BOARD).set_transform(
            layout.tray.x, layout.tray.y
        )
        self._queue = QueueView(style, geometry, level.passengers or (), state.boarded_count)
        self._views: list[_VehicleView] = []  # in tap order, which is the order of use of a bay
        self._backlog: list[_VehicleView] = []  # the vehicle of each passenger who is due to board
        self._is_boarding = False
        self._speed = 1.0  # of all animations; above 1 while taps outpace the departures
        for vehicle in state.vehicles:
            self._park(self._add_vehicle(vehicle, vehicle.bay))
        self._update_occupancy()

    def receive_car(self, color: str, parking: Parking, approach: Approach) -> None:
        assert parking.arrival is not None
        view = self._add_vehicle(parking.arrival, self._select_bay(parking.arrival))
        self._group.run(self._animate_arrival(view, approach))
        views_by_path = {view.vehicle.path: view for view in self._views}
        for vehicle, passenger_count in parking.boardings:
            views_by_path[vehicle.path].vehicle = vehicle
            self._backlog += [views_by_path[vehicle.path]] * passenger_count
        self._update_speed()
        if self._backlog and not self._is_boarding:
            self._is_boarding = True
            self._group.run(self._animate_queue())

    def _update_speed(self) -> None:
        departure_count = sum(not view.vehicle.free_seats for view in self._views)
        self._speed = 1 + max(0, departure_count - 2) * _SPEED_PER_DEPARTURE

    def _iter_tween(self, seconds: float) -> Iterator[float]:
        return self._group.animator.iter_tween(seconds / self._speed)

    def _select_bay(self, vehicle: Vehicle) -> int:
        """Return the vacant bay nearest to that of `vehicle`, or else the least contended one."""
        loads = [0] * len(self._geometry.bays)
        for view in self._views:
            loads[view.bay] += len(self._views) + 1 if view.vehicle.free_seats else 1
        return min([(load, abs(bay - vehicle.bay), bay) for bay, load in enumerate(loads)])[2]

    def _add_vehicle(self, vehicle: Vehicle, bay: int) -> _VehicleView:
        view = _VehicleView(vehicle, self._level.paths[vehicle.path].seats)
        self._views.append(view)
        self._assign_bay(view, bay)
        self._create_vehicle_sprite(view)
        return view

    def _assign_bay(self, view: _VehicleView, bay: int) -> None:
        view.bay, (view.along, bay_depth) = bay, self._geometry.bays[bay]
        view.depth = bay_depth - BAY_DEPTH / 2 + 0.15 + view.plan.length / 200

    def _create_vehicle_sprite(self, view: _VehicleView) -> None:
        style, level_color = self._style, view.vehicle.color
        color, role = get_fill_color(style, level_color), self._piece_roles.get(level_color)
        image = art.draw_open_vehicle(
            color,
            style.symbols.get(level_color),
            view.plan,
            view.seated_count,
            create_custom_body(style.context, role, color, view.plan.length),
            not style.border_width,
        )
        view.sprite = self._group.create_sprite_from_art(image, Z_MOVING, style.unit)

    def _park(self, view: _VehicleView) -> None:
        """Show `view` at rest in its bay, with the number of its free seats."""
        group, geometry = self._group, self._geometry
        view.is_parked, view.sprite.z = True, Z_PARKED
        x, y = geometry.to_screen(view.along, view.depth)
        view.sprite.set_transform(x, y, 1, geometry.parked_angle)
        group.remove(view.badge)
        if view.seated_count < view.seat_count:
            badge = art.draw_seat_badge(view.seat_count - view.seated_count)
            x, y = geometry.to_screen(view.along, view.depth + view.plan.length / 200 + 0.08)
            view.badge = group.create_sprite_from_art(badge, Z_PARKED + 1, self._style.unit)
            view.badge.set_transform(x, y)

    def _update_occupancy(self) -> None:
        """Update the overflow warning and, if the station is idle, move vehicles to their bays."""
        views = self._views
        self._update_warning(sum(view.is_parked and view.vehicle.free_seats > 0 for view in views))
        if all(view.is_idle() for view in views):
            for view in views:
                if view.bay != view.vehicle.bay:
                    start, view.is_parked = (view.along, view.depth), False
                    self._assign_bay(view, view.vehicle.bay)
                    self._group.run(self._animate_relocation(view, *start), view)

    def _animate_arrival(self, view: _VehicleView, approach: Approach) -> Animation:
        geometry, unit = self._geometry, self._style.unit
        x, y = geometry.to_screen(view.along, view.depth)
        destination = Destination(
            Rect(x, y, BODY_WIDTH * unit, view.plan.length * unit),
            geometry.parked_angle,
            geometry.to_screen(view.along, geometry.road_depth),
            lambda: next(other for other in self._views if other.bay == view.bay) is view,
            lambda: self._speed,
        )
        yield from approach(view.sprite, destination)
        self._park(view)
        self._style.context.play_sound("drop")
        self._update_occupancy()

    def _animate_relocation(self, view: _VehicleView, along: float, depth: float) -> Animation:
        """Reverse `view` out of the position (`along`, `depth`), and drive it into its bay."""
        geometry = self._geometry
        self._group.remove(view.badge)
        view.sprite.z, steering = Z_MOVING, 0.4 if view.along > along else -0.4
        for t in self._iter_tween(0.42):
            progress, swing = ease_in_out(t), ease_parabola(t)
            x, y = geometry.to_screen(
                along + (view.along - along) * progress,
                depth + (view.depth - depth) * progress + swing,
            )
            angle = geometry.parked_angle + geometry.departure_turn * steering * swing
            view.sprite.set_transform(x, y, 1, angle)
            yield
        self._park(view)
        self._update_occupancy()

    def _animate_queue(self) -> Animation:
        """Send the passengers of `_backlog` to their vehicles, while the others step forward."""
        animator, backlog = self._group.animator, self._backlog
        lag, rate, time = 0.0, 0.0, animator.time  # `rate` is in steps per second
        while backlog or lag:
            rate = max(rate, len(backlog) / _MAX_BACKLOG_SECONDS, self._speed / _STEP_SECONDS)
            is_moving = lag > 0
            lag -= len(backlog) + 1 if animator.reduced_motion else (animator.time - time) * rate
            time = animator.time
            while lag < 0 and backlog and backlog[0].is_parked:
                view, lag, is_moving = backlog.pop(0), lag + 1, True
                seat_index = view.seated_count + view.walking_count
                self._group.run(self._animate_walk(self._queue.pop_front(), view, seat_index))
                view.walking_count += 1
            lag = max(0, lag)
            if is_moving:
                self._queue.set_lag(lag)
            yield
        self._is_boarding = False

    def _animate_walk(self, figure: Sprite, view: _VehicleView, seat_index: int) -> Animation:
        """Walk `figure` from the front of the queue, along the kerb, and into its seat."""
        group, unit, geometry = self._group, self._style.unit, self._geometry
        start_x, start_y, start_scale = geometry.queue_poses[0]
        kerb_x, kerb_y = geometry.to_screen(view.along, geometry.kerb_depth - 0.1)
        x, y = view.plan.centers[view.plan.count_drawn_passengers(seat_index)]
        x, y = (y, -x) if geometry.parked_angle else (x, y)
        seat_x, seat_y = view.sprite.x + x * unit, view.sprite.y + y * unit
        figure.z = Z_MOVING + 1
        for t in self._iter_tween(_WALK_SECONDS):
            # A quadratic Bézier curve, whose control point is on the kerb in front of the bay.
            start_weight, kerb_weight, seat_weight = (1 - t) ** 2, 2 * t * (1 - t), t * t
            x = start_x * start_weight + kerb_x * kerb_weight + seat_x * seat_weight
            y = start_y * start_weight + kerb_y * kerb_weight + seat_y * seat_weight
            stride, scale = math.sin(t * 16), start_scale * (1 - 0.5 * t * t)
            figure.set_transform(x, y - abs(stride) * 9 * unit, scale, stride * 0.16)
            if t < 1:
                yield
        group.remove(figure)
        view.seated_count, view.walking_count = view.seated_count + 1, view.walking_count - 1
        group.run(self._animate_seating(view), view)

    def _animate_seating(self, view: _VehicleView) -> Animation:
        """Redraw `view` with its new passengers, and bounce it. Once it is full, it departs."""
        group, angle = self._group, self._geometry.parked_angle
        group.remove(view.sprite)
        self._create_vehicle_sprite(view)
        self._park(view)
        self._style.context.play_sound("tap")
        sprite = view.sprite
        for t in self._iter_tween(0.14):
            sprite.set_transform(sprite.x, sprite.y, 1 + 0.07 * ease_parabola(t), angle)
            yield
        if view.seated_count == view.seat_count:
            yield from self._animate_departure(view)
        else:
            self._update_occupancy()

    def _animate_departure(self, view: _VehicleView) -> Animation:
        """Reverse `view` onto the road, and drive it off the far end."""
        group, geometry, sprite = self._group, self._geometry, view.sprite
        self._style.context.play_sound("match")
        color = get_fill_color(self._style, view.vehicle.color)
        emit_burst(group, sprite.x, sprite.y, self._slot_size * 1.2, color)
        sprite.z, setback = Z_MOVING - 0.5, 0.3  # `setback` is how far it reverses along the road
        for t in self._iter_tween(0.26):
            progress = ease_in_out(t)
            depth = view.depth + (geometry.road_depth - view.depth) * progress * (2 - progress)
            x, y = geometry.to_screen(view.along - setback * progress**2, depth)
            sprite.set_transform(
                x, y, 1, geometry.parked_angle + geometry.departure_turn * progress**2
            )
            yield
        self._views.remove(view)
        self._update_speed()
        self._update_occupancy()
        distance = geometry.length - view.along + setback
        for t in self._iter_tween(0.2 + 0.035 * distance):
            remaining = distance * (1 - t * t)
            x, y = geometry.to_screen(geometry.length - remaining, geometry.road_depth)
            angle = geometry.parked_angle + geometry.departure_turn
            sprite.set_transform(x, y, 1, angle, min(1, remaining))
            yield
        group.remove(sprite)
