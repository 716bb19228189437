"""The Arrow Pick & Match reducer, and the step functions that it is built from."""

from typing import NamedTuple

from gameplay.arrow_pick.blocking import (
    BlockingGraph,
    build_blocking_graph,
    count_set_bits,
    get_exit_lane,
    get_set_bits,
)
from gameplay.arrow_pick.level import Level
from gameplay.arrow_pick.tray import Parking, Vehicle, park_car, park_vehicle
from gameplay.core.errors import InputError
from gameplay.core.values import Json, format_value, parse_int, read_tick_seconds


class State(NamedTuple):
    level: Level
    segments_mode: int
    blocking: BlockingGraph
    remaining: int  # bitset of the paths still on the board
    free: int  # bitset of the remaining paths that are neither blocked nor frozen
    time_left: float | None
    tray: tuple[str, ...] = ()
    removed_count: int = 0
    action_result: str | None = None
    lives: int | None = None
    forgiven: int = 0  # bitset of the paths that have cost a life since the last exit
    frozen: int = 0  # bitset of the paths whose `frozen` count is above `removed_count`
    covered: int = 0  # bitset of the hidden paths that have never been unblocked
    vehicles: tuple[Vehicle, ...] = ()  # with passengers, one for each colour in `tray`
    boarded_count: int = 0  # the index of the front passenger in `level.passengers`


class PathCheck(NamedTuple):
    """A path's nearest `blocker` and the collision `cell`, or `steps_to_exit` if it is free."""

    blocker: int | None
    cell: int | None
    steps_to_exit: int | None  # until the head is off the board


class PickResult(NamedTuple):
    check: PathCheck
    parking: Parking | None  # None if the path did not exit or sends no car to a tray
    new_state: State
    lost_life: bool = False
    is_frozen: bool = False  # the path did not move, whether or not `check` has a blocker
    thawed: tuple[int, ...] = ()  # the paths that this exit thawed
    revealed: tuple[int, ...] = ()  # the paths whose colours this exit uncovered


def init(level: Level, segments_mode: int = 0) -> State:
    """Return the initial state. If `segments_mode` is above 0, that many exits win."""
    blocking = build_blocking_graph(level)
    nonempty_paths = [index for index, path in enumerate(level.paths) if path.points]
    remaining = sum(1 << index for index in nonempty_paths)
    unblocked = sum(1 << index for index in nonempty_paths if not blocking.blockers[index])
    frozen = sum(1 << index for index in nonempty_paths if level.paths[index].frozen)
    hidden = sum(1 << index for index in nonempty_paths if level.paths[index].is_hidden)
    return State(
        level,
        segments_mode or 0,
        blocking,
        remaining,
        unblocked & ~frozen,
        level.time_seconds or None,
        lives=level.lives,
        frozen=frozen,
        covered=hidden & ~unblocked,
    )


def dispatch(state: State, action: Json) -> State:
    """Return the state after `action`, whose type is `clickPath`, `tick` or `reset`."""
    action_type = action.get("type")
    if action_type == "clickPath":
        index = get_clicked_path(state, action)
        return state if index is None else pick_path(state, index).new_state
    if action_type == "tick":
        return tick(state, read_tick_seconds(action))
    if action_type == "reset":
        return init(state.level, state.segments_mode)
    raise InputError(
        f"{format_value(action_type)} is not an Arrow action: use clickPath, tick or reset"
    )


def get_clicked_path(state: State, action: Json) -> int | None:
    """Return the `pathIndex` of `action`, or None if it is off the board or the game is over."""
    index = parse_int(action.get("pathIndex"))
    return index if index is not None and is_on_board(state, index) and not is_over(state) else None


def get_state(state: State) -> Json:
    """Return `state` as plain JSON."""
    queue = state.level.passengers
    return {
        "tray": list(state.tray),
        "removedCount": state.removed_count,
        "win": check_win(state),
        "loseReason": lose_reason(state),
        "actionResult": state.action_result,
        "timeLeft": state.time_left,
        "lives": state.lives,
        "passengersLeft": None if queue is None else len(queue) - state.boarded_count,
        "freeSeats": None if queue is None else [vehicle.free_seats for vehicle in state.vehicles],
    }


def is_on_board(state: State, index: int) -> bool:
    """Return whether path `index` exists and has not exited."""
    return 0 <= index < len(state.level.paths) and bool(state.remaining >> index & 1)


def count_exits_to_thaw(state: State, index: int) -> int:
    """Return how many more paths must exit before path `index` can: 0 if it is not frozen."""
    return max(0, state.level.paths[index].frozen - state.removed_count)


def path_at(state: State, cell: int) -> int | None:
    """Return the index of the remaining path that covers `cell`, or None."""
    for index in state.blocking.owners[cell]:
        if state.remaining >> index & 1:
            return index
    return None


def get_car_color(level: Level, index: int) -> str | None:
    """Return the colour of the car that path `index` adds to the tray, or None for no car."""
    return level.paths[index].color if level.has_tray else None


def check_path(state: State, index: int) -> PathCheck:
    """Find the nearest blocker between the head of path `index` and the board's edge."""
    cells = get_exit_lane(state.level, state.level.paths[index])
    for cell in cells:
        for owner in state.blocking.owners[cell]:
            if owner != index and state.remaining >> owner & 1:
                return PathCheck(owner, cell, None)
    return PathCheck(None, None, len(cells) + 1)


def pick_path(state: State, index: int) -> PickResult:
    """Apply a tap on path `index`. Raise `ValueError` if it has exited or the game is over."""
    if not is_on_board(state, index) or is_over(state):
        raise ValueError(
            f"path {index} cannot be picked: it is not on the board, or the game is over"
        )
    check = check_path(state, index)
    if state.frozen >> index & 1:
        return PickResult(check, None, state._replace(action_result="blocked"), is_frozen=True)
    if check.blocker is not None:
        blocked_state = _apply_blocked_tap(state, index)
        return PickResult(check, None, blocked_state, blocked_state.lives != state.lives)
    return _apply_exit(state, index, check)


def tick(state: State, seconds: float) -> State:
    """Subtract `seconds` from the time left, unless there is no limit or the game is over."""
    if state.time_left is None or seconds <= 0 or is_over(state):
        return state
    # Rounded, so that ten ticks of 0.1 use up one second exactly.
    return state._replace(time_left=int(max(0, state.time_left - seconds) * 1e6 + 0.5) / 1e6)


def rewind(state: State, earlier: State) -> State:
    """Return the state `earlier` for undo, with the time, lives and revealed colours of `state`."""
    return earlier._replace(
        time_left=state.time_left, lives=state.lives, forgiven=state.forgiven, covered=state.covered
    )


def find_free_paths(state: State) -> list[int]:
    """Return the indices of the remaining paths that are neither blocked nor frozen."""
    return get_set_bits(state.free)


def count_paths_to_win(state: State) -> int:
    """Return the total number of exits that a win requires, including those already made."""
    path_count = state.removed_count + count_set_bits(state.remaining)
    return min(path_count, state.segments_mode or path_count)


def check_win(state: State) -> bool:
    """Return whether the board and tray are empty, or `segments_mode` paths have exited."""
    return 0 < state.segments_mode <= state.removed_count or not (state.remaining or state.tray)


def lose_reason(state: State) -> str | None:
    """Return `tray_full`, `timeout`, `no_lives`, `stuck`, or None if the game is not lost."""
    if check_win(state):
        return None
    if state.tray and len(state.tray) >= state.level.tray_capacity:
        return "tray_full"
    if state.time_left == 0:
        return "timeout"
    if state.lives == 0:
        return "no_lives"
    return None if state.free else "stuck"


def is_over(state: State) -> bool:
    """Return whether the game is won or lost."""
    return check_win(state) or lose_reason(state) is not None


def _apply_blocked_tap(state: State, index: int) -> State:
    """Subtract a life, unless there are no lives or path `index` is in `forgiven`."""
    if state.lives is None or state.forgiven >> index & 1:
        return state._replace(action_result="blocked")
    forgiven = state.forgiven | 1 << index
    return state._replace(action_result="blocked", lives=state.lives - 1, forgiven=forgiven)


def _apply_exit(state: State, index: int, check: PathCheck) -> PickResult:
    """Remove the free path `index`, park its car, and thaw and reveal other paths."""
    level, remaining = state.level, state.remaining ^ 1 << index
    color, parking = get_car_color(level, index), None
    if color is not None:
        parking = (
            park_car(state.tray, color)
            if level.passengers is None
            else park_vehicle(level, state.vehicles, state.boarded_count, index, color)
        )
    thawed = [path for path in get_set_bits(state.frozen) if count_exits_to_thaw(state, path) == 1]
    frozen, unblocked = state.frozen - sum([1 << path for path in thawed]), 0
    for path in state.blocking.dependents[index] + thawed:
        if not any(remaining >> blocker & 1 for blocker in state.blocking.blockers[path]):
            unblocked |= 1 << path
    boardings = parking.boardings if parking else ()
    new_state = state._replace(
        remaining=remaining,
        free=state.free ^ 1 << index | unblocked & ~frozen,
        tray=parking.tray if parking else state.tray,
        removed_count=state.removed_count + 1,
        action_result="moved",
        forgiven=0,
        frozen=frozen,
        covered=state.covered & ~unblocked,
        vehicles=parking.vehicles if parking else state.vehicles,
        boarded_count=state.boarded_count + sum([item.passenger_count for item in boardings]),
    )
    revealed = tuple(get_set_bits(state.covered & unblocked))
    return PickResult(check, parking, new_state, thawed=tuple(thawed), revealed=revealed)
