"""The board representation, and the move rules that the reducer and every search share.

A *run* is a maximal sequence of adjacent balls of one colour in a tube.
"""

from typing import Any

from gameplay.ball_sort.config import Config, TubeSpec

# One `bytes` per tube, bottom to top, with one colour index per ball.
type Board = tuple[bytes, ...]
type Specs = tuple[TubeSpec, ...]  # one for each tube of a board
type Locks = tuple[bool, ...]  # whether each tube of a board is locked


def can_move(source: bytes, target: bytes, capacity: int) -> bool:
    """Return whether the top ball of tube `source` can move onto tube `target`."""
    return bool(source) and len(target) < capacity and (not target or target[-1] == source[-1])


def is_legal_move(board: Board, specs: Specs, locked: Locks, source: int, target: int) -> bool:
    """Return whether the top ball of index `source` can move to `target`, under every tube key."""
    spec = specs[target]
    return (
        source != target
        and can_move(board[source], board[target], spec.capacity)
        and not (locked[source] or locked[target] or specs[source].is_receive_only)
        and spec.only_color in (None, board[source][-1])
    )


def count_moved_balls(source: bytes, target: bytes, config: Config) -> int:
    """Return the ball count of a legal move: 1, or for a pour as much of the top run as fits."""
    return count_poured_balls(source, target, config.capacity) if config.pours else 1


def count_poured_balls(source: bytes, target: bytes, target_capacity: int) -> int:
    """Return how much of the top run of `source` fits in `target`."""
    return min(get_top_run_size(source), target_capacity - len(target))


def apply_move(
    tubes: tuple[Any, ...], source: int, target: int, ball_count: int = 1
) -> tuple[Any, ...]:
    """Return `tubes` with the top `ball_count` balls of index `source` moved to `target`.

    A tube is `bytes` or a tuple of raw colours. The move is not validated.
    """
    new_tubes = list(tubes)
    new_tubes[target] = tubes[target] + tubes[source][-ball_count:]
    new_tubes[source] = tubes[source][:-ball_count]
    return tuple(new_tubes)


def is_finished(tube: bytes, capacity: int) -> bool:
    """Return whether `tube` is full and has one colour."""
    return len(tube) == capacity and tube == tube[:1] * capacity


def is_complete_tube(tube: bytes, spec: TubeSpec, is_locked: bool) -> bool:
    """Return whether `tube` is unlocked, is no buffer, and is full of one colour."""
    return not is_locked and not spec.is_buffer and is_finished(tube, spec.capacity)


def is_won(board: Board, specs: Specs, locked: Locks) -> bool:
    """Return whether every tube is empty or complete."""
    return all(
        not tube or is_complete_tube(tube, specs[index], locked[index])
        for index, tube in enumerate(board)
    )


def open_locks(board: Board, specs: Specs, locked: Locks) -> Locks:
    """Return `locked` without the locks that `board` opens. One lock may open another."""
    while True in locked:
        colors = [
            tube[0]
            for index, tube in enumerate(board)
            if is_complete_tube(tube, specs[index], locked[index])
        ]
        remaining = tuple(
            is_locked and (len(colors) < spec.lock_count or spec.lock_color not in colors + [None])
            for spec, is_locked in zip(specs, locked)
        )
        if remaining == locked:
            break
        locked = remaining
    return locked


def has_tube_rules(specs: Specs, locked: Locks, capacity: int) -> bool:
    """Return whether any tube moves balls differently from a plain one of `capacity`."""
    return True in locked or any(
        spec.capacity != capacity
        or spec.is_buffer
        or spec.is_receive_only
        or spec.only_color is not None
        for spec in specs
    )


def get_top_run_size(tube: bytes) -> int:
    return len(tube) - len(tube.rstrip(tube[-1:]))


def get_bottom_run_size(tube: bytes) -> int:
    return len(tube) - len(tube.lstrip(tube[:1]))


def list_runs(tube: bytes) -> list[tuple[int, int, int]]:
    """Return `(colour, offset from the bottom, size)` for each run of `tube`, bottom first."""
    runs, offset = [], 0
    while offset < len(tube):
        size = get_bottom_run_size(tube[offset:])
        runs.append((tube[offset], offset, size))
        offset += size
    return runs


def get_move_lower_bound(board: Board, is_pour_rule: bool) -> int:
    """Return a lower bound on the moves that solve `board`.

    Every run must move, except at most one bottom run per colour.
    """
    max_savings: dict[int, int] = {}
    total_moves = 0
    for tube in board:
        for color, offset, size in list_runs(tube):
            move_count = 1 if is_pour_rule else size
            total_moves += move_count
            if not offset:
                max_savings[color] = max(max_savings.get(color, 0), move_count)
    return total_moves - sum(max_savings.values())


def is_standard_board(board: Board, capacity: int) -> bool:
    """Return whether colours are 0, 1, 2... with `capacity` balls each and no tube is overfull."""
    balls = sorted(b"".join(board))
    expected = [color for color in range(len(balls) // capacity) for _ in range(capacity)]
    return balls == expected and all(len(tube) <= capacity for tube in board)
