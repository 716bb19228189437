"""Masks that select the board cells for the generator to fill with paths."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

type Cells = list[int]  # a path's cell indices (`y * cols + x`), tail first
type Shape = Sequence[Sequence[str | None]]  # rows of pixels; see `design.silhouette`


@dataclass(frozen=True)
class CellMask:
    rows: int
    cols: int
    cell_colors: Mapping[int, str]  # the cells to fill, each with its colour or ""

    @cached_property
    def neighbors(self) -> dict[int, list[int]]:
        """By cell, the adjacent cells of the same colour. A path never crosses colours."""
        cell_colors = self.cell_colors
        return {
            cell: [
                neighbor
                for neighbor in self.get_adjacent_cells(cell)
                if cell_colors[neighbor] == cell_colors[cell]
            ]
            for cell in cell_colors
        }

    def get_adjacent_cells(self, cell: int) -> list[int]:
        """Return the cells in the mask that share an edge with `cell`."""
        cols = self.cols
        left = cell - 1 if cell % cols else -1
        right = cell + 1 if (cell + 1) % cols else -1
        return [
            neighbor
            for neighbor in (left, right, cell - cols, cell + cols)
            if neighbor in self.cell_colors
        ]


def create_full_mask(cols: int, rows: int) -> CellMask:
    return CellMask(rows, cols, dict.fromkeys(range(rows * cols), ""))


def rasterize_shape(shape: Shape, cols: int, rows: int) -> CellMask:
    """Scale `shape` to `cols` by `rows`, and keep the cells that are more than half inside it."""
    cell_colors: dict[int, str] = {}
    for y in range(rows):
        pixel_rows = [shape[pixel] for pixel in _get_sample_pixels(y, rows, len(shape))]
        for x in range(cols):
            samples = [
                pixel_row[pixel]
                for pixel in _get_sample_pixels(x, cols, len(pixel_rows[0]))
                for pixel_row in pixel_rows
            ]
            color_counts = Counter(sample for sample in samples if sample is not None)
            if 2 * color_counts.total() > len(samples):
                cell_colors[y * cols + x] = color_counts.most_common(1)[0][0]
    return _remove_isolated_cells(CellMask(rows, cols, cell_colors))


def center_mask(mask: CellMask, cols: int, rows: int) -> CellMask:
    """Centre `mask` on a board of `cols` by `rows`, which must be at least as large."""
    offset = (rows - mask.rows) // 2 * cols + (cols - mask.cols) // 2
    cell_colors = {
        offset + cell // mask.cols * cols + cell % mask.cols: color
        for cell, color in mask.cell_colors.items()
    }
    return CellMask(rows, cols, cell_colors)


def _get_sample_pixels(cell_index: int, cell_count: int, pixel_count: int) -> list[int]:
    """Return five evenly spaced pixel coordinates within cell `cell_index`, on one axis."""
    return [
        (10 * cell_index + 2 * step + 1) * pixel_count // (10 * cell_count) for step in range(5)
    ]


def _remove_isolated_cells(mask: CellMask) -> CellMask:
    """Recolour or remove each cell with no same-coloured neighbour, as a path needs two cells."""
    cell_colors = dict(mask.cell_colors)
    for cell in mask.cell_colors:
        colors = [cell_colors[neighbor] for neighbor in mask.get_adjacent_cells(cell)]
        if not colors:
            del cell_colors[cell]
        elif cell_colors[cell] not in colors:
            cell_colors[cell] = max(colors, key=colors.count)
    return CellMask(mask.rows, mask.cols, cell_colors)
