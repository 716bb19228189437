"""The `buses` skin, in which a vehicle that leaves the lot drives round it to the tray."""

import math

from gameplay.arrow_pick import rules
from gameplay.arrow_pick.level import TRAIL_OPTION
from gameplay.arrow_pick.skins.buses.route import Route, list_waypoints
from gameplay.arrow_pick.skins.buses.style import BusesStyle, VehicleSprite
from gameplay.arrow_pick.skins.path_shape import CELL_UNITS, PathShape
from gameplay.arrow_pick.skins.path_skin import PathSkin
from gameplay.arrow_pick.skins.path_sprite import PathSprite
from gameplay.arrow_pick.skins.tiles import Z_TILES
from gameplay.arrow_pick.skins.tray_view import Destination
from gameplay.graphics.easing import ease_in_out
from gameplay.graphics.rect import Rect, create_rect_from_edges
from gameplay.graphics.shapes import create_glow
from gameplay.graphics.sprites import Z_MOVING, Animation, Sprite, VectorImage

_RING_OFFSET_CELLS = 0.96  # from the outermost cells' centres to the road's centre line
_PUFF_COUNT, _PUFF_SECONDS = 4, 0.45


class BusesSkin(PathSkin):
    style_class = BusesStyle
    road_cells = 1.1
    style: BusesStyle

    def _draw_tray(self) -> None:
        super()._draw_tray()
        # A child of the tray's group, so that an undo ends the drives but a zoom does not.
        self._drive_group, self._drive_count = self._tray_group.create_child(), 0

    def _start_exit(
        self, index: int, result: rules.PickResult, sprites: list[PathSprite]
    ) -> Animation:
        shape = self.get_shape(index)
        if not (result.parking and shape.color):
            return super()._start_exit(index, result, sprites)
        self.context.play_sound("go")
        # Built now, since the camera may move before the drive's first frame.
        camera, group, ring = self.camera, self._drive_group, self._get_ring()
        vehicle = VehicleSprite(
            self.style, group, shape, lambda image: group.create_sprite(image, Z_MOVING - 0.2)
        )
        corners = [segment[:2] for segment in shape.segments] + [(shape.x, shape.y)]
        points, unit = [camera.to_screen(x, y) for x, y in corners], camera.unit
        self._drive_count += 1

        def animate_drive(car: Sprite, destination: Destination) -> Animation:
            waypoints = list_waypoints(
                points[-1], (shape.dx, shape.dy), ring, destination.entry, destination.rect[:2]
            )
            route = Route(points + waypoints, unit)
            yield from self._animate_drive(vehicle, shape, route, unit, car, destination)

        self._tray.receive_car(shape.color, result.parking, animate_drive)
        return self._animate_exhaust(index, sprites)

    def _get_ring(self) -> Rect:
        """Return the centre line of the road around the visible part of the lot."""
        camera, (x, y, width, height) = self.camera, self._layout.board
        margin = _RING_OFFSET_CELLS * CELL_UNITS
        left, top = camera.to_screen(-margin, -margin)
        right, bottom = camera.to_screen(
            (camera.cols - 1) * CELL_UNITS + margin, (camera.rows - 1) * CELL_UNITS + margin
        )
        return create_rect_from_edges(
            max(left, x - width / 2),
            max(top, y - height / 2),
            min(right, x + width / 2),
            min(bottom, y + height / 2),
        )

    def _animate_drive(
        self,
        vehicle: VehicleSprite,
        shape: PathShape,
        route: Route,
        unit: float,
        car: Sprite,
        destination: Destination,
    ) -> Animation:
        """Drive `vehicle` along `route`. It takes the size of `car`, and then fades into it."""
        (x, y, width, length), (entry_x, entry_y) = destination.rect, destination.entry
        final_scale_x = width / unit / BusesStyle.width
        final_scale_y = length / unit / (shape.length + CELL_UNITS)
        # All distances are those of the vehicle's centre along `route`, in board units.
        start, end = shape.length / 2, route.length
        entry = end - (abs(x - entry_x) + abs(y - entry_y)) / unit
        resize_start = max(start, entry - 1.5 * length / unit)
        fade_start = max((start + entry) / 2, entry - 0.6 * length / unit)
        final_heading = math.atan2(x - entry_x, entry_y - y)
        spin = (destination.angle - final_heading + 3) % (2 * math.pi) - 3
        seconds = min(0.95, 0.36 + (end - start) * unit / 1500 / self.context.view.scale)
        animator, t, time = self.animator, 0.0, self.animator.time
        while t < 1:
            step = (animator.time - time) * destination.get_speed() / seconds
            next_t = 1 if animator.reduced_motion else min(1, t + step)
            time = animator.time
            is_at_entry = start + (end - start) * ease_in_out(next_t) > entry - length / unit
            if not is_at_entry or destination.is_vacant():
                t = next_t
            distance = start + (end - start) * ease_in_out(t)
            resize = _get_fraction(distance, resize_start, (entry + end) / 2)
            fade = _get_fraction(distance, fade_start, (entry + end) / 2)
            scale_x, scale_y = 1 + (final_scale_x - 1) * resize, 1 + (final_scale_y - 1) * resize
            head_distance = distance + shape.length / 2 * scale_y
            vehicle.set_pose(route.get_point, head_distance, scale_x, scale_y, min(1, 2 - 2 * fade))
            half_wheelbase = 0.28 * (shape.length + CELL_UNITS) * scale_y
            front_x, front_y = route.get_point(distance + half_wheelbase)
            rear_x, rear_y = route.get_point(distance - half_wheelbase)
            heading = math.atan2(front_x - rear_x, rear_y - front_y)
            car.set_transform(
                (front_x + rear_x) / 2,
                (front_y + rear_y) / 2,
                scale_x / final_scale_x,
                heading + spin * _get_fraction(distance, entry, end),
                min(1, 2 * fade),
                scale_y / final_scale_y,
            )
            yield
        car.set_transform(x, y, 1, destination.angle)
        for sprite in vehicle.sprites:
            self._drive_group.remove(sprite)
        self._drive_count -= 1
        if not self._drive_count:
            self._drive_group.clear()  # releases the images

    def _animate_exhaust(self, index: int, sprites: list[PathSprite]) -> Animation:
        """Replace the sprite of path `index`, which has driven off, by a trail of fading puffs."""
        shape, style = self.get_shape(index), self.style
        sprites[0].remove()
        if self.context.get_option(TRAIL_OPTION):
            trail = sprites[0] = self._create_path_sprite(index, Z_TILES - 0.1)
            glow = [create_glow(0, 0, 100, 100, "#ffffffa0")]
            image = style.group.get_image("puff", style.unit, VectorImage, glow, 104, 104)
            puffs = [trail.add_sprite(image) for _ in range(_PUFF_COUNT)]
            for t in self.animator.iter_tween(_PUFF_SECONDS):
                for order, puff in enumerate(puffs):
                    age = _get_fraction(t, order * 0.12, order * 0.12 + 0.6)
                    x, y = self.camera.to_screen(*shape.get_point(55 * order - 10 - 30 * age))
                    puff.set_transform(x, y, 0.4 + 0.7 * age, 0, 1 - age if age else 0)
                yield
        self._finish_animation(index)


def _get_fraction(value: float, start: float, end: float) -> float:
    """Return the position of `value` from `start` (0) to `end` (1), clamped to that range."""
    return 1 if value >= end else max(0, (value - start) / max(0.001, end - start))
