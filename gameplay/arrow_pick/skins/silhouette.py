"""A faint fill of the area that a level's paths cover, since thin lines hide the outline."""

from gameplay.arrow_pick.level import Level
from gameplay.arrow_pick.skins.path_shape import CELL_UNITS
from gameplay.graphics.host import Shape
from gameplay.graphics.shapes import create_path

_STROKE_WIDTH = 1.16 * CELL_UNITS  # over one cell, so that adjacent rows overlap
_MIN_CELL_COUNT = 60  # fewer cells cannot form a recognisable shape
_MAX_COVERAGE = 0.75  # a board with more coverage is treated as a rectangle
_MIN_MEAN_RUN_LENGTH = 4  # shorter runs indicate scattered paths, not a solid shape

_Run = tuple[int, int]  # the first and last column of consecutive covered cells


class Silhouette:
    def __init__(self, level: Level) -> None:
        runs = _find_silhouette_runs(level)
        self._row_paths = [
            _format_row_path(row * CELL_UNITS, runs[row], runs[row + 1])
            for row in range(len(runs) - 1)
        ]
        self.is_visible = bool(runs)

    def draw_rows(self, rows: range, color: str, x: float, y: float) -> list[Shape]:
        """Return the shapes that cover `rows`, with the board point (x, y) as the origin."""
        path_data = "".join(self._row_paths[max(0, rows.start - 1) : rows.stop])
        return [create_path(path_data, color, _STROKE_WIDTH, -x, -y)] if path_data else []


def _find_silhouette_runs(level: Level) -> list[list[_Run]]:
    """Return the runs of each row plus one empty row, or [] if the paths form no solid shape."""
    cell_count = sum(len(level_path.indices) for level_path in level.paths)
    if not _MIN_CELL_COUNT <= cell_count <= _MAX_COVERAGE * level.rows * level.cols:
        return []
    cells = {cell for level_path in level.paths for cell in level_path.indices}
    runs = [_find_row_runs(cells, row * level.cols, level.cols) for row in range(level.rows + 1)]
    return runs if cell_count >= _MIN_MEAN_RUN_LENGTH * sum(map(len, runs)) else []


def _find_row_runs(cells: set[int], row_start: int, column_count: int) -> list[_Run]:
    runs: list[_Run] = []
    for column in range(column_count):
        if row_start + column in cells:
            first = runs.pop()[0] if runs and runs[-1][1] == column - 1 else column
            runs.append((first, column))
    return runs


def _format_row_path(y: int, runs: list[_Run], next_row_runs: list[_Run]) -> str:
    """Return SVG path data for each run, and for links from its ends to `next_row_runs`."""
    path_data = ""
    for first, last in runs:
        path_data += f"M{first * CELL_UNITS} {y}H{last * CELL_UNITS + 1}"
        for start, end in next_row_runs:
            if start <= last and first <= end:
                left, right = max(first, start), min(last, end)
                path_data += _format_link_path(y, max(first, left - 1), max(start, left - 1))
                path_data += _format_link_path(y, min(last, right + 1), min(end, right + 1))
    return path_data


def _format_link_path(y: int, column: int, column_below: int) -> str:
    return f"M{column * CELL_UNITS} {y}L{column_below * CELL_UNITS} {y + CELL_UNITS}"
