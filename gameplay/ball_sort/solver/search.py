"""A best-first search that quickly finds a short solution, under either move rule."""

from collections.abc import Iterator
from heapq import heappop, heappush
from typing import Protocol

from gameplay.ball_sort.board import Board, get_move_lower_bound, is_standard_board
from gameplay.ball_sort.config import Config
from gameplay.ball_sort.solver.runs import RunSearchSpace, SearchStep, SuccessorSet
from gameplay.core.puzzle import Search, SearchResult

HINT_BUDGET = 50_000  # positions; see `scale_budget`
NO_LIMIT = 1 << 29

# The priority weight of one move, relative to one run left to clear.
GREEDY_WEIGHT, BOUNDED_WEIGHT = 1, 2


class SearchSpace(Protocol):
    """A graph of board positions, encoded as integers. See `RunSearchSpace`."""

    initial_step: SearchStep
    successor_sets: list[SuccessorSet]
    key_mask: int
    is_complete: bool

    def precompute(self) -> Iterator[None]: ...

    def get_steps(
        self, position: int, last_step: SearchStep, successor_sets: list[SuccessorSet]
    ) -> list[SearchStep] | None: ...

    def iter_moves(self, steps: list[SearchStep]) -> Iterator[tuple[int, int]]: ...


# (position, cost, runs left to clear, successor sets, last step, parent node). A plain tuple,
# because constructing a named tuple would slow the search.
type _Node = tuple[int, int, int, list[SuccessorSet], SearchStep, _Node | None]


def search_board(
    board: Board, config: Config, max_moves: int | None = None, budget: int = HINT_BUDGET
) -> Search:
    """Search for a short solution of at most `max_moves` moves, within `budget` positions.

    The result is undecided if `board` does not satisfy `is_standard_board`.
    """
    if not is_standard_board(board, config.capacity):
        return SearchResult(None)
    if max_moves is not None and get_move_lower_bound(board, config.pours) > max_moves:
        return SearchResult(False)
    budget = scale_budget(budget, board)
    result = yield from search_best_first(
        RunSearchSpace(board, config, True), GREEDY_WEIGHT, NO_LIMIT, budget
    )
    if max_moves is not None and len(result.moves) > max_moves:
        result = yield from search_best_first(
            RunSearchSpace(board, config, False), BOUNDED_WEIGHT, max_moves, budget
        )
    return result


def scale_budget(budget: int, board: Board) -> int:
    """Reduce `budget` for a board of over 80 balls, to keep time and memory about constant."""
    return budget * 80 // max(80, len(b"".join(board)))


def search_best_first(space: SearchSpace, move_weight: int, max_moves: int, budget: int) -> Search:
    """Expand positions in order of `cost * move_weight + runs left` until one is solved.

    Positions that cost more than `max_moves` are pruned. The result is undecided once `budget`
    positions have been queued.
    """
    yield from space.precompute()
    initial_step, key_mask, get_steps = space.initial_step, space.key_mask, space.get_steps
    if initial_step.cost > max_moves:
        return SearchResult(False)
    # A bucket queue: few priorities are in use at once, so it is faster than one heap.
    node: _Node = (0, 0, 0, space.successor_sets, initial_step, None)
    priorities, buckets = [0], {0: [(node, initial_step)]}
    best_costs = {
        initial_step.delta & key_mask if key_mask else initial_step.delta: initial_step.cost
    }
    while priorities:
        yield
        bucket = buckets[priorities[0]]
        parent, last_step = bucket.pop()
        if not bucket:
            del buckets[heappop(priorities)]
        position, cost, remaining, successor_sets, _, _ = parent
        position, cost, remaining = (
            position + last_step.delta,
            cost + last_step.cost,
            remaining - last_step.progress,
        )
        key = position & key_mask if key_mask else position
        if remaining and best_costs[key] != cost:
            continue
        successor_sets = successor_sets[:]
        node = (position, cost, remaining, successor_sets, last_step, parent)
        if not remaining:
            return (yield from _reconstruct_solution(space, node))
        if max_moves == NO_LIMIT:
            best_costs[key] = -1  # with no limit, never reopen a position for a lower cost
        steps = get_steps(position, last_step, successor_sets)
        while steps is None:
            yield
            steps = get_steps(position, last_step, successor_sets)
        for step in steps:
            next_position, next_cost = position + step.delta, cost + step.cost
            key = next_position & key_mask if key_mask else next_position
            if next_cost <= max_moves and next_cost < best_costs.get(key, NO_LIMIT):
                best_costs[key] = next_cost
                budget -= 1
                priority = next_cost * move_weight + remaining - step.progress
                if priority not in buckets:
                    buckets[priority] = []
                    heappush(priorities, priority)
                buckets[priority].append((node, step))
        if budget < 0:
            return SearchResult(None)
    return SearchResult(False if space.is_complete else None)


def _reconstruct_solution(space: SearchSpace, node: "_Node | None") -> Search:
    steps: list[SearchStep] = []
    while node is not None:
        _, _, _, _, step, node = node
        steps.insert(0, step)
    moves = []
    for move in space.iter_moves(steps):
        moves.append(move)
        yield
    return SearchResult(True, tuple(moves))
