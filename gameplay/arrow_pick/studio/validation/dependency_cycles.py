"""Finds paths that can never exit: those that block each other, and those that never thaw."""

from gameplay.arrow_pick.blocking import get_set_bits
from gameplay.arrow_pick.rules import State, check_path
from gameplay.arrow_pick.solver import iter_exit_order
from gameplay.arrow_pick.studio.validation.errors import (
    FilePoint,
    LevelError,
    convert_cell_to_file_point,
    format_path_indices,
    to_file_point,
)
from gameplay.design.studio import format_count


def find_stuck_paths(state: State) -> list[int]:
    """Return the paths that are in a dependency cycle or transitively blocked by one."""
    exitable = set(iter_exit_order(_thaw_paths(state)))
    return [path for path in get_set_bits(state.remaining) if path not in exitable]


def find_dependency_cycles(state: State) -> list[LevelError]:
    """Return an error for each cycle, in which `paths[i]` hits the next path at `cells[i]`."""
    stuck = find_stuck_paths(state)
    stuck_state = state._replace(remaining=sum(1 << path for path in stuck))
    errors, visited = [], set()
    for path in stuck:
        # Follow each path to its nearest stuck blocker, until a visited path is reached.
        chain: dict[int, FilePoint] = {}
        while path not in visited:
            visited.add(path)
            blocker, cell, _ = check_path(stuck_state, path)
            assert blocker is not None and cell is not None
            chain[path], path = convert_cell_to_file_point(state.level, cell), blocker
        if path in chain:
            cycle = tuple(chain)[list(chain).index(path) :]
            errors.append(
                _create_cycle_error(state, cycle, tuple(chain[member] for member in cycle))
            )
    return errors


def find_permanently_frozen_paths(state: State) -> list[LevelError]:
    """Return an error for each unblocked path that stays frozen when no other path can exit."""
    order = list(iter_exit_order(state))
    remaining = state.remaining - sum(1 << path for path in order)
    exit_count = format_count(state.removed_count + len(order), "path")
    return [
        LevelError(
            f"path {path} never thaws: its frozen count is {state.level.paths[path].frozen}, and"
            f" only {exit_count} can leave before it",
            (path,),
        )
        for path in _list_unblocked_paths(state._replace(remaining=remaining))
    ]


def _list_unblocked_paths(state: State) -> list[int]:
    return [
        path
        for path in get_set_bits(state.remaining)
        if not any(state.remaining >> blocker & 1 for blocker in state.blocking.blockers[path])
    ]


def _thaw_paths(state: State) -> State:
    if not state.frozen:
        return state
    return state._replace(frozen=0, free=sum(1 << path for path in _list_unblocked_paths(state)))


def _create_cycle_error(
    state: State, cycle: tuple[int, ...], cells: tuple[FilePoint, ...]
) -> LevelError:
    collisions = []
    for path, blocker, cell in zip(cycle[:8], cycle[1:] + cycle[:1], cells):
        head = to_file_point(state.level, state.level.paths[path].points[-1])
        collisions.append(f"{path}, head at {list(head)}, meets {blocker} at {list(cell)}")
    return LevelError(
        f"{format_path_indices(cycle)} block each other ({'; '.join(collisions)})", cycle, cells
    )
