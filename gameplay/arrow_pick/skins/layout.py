"""Divides a skin's area between the lives indicator, the board and the tray."""

from typing import NamedTuple

from gameplay.arrow_pick.level import Level
from gameplay.arrow_pick.skins.camera import get_fitted_cell_size
from gameplay.graphics.rect import Rect

_SLOTS_PER_ROW = 12
_MAX_DISPLAYED_SLOTS = 36  # exceeded only if the level's colours could occupy more slots
# The depths of a station's parts, in bay widths.
BAY_DEPTH, ROAD_DEPTH, QUEUE_ROW_DEPTH, _PAVEMENT_MARGIN = 2.1, 0.84, 0.64, 0.34
_MIN_WIDE_BAY_WIDTH = 33  # in CSS pixels; with narrower bays, the board needs the queue's back rows


class Layout(NamedTuple):
    board: Rect
    hearts: Rect
    tray: Rect  # with passengers, the station: the queue, the bays and the road
    slot_size: float  # side length of a tray slot, or the width of a bay
    slot_centers: list[tuple[float, float]]


def compute_layout(area: Rect, level: Level, max_car_count: int, ui_scale: float) -> Layout:
    """Lay out the hearts and tray above and below the board, or beside it if cells are larger.

    `max_car_count` is the most cars that the tray could ever hold, or 0 for no tray.
    """
    slot_count = (
        min(level.tray_capacity, max(_MAX_DISPLAYED_SLOTS, max_car_count)) if max_car_count else 0
    )
    vertical, transposed = [
        _layout_vertically(rect, level, slot_count, ui_scale)
        if level.passengers is None
        else _layout_station_vertically(rect, level, ui_scale)
        for rect in (area, _transpose_rect(area))
    ]
    slot_centers = [(y, x) for x, y in transposed.slot_centers]
    horizontal = Layout(
        _transpose_rect(transposed.board),
        _transpose_rect(transposed.hearts),
        _transpose_rect(transposed.tray),
        transposed.slot_size,
        slot_centers,
    )
    cell_size_gain = get_fitted_cell_size(horizontal.board, level) - get_fitted_cell_size(
        vertical.board, level
    )
    return horizontal if area.width > area.height and cell_size_gain > 0 else vertical


def should_rotate(area: Rect, level: Level, max_car_count: int, ui_scale: float) -> bool:
    """Return whether rotating the board by 90 degrees makes its cells over 10% larger."""
    upright_cell_size, rotated_cell_size = [
        get_fitted_cell_size(
            compute_layout(area, candidate, max_car_count, ui_scale).board, candidate
        )
        for candidate in (level, level._replace(rows=level.cols, cols=level.rows))
    ]
    return rotated_cell_size > 1.1 * upright_cell_size


def _layout_vertically(area: Rect, level: Level, slot_count: int, ui_scale: float) -> Layout:
    x, y, width, height = area
    rows = max(1, -(-slot_count // _SLOTS_PER_ROW))
    columns = -(-slot_count // rows)
    slot_size = min(52 * ui_scale, width / (columns + 0.4), height / (7 + 2 * rows))
    tray_height = slot_size * (rows + 0.4)
    top_inset = min(34 * ui_scale, height / 8) if level.lives else 0
    bottom_inset = tray_height + slot_size / 5 if slot_count else 0
    tray = Rect(x, y + (height - tray_height) / 2, slot_size * (columns + 0.4), tray_height)
    left, top = x - slot_size * (columns - 1) / 2, tray.y - slot_size * (rows - 1) / 2
    return Layout(
        Rect(x, y + (top_inset - bottom_inset) / 2, width, height - top_inset - bottom_inset),
        Rect(x, y - (height - top_inset * 0.8) / 2, width, top_inset * 0.8),
        tray,
        slot_size,
        [
            (left + slot_size * (index % columns), top + slot_size * (index // columns))
            for index in range(slot_count)
        ],
    )


def _layout_station_vertically(area: Rect, level: Level, ui_scale: float) -> Layout:
    """Stack the queue, the bays, the road, the board and the hearts, from the top."""
    x, y, width, height = area
    bay_count = max(1, min(level.tray_capacity, max(_SLOTS_PER_ROW, len(level.paths))))
    rows = int(((bay_count - 1) / _SLOTS_PER_ROW) ** 0.5) + 1
    columns = -(-bay_count // rows)
    bay_width = min(54 * ui_scale, width / (columns + 0.4), height / (6 + 4.5 * rows))
    queue_rows = min(3, int(height / bay_width / 5)) if bay_width > _MIN_WIDE_BAY_WIDTH else 1
    pavement_depth = (queue_rows * QUEUE_ROW_DEPTH + _PAVEMENT_MARGIN) * bay_width
    depth = pavement_depth + (rows * BAY_DEPTH + ROAD_DEPTH) * bay_width
    top, top_inset = y - height / 2, depth + bay_width / 12
    bottom_inset = min(34 * ui_scale, height / 10) if level.lives else 0
    return Layout(
        Rect(x, y + (top_inset - bottom_inset) / 2, width, height - top_inset - bottom_inset),
        Rect(x, y + (height - bottom_inset * 0.8) / 2, width, bottom_inset * 0.8),
        Rect(x, top + depth / 2, width, depth),
        bay_width,
        [
            (
                x + bay_width * (index % columns - (columns - 1) / 2),
                top + pavement_depth + bay_width * BAY_DEPTH * (index // columns + 0.5),
            )
            for index in range(bay_count)
        ],
    )


def _transpose_rect(rect: Rect) -> Rect:
    return Rect(rect.y, rect.x, rect.height, rect.width)
