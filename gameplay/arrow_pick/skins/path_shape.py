"""A path's centre line, which extends past its head. A cell is 100 units wide."""

from gameplay.arrow_pick.level import DIRECTION_DELTAS, Path

# A straight section: start x, start y, unit dx, unit dy, and the start's distance from the tail.
type Segment = tuple[int, int, int, int, int]

CELL_UNITS = 100
DIRECTION_DEGREES = {"up": 0, "right": 90, "down": 180, "left": 270}


class PathShape:
    def __init__(self, path: Path, corner_radius: int) -> None:
        """Each corner is rounded from `corner_radius` before it to `corner_radius` after it."""
        self.color, self.corner_radius = path.color, corner_radius
        self.degrees = DIRECTION_DEGREES[path.direction]
        self.segments: list[Segment] = []
        self.length = 0
        self.corner_commands = ""  # SVG path commands that follow a move onto the first segment
        x, y, dx, dy = path.points[0].x * CELL_UNITS, path.points[0].y * CELL_UNITS, 0, 0
        for point in path.points:
            delta_x, delta_y = point.x * CELL_UNITS - x, point.y * CELL_UNITS - y
            distance = abs(delta_x) + abs(delta_y)
            if distance and (delta_x // distance != dx or delta_y // distance != dy):
                next_dx, next_dy = delta_x // distance, delta_y // distance
                if self.segments:
                    self.corner_commands += (
                        f"L{x - dx * corner_radius} {y - dy * corner_radius}Q{x} {y} "
                        f"{x + next_dx * corner_radius} {y + next_dy * corner_radius}"
                    )
                dx, dy = next_dx, next_dy
                self.segments.append((x, y, dx, dy, self.length))
            x, y, self.length = x + delta_x, y + delta_y, self.length + distance
        self.x, self.y = x, y  # the head's position
        self.dx, self.dy = DIRECTION_DELTAS[path.direction]
        self.segments = self.segments or [(x, y, self.dx, self.dy, 0)]

    def get_svg_path(self, tail_overhang: int) -> str:
        """Return SVG path data from `tail_overhang` behind the tail to the head."""
        x, y, dx, dy, _ = self.segments[0]
        start_x, start_y = x - dx * tail_overhang, y - dy * tail_overhang
        return f"M{start_x} {start_y}{self.corner_commands}L{self.x} {self.y}"

    def get_segment_index(self, distance: float) -> int:
        index = len(self.segments) - 1
        while index and self.segments[index][4] > distance:
            index -= 1
        return index

    def get_point(self, distance: float) -> tuple[float, float]:
        """Return the point at `distance` from the tail, ignoring the rounding of corners."""
        x, y, dx, dy, start = self.segments[self.get_segment_index(distance)]
        return x + dx * (distance - start), y + dy * (distance - start)
