"""Lays out tubes of unequal sizes, at the level's positions or in rows around the giants.

A position is `(column, row)`. A tube stands on its row's shelf, and columns and rows move apart
where a wide or tall tube needs the space. Lengths are in layout units.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

from gameplay.ball_sort.skins.glass import TubeGeometry
from gameplay.ball_sort.skins.tube_layout import BOTTOM_MARGIN, ROW_GAP, TubeLayout
from gameplay.graphics.rect import Rect

type Position = tuple[float, float]

_COLUMN_GAP = 30  # the minimum, which leaves room for ice and tags
_MAX_SPREAD_X, _MAX_SPREAD_Y = 1.35, 1.12  # how far gaps may stretch a board to fill its area
_SHELF_OVERHANG = 22
_MAX_ROWS = 9
_HIT_MARGIN = 70


class Plan(NamedTuple):
    positions: list[Position]
    weight: float = 1  # multiplies its score
    is_grid: bool = True  # False if each row's columns already allow for its tubes' widths


class KeyedLayout(TubeLayout):
    def __init__(
        self,
        area: Rect,
        plans: list[Plan],
        list_geometries: Callable[[float], list[TubeGeometry]],
        height_range: tuple[float, float],
        max_unit: float,
        max_pixel_height: float,
    ) -> None:
        """Score each of `plans` by tube size and used area, and keep the best.

        `list_geometries` returns all tubes' sizes for a standard height within `height_range`.
        """
        (min_height, max_height), best_score = height_range, -1.0
        shortest, tallest = list_geometries(min_height), list_geometries(max_height)
        for plan in plans:
            arrangement = _Arrangement(plan, shortest)
            unit = min(max_unit, max_pixel_height / min_height)
            unit = min(unit, area.width / arrangement.width, area.height / arrangement.height)
            height, used_height = min_height, arrangement.height
            if max_height > min_height:
                # The board's height is convex in `height`, so interpolation is an upper bound.
                growth = max(1, _Arrangement(plan, tallest).height - used_height)
                fraction = min(1, (area.height / unit - used_height) / growth)
                height = min(height + (max_height - height) * fraction, max_pixel_height / unit)
                used_height += growth * fraction
            used_width = min(area.width, arrangement.width * unit * _MAX_SPREAD_X)
            used_height *= math.sqrt(arrangement.get_row_coverage())
            score = plan.weight * unit**3 * height * used_width * used_height
            if score > best_score:
                best_score, best_plan, self.unit, self.tube_height = score, plan, unit, height
        self._set_rects(area, best_plan, list_geometries(self.tube_height))

    def hit_test(self, x: float, y: float) -> int | None:
        """Return the index of the nearest tube within `_HIT_MARGIN` of the point."""
        nearest_index, min_distance = None, _HIT_MARGIN * self.unit
        for index, rect in enumerate(self.rects):
            distance = max(abs(x - rect.x) - rect.width / 2, abs(y - rect.y) - rect.height / 2)
            if distance < min_distance:
                nearest_index, min_distance = index, distance
        return nearest_index

    def _set_rects(self, area: Rect, plan: Plan, geometries: list[TubeGeometry]) -> None:
        unit, arrangement = self.unit, _Arrangement(plan, geometries)
        spread_x = min(_MAX_SPREAD_X, area.width / unit / arrangement.width)
        spread_y = min(_MAX_SPREAD_Y, area.height / unit / arrangement.height)
        arrangement.scale_distances(spread_x, spread_y)
        left = area.x - (arrangement.left + arrangement.width / 2) * unit
        top = area.y - (arrangement.top + arrangement.height / 2) * unit
        self.rects = [
            Rect(
                left + x * unit,
                top + (y - size.height / 2) * unit,
                size.width * unit,
                size.height * unit,
            )
            for x, y, size in zip(arrangement.xs, arrangement.ys, geometries)
        ]
        # Tubes of one row share a shelf, unless there is a free column between them.
        spans: list[list[float]] = []
        previous_row = previous_column = -1.0
        for row, column, index in sorted([(y, x, i) for i, (x, y) in enumerate(plan.positions)]):
            rect = self.rects[index]
            reach = rect.width / 2 + _SHELF_OVERHANG * unit
            start = max(rect.x - reach, area.x - area.width / 2)
            end = min(rect.x + reach, area.x + area.width / 2)
            if row != previous_row or column >= previous_column + 2:
                spans.append([top + arrangement.ys[index] * unit, start, 0])
            spans[-1][2], previous_row, previous_column = end, row, column
        self.shelves = [Rect((start + end) / 2, y, end - start, 0) for y, start, end in spans]


class _Arrangement:
    """The base point of each tube, and the bounds of them all, margins included."""

    def __init__(self, plan: Plan, geometries: list[TubeGeometry]) -> None:
        self._widths = widths = [geometry.width + _COLUMN_GAP for geometry in geometries]
        self._heights = heights = [geometry.height + ROW_GAP for geometry in geometries]
        columns, rows = [x for x, _ in plan.positions], [y for _, y in plan.positions]
        indices, column_width, row_height = range(len(rows)), min(widths), min(heights)
        column_gaps = [
            (a, b, (widths[a] + widths[b]) / 2)
            for a in indices
            if plan.is_grid and widths[a] > column_width
            for b in indices
            if abs(columns[a] - columns[b]) >= 1
        ]
        self.xs = xs = _solve_axis(columns, column_width, column_gaps)
        row_gaps = [
            (a, b, heights[a])
            for a in indices
            if heights[a] > row_height
            for b in indices
            if rows[b] < rows[a] and abs(xs[a] - xs[b]) + 1 < (widths[a] + widths[b]) / 2
        ]
        self.ys = _solve_axis(rows, row_height, row_gaps)
        self.scale_distances(1, 1)

    def get_row_coverage(self) -> float:
        """Return the fraction of the height that the rows span. A giant may rise above them."""
        row_height = sorted(self._heights)[len(self._heights) // 2]
        return min(1, (max(self.ys) - min(self.ys) + row_height) / self.height)

    def scale_distances(self, factor_x: float, factor_y: float) -> None:
        """Multiply the distances between tubes, and update the bounds."""
        self.xs, self.ys = [x * factor_x for x in self.xs], [y * factor_y for y in self.ys]
        self.left = min(x - width / 2 for x, width in zip(self.xs, self._widths))
        self.width = max(x + width / 2 for x, width in zip(self.xs, self._widths)) - self.left
        self.top = min(y - height for y, height in zip(self.ys, self._heights)) + BOTTOM_MARGIN
        self.height = max(self.ys) + BOTTOM_MARGIN - self.top


def list_plans(
    positions: list[Position], widths: list[float], is_giant: list[bool], has_added_tube: bool
) -> list[Plan]:
    """Return the ways to position the tubes.

    `positions` are the level's own, if it has any. They do not include an added tube.
    """
    if positions and has_added_tube:
        return [Plan(positions + [position]) for position in _list_free_positions(positions)]
    if positions:
        return [Plan(positions)]
    row_counts, small_count = range(1, min(_MAX_ROWS, len(widths)) + 1), is_giant.count(False)
    return [
        _plan_around_giants(is_giant, _list_row_sizes(small_count, count, has_added_tube))
        for count in row_counts
        if count <= small_count < len(widths)
    ] + [
        _plan_rows(widths, _list_row_sizes(len(widths), count, has_added_tube))
        for count in row_counts
    ]


def _list_row_sizes(tube_count: int, row_count: int, has_added_tube: bool) -> list[int]:
    """An added tube joins the last row, so that no other tube changes row."""
    quotient, remainder = divmod(tube_count - has_added_tube, row_count)
    sizes = [quotient + (row < remainder) for row in range(row_count)]
    sizes[-1] += has_added_tube
    return sizes


def _plan_rows(widths: list[float], row_sizes: list[int]) -> Plan:
    """Fill centred rows in the tubes' order."""
    positions: list[Position] = []
    column_width = min(widths) + _COLUMN_GAP
    for row, size in enumerate(row_sizes):
        start = len(positions)
        spans = [(width + _COLUMN_GAP) / column_width for width in widths[start : start + size]]
        left = -sum(spans) / 2
        for span in spans:
            positions.append((left + span / 2, row))
            left += span
    return Plan(positions, 1, False)


def _plan_around_giants(is_giant: list[bool], row_sizes: list[int]) -> Plan:
    """Stand the giants on the last shelf: central if the columns halve evenly, or else leftmost."""
    giant_count, column_count = is_giant.count(True), max(row_sizes)
    left_count = 0 if column_count % 2 else column_count // 2
    giants = iter([(left_count + index, len(row_sizes) - 1) for index in range(giant_count)])
    others: list[Position] = []
    for row, size in enumerate(row_sizes):
        start = (column_count - size) // 2 if left_count else 0
        for column in range(start, start + size):
            others.append((column + giant_count * (column >= left_count), row))
    positions = [next(giants) if flag else others.pop(0) for flag in is_giant]
    return Plan(positions, 1.5 if left_count else 1.1)  # a central giant looks best


def _list_free_positions(positions: list[Position]) -> list[Position]:
    """Return the right end of each of the lowest rows, and the centre of a new row."""
    rows = sorted({y for _, y in positions}, reverse=True)
    columns = [x for x, _ in positions]
    row_ends = [(max(x for x, y in positions if abs(y - row) < 1) + 1, row) for row in rows[:3]]
    return row_ends + [((min(columns) + max(columns)) / 2, rows[0] + 1)]


def _solve_axis(
    values: list[float], pitch: float, gaps: list[tuple[int, int, float]]
) -> list[float]:
    """Map `values` to coordinates in the same order, at least `pitch` apart per whole step.

    Each of `gaps` is two indices into `values`, and their coordinates' minimum distance.
    """
    constraints: dict[float, list[tuple[float, float]]] = {value: [] for value in values}
    for a, b, distance in gaps:
        constraints[max(values[a], values[b])].append((min(values[a], values[b]), distance))
    coordinates: dict[float, float] = {}
    previous_value, coordinate = min(values), 0.0
    for value in sorted(constraints):
        coordinate += (value - previous_value) * pitch
        for lower_value, distance in constraints[value]:
            coordinate = max(coordinate, coordinates[lower_value] + distance)
        coordinates[value], previous_value = coordinate, value
    return [coordinates[value] for value in values]
