"""Board-to-screen transforms: zoom, pan, and the 90-degree rotation of a `turnable` level."""

import math
from collections.abc import Callable

from gameplay.arrow_pick.level import Level, Path, Point
from gameplay.arrow_pick.skins.path_shape import CELL_UNITS
from gameplay.graphics.rect import Rect

_MARGIN_CELLS = 0.4  # total margin around the board, both sides together
_MAX_CELL_SIZE, _MAX_ZOOMED_CELL_SIZE = 92, 64  # in CSS pixels at a UI scale of 1
_TOUCH_RADIUS = 10  # pixels by which a tap may miss a cell's edge


def get_fitted_cell_size(viewport: Rect, level: Level, road_cells: float = 0) -> float:
    """Return the cell size at which the board, plus `road_cells` on each axis, fits `viewport`."""
    return max(
        0.1,
        min(
            viewport.width / (level.cols + road_cells + _MARGIN_CELLS),
            viewport.height / (level.rows + road_cells + _MARGIN_CELLS),
        ),
    )


class Camera:
    """The zoom and pan of a board. `unit` is the number of CSS pixels per board unit."""

    def __init__(
        self,
        viewport: Rect,
        level: Level,
        ui_scale: float,
        pixel_size: float,
        road_cells: float = 0,
    ) -> None:
        """`viewport` is the screen area that shows the board. `pixel_size` is a device pixel."""
        self.viewport, self.pixel_size = viewport, pixel_size
        self.rows, self.cols = level.rows, level.cols
        self._fitted_cell_size = min(
            get_fitted_cell_size(viewport, level, road_cells), _MAX_CELL_SIZE * ui_scale
        )
        self._max_zoom = max(1, _MAX_ZOOMED_CELL_SIZE * ui_scale / self._fitted_cell_size)
        self.reset_view()

    def to_screen(self, x: float, y: float) -> tuple[float, float]:
        """Convert a point in board units to screen coordinates."""
        return self.left + x * self.unit, self.top + y * self.unit

    def snap_to_pixel(self, length: float) -> float:
        """Round `length` to whole device pixels, which keeps edges sharp."""
        return int(length / self.pixel_size + 0.5) * self.pixel_size

    def find_nearest_cell(self, x: float, y: float, accepts: Callable[[int], bool]) -> int | None:
        """Return the nearest cell within `_TOUCH_RADIUS` of (x, y) for which `accepts` is true.

        A zoomed board is clipped to `viewport`, so a point outside it returns None.
        """
        if self.zoom > 1 and not self.viewport.contains_point(x, y):
            return None
        column, row = (x - self.left) / self.cell_size, (y - self.top) / self.cell_size
        radius = 0.5 + _TOUCH_RADIUS / self.cell_size
        candidates = [
            ((cell_x - column) ** 2 + (cell_y - row) ** 2, cell_y * self.cols + cell_x)
            for cell_y in _get_index_range(row, radius, self.rows)
            for cell_x in _get_index_range(column, radius, self.cols)
            if accepts(cell_y * self.cols + cell_x)
        ]
        return min(candidates)[1] if candidates else None

    def reset_view(self) -> None:
        self._set_zoom(1)
        self._center_on(0, 0)

    def copy_view(self, other: "Camera") -> None:
        self._set_zoom(other.zoom)
        self._center_on(*other._center)

    def zoom_at(self, x: float, y: float, factor: float) -> bool:
        """Zoom by `factor` about the screen point (x, y). Return whether the zoom changed."""
        previous_zoom, previous_unit = self.zoom, self.unit
        self._set_zoom(previous_zoom * factor)
        shift = 1 / previous_unit - 1 / self.unit
        center_x, center_y = self._center
        self._center_on(
            center_x + (x - self.viewport.x) * shift, center_y + (y - self.viewport.y) * shift
        )
        return self.zoom != previous_zoom

    def pan(self, dx: float, dy: float) -> bool:
        """Move the board by (dx, dy) on the screen. Return whether it moved."""
        x, y = self._center
        self._center_on(x - dx / self.unit, y - dy / self.unit)
        return self._center != (x, y)

    def _set_zoom(self, zoom: float) -> None:
        self.zoom = min(self._max_zoom, zoom if zoom > 1.001 else 1)
        pixels = self._fitted_cell_size * self.zoom / self.pixel_size
        self.cell_size = (int(pixels) if pixels > 12 else pixels) * self.pixel_size
        self.unit = self.cell_size / CELL_UNITS

    def _center_on(self, x: float, y: float) -> None:
        """Centre the viewport on the board point (x, y), clamped so that the board covers it."""
        viewport, unit = self.viewport, self.unit
        x, y = (
            self._clamp_center(x, self.cols, viewport.width),
            self._clamp_center(y, self.rows, viewport.height),
        )
        self._center = (x, y)
        self.left, self.top = (
            self.snap_to_pixel(viewport.x - x * unit),
            self.snap_to_pixel(viewport.y - y * unit),
        )

    def _clamp_center(self, coordinate: float, cell_count: int, viewport_size: float) -> float:
        board_center = (cell_count - 1) * CELL_UNITS / 2
        max_offset = (
            max(0, (cell_count + 1) * CELL_UNITS - viewport_size / self.unit) / 2
            if self.zoom > 1
            else 0
        )
        return max(board_center - max_offset, min(board_center + max_offset, coordinate))


def _get_index_range(center: float, radius: float, count: int) -> range:
    """Return the indices in `range(count)` that are within `radius` of `center`."""
    return range(max(0, math.ceil(center - radius)), min(count, math.floor(center + radius) + 1))


_ROTATED_DIRECTIONS = {"up": "left", "left": "down", "down": "right", "right": "up"}


def rotate_level(level: Level) -> Level:
    """Return `level` rotated 90 degrees anticlockwise. Path indices are unchanged."""
    rows, cols, paths = level.rows, level.cols, []
    for path in level.paths:
        points = tuple([Point(y, cols - 1 - x) for x, y in path.points])
        cells = tuple([(cols - 1 - cell % cols) * rows + cell // cols for cell in path.indices])
        head = points[-1] if points else None
        direction = _ROTATED_DIRECTIONS[path.direction]
        paths.append(
            Path(
                points, head, direction, path.color, cells, path.frozen, path.is_hidden, path.seats
            )
        )
    return level._replace(rows=cols, cols=rows, paths=tuple(paths))


def get_unrotated_cell(level: Level, cell: int) -> int:
    """Convert a cell index of `rotate_level(level)` to a cell index of `level`."""
    return (cell % level.rows + 1) * level.cols - 1 - cell // level.rows
