"""Fills a `CellMask` with uncoloured paths that have no dependency cycle."""

import math
from random import Random

from gameplay.arrow_pick.studio.generator.cell_mask import CellMask, Cells
from gameplay.arrow_pick.studio.generator.path_carver import PathCarver
from gameplay.arrow_pick.studio.generator.path_mutator import PathMutator

_CELL_BUDGET = 40_000  # total cells over all attempts
_MIN_PATH_LENGTH = 2
_MAX_MEAN_LENGTH = 8


def generate_tray_layout(
    mask: CellMask, path_count: int, chain_weight: float, rng: Random
) -> list[Cells] | None:
    """Return `path_count` paths of similar length in exit order, or None if they do not fit."""
    best_paths: list[Cells] | None = None
    min_penalty = float("inf")
    cell_count = len(mask.cell_colors)
    is_shaped = cell_count < mask.rows * mask.cols  # if so, an empty cell distorts the outline
    for attempt in range(_CELL_BUDGET // max(cell_count, 200)):
        paths = _partition_into_paths(PathCarver(mask, rng, chain_weight), path_count, rng)
        if paths and is_shaped:
            paths = (
                _fill_gaps(PathMutator(mask, rng, paths), path_count, cell_count // path_count)
                or paths
            )
        if paths:
            excess = sum(max(0, len(path) - 1.5 * cell_count / path_count - 2) for path in paths)
            penalty = cell_count - sum(map(len, paths)) + excess / (16 if is_shaped else 2)
            if penalty < min_penalty:
                best_paths, min_penalty = paths, penalty
        if min_penalty <= cell_count * attempt / (4000 if is_shaped else 800):
            break
    return best_paths


def generate_lines_layout(mask: CellMask, hardness: float, rng: Random) -> list[Cells]:
    """Fill `mask` with paths of varied length. `hardness`, from 0 to 1, raises the difficulty."""
    mean_length = get_mean_path_length(mask)
    carver = PathCarver(mask, rng, chain_weight=1.8 * hardness - 0.3, gap_weight=3 * hardness**2)
    while exit_ray := carver.find_exit():
        extra_length = rng.random() ** 2 * 3 * (mean_length - _MIN_PATH_LENGTH)
        carver.add_path(exit_ray, _MIN_PATH_LENGTH + round(extra_length))
    mutator = PathMutator(mask, rng, carver.paths)
    mutator.fill_empty_cells(mean_length)
    mutator.join_down_to(len(mask.cell_colors) // mean_length)
    return mutator.get_paths()


def get_mean_path_length(mask: CellMask) -> int:
    """Return the target mean path length, which grows with the size of `mask`."""
    return min(_MAX_MEAN_LENGTH, _MIN_PATH_LENGTH + round(math.sqrt(len(mask.cell_colors)) / 3))


def _partition_into_paths(carver: PathCarver, path_count: int, rng: Random) -> list[Cells] | None:
    for remaining_count in range(path_count, 0, -1):
        exit_ray = carver.find_exit()
        if exit_ray is None:
            return None
        uncarved_count = len(carver.uncarved)
        target_length = (
            (uncarved_count + 1) / remaining_count * (0.4 + 1.1 * rng.random())
            if remaining_count > 1
            else uncarved_count
        )
        carver.add_path(
            exit_ray,
            min(
                uncarved_count - _MIN_PATH_LENGTH * (remaining_count - 1),
                max(_MIN_PATH_LENGTH, round(target_length)),
            ),
        )
    carver.extend_tails()
    return carver.paths


def _fill_gaps(mutator: PathMutator, path_count: int, mean_length: int) -> list[Cells] | None:
    """Fill the empty cells, and return `path_count` paths in exit order, or None on failure."""
    mutator.fill_empty_cells(mean_length)
    mutator.join_down_to(path_count)
    mutator.split_up_to(path_count)
    return mutator.get_paths_in_exit_order() if len(mutator.get_paths()) == path_count else None
