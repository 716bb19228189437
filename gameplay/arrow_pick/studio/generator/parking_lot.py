"""The parts of a level with passengers: a lot of straight vehicles, and a queue that fills them."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from gameplay.arrow_pick.studio.generator.cell_mask import CellMask, Cells
from gameplay.arrow_pick.studio.generator.path_carver import PathCarver

SEATS_PER_CELL = 2
_LENGTH_WEIGHTS = {2: 4, 3: 4, 4: 3}  # by a vehicle's length in cells
_CELL_BUDGET = 2_000  # total cells over all attempts at a layout
_NEWEST_VEHICLE_PROBABILITY = 0.6  # that a run boards the last arrival, while its blockers wait


def generate_lot_layout(mask: CellMask, chain_weight: float, rng: Random) -> list[Cells]:
    """Return straight paths in exit order.

    Of several attempts, keep one with few gaps and evenly used directions.
    """
    attempt_count = max(1, _CELL_BUDGET // max(len(mask.cell_colors), 200))
    layouts = [_carve_lot(mask, chain_weight, rng) for _ in range(attempt_count)]
    return max(layouts, key=_score_layout)


def generate_queue(
    seats: Sequence[int], colors: Sequence[str], capacity: int, spread: float, rng: Random
) -> list[str]:
    """Return a colour for each passenger, such that parking the vehicles in order wins.

    `seats` and `colors` describe the vehicles in exit order. `spread`, from 0 to 1, controls how
    full the tray gets, and how often a vehicle's passengers are split into several runs.
    """
    queue: list[str] = []
    tray: list[str] = []
    free_seats: list[int] = []
    for index, (arrival_color, seat_count) in enumerate(zip(colors, seats, strict=True)):
        tray.append(arrival_color)
        free_seats.append(seat_count)
        max_parked = rng.binomialvariate(max(0, capacity - 1), spread)
        while len(tray) > (max_parked if index < len(seats) - 1 else 0):
            color = tray[-1] if rng.random() < _NEWEST_VEHICLE_PROBABILITY else rng.choice(tray)
            slot = tray.index(color)
            count = free_seats[slot]
            if rng.random() < spread:
                count = min(count, rng.randrange(2, count + 2, 2))
            queue += [color] * count
            free_seats[slot] -= count
            if not free_seats[slot]:
                del tray[slot], free_seats[slot]
    return queue


def _score_layout(paths: list[Cells]) -> float:
    direction_counts = Counter(path[-1] - path[-2] for path in paths)
    imbalance = sum(count**2 for count in direction_counts.values()) / max(1, len(paths))
    return sum(map(len, paths)) - imbalance


def _carve_lot(mask: CellMask, chain_weight: float, rng: Random) -> list[Cells]:
    carver = PathCarver(mask, rng, chain_weight)
    while exit_ray := carver.find_exit():
        (length,) = rng.choices(list(_LENGTH_WEIGHTS), list(_LENGTH_WEIGHTS.values()))
        carver.add_straight_path(exit_ray, length, max(_LENGTH_WEIGHTS))
    return carver.paths
