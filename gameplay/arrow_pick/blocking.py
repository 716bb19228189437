"""The dependency graph of which path blocks which. A set of paths is an integer bitset."""

from collections.abc import Callable
from typing import NamedTuple

from gameplay.arrow_pick.level import (
    DIRECTION_DELTAS,
    MAX_COORDINATE,
    MAX_COVERED_CELLS,
    Level,
    Path,
    get_segment_cells,
)
from gameplay.core.errors import InputError


class BlockingGraph(NamedTuple):
    """Dependencies on the initial board. A path is free once all its `blockers` have exited."""

    owners: list[tuple[int, ...]]  # by cell, the paths that cover it: at most one in a valid level
    blockers: list[list[int]]  # by path, the paths that block it, nearest first
    dependents: list[list[int]]  # by path, the paths that it blocks


def build_blocking_graph(level: Level) -> BlockingGraph:
    """Build the graph. Raise `InputError` if overlapping paths would make it too large.

    A path's blocker list ends at the first head that faces the same direction, because that path
    depends on everything beyond it. So a valid board has at most four entries per cell.
    """
    owners = _get_cell_owners(level)
    blocking = BlockingGraph(owners, [], [[] for _ in level.paths])
    remaining_budget = MAX_COVERED_CELLS
    for index in range(len(level.paths)):
        remaining_budget -= _add_blockers(blocking, level, index)
        if remaining_budget < 0:
            raise InputError(
                "too many paths overlap or lie off the board to compute their blockers"
            )
    return blocking


def get_exit_lane(level: Level, path: Path) -> range:
    """Return the cells between the head of `path` and the board's edge, nearest first."""
    if path.head is None:
        return range(0)
    dx, dy = DIRECTION_DELTAS[path.direction]
    x, y, max_distance = path.head.x + dx, path.head.y + dy, 3 * MAX_COORDINATE
    return get_segment_cells(
        x, y, x + dx * max_distance, y + dy * max_distance, level.rows, level.cols
    )


def get_set_bits(bitset: int) -> list[int]:
    """Return the indices of the 1 bits in `bitset`, in ascending order."""
    bits = bin(bitset)
    indices = []
    position = bits.rfind("1")
    while position >= 0:
        indices.append(len(bits) - 1 - position)
        position = bits.rfind("1", 0, position)
    return indices


# MicroPython has no `int.bit_count`.
count_set_bits: Callable[[int], int] = getattr(
    int, "bit_count", lambda bitset: bin(bitset).count("1")
)


def _get_cell_owners(level: Level) -> list[tuple[int, ...]]:
    owners: list[tuple[int, ...]] = [()] * (level.rows * level.cols)
    extra_owners: dict[int, list[int]] = {}
    for index, path in enumerate(level.paths):
        single_owner = (index,)
        for cell in path.indices:
            if owners[cell]:
                extra_owners.setdefault(cell, []).append(index)
            else:
                owners[cell] = single_owner
    for cell, indices in extra_owners.items():
        owners[cell] += tuple(indices)
    return owners


def _add_blockers(blocking: BlockingGraph, level: Level, index: int) -> int:
    """Add the edges of path `index` to `blocking`. Return the number of cell owners visited."""
    path, blockers, visit_count = level.paths[index], [], 0
    is_done = False
    for cell in get_exit_lane(level, path):
        for owner in blocking.owners[cell]:
            visit_count += 1
            owner_path, dependents = level.paths[owner], blocking.dependents[owner]
            if owner != index and not (dependents and dependents[-1] == index):
                dependents.append(index)
                blockers.append(owner)
            if owner_path.direction == path.direction:
                head = owner_path.points[-1]
                is_done = is_done or (head.x == cell % level.cols and head.y == cell // level.cols)
        if is_done:
            break
    blocking.blockers.append(blockers)
    return visit_count
