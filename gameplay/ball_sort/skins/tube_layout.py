"""Lays out tubes in the number of rows that best fills an area."""

from gameplay.graphics.rect import Rect, distribute_evenly

TOP_MARGIN = 92  # above a tube, for a lifted ball or bottle
BOTTOM_MARGIN = 30  # below a tube, for the shelf
ROW_GAP = TOP_MARGIN + BOTTOM_MARGIN


class TubeLayout:
    def __init__(
        self,
        area: Rect,
        tube_count: int,
        has_added_tube: bool,
        tube_width: float,
        min_height: float,
        max_height: float,
        max_unit: float,
        max_pixel_height: float,
    ) -> None:
        """Score every row count by tube size and used area, and keep the best.

        `tube_width`, `min_height` and `max_height` are in layout units. One unit is `self.unit`
        pixels, at most `max_unit`. A tube is at most `max_pixel_height` pixels high.
        """
        best_score = -1.0
        for candidate_rows in range(1, tube_count + 1):
            cell_width, cell_height = (
                area.width / -(-tube_count // candidate_rows),
                area.height / candidate_rows,
            )
            unit = min(
                max_unit, cell_width / (tube_width + 12), cell_height / (min_height + ROW_GAP)
            )
            unit = min(unit, max_pixel_height / min_height)
            height = min(max_height, cell_height / unit - ROW_GAP, max_pixel_height / unit)
            cell_width, cell_height = (
                min(cell_width, tube_width * 1.8 * unit),
                min(cell_height, (height + ROW_GAP) * 1.2 * unit),
            )
            used_area = cell_width * -(-tube_count // candidate_rows) * cell_height * candidate_rows
            score = unit * unit * height * used_area
            if score > best_score:
                best_score, row_count, self._cell_size = (
                    score,
                    candidate_rows,
                    (cell_width, cell_height),
                )
                self.unit, self.tube_height = unit, height
        unit, (cell_width, cell_height) = self.unit, self._cell_size
        shelf_length = min(area.width, cell_width * -(-tube_count // row_count) + 40 * unit)
        row_centers = distribute_evenly(
            area.y + (TOP_MARGIN - BOTTOM_MARGIN) * unit / 2, row_count, cell_height
        )
        self.shelves = [
            Rect(area.x, y + self.tube_height / 2 * unit, shelf_length, 0) for y in row_centers
        ]
        # An added tube joins the last row, so that no other tube changes row.
        initial_count = tube_count - has_added_tube
        row_sizes = [
            initial_count // row_count + (row < initial_count % row_count)
            for row in range(row_count)
        ]
        row_sizes[-1] += has_added_tube
        self.rects = [
            Rect(x, y, tube_width * unit, self.tube_height * unit)
            for row_size, y in zip(row_sizes, row_centers)
            for x in distribute_evenly(area.x, row_size, cell_width)
        ]

    def hit_test(self, x: float, y: float) -> int | None:
        """Return the index of the tube whose cell, including its margins, contains the point."""
        for index, rect in enumerate(self.rects):
            if Rect(rect.x, rect.y - 30 * self.unit, *self._cell_size).contains_point(x, y):
                return index
        return None
