"""The Ball Sort reducer, and the pure functions that it is built from."""

from collections.abc import Iterator
from typing import NamedTuple

from gameplay.ball_sort.board import (
    Board,
    Locks,
    Specs,
    apply_move,
    count_poured_balls,
    has_tube_rules,
    is_complete_tube,
    is_legal_move,
    is_standard_board,
    is_won,
    open_locks,
)
from gameplay.ball_sort.config import (
    MAX_COLORS,
    Ball,
    Config,
    Tubes,
    TubeSpec,
    get_color_key,
    parse_config,
)
from gameplay.core.errors import InputError
from gameplay.core.values import Json, format_value, parse_int, read_tick_seconds


class State(NamedTuple):
    tubes: Tubes
    board: Board  # the same balls, as indices into `colors`
    colors: tuple[str, ...]  # `get_color_key` of each colour, in order of first appearance
    config: Config  # `config.tubes` is the initial position
    covered: tuple[int, ...]  # per tube, how many balls from the bottom up are drawn as "?"
    specs: Specs
    locked: Locks
    time_left: float | None  # seconds
    moves: int = 0
    last_move_rejected: bool = False


class ValidMove(NamedTuple):
    from_tube: int
    to_tube: int
    ball: Ball


class MoveResult(NamedTuple):
    ball: Ball
    from_tube: int
    to_tube: int
    new_state: State
    count: int  # type: ignore[assignment]  # balls moved; shadows `tuple.count`
    opened: tuple[int, ...] = ()  # the indices of the tubes that the move unlocked


def init(config: Json | Config | None = None) -> State:
    """Return the initial state, with the config's `tubes` or else a solvable seeded deal."""
    parsed_config = (
        config if isinstance(config, Config) else parse_config({} if config is None else config)
    )
    tubes = parsed_config.tubes
    if tubes is None:
        # Imported lazily, because it loads the solver, which start-up does not need.
        from gameplay.ball_sort.deal import deal_tubes

        tubes = deal_tubes(parsed_config)
    colors: list[str] = []
    for color in parsed_config.colors:
        _register_color(colors, get_color_key(color))
    color_indices: dict[Ball, int] = {}
    for tube in tubes:
        for ball in tube:
            if ball not in color_indices:
                color_indices[ball] = _register_color(colors, get_color_key(ball))
    board = tuple(bytes([color_indices[ball] for ball in tube]) for tube in tubes)
    specs = parsed_config.specs or (TubeSpec(parsed_config.capacity),) * len(board)
    covered = tuple(
        min(_count_below_top(tube), len(tube) if parsed_config.hidden else spec.hidden_count)
        for tube, spec in zip(board, specs)
    )
    locked = tuple(spec.lock_count > 0 or spec.lock_color is not None for spec in specs)
    is_standard = is_standard_board(board, parsed_config.capacity) and not (
        parsed_config.specs and has_tube_rules(specs, locked, parsed_config.capacity)
    )
    return State(
        tubes,
        board,
        tuple(colors),
        parsed_config._replace(tubes=tubes, is_standard=is_standard),
        covered,
        specs,
        open_locks(board, specs, locked),
        parsed_config.time_limit,
    )


def dispatch(state: State, action: Json) -> State:
    """Return the state after `action`, of type `move`, `tick`, `reset`, `check` or `addTube`."""
    action_type = action.get("type")
    if action_type == "move":
        return try_move(state, parse_int(action.get("from")), parse_int(action.get("to")))[0]
    if action_type == "tick":
        return tick(state, read_tick_seconds(action))
    if action_type == "reset":
        return init(state.config)
    if action_type == "addTube":
        return add_tube(state)
    if action_type == "check":
        return state
    raise InputError(
        f"{format_value(action_type)} is not a Ball Sort action: "
        "use move, tick, reset, check or addTube"
    )


def get_state(state: State) -> Json:
    """Return `state` as plain JSON."""
    win, deadlock = check_win(state), is_deadlock(state)
    return {
        "tubes": [list(tube) for tube in state.tubes],
        "covered": list(state.covered),
        "locked": list(state.locked),
        "moves": state.moves,
        "timeLeft": state.time_left,
        "win": win,
        "deadlock": deadlock,
        "gameOver": deadlock or _has_ended(state),
        "lastMoveRejected": state.last_move_rejected,
    }


def is_valid_move(state: State, from_tube: int, to_tube: int) -> bool:
    """Return whether the move is legal. No move is legal once the game is over."""
    board = state.board
    return (
        0 <= from_tube < len(board)
        and 0 <= to_tube < len(board)
        and is_legal_move(board, state.specs, state.locked, from_tube, to_tube)
        and not _has_ended(state)
    )


def move_ball(state: State, from_tube: int, to_tube: int) -> MoveResult:
    """Move one ball, or pour the top run. Raises `ValueError` if the move is illegal."""
    if not is_valid_move(state, from_tube, to_tube):
        raise ValueError(f"no ball can move from tube {from_tube} to tube {to_tube}")
    config, board, specs = state.config, state.board, state.specs
    count = (
        count_poured_balls(board[from_tube], board[to_tube], specs[to_tube].capacity)
        if config.pours
        else 1
    )
    tubes = apply_move(state.tubes, from_tube, to_tube, count)
    board = apply_move(board, from_tube, to_tube, count)
    covered = list(state.covered)
    covered[from_tube] = min(covered[from_tube], _count_below_top(board[from_tube]))
    locked = open_locks(board, specs, state.locked)
    opened = tuple(index for index in range(len(board)) if locked[index] != state.locked[index])
    new_state = State(
        tubes,
        board,
        state.colors,
        config,
        tuple(covered),
        specs,
        locked,
        state.time_left,
        state.moves + 1,
    )
    return MoveResult(tubes[to_tube][-1], from_tube, to_tube, new_state, count, opened)


def try_move(
    state: State, source: int | None, target: int | None
) -> tuple[State, MoveResult | None]:
    """Return the next state and the `MoveResult`, which is None if the move is rejected."""
    if source is None or target is None or not is_valid_move(state, source, target):
        return state._replace(last_move_rejected=True), None
    result = move_ball(state, source, target)
    return result.new_state, result


def add_tube(state: State) -> State:
    """Return `state` with one more plain tube, or unchanged if the game has ended."""
    return state if _has_ended(state) else _append_empty_tubes(state, 1)


def tick(state: State, seconds: float) -> State:
    """Subtract `seconds` from the time left, unless there is no limit or the game is over."""
    if state.time_left is None or seconds <= 0 or _has_ended(state) or is_deadlock(state):
        return state
    # Rounded to microseconds, so that the error of many short frames does not accumulate.
    return state._replace(time_left=int(max(0, state.time_left - seconds) * 1e6 + 0.5) / 1e6)


def has_added_tube(state: State) -> bool:
    return len(state.tubes) > len(state.config.tubes or ())


def rewind(state: State, earlier: State) -> State:
    """Return `earlier` for undo, keeping the added tubes, revealed balls and time of `state`."""
    earlier = _append_empty_tubes(earlier, len(state.board) - len(earlier.board))
    covered = tuple(map(min, state.covered, earlier.covered))
    return earlier._replace(covered=covered, time_left=state.time_left)


def check_win(state: State) -> bool:
    """Return whether every tube is empty or complete."""
    return is_won(state.board, state.specs, state.locked)


def is_complete(state: State, index: int) -> bool:
    """Return whether tube `index` is unlocked, is no buffer, and is full of one colour."""
    return is_complete_tube(state.board[index], state.specs[index], state.locked[index])


def find_valid_moves(state: State) -> list[ValidMove]:
    """Return the legal moves, ordered by source and then by target."""
    if _has_ended(state):
        return []
    return [
        ValidMove(source, target, state.tubes[source][-1])
        for source, target in _iter_move_pairs(state)
    ]


def is_deadlock(state: State) -> bool:
    """Return whether the board is unsolved and no ball can move."""
    return not check_win(state) and not any(_iter_move_pairs(state))


def get_moves_left(state: State) -> int | None:
    """Return how many more moves `maxMoves` allows, or None if there is no limit."""
    limit = state.config.max_moves
    return None if limit is None else limit - state.moves


def _append_empty_tubes(state: State, count: int) -> State:
    return state._replace(
        tubes=state.tubes + ((),) * count,
        board=state.board + (b"",) * count,
        covered=state.covered + (0,) * count,
        specs=state.specs + (TubeSpec(state.config.capacity),) * count,
        locked=state.locked + (False,) * count,
        last_move_rejected=False,
    )


def _count_below_top(tube: bytes) -> int:
    return max(0, len(tube) - 1)


def _has_ended(state: State) -> bool:
    """Return whether the game is won, or out of moves or time. A deadlock can be resolved."""
    return get_moves_left(state) == 0 or state.time_left == 0 or check_win(state)


def _iter_move_pairs(state: State) -> Iterator[tuple[int, int]]:
    board, specs = state.board, state.specs
    targets = [index for index, tube in enumerate(board) if len(tube) < specs[index].capacity]
    return (
        (source, target)
        for source in range(len(board))
        for target in targets
        if is_legal_move(board, specs, state.locked, source, target)
    )


def _register_color(colors: list[str], color: str) -> int:
    """Return the index of `color` in `colors`, appending it if it is new."""
    if color not in colors:
        if len(colors) == MAX_COLORS:
            raise InputError(f"the tubes hold more colours than the limit of {MAX_COLORS}")
        colors.append(color)
    return colors.index(color)
