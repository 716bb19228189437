"""Fills the empty cells of a level with passengers, and keeps its queue in one piece.

Each path has a rank, and can exit once the paths of lower rank have. The existing paths have rank
0. A new vehicle fits wherever all its blockers rank below all the paths that it blocks. Those below
0 are served before the existing queue, and the others after it, so a winnable level stays winnable.
"""

from collections import defaultdict
from itertools import cycle, product
from math import dist
from random import Random
from typing import NamedTuple

from gameplay.arrow_pick.blocking import get_exit_lane
from gameplay.arrow_pick.level import DIRECTION_DELTAS, Level, Path, Point, get_path_colors
from gameplay.arrow_pick.studio.generator.cell_mask import CellMask, Cells
from gameplay.arrow_pick.studio.generator.parking_lot import SEATS_PER_CELL, generate_queue
from gameplay.arrow_pick.studio.validation.keys import group_passengers
from gameplay.arrow_pick.unpacking import serialize_path
from gameplay.core.colors import PALETTE
from gameplay.core.values import Json

QUEUE_SPREAD = 0.5  # of a queue that the editor generates; see `generate_queue`
MIN_COLOR_COUNT = 5  # that the editor uses, given enough vehicles
_LENGTHS = (2, 3, 4)  # of a vehicle, in cells


class _Vehicle(NamedTuple):
    rank: float
    cells: Cells  # tail first


def fill_lot(raw: Json, level: Level, mask: CellMask, rng: Random) -> Json:
    """Return `raw`, which parses to `level`, with straight vehicles on the free cells of `mask`."""
    vehicles = sorted(_add_vehicles(level, mask, rng))
    colors = list(dict.fromkeys([*get_path_colors(level), *PALETTE]))
    color_cycle = cycle(colors[: max(MIN_COLOR_COUNT, len(get_path_colors(level)))])
    coloring = [next(color_cycle) for _ in vehicles]
    rng.shuffle(coloring)
    seats = [SEATS_PER_CELL * len(vehicle.cells) for vehicle in vehicles]
    early_count = sum(vehicle.rank < 0 for vehicle in vehicles)
    early_runs, late_runs = (
        group_passengers(
            generate_queue(seats[part], coloring[part], level.tray_capacity, QUEUE_SPREAD, rng)
        )
        for part in (slice(early_count), slice(early_count, None))
    )
    paths = [
        {
            "points": serialize_path(cells, "", level.rows, level.cols),
            "color": color,
            "seats": count,
        }
        for (_, cells), color, count in zip(vehicles, coloring, seats)
    ]
    return raw | {
        "arrows": [*raw["arrows"], *paths],
        "passengers": [*early_runs, *raw["passengers"], *late_runs],
    }


def _add_vehicles(level: Level, mask: CellMask, rng: Random) -> list[_Vehicle]:
    cols, vehicles = level.cols, []
    cell_ranks = {cell: 0.0 for path in level.paths for cell in path.indices}
    # By cell, the lowest rank of a path whose exit lane crosses it.
    lane_ranks = defaultdict[int, float](lambda: 1.0)
    for path in level.paths:
        lane_ranks |= dict.fromkeys(get_exit_lane(level, path), 0.0)
    center = (level.rows - 1) / 2, (cols - 1) / 2
    options = list(product(DIRECTION_DELTAS, _LENGTHS, (True, False)))
    # From the centre outwards, which mixes the directions more than reading order does.
    for start in sorted(mask.cell_colors, key=lambda cell: dist(divmod(cell, cols), center)):
        for direction, length, is_head in rng.sample(options, len(options)):
            (dx, dy), first = DIRECTION_DELTAS[direction], 1 - length if is_head else 0
            points = [
                Point(start % cols + dx * step, start // cols + dy * step)
                for step in range(first, first + length)
            ]
            cells = [y * cols + x if 0 <= x < cols else -1 for x, y in points]
            if any(cell in cell_ranks or cell not in mask.cell_colors for cell in cells):
                continue
            lane = get_exit_lane(level, Path(tuple(points), points[-1], direction, None, ()))
            minimum = max((cell_ranks[cell] for cell in lane if cell in cell_ranks), default=-1.0)
            maximum = min(lane_ranks[cell] for cell in cells)
            rank = minimum + (maximum - minimum) * rng.uniform(0.1, 0.9)
            if minimum < rank < maximum and rank:
                vehicles.append(_Vehicle(rank, cells))
                cell_ranks |= dict.fromkeys(cells, rank)
                lane_ranks |= {cell: min(rank, lane_ranks[cell]) for cell in lane}
                break
    return vehicles
