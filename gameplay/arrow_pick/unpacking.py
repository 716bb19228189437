"""Decodes the built-in levels that `studio.packing` encodes. Only a full game bundles this."""

from gameplay.core.colors import PALETTE
from gameplay.core.mixed_radix import MixedRadixDecoder
from gameplay.core.values import Json

# Path length encoding: the remainder is a digit in this base, and the quotient is unary.
LENGTH_RADIX = 4


def unpack(record: Json) -> Json:
    """Decode a packed `record` to level JSON. Return a record with no `packed` key unchanged."""
    if "packed" not in record:
        return record
    level = dict(record)
    decoder = MixedRadixDecoder(level.pop("packed"))
    rows, cols, path_count, color_count = [decoder.read_count() for _ in range(4)]
    is_palette_prefix = decoder.read_digit(2)  # whether the colours are PALETTE[:color_count]
    colors = [
        PALETTE[index if is_palette_prefix else decoder.read_digit(len(PALETTE))]
        for index in range(color_count)
    ]
    empty_cells = list(range(rows * cols))
    occupied = bytearray(rows * cols)
    paths = []
    for _ in range(path_count):
        color = colors[decoder.read_digit(color_count)] if colors else ""
        cells = _decode_path_cells(decoder, empty_cells, occupied, cols)
        paths.append(serialize_path(cells, color, rows, cols))
    level["row"], level["col"], level["arrows"] = rows, cols, paths
    level["solution"] = list(range(path_count))
    return level


def serialize_path(cells: list[int], color: str, rows: int, cols: int) -> list[list[object]]:
    """Convert adjacent cell indices, tail first, to a level file's list of corner points."""
    last = len(cells) - 1
    points: list[list[object]] = [
        [cell % cols, rows - 1 - cell // cols]
        for index, cell in enumerate(cells)
        if index == 0 or index == last or cells[index - 1] + cells[index + 1] != 2 * cell
    ]
    if color:
        points[0].append(color)
    return points


def visit_cell(cell: int, occupied: bytearray, cols: int) -> list[int]:
    """Mark `cell` in `occupied`, and return its unoccupied neighbours."""
    occupied[cell] = 1
    neighbors = []
    if cell % cols and not occupied[cell - 1]:
        neighbors.append(cell - 1)
    if (cell + 1) % cols and not occupied[cell + 1]:
        neighbors.append(cell + 1)
    if cell >= cols and not occupied[cell - cols]:
        neighbors.append(cell - cols)
    if cell + cols < len(occupied) and not occupied[cell + cols]:
        neighbors.append(cell + cols)
    return neighbors


def _decode_path_cells(
    decoder: MixedRadixDecoder, empty_cells: list[int], occupied: bytearray, cols: int
) -> list[int]:
    """Decode one path: its length, its tail's index in `empty_cells`, and each step."""
    step_count = 1 + decoder.read_digit(LENGTH_RADIX)
    while decoder.read_digit(2):
        step_count += LENGTH_RADIX
    cells = [empty_cells.pop(decoder.read_digit(len(empty_cells)))]
    for _ in range(step_count):
        neighbors = visit_cell(cells[-1], occupied, cols)
        cells.append(neighbors[decoder.read_digit(len(neighbors))])
        empty_cells.remove(cells[-1])
    occupied[cells[-1]] = 1
    return cells
