"""Implements `gameplay.core.puzzle.Puzzle` for Ball Sort."""

from typing import NamedTuple

from gameplay.ball_sort import rules
from gameplay.ball_sort.board import Board, get_move_lower_bound
from gameplay.ball_sort.rules import State, check_win, is_deadlock
from gameplay.ball_sort.rules import get_moves_left as get_moves_left
from gameplay.ball_sort.rules import rewind as rewind
from gameplay.ball_sort.rules import tick as tick
from gameplay.core.puzzle import DEADLOCK, WON, Action, Move, Scoring, Search, Transition
from gameplay.core.values import Json, parse_int


def is_dead_end(state: State) -> bool:
    """Return whether the board is unsolved and no sequence of legal moves makes progress.

    Progress requires an entire top run to leave its tube. Moving balls among tubes with the same
    top colour never changes whether that is possible, so no search is needed.
    """
    board, capacity = state.board, state.config.capacity
    if not state.config.is_standard:
        from gameplay.ball_sort.solver.keyed import is_keyed_dead_end

        return is_deadlock(state) or is_keyed_dead_end(
            board, state.specs, state.locked, state.config.pours
        )
    free_slots = [0] * len(state.colors)
    for tube in board:
        if tube:
            free_slots[tube[-1]] += capacity - len(tube)
    has_empty_tube = not all(board)
    for tube in board:
        if tube:
            run_offset = len(tube.rstrip(tube[-1:]))
            if free_slots[tube[-1]] >= capacity - run_offset or (run_offset and has_empty_tube):
                return False
    return not check_win(state)


OUT_OF_MOVES, TIMEOUT = "out_of_moves", "timeout"
# The values of `Rejected.reason`.
LOCKED, RECEIVE_ONLY, ONLY_COLOR = "locked", "receive_only", "only_color"


# The event types are `Rejected`, `TubeAdded` and `rules.MoveResult`.
class Rejected(NamedTuple):
    from_tube: int
    to_tube: int
    reason: str = ""  # the tube key that forbids the move, if any
    blocking_tube: int | None = None  # the index of the tube that has that key


class TubeAdded:
    pass


def create_state(level: Json, options: Json) -> State:
    return rules.init(level)


def step(state: State, action: Action) -> Transition[State] | None:
    """Apply a `move`, legal or not, or `addTube`, which is allowed once per attempt.

    Returns None for any other action, or a tube index that is out of range.
    """
    if action["type"] == "addTube":
        return (
            None if rules.has_added_tube(state) else Transition(rules.add_tube(state), TubeAdded())
        )
    source, target, tube_indices = action.get("from"), action.get("to"), range(len(state.board))
    if action["type"] != "move" or source is None or target is None:
        return None
    if source not in tube_indices or target not in tube_indices:
        return None
    next_state, move_result = rules.try_move(state, source, target)
    if move_result is None:
        return Transition(next_state, _create_rejection(state, source, target), is_mistake=True)
    finishes_target = rules.is_complete(next_state, target)
    is_source_finished = rules.is_complete(state, source)
    return Transition(
        next_state,
        move_result,
        True,
        finishes_target and not is_source_finished,
        is_source_finished,
    )


def _create_rejection(state: State, source: int, target: int) -> Rejected:
    if state.locked[source]:
        return Rejected(source, target, LOCKED, source)
    if state.specs[source].is_receive_only:
        return Rejected(source, target, RECEIVE_ONLY, source)
    if state.locked[target]:
        return Rejected(source, target, LOCKED, target)
    tube = state.board[source]
    if tube and source != target and state.specs[target].only_color not in (None, tube[-1]):
        return Rejected(source, target, ONLY_COLOR, target)
    return Rejected(source, target)


def convert_move_to_action(move: Move) -> Action:
    return {"type": "move", "from": move[0], "to": move[1]}


def get_position_key(state: State) -> Board:
    """Return the board and its locks. A solution cached under it may exceed `get_moves_left`."""
    return state.board + (bytes(state.locked),) if True in state.locked else state.board


def get_outcome(state: State) -> str | None:
    """Return `WON`, `OUT_OF_MOVES`, `TIMEOUT`, `DEADLOCK`, or None while the game continues."""
    if rules.check_win(state):
        return WON
    if get_moves_left(state) == 0:
        return OUT_OF_MOVES
    if state.time_left == 0:
        return TIMEOUT
    return DEADLOCK if rules.is_deadlock(state) else None


def get_time_left(state: State) -> float | None:
    return state.time_left


def get_progress(state: State) -> float:
    """Return the fraction by which the move lower bound has fallen since the initial board."""
    if rules.check_win(state):
        return 1
    initial_bound = get_state_lower_bound(rules.init(state.config))
    return max(0, 1 - max(1, get_state_lower_bound(state)) / max(1, initial_bound))


def get_scoring(initial_state: State, level: Json) -> Scoring:
    """Return the move limits for three stars (par + 10%) and two (par + 50%).

    Both are capped at `maxMoves`. A level with no `par` uses the length of its `solution`, or else
    an estimate.
    """
    par = parse_int(level.get("par"))
    target_moves = par or len(level.get("solution") or ())
    target_moves = target_moves or get_state_lower_bound(initial_state) * 5 // 4
    three_stars, two_stars = (
        target_moves + max(1, target_moves // 10),
        target_moves + max(3, target_moves // 2),
    )
    limit = initial_state.config.max_moves or two_stars
    return Scoring(
        False, par, min(three_stars, limit), min(two_stars, limit), get_state_lower_bound
    )


def get_state_lower_bound(state: State) -> int:
    """Return a lower bound on the moves that solve `state`."""
    if state.config.is_standard:
        return get_move_lower_bound(state.board, state.config.pours)
    from gameplay.ball_sort.solver.keyed import get_keyed_lower_bound

    return get_keyed_lower_bound(state.board, state.specs, state.locked, state.config.pours)


def get_help_text(state: State) -> tuple[str, int]:
    return "ball_sort.help", 0


def search(state: State, max_moves: int | None = None) -> Search:
    """Search for a short solution within both `max_moves` and the level's remaining moves."""
    limits = [limit for limit in (get_moves_left(state), max_moves) if limit is not None]
    limit, config = min(limits) if limits else None, state.config
    if config.is_standard:
        from gameplay.ball_sort.solver.search import search_board

        return search_board(state.board, config, limit)
    from gameplay.ball_sort.solver.keyed import search_keyed_board

    return search_keyed_board(state.board, state.specs, state.locked, config.pours, limit)


describe = rules.get_state


def needs_keyed_solver(level: Json) -> bool:
    """Return whether playing `level` imports `solver.keyed`. A dealt board never does."""
    return level.get("tubes") is not None and not rules.init(level).config.is_standard


def get_identity(level: Json) -> Json:
    """Implement `Game.get_identity`: a tube's keys follow its balls, except for `position`."""
    tubes = [
        tube["balls"]
        + [[key, tube[key]] for key in sorted(tube) if key not in ("balls", "position")]
        if isinstance(tube, dict)
        else tube
        for tube in level["tubes"]
    ]
    return level | {"tubes": tubes}
