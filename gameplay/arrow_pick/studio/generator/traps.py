"""Path colouring, and traps: levels in which the most attractive first move is unsolvable."""

from collections.abc import Sequence
from random import Random

from gameplay.arrow_pick.blocking import get_set_bits
from gameplay.arrow_pick.game import GAME
from gameplay.arrow_pick.rules import State
from gameplay.arrow_pick.solver import search
from gameplay.arrow_pick.studio.validation.judging import SEARCH_BUDGET
from gameplay.arrow_pick.tray import MATCH_SIZE
from gameplay.core.puzzle import Search, finish
from gameplay.design.rating import is_trap


def generate_color_sequence(
    colors: Sequence[str], capacity: int, spread: float, rng: Random, prefix: Sequence[str] = ()
) -> list[str]:
    """Return a colour for each path in exit order, such that the tray never reaches `capacity`.

    The result starts with `prefix`, completes its triples, and uses each of `colors` three times.
    `spread`, from 0 to 1, controls the distance between the paths of one colour.
    """
    unused = list(colors)
    rng.shuffle(unused)
    coloring = list(prefix)
    tray_counts = {color: count for color in prefix if (count := prefix.count(color) % MATCH_SIZE)}
    while unused or tray_counts:
        # After a new colour starts, enough slots must remain to complete some triple.
        required_slots = (
            sum(tray_counts.values()) + 1 + MATCH_SIZE - max(tray_counts.values(), default=0)
        )
        if not tray_counts or (unused and required_slots <= capacity and rng.random() < spread):
            color = unused.pop()
        else:
            color = rng.choice(list(tray_counts))
            if required_slots > capacity + 1 or rng.random() > spread:
                color = max(tray_counts, key=tray_counts.__getitem__)
        tray_counts[color] = tray_counts.get(color, 0) + 1
        if tray_counts[color] == MATCH_SIZE:
            del tray_counts[color]
        coloring.append(color)
    return coloring


_MAX_COLORING_ATTEMPTS = 40  # per layout
_BUDGET_DIVISOR = 10  # each first move of a level gets a fraction of SEARCH_BUDGET


def get_candidate_moves(state: State) -> list[int]:
    """Return the free paths, plus on the last life the blocked and thawed ones, which lose."""
    return get_set_bits(state.remaining ^ state.frozen if state.lives == 1 else state.free)


def is_safe_move(state: State, path: int) -> bool:
    """Return whether `path` is free on a board with no tray, where an exit can never lose."""
    return not state.level.has_tray and bool(state.free >> path & 1)


def find_solution(state: State) -> Search:
    return search(state, SEARCH_BUDGET // _BUDGET_DIVISOR)


def find_trap_coloring(state: State, colors: Sequence[str], rng: Random) -> list[str] | None:
    """Return a colour for each path that makes the board a trap, or None if none is found.

    The bait is a pair of free paths of one colour. The solution defers them as long as possible and
    uses every tray slot, so one extra car loses.
    """
    free = get_set_bits(state.free)
    for _ in range(_MAX_COLORING_ATTEMPTS if len(free) > 2 else 0):
        bait = rng.sample(free, 2)
        order = _get_order_deferring_bait(state, bait, rng)
        capacity = state.level.tray_capacity
        if min(map(order.index, bait)) >= capacity:
            color_by_path = dict(zip(order, generate_color_sequence(colors, capacity, 1, rng)))
            coloring = _match_bait_colors(
                [color_by_path[path] for path in range(len(order))], bait, order
            )
            if finish(is_trap(GAME.id, _apply_coloring(state, coloring))):
                return coloring
    return None


def _get_order_deferring_bait(state: State, bait: list[int], rng: Random) -> list[int]:
    """Return a depth-first exit order in which the `bait` paths exit as late as possible."""
    blocker_counts = [len(blockers) for blockers in state.blocking.blockers]
    others = [path for path in get_set_bits(state.free) if path not in bait]
    rng.shuffle(others)
    free, order = bait + others, []
    while free:
        order.append(free.pop())
        for dependent in state.blocking.dependents[order[-1]]:
            blocker_counts[dependent] -= 1
            if not blocker_counts[dependent]:
                free.append(dependent)
    return order


def _match_bait_colors(coloring: list[str], bait: list[int], order: list[int]) -> list[str]:
    """Swap two entries of `coloring` if necessary, so that both `bait` paths have one colour."""
    first, second = sorted(bait, key=order.index)
    same_color_paths = [
        path for path in order if coloring[path] == coloring[first] and path != first
    ]
    if second not in same_color_paths:
        swapped_path = same_color_paths[MATCH_SIZE - 2]
        coloring[second], coloring[swapped_path] = coloring[swapped_path], coloring[second]
    return coloring


def _apply_coloring(state: State, coloring: list[str]) -> State:
    paths = tuple(path._replace(color=color) for path, color in zip(state.level.paths, coloring))
    return state._replace(level=state.level._replace(paths=paths, has_tray=True))
