"""Validates a level: its errors, its solvability, and the reason if it is unsolvable."""

from gameplay.ball_sort.rules import State, add_tube, get_moves_left, init
from gameplay.ball_sort.studio.validation import solving
from gameplay.ball_sort.studio.validation.causes import MIN_SECONDS_PER_MOVE, describe_causes
from gameplay.ball_sort.studio.validation.errors import (
    find_level_errors,
    find_level_warnings,
    is_padded,
)
from gameplay.common.reporting import Message
from gameplay.core.puzzle import Search, Task, finish
from gameplay.core.values import Json, format_value, parse_int
from gameplay.design.studio import Options, ValidationResult, format_count

_PAR_BUDGET = 60_000  # positions: a fraction of a second, and enough for typical boards


def judge(level: Json, options: Options | None = None) -> ValidationResult:
    """Return every error in `level` and a solution, the shortest only if it states a `par`."""
    return finish(judge_incrementally(level, options))


def judge_incrementally(level: Json, options: Options | None = None) -> Task[ValidationResult]:
    """Run `judge` as a task, since verifying a `par` may take the whole search budget."""
    state = init(level)
    if level.get("par") is not None:
        result = yield from find_optimal_solution(state, _PAR_BUDGET)
    else:
        result = ValidationResult((), *(yield from find_solution(state)))
    return (yield from _add_diagnostics(level, state, result))


def solve(level: Json, options: Options | None = None) -> ValidationResult:
    """Return every error in `level`, and the shortest solution found within the budget."""
    state = init(level)
    return finish(_add_diagnostics(level, state, finish(find_optimal_solution(state))))


def optimize_solution(level: Json, result: ValidationResult) -> ValidationResult:
    """Return `result` with the shortest solution found within `_PAR_BUDGET`.

    If `level` states a `par`, `judge` has already done that search.
    """
    if level.get("par") is None:
        best = finish(find_optimal_solution(init(level), _PAR_BUDGET))
        return result._replace(moves=best.moves, optimal=best.optimal)
    return result


def find_solution(state: State) -> Search:
    return solving.find_solution(state, get_moves_left(state), solving.BUDGET)


def find_optimal_solution(state: State, budget: int | None = None) -> Task[ValidationResult]:
    budget = budget or solving.BUDGET
    return solving.find_optimal_solution(state, get_moves_left(state), budget)


def _add_diagnostics(level: Json, state: State, result: ValidationResult) -> Task[ValidationResult]:
    """Return `result` with the level's errors and warnings, and any reason for no solution."""
    reason = None
    if result.solvable is None:
        reason = "the search ran out of budget: try fewer colours, shorter tubes or no maxMoves"
    elif not result.solvable:
        reason = Message(
            "it cannot be won: {cause}", "unwinnable", cause=_describe_unsolvable(state)
        )
    result = result._replace(flaws=tuple(find_level_errors(state)), reason=reason)
    if level.get("par") is not None:
        result = yield from _verify_par(level["par"], state, result)
    if state.time_left is not None and len(result.moves) * MIN_SECONDS_PER_MOVE > state.time_left:
        result = yield from _verify_time_limit(state, state.time_left, result)
    return result._replace(warnings=(*result.warnings, *find_level_warnings(level, state)))


def _verify_time_limit(
    state: State, seconds: float, result: ValidationResult
) -> Task[ValidationResult]:
    """Replace the solution in `result`, which takes over `seconds`, with one that does not."""
    max_moves = int(seconds / MIN_SECONDS_PER_MOVE)
    shorter = yield from solving.find_solution(state, max_moves)
    if shorter.solvable:
        return result._replace(moves=shorter.moves)
    cause = Message(
        "levelTime is {seconds}, which allows {moves} at {move_seconds} seconds each",
        "time_too_short",
        ("levelTime",),
        seconds=seconds,
        moves=format_count(max_moves, "move"),
        move_seconds=MIN_SECONDS_PER_MOVE,
    )
    reason = (
        Message("the search ran out of budget: {cause}", cause=cause)
        if shorter.solvable is None
        else Message("it cannot be won: {cause}", "unwinnable", cause=cause)
    )
    return result._replace(solvable=shorter.solvable, moves=(), optimal=False, reason=reason)


def _verify_par(raw_par: object, state: State, result: ValidationResult) -> Task[ValidationResult]:
    """Add an error if `raw_par` is refuted, or a warning if the budget cannot decide it."""

    def add_error(error: str) -> ValidationResult:
        return result._replace(flaws=(*result.flaws, error))

    par, suggestion = parse_int(raw_par), "correct it, or leave it out"
    if par is None or par < 1:
        return add_error(f"par must be an integer above 0, not {format_value(raw_par)}")
    if not result.moves:
        return result
    if not result.optimal and par <= len(result.moves):
        search_result = yield from solving.find_shortest_within(state, par)
        if search_result.solvable is None:
            return result._replace(warnings=(f"par {par} is not proved, so no build has it",))
        if not search_result.solvable:
            return add_error(f"par is {par}, but no win is that short; {suggestion}")
        result = result._replace(moves=search_result.moves, optimal=True)
    if par == len(result.moves):
        return result
    cause = "the shortest win takes" if result.optimal else "it can be won in"
    return add_error(
        f"par is {par}, but {cause} {format_count(len(result.moves), 'move')}; {suggestion}"
    )


def _describe_unsolvable(state: State) -> str:
    limit = state.config.max_moves
    if is_padded(state):
        return "its padding occupies the free slots"
    if cause := describe_causes(state):
        return cause
    unlimited_result = (
        finish(solving.find_optimal_solution(state, None, _PAR_BUDGET)) if limit else None
    )
    if unlimited_result and unlimited_result.solvable is not False:
        detail = (
            f"and it takes {len(unlimited_result.moves)}" if unlimited_result.optimal else "too few"
        )
        return f"maxMoves is {limit}, {detail}"
    is_solvable_with_tube = finish(solving.find_solution(add_tube(state), None)).solvable
    return "no order of moves sorts it" + (
        "; one more empty tube makes it solvable" if is_solvable_with_tube else ""
    )
