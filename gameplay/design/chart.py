"""The difficulty chart of a level set, as a `Diagram`."""

from collections.abc import Collection, Iterator, Sequence
from itertools import count

from gameplay.design.diagram import (
    PANEL_COLOR,
    Box,
    Diagram,
    DiagramShape,
    Label,
    Point,
    Polyline,
)
from gameplay.design.players import Rating

SPIKE_COLOR = "#ff5d6c"
_POINT_COLOR, _LINE_COLOR, _MUTED_COLOR = "#7aa8ff", "#3f5a99", "#98a1c0"
_LEFT, _TOP, _PLOT_WIDTH, _PLOT_HEIGHT = 1.2, 0.6, 24, 9
_LABEL_SIZE = 0.32
_MAX_TICK_COUNT = 20


def create_chart(ratings: Sequence[Rating | None], spikes: Collection[int]) -> Diagram:
    """Return each difficulty and its margin by index, with `spikes` marked. None leaves a gap."""
    spacing = _PLOT_WIDTH / max(1, len(ratings))

    def get_point(index: float, difficulty: float) -> Point:
        return _LEFT + (index + 0.5) * spacing, _get_y(min(1, max(0, difficulty)))

    rated = {index: rating for index, rating in enumerate(ratings) if rating}
    points = {index: get_point(index, rating.difficulty) for index, rating in rated.items()}
    size = min(0.2, max(0.08, spacing))
    shapes = [*_draw_axes(len(ratings), spacing)]
    shapes += [
        Polyline((point, points[index + 1]), size / 5, _LINE_COLOR)
        for index, point in points.items()
        if index + 1 in points
    ]
    for index, rating in rated.items():
        ends = (get_point(index, rating.difficulty + sign * rating.margin) for sign in (-1, 1))
        shapes.append(Polyline(tuple(ends), size / 5, _POINT_COLOR))
    shapes += [Box(point, size, size, size / 2, _POINT_COLOR) for point in points.values()]
    shapes += _draw_spikes({index: points[index] for index in sorted(spikes)})
    caption = "Fraction of simulated games lost, by level index. Bars: 95% margin. Red: spikes."
    footer_center = (_LEFT + _PLOT_WIDTH / 2, _get_y(0) + 1.3)
    shapes.append(
        Label(footer_center, f"{caption} Not compared with people.", _LABEL_SIZE, _MUTED_COLOR)
    )
    return Diagram(_LEFT + _PLOT_WIDTH + 0.4, footer_center[1] + 0.2, shapes, caption)


def _get_y(difficulty: float) -> float:
    return _TOP + (1 - difficulty) * _PLOT_HEIGHT


def _draw_axes(level_count: int, spacing: float) -> Iterator[DiagramShape]:
    for difficulty in (0, 0.2, 0.4, 0.6, 0.8, 1):
        y = _get_y(difficulty)
        yield Polyline(((_LEFT, y), (_LEFT + _PLOT_WIDTH, y)), 0.03, PANEL_COLOR)
        yield Label((_LEFT - 0.55, y), f"{difficulty:.1f}", _LABEL_SIZE, _MUTED_COLOR)
    steps = (factor * 10**exponent for exponent in count() for factor in (1, 2, 5))
    step = next(step for step in steps if level_count <= step * _MAX_TICK_COUNT)
    for index in range(0, level_count, step):
        center = _LEFT + (index + 0.5) * spacing, _get_y(0) + 0.55
        yield Label(center, str(index), _LABEL_SIZE, _MUTED_COLOR)


def _draw_spikes(points: dict[int, Point]) -> Iterator[DiagramShape]:
    """Yield a mark for each spike, and its index unless that would overlap an earlier label."""
    label_centers: list[Point] = []
    for index, (x, y) in points.items():
        yield Box((x, y), 0.28, 0.28, 0.14, SPIKE_COLOR)
        width = 0.7 * _LABEL_SIZE * len(str(index))
        if all(
            x - other_x > width or abs(y - other_y) > _LABEL_SIZE
            for other_x, other_y in label_centers
        ):
            label_centers.append((x, y))
            yield Label((x, y - 0.45), str(index), _LABEL_SIZE, SPIKE_COLOR)
