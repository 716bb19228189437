"""Chooses and combines the searches, so that any board gets an exact result within a budget."""

from gameplay.ball_sort.rules import State
from gameplay.ball_sort.solver.search import HINT_BUDGET, scale_budget, search_board
from gameplay.ball_sort.studio.compiled_search import search_compiled
from gameplay.ball_sort.studio.validation.causes import list_unwinnable_causes
from gameplay.core.puzzle import Search, SearchResult, Task
from gameplay.design.studio import ValidationResult

BUDGET = 1_500_000  # positions of the hint search
_SUCCESSORS_PER_POSITION = 16  # what the compiled search generates in about the same time
_GREEDY_WEIGHT, _BOUNDED_WEIGHT = 4, 1  # values of `run_weight`


def find_solution(state: State, max_moves: int | None, budget: int = BUDGET) -> Search:
    """Search for any solution of at most `max_moves` moves."""
    if _is_provably_unwinnable(state):
        return SearchResult(False)
    if state.config.is_standard:
        result = yield from search_board(state.board, state.config, None, budget)
    else:
        result = yield from _search(state, None, budget, _GREEDY_WEIGHT)
    if max_moves is not None and len(result.moves) > max_moves:
        result = yield from _search(state, max_moves, min(budget, HINT_BUDGET), _BOUNDED_WEIGHT)
        if result.solvable is None:
            result = yield from _search(state, max_moves, budget)
    return result


def find_optimal_solution(
    state: State, max_moves: int | None, budget: int = BUDGET
) -> Task[ValidationResult]:
    """Return the shortest solution found within `budget`, marked `optimal` if it is proved.

    If none is proved, the search for any solution uses the full `BUDGET`.
    """
    if _is_provably_unwinnable(state):
        return ValidationResult((), False)
    best = yield from _search(state, max_moves, budget)
    if best.solvable is not None:
        return ValidationResult((), best.solvable, best.moves, optimal=best.solvable)
    best = yield from find_solution(state, max_moves, BUDGET)
    budget = min(budget // 8, HINT_BUDGET)
    while best.moves:
        shorter = yield from _search(state, len(best.moves) - 1, budget, _BOUNDED_WEIGHT)
        if not shorter.solvable:
            break
        best = shorter
    return ValidationResult((), best.solvable, best.moves)


def find_shortest_within(state: State, max_moves: int) -> Search:
    """Search with the full `BUDGET` for a shortest solution of at most `max_moves` moves."""
    return _search(state, max_moves, BUDGET)


def _is_provably_unwinnable(state: State) -> bool:
    return not state.config.is_standard and bool(list_unwinnable_causes(state))


def _search(state: State, max_moves: int | None, budget: int, run_weight: int = 0) -> Search:
    successor_budget = scale_budget(budget * _SUCCESSORS_PER_POSITION, state.board)
    return search_compiled(state, max_moves, successor_budget, run_weight)
