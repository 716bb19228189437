"""Rectangle geometry and even spacing."""

from typing import NamedTuple


class Rect(NamedTuple):
    """An axis-aligned rectangle. `x` and `y` are its centre."""

    x: float
    y: float
    width: float
    height: float

    def contains_point(self, x: float, y: float) -> bool:
        return abs(x - self.x) * 2 <= self.width and abs(y - self.y) * 2 <= self.height

    def inflate(self, margin: float) -> "Rect":
        return Rect(self.x, self.y, self.width + 2 * margin, self.height + 2 * margin)


def create_rect_from_edges(left: float, top: float, right: float, bottom: float) -> Rect:
    return Rect((left + right) / 2, (top + bottom) / 2, max(1, right - left), max(1, bottom - top))


def distribute_evenly(center: float, count: int, spacing: float) -> list[float]:
    """Return `count` coordinates that are `spacing` apart and centred on `center`."""
    return [center + (index - (count - 1) / 2) * spacing for index in range(count)]
