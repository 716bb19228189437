"""Fills the empty cells of a partly drawn board so that the result is solvable."""

from collections import Counter
from pathlib import Path
from random import Random

from gameplay.arrow_pick.blocking import get_set_bits
from gameplay.arrow_pick.level import Level
from gameplay.arrow_pick.rules import State
from gameplay.arrow_pick.solver import search
from gameplay.arrow_pick.studio.generator import shapes
from gameplay.arrow_pick.studio.generator.cell_mask import (
    CellMask,
    Cells,
    center_mask,
    create_full_mask,
)
from gameplay.arrow_pick.studio.generator.level_generator import MAX_COLORS
from gameplay.arrow_pick.studio.generator.lot_filling import fill_lot
from gameplay.arrow_pick.studio.generator.path_layout import get_mean_path_length
from gameplay.arrow_pick.studio.generator.path_mutator import PathMutator
from gameplay.arrow_pick.studio.validation.dependency_cycles import find_dependency_cycles
from gameplay.arrow_pick.studio.validation.errors import find_geometry_errors
from gameplay.arrow_pick.studio.validation.judging import create_initial_state
from gameplay.arrow_pick.tray import MATCH_SIZE
from gameplay.arrow_pick.unpacking import serialize_path
from gameplay.core.colors import PALETTE
from gameplay.core.errors import InputError
from gameplay.core.puzzle import finish
from gameplay.core.values import Json

_MAX_ATTEMPTS = 30
_STALE_KEYS = ("solution", "difficulty")


def fill_level(
    level: Json,
    seed: str = "",
    shape: str | Path | None = None,
    is_painted: bool = False,
    mask: CellMask | None = None,
) -> Json:
    """Return `level` with new paths appended on every empty cell that can hold one.

    `shape`, a built-in name or an image file, restricts them to its outline. With `is_painted` they
    take its colours, and the level has no tray. With a tray, they complete every colour's triples.
    With `passengers`, they are straight, and their passengers are added around the queue.
    `mask` overrides `shape` with explicit cells and colours. Raise `InputError` if the existing
    paths make the level unsolvable.
    """
    level = {key: value for key, value in level.items() if key not in _STALE_KEYS}
    level |= {"arrows": level.get("arrows") or []} | ({"tray": False} if is_painted else {})
    state, rng = create_initial_state(level), Random(seed)
    _validate_fillable(state)
    existing = state.level
    has_tray = existing.has_tray if state.remaining else level.get("tray") is not False
    cell_mask = mask or _create_mask(existing, shape, is_painted)
    for _ in range(_MAX_ATTEMPTS):
        if has_tray and level.get("passengers") is not None:
            filled_level = fill_lot(level, existing, cell_mask, rng)
        else:
            filled_level = _fill_with_paths(level, existing, cell_mask, has_tray, rng)
        if finish(search(create_initial_state(filled_level))).solvable:
            return filled_level
    raise InputError("no solvable fill was found: clear some cells, or raise trayCapacity")


def _fill_with_paths(
    level: Json, existing: Level, mask: CellMask, has_tray: bool, rng: Random
) -> Json:
    paths = _generate_paths(existing, mask, has_tray, rng)
    filled_level = _append_paths(level, mask, paths, [mask.cell_colors[path[0]] for path in paths])
    if not has_tray:
        return filled_level
    colors = _assign_colors(create_initial_state(filled_level), paths, rng)
    return _append_paths(level, mask, paths, colors)


def _validate_fillable(state: State) -> None:
    if max(state.level.rows, state.level.cols) > shapes.MAX_SIDE:
        raise InputError(f"a board to fill may have at most {shapes.MAX_SIDE} cells a side")
    if not state.level.rows or not state.level.cols:
        raise InputError("a board to fill needs row and col above 0")
    for error in [*find_geometry_errors(state.level), *find_dependency_cycles(state)]:
        raise InputError(f"the board cannot be filled, since {error.text}")


def _create_mask(existing: Level, shape: str | Path | None, is_painted: bool) -> CellMask:
    if shape is None:
        return create_full_mask(existing.cols, existing.rows)
    mask = shapes.create_shape_mask(
        shape, (existing.cols, existing.rows), existing.has_tray, is_painted
    )
    return center_mask(mask, existing.cols, existing.rows)


def _generate_paths(existing: Level, mask: CellMask, has_tray: bool, rng: Random) -> list[Cells]:
    """Generate paths on the empty cells. With a tray, their count completes every triple."""
    mutator = PathMutator(mask, rng, fixed_level=existing)
    mean_length = get_mean_path_length(mask)
    target_count = len(mutator.get_empty_cells()) // mean_length
    mutator.fill_empty_cells(mean_length)
    mutator.join_down_to(target_count)
    if not has_tray:
        return mutator.get_paths()
    missing_count = _count_missing_paths(existing).total()
    generated_count = len(mutator.get_paths())
    mutator.split_up_to(
        max(missing_count, generated_count + (missing_count - generated_count) % MATCH_SIZE)
    )
    paths = sorted(mutator.get_paths(), key=len, reverse=True)
    return paths[: len(paths) - (len(paths) - missing_count) % MATCH_SIZE]


def _count_missing_paths(level: Level) -> Counter[str]:
    """Return, by colour, the number of paths needed to reach a multiple of 3."""
    counts = Counter(path.color for path in level.paths if path.color)
    return Counter({color: -count % MATCH_SIZE for color, count in counts.items()})


def _assign_colors(state: State, new_paths: list[Cells], rng: Random) -> list[str]:
    """Return colours for `new_paths`, which are the last paths of `state.level`.

    Play the board greedily, always choosing the thawed path and the colour closest to a match.
    """
    paths, color_pool = state.level.paths, _build_color_pool(state.level, len(new_paths))
    colors = [path.color or "" for path in paths]
    blocker_counts = [len(blockers) for blockers in state.blocking.blockers]
    free = [path for path in get_set_bits(state.remaining) if not blocker_counts[path]]
    exit_counts = Counter[str]()
    while free:
        best_color = max(
            +color_pool,
            key=lambda color: (exit_counts[color] % MATCH_SIZE, rng.random()),
            default="",
        )
        exiting_path = max(
            free,
            key=lambda path: (
                paths[path].frozen <= exit_counts.total(),
                exit_counts[colors[path] or best_color] % MATCH_SIZE,
                rng.random(),
            ),
        )
        if not colors[exiting_path]:
            colors[exiting_path] = best_color
            color_pool[best_color] -= 1
        exit_counts[colors[exiting_path]] += 1
        free.remove(exiting_path)
        for dependent in state.blocking.dependents[exiting_path]:
            blocker_counts[dependent] -= 1
            if not blocker_counts[dependent]:
                free.append(dependent)
    return colors[len(paths) - len(new_paths) :]


def _build_color_pool(level: Level, path_count: int) -> Counter[str]:
    """Return colour counts for `path_count` new paths.

    Incomplete triples come first, then unused colours, then further triples of each colour.
    """
    color_pool = _count_missing_paths(level)
    unused = [color for color in PALETTE if color not in color_pool]
    colors = unused[: max(0, MAX_COLORS - len(color_pool))] + list(color_pool)
    for triple_index in range((path_count - color_pool.total()) // MATCH_SIZE):
        color_pool[colors[triple_index % len(colors)]] += MATCH_SIZE
    return color_pool


def _append_paths(level: Json, mask: CellMask, paths: list[Cells], colors: list[str]) -> Json:
    added = [serialize_path(*pair, mask.rows, mask.cols) for pair in zip(paths, colors)]
    return level | {"arrows": [*level["arrows"], *added]}
