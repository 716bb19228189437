"""The baseline for the Ball Sort solver: textbook A* with no move pruning.

Usage: `python benchmarks/plain_astar.py LEVELS.json`. It prints each level's minimum move count,
or `null` if the level is unsolvable. It imports nothing from `gameplay`, so it also serves as an
independent check of the solver's results.

A state is a sorted tuple of tubes, so tube order is ignored. The heuristic counts the units (balls,
or runs of one colour when pouring) that must still move: all but one bottom run of each colour.
For `[[a, b], [b, b, a], [a]]` it is 3 balls: one bottom `a` and the bottom `b, b` may stay.
"""

import heapq
import json
import sys
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from pathlib import Path

type Tube = tuple[int, ...]  # bottom ball first
type State = tuple[Tube, ...]


@cache
def get_run_lengths(tube: Tube) -> list[int]:
    return [len(list(run)) for _, run in groupby(tube)]


def estimate_move_count(state: State, is_pour: bool) -> int:
    """Return a consistent lower bound on the remaining moves. It is 0 only in a solved state."""
    unit_count = 0
    stationary_units: dict[int, int] = {}
    for tube in filter(None, state):
        run_lengths = get_run_lengths(tube)
        unit_count += len(run_lengths) if is_pour else len(tube)
        bottom_units = 1 if is_pour else run_lengths[0]
        stationary_units[tube[0]] = max(stationary_units.get(tube[0], 0), bottom_units)
    return unit_count - sum(stationary_units.values())


def iter_successors(state: State, capacity: int, is_pour: bool) -> Iterator[State]:
    for source_index, source in enumerate(state):
        if not source:
            continue
        run_length = get_run_lengths(source)[-1] if is_pour else 1
        for target_index, target in enumerate(state):
            if target_index == source_index or len(target) == capacity:
                continue
            if not target or target[-1] == source[-1]:
                ball_count = min(run_length, capacity - len(target))
                tubes = list(state)
                tubes[source_index] = source[:-ball_count]
                tubes[target_index] = target + source[-ball_count:]
                yield tuple(sorted(tubes))


def find_min_move_count(tubes: list[list[int]], capacity: int, is_pour: bool) -> int | None:
    """Return the length of a shortest solution, or None. Each colour has `capacity` balls."""
    start = tuple(sorted(map(tuple, tubes)))
    costs = {start: 0}
    estimate = estimate_move_count(start, is_pour)
    queue = [(estimate, estimate, start)]
    while queue:
        total, estimate, state = heapq.heappop(queue)
        cost = total - estimate
        if estimate == 0:
            return cost
        if cost > costs[state]:
            continue
        for successor in iter_successors(state, capacity, is_pour):
            if cost + 1 < costs.get(successor, sys.maxsize):
                costs[successor] = cost + 1
                estimate = estimate_move_count(successor, is_pour)
                heapq.heappush(queue, (cost + 1 + estimate, estimate, successor))
    return None


if __name__ == "__main__":
    for level in json.loads(Path(sys.argv[1]).read_bytes()):
        is_pour = level["moveRule"] == "pour"
        print(json.dumps(find_min_move_count(level["tubes"], level["tubeCapacity"], is_pour)))
