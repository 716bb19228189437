"""The route from a vehicle's position, out of the lot and round its edge, to a bay."""

from gameplay.graphics.rect import Rect

type Position = tuple[float, float]


class Route:
    """A line through `points` on the screen, which extends past both of its ends."""

    def __init__(self, points: list[Position], unit: float) -> None:
        """Consecutive points share x or y. Distances are in board units of `unit` pixels."""
        self._legs: list[tuple[float, float, float, float, float]] = []
        self.length = 0.0
        for (x, y), (next_x, next_y) in zip(points, points[1:]):
            length = (abs(next_x - x) + abs(next_y - y)) / unit
            if length > 0.01:
                self._legs.insert(
                    0, (self.length, x, y, (next_x - x) / length, (next_y - y) / length)
                )
                self.length += length

    def get_point(self, distance: float) -> Position:
        for leg in self._legs:  # last first, since the vehicle is usually on a late one
            if leg[0] <= distance:
                break
        start, x, y, dx, dy = leg
        return x + dx * (distance - start), y + dy * (distance - start)


def list_waypoints(
    head: Position, direction: tuple[int, int], ring: Rect, entry: Position, bay: Position
) -> list[Position]:
    """Return the corners after `head` of the shortest drive along `ring` to `bay`.

    The side of `ring` that faces `bay` is moved to pass through `entry`, the point in front of it.
    """
    if abs(bay[0] - entry[0]) > abs(bay[1] - entry[1]):  # the bays are beside the lot
        swapped_points = list_waypoints(
            (head[1], head[0]),
            (direction[1], direction[0]),
            Rect(ring.y, ring.x, ring.height, ring.width),
            (entry[1], entry[0]),
            (bay[1], bay[0]),
        )
        return [(y, x) for x, y in swapped_points]
    (x, y), (dx, dy), bay_side = head, direction, 1 if bay[1] > entry[1] else -1
    points = []
    if dx:
        x += dx * max(0, (ring.x - x) * dx + ring.width / 2)
        points = [(x, y)]
    elif dy != bay_side:
        y += dy * max(0, (ring.y - y) * dy + ring.height / 2)
        side_x = ring.x + ring.width / (2 if x + entry[0] > 2 * ring.x else -2)
        points, x = [(x, y), (side_x, y)], side_x
    return points + [(x, entry[1]), entry, bay]
