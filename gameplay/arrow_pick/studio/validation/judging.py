"""Decides whether a level is solvable, and explains why if it is not."""

from collections import Counter

from gameplay.arrow_pick.blocking import count_set_bits
from gameplay.arrow_pick.level import SEGMENTS_MODE_OPTION, parse_level_json
from gameplay.arrow_pick.rules import State, count_paths_to_win, get_car_color, init
from gameplay.arrow_pick.solver import iter_exit_order, search
from gameplay.arrow_pick.studio.validation.dependency_cycles import (
    find_dependency_cycles,
    find_permanently_frozen_paths,
    find_stuck_paths,
)
from gameplay.arrow_pick.studio.validation.errors import find_level_errors, find_seat_errors
from gameplay.arrow_pick.tray import MATCH_SIZE
from gameplay.common.reporting import Message
from gameplay.core.puzzle import SearchResult, finish
from gameplay.core.values import Json
from gameplay.design.studio import Options, ValidationResult, format_count

SEARCH_BUDGET = 10_000_000  # steps
MIN_SECONDS_PER_TAP = 0.25
_CAPACITY_PROBE_BUDGET = 500_000  # steps for each alternative tray capacity
_MAX_REPORTED_ERRORS = 5


def create_initial_state(level: Json, options: Options | None = None) -> State:
    """Parse `level`, and return its initial state under a variant's `options`."""
    return init(parse_level_json(level), SEGMENTS_MODE_OPTION.get_value(dict(options or {})))


def judge(level: Json, options: Options | None = None) -> ValidationResult:
    """Validate `level` and search for a solution. All solutions have the same length."""
    state = create_initial_state(level, options)
    errors = tuple(error.text for error in find_level_errors(level, state.level))
    result = finish(search(state, SEARCH_BUDGET))
    cause = _describe_unsolvable(state) if result.solvable is False else _check_time_limit(state)
    if cause:
        return ValidationResult(
            errors, False, reason=Message("it cannot be won: {cause}", "unwinnable", cause=cause)
        )
    if result.solvable is None:
        reason = "the search ran out of budget: try a larger trayCapacity or fewer paths"
        return ValidationResult(errors, None, reason=reason)
    return ValidationResult(errors, True, result.moves, optimal=True)


def _describe_unsolvable(state: State) -> str:
    return (
        _describe_cycles(state)
        or _describe_frozen_paths(state)
        or _describe_unmatched_colors(state)
        or _describe_tray_overflow(state)
    )


def _check_time_limit(state: State) -> str | None:
    """Return a message if the time limit allows less than `MIN_SECONDS_PER_TAP` per tap."""
    tap_count = count_paths_to_win(state)
    if state.time_left is None or state.time_left >= tap_count * MIN_SECONDS_PER_TAP:
        return None
    return (
        f"levelTime is {state.time_left}, and it takes {format_count(tap_count, 'tap')}, which at"
        f" {MIN_SECONDS_PER_TAP} seconds each need {tap_count * MIN_SECONDS_PER_TAP:g}"
    )


def _describe_cycles(state: State) -> str | None:
    """Describe the dependency cycles, or return None if they do not prevent a win."""
    stuck_count = len(find_stuck_paths(state))
    if not stuck_count or 0 < state.segments_mode <= count_set_bits(state.remaining) - stuck_count:
        return None
    cycles = find_dependency_cycles(state)
    messages = [cycle.text for cycle in cycles[:_MAX_REPORTED_ERRORS]]
    if len(cycles) > _MAX_REPORTED_ERRORS:
        messages.append(f"there are {len(cycles)} such cycles")
    dependent_count = stuck_count - sum(len(cycle.paths) for cycle in cycles)
    if dependent_count:
        messages.append(f"that blocks {format_count(dependent_count, 'more path')}")
    return "; ".join(messages)


def _describe_frozen_paths(state: State) -> str | None:
    """Describe the paths that never thaw, or return None if they do not prevent a win."""
    if 0 < state.segments_mode <= len(list(iter_exit_order(state))):
        return None
    errors = find_permanently_frozen_paths(state)
    return "; ".join(error.text for error in errors[:_MAX_REPORTED_ERRORS])


def _describe_unmatched_colors(state: State) -> str | None:
    if 0 < state.segments_mode <= count_set_bits(state.remaining):
        return None
    if state.level.passengers is not None:
        errors = list(find_seat_errors(state.level))[:_MAX_REPORTED_ERRORS]
        return "; ".join(error.summary for error in errors)
    color_counts = Counter(
        get_car_color(state.level, path) for path in range(len(state.level.paths))
    )
    unmatched_colors = [
        color[:40] for color, count in color_counts.items() if color and count % MATCH_SIZE
    ]
    if not unmatched_colors:
        return None
    return f"cars of {', '.join(unmatched_colors[:12])} would be left in the tray"


def _describe_tray_overflow(state: State) -> str:
    """Describe the overflow, and find the smallest solvable capacity by exponential search."""
    level_capacity = state.level.tray_capacity
    max_failing, min_solvable, is_exact = max(0, level_capacity), None, True
    while min_solvable is None or (is_exact and min_solvable - max_failing > 1):
        capacity = (
            2 * max_failing - max(0, level_capacity) + 1
            if min_solvable is None
            else (max_failing + min_solvable) // 2
        )
        solvable = _search_with_capacity(state, capacity).solvable
        is_exact = is_exact and solvable is not None
        if solvable:
            min_solvable = capacity
        elif capacity > count_set_bits(state.remaining):
            return f"a tray of {level_capacity} always fills"
        else:
            max_failing = capacity
    suggestion = (
        f"the smallest solvable trayCapacity is {min_solvable}"
        if is_exact
        else f"trayCapacity {min_solvable} is solvable"
    )
    return f"a tray of {level_capacity} always fills; {suggestion}"


def _search_with_capacity(state: State, capacity: int) -> SearchResult:
    resized_state = state._replace(level=state.level._replace(tray_capacity=capacity))
    return finish(search(resized_state, _CAPACITY_PROBE_BUDGET))
