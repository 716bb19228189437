"""Encodes a built-in level's board and solution as one short mixed-radix string."""

from gameplay.arrow_pick.level import Level, parse_level_json
from gameplay.arrow_pick.unpacking import LENGTH_RADIX, unpack, visit_cell
from gameplay.core.colors import PALETTE
from gameplay.core.mixed_radix import convert_count_to_digits, encode_digits
from gameplay.core.values import Json

_PACKED_KEYS = ("row", "col", "arrows", "solution")


def pack_level(level: Json) -> Json:
    """Return a record that `unpack` decodes to exactly `level`.

    The encoding covers only generator output: paths in solution order, listed as corners, in
    `PALETTE` colours. Any other level is returned unchanged.
    """
    board = parse_level_json(level)
    if any(len(path.indices) < 2 for path in board.paths):
        return level
    try:
        packed = encode_digits(_encode_level(board))
    except ValueError:  # a colour outside PALETTE, or a path of non-adjacent cells
        return level
    record = {key: value for key, value in level.items() if key not in _PACKED_KEYS}
    record["packed"] = packed
    return record if unpack(record) == level else level


def _encode_level(level: Level) -> list[tuple[int, int]]:
    """Return (digit, radix) pairs in the order in which `unpack` reads them."""
    palette_indices = sorted({PALETTE.index(path.color) for path in level.paths if path.color})
    counts = (level.rows, level.cols, len(level.paths), len(palette_indices))
    digits = [digit for count in counts for digit in convert_count_to_digits(count)]
    is_palette_prefix = palette_indices == list(range(len(palette_indices)))
    digits += (
        [(1, 2)]
        if is_palette_prefix
        else [(0, 2), *((palette_index, len(PALETTE)) for palette_index in palette_indices)]
    )
    empty_cells, occupied = list(range(level.rows * level.cols)), bytearray(level.rows * level.cols)
    for path in level.paths:
        if palette_indices:
            digits.append((palette_indices.index(PALETTE.index(path.color)), len(palette_indices)))
        digits += _encode_path_cells(path.indices, empty_cells, occupied, level.cols)
    return digits


def _encode_path_cells(
    cells: tuple[int, ...], empty_cells: list[int], occupied: bytearray, cols: int
) -> list[tuple[int, int]]:
    """Return the (digit, radix) pairs of one path, and update `empty_cells` and `occupied`."""
    quotient, remainder = divmod(len(cells) - 2, LENGTH_RADIX)
    digits = [
        (remainder, LENGTH_RADIX),
        *[(1, 2)] * quotient,
        (0, 2),
        (empty_cells.index(cells[0]), len(empty_cells)),
    ]
    for cell, next_cell in zip(cells, cells[1:]):
        neighbors = visit_cell(cell, occupied, cols)
        digits.append((neighbors.index(next_cell), len(neighbors)))
    occupied[cells[-1]] = 1
    for cell in cells:
        empty_cells.remove(cell)
    return digits
