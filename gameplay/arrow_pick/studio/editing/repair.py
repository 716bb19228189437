"""Makes a level valid and solvable with small edits. Each step runs only if it is needed."""

from collections import Counter
from contextlib import suppress
from itertools import combinations
from math import ceil
from random import Random

from gameplay.arrow_pick.level import parse_level_json
from gameplay.arrow_pick.rules import count_paths_to_win
from gameplay.arrow_pick.solver import iter_exit_order, search
from gameplay.arrow_pick.studio.editing import board, passengers
from gameplay.arrow_pick.studio.editing.fill_mask import has_fill_mask, remove_fill_mask
from gameplay.arrow_pick.studio.editing.paths import EditablePath, PathEditor
from gameplay.arrow_pick.studio.generator.filling import fill_level
from gameplay.arrow_pick.studio.validation.dependency_cycles import (
    find_dependency_cycles,
    find_permanently_frozen_paths,
    find_stuck_paths,
)
from gameplay.arrow_pick.studio.validation.errors import find_geometry_errors
from gameplay.arrow_pick.studio.validation.judging import MIN_SECONDS_PER_TAP, create_initial_state
from gameplay.arrow_pick.tray import MATCH_SIZE
from gameplay.core.colors import PALETTE, parse_color
from gameplay.core.errors import InputError
from gameplay.core.puzzle import Task
from gameplay.core.values import Json
from gameplay.design.editing import RepairResult
from gameplay.design.studio import Options, format_count

_CANDIDATE_BUDGET = 5000  # search steps per candidate colour swap
_MAX_SWAP_ATTEMPTS = 150
_MAX_REVERSALS_PER_CYCLE = 12
_MIN_BOARD_SIDE = 3  # the smallest board side that fits three paths


def repair_level(level: Json, options: Options) -> Task[RepairResult]:
    """Fix geometry, cycles, colours, frozen counts, the tray and the time limit, in order."""
    editor, change_counts = PathEditor(level), Counter[str]()
    while error := next(find_geometry_errors(parse_level_json(editor.to_level())), None):
        del editor.paths[error.paths[-1]]
        change_counts["erased"] += 1
        yield
    editor.paths = [path for path in editor.paths if path.cells]
    yield from _resolve_cycles(editor, change_counts)
    if editor.has_passengers:
        _paint_uncolored_paths(editor, change_counts)
    elif editor.has_tray:
        _balance_colors(editor, change_counts)
    yield from _lower_frozen_counts(editor, change_counts)
    changes = [f"{verb} {format_count(count, 'path')}" for verb, count in change_counts.items()]
    repair_tray = _repair_queue if editor.has_passengers else _repair_tray_overflow
    repaired, extra_changes = (
        (yield from repair_tray(editor, options)) if editor.paths else _fill_empty_board(editor)
    )
    state = create_initial_state(repaired, options)
    min_seconds = ceil(count_paths_to_win(state) * MIN_SECONDS_PER_TAP)
    if state.time_left is not None and state.time_left < min_seconds:
        repaired = repaired | {"levelTime": min_seconds}
        extra_changes = [*extra_changes, f"gave it {min_seconds} seconds"]
    return RepairResult(repaired, changes + extra_changes)


def _fill_empty_board(editor: PathEditor) -> RepairResult:
    level, changes = board.clear_board(editor.to_level()), ["filled the board"]
    if has_fill_mask(level):
        with suppress(InputError):  # the shape is too small for a winnable level
            return RepairResult(board.fill_board(level, ""), ["filled the shape"])
        level = remove_fill_mask(level)
    if min(editor.rows, editor.cols) < _MIN_BOARD_SIDE:
        level |= {
            "row": max(editor.rows, _MIN_BOARD_SIDE),
            "col": max(editor.cols, _MIN_BOARD_SIDE),
        }
        changes = ["enlarged the board", "filled it"]
    return RepairResult(fill_level(level), changes)


def _resolve_cycles(editor: PathEditor, change_counts: Counter[str]) -> Task[None]:
    """Break each cycle by reversing the path that unblocks the most, or else erasing one."""
    while cycles := find_dependency_cycles(state := create_initial_state(editor.to_level())):
        cycle = sorted(cycles[0].paths, key=lambda index: len(editor.paths[index].cells))
        stuck_counts = {}
        for index in cycle[:_MAX_REVERSALS_PER_CYCLE]:
            path = editor.paths[index]
            editor.set_cells(index, path.cells[::-1])
            stuck_counts[index] = len(find_stuck_paths(create_initial_state(editor.to_level())))
            editor.paths[index] = path
            yield
        best = min(stuck_counts, key=stuck_counts.__getitem__)
        if stuck_counts[best] < len(find_stuck_paths(state)):
            editor.set_cells(best, editor.paths[best].cells[::-1])
            change_counts["reversed"] += 1
        else:
            del editor.paths[cycle[0]]
            change_counts["erased"] += 1


def _lower_frozen_counts(editor: PathEditor, change_counts: Counter[str]) -> Task[None]:
    """While no path can exit, lower the smallest count that holds up an unblocked path."""
    while errors := find_permanently_frozen_paths(state := create_initial_state(editor.to_level())):
        paths = state.level.paths
        index = min((error.paths[0] for error in errors), key=lambda index: paths[index].frozen)
        editor.set_key(index, "frozen", len(list(iter_exit_order(state))) or None)
        change_counts["lowered the frozen count of"] += 1
        yield


def _paint_uncolored_paths(editor: PathEditor, change_counts: Counter[str]) -> None:
    indices = [index for index, path in enumerate(editor.paths) if not parse_color(path.color)]
    for index in indices:
        editor.set_color(index, "")  # so that an invalid colour is not suggested
    for index in indices:
        editor.set_color(index, editor.suggest_color())
        change_counts["repainted"] += 1


def _repair_queue(editor: PathEditor, options: Options) -> Task[RepairResult]:
    """Match the passengers to the seats. If the level is still unsolvable, generate a new queue."""
    level = editor.to_level()
    balanced_level = passengers.balance_passengers(level)
    if (yield from search(create_initial_state(balanced_level, options))).solvable:
        changes = ["matched the passengers to the seats"] if balanced_level != level else []
        return RepairResult(balanced_level, changes)
    return RepairResult(passengers.generate_passengers(level, ""), ["rebuilt the passenger queue"])


def _balance_colors(editor: PathEditor, change_counts: Counter[str]) -> None:
    """Split, erase and recolour paths until every colour's count is a multiple of 3."""
    while len(editor.paths) % MATCH_SIZE and _split_path(editor):
        change_counts["split"] += 1
    for _ in range(len(editor.paths) % MATCH_SIZE):
        del editor.paths[_find_unmatched_paths(editor)[-1]]
        change_counts["erased"] += 1
    while unmatched := _find_unmatched_paths(editor):
        color = parse_color(editor.paths[unmatched[0]].color) or min(
            PALETTE, key=editor.count_colors().__getitem__
        )
        same_color = [index for index in unmatched if editor.paths[index].color == color]
        other_color = [index for index in unmatched if index not in same_color]
        for index in other_color[len(same_color) - MATCH_SIZE :]:
            editor.set_color(index, color)
            change_counts["repainted"] += 1


def _find_unmatched_paths(editor: PathEditor) -> list[int]:
    """Return the indices of the paths in no complete triple: pairs first, uncoloured last."""
    by_color: dict[str, list[int]] = {}
    for index, path in enumerate(editor.paths):
        by_color.setdefault(path.color if parse_color(path.color) else "", []).append(index)
    uncolored = by_color.pop("", [])
    remainders = [
        indices[len(indices) - len(indices) % MATCH_SIZE :] for indices in by_color.values()
    ]
    return [
        index for indices in sorted(remainders, key=len, reverse=True) for index in indices
    ] + uncolored


def _split_path(editor: PathEditor) -> bool:
    """Split the longest path that leaves no stuck paths. Return whether one was found."""
    for index in sorted(
        range(len(editor.paths)), key=lambda path_index: -len(editor.paths[path_index].cells)
    ):
        path, color = editor.paths[index], editor.suggest_color()
        for split_index in range(2, len(path.cells) - 1):
            editor.set_cells(index, path.cells[split_index:])
            editor.paths.append(EditablePath(path.cells[:split_index], color))
            if not find_stuck_paths(create_initial_state(editor.to_level())):
                return True
            editor.paths[index] = path
            editor.paths.pop()
    return False


def _repair_tray_overflow(editor: PathEditor, options: Options) -> Task[RepairResult]:
    """If the level is unsolvable, swap two paths' colours, or else raise `trayCapacity`."""
    level = editor.to_level()
    if (yield from search(create_initial_state(level, options))).solvable:
        return RepairResult(level, [])
    for first, second in _sample_swap_pairs(editor):
        original_paths = list(editor.paths)
        editor.set_color(first, original_paths[second].color)
        editor.set_color(second, original_paths[first].color)
        if (
            yield from search(create_initial_state(editor.to_level(), options), _CANDIDATE_BUDGET)
        ).solvable:
            return RepairResult(editor.to_level(), ["swapped the colours of two paths"])
        editor.paths = original_paths
    capacity = max(MATCH_SIZE, parse_level_json(level).tray_capacity + 1)
    while not (
        yield from search(create_initial_state(level | {"trayCapacity": capacity}, options))
    ).solvable:
        capacity += 1
    return RepairResult(level | {"trayCapacity": capacity}, [f"gave the tray {capacity} slots"])


def _sample_swap_pairs(editor: PathEditor) -> list[tuple[int, int]]:
    """Return up to `_MAX_SWAP_ATTEMPTS` seeded random pairs of differently coloured paths."""
    rng = Random(0)
    indices = rng.sample(range(len(editor.paths)), min(len(editor.paths), _MAX_SWAP_ATTEMPTS))
    pairs = [
        (first, second)
        for first, second in combinations(indices, 2)
        if editor.paths[first].color != editor.paths[second].color
    ]
    return rng.sample(pairs, min(len(pairs), _MAX_SWAP_ATTEMPTS))
