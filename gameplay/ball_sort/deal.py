"""Deals solvable boards from a seed."""

from gameplay.ball_sort.board import Board
from gameplay.ball_sort.config import Config, Tubes
from gameplay.ball_sort.solver.search import search_board
from gameplay.core.errors import InputError
from gameplay.core.puzzle import finish
from gameplay.core.seeded_random import SeededRandom

_MAX_SHUFFLES = 16
_SEARCH_BUDGET = 1500  # positions per shuffle


def deal_tubes(config: Config) -> Tubes:
    """Return an unsorted board that is solvable within `config.max_moves`.

    Its colours are 0, 1, 2... If no shuffle is solved within the budget, the board is built by
    reverse play.
    """
    _validate_deal_config(config)
    rng = SeededRandom(config.seed)
    # With no limit both move rules solve the same boards, so a seed deals one board for both.
    search_config = config if config.max_moves else config._replace(pours=False)
    for _ in range(_MAX_SHUFFLES):
        board = _create_shuffled_board(config, rng)
        if finish(search_board(board, search_config, config.max_moves, _SEARCH_BUDGET)).moves:
            break
    else:
        board = create_reverse_played_board(config, rng, config.max_moves)
    return tuple(tuple(tube) for tube in board)


def _validate_deal_config(config: Config) -> None:
    """Raise `InputError` if every board of this size is already sorted or is unsolvable."""
    if config.capacity == 1:
        raise InputError("tubes that hold 1 ball are always sorted: raise tubeCapacity")
    if not config.empty_tubes:
        raise InputError("with no spare tube no ball can move: raise emptyTubeCount")


def _create_shuffled_board(config: Config, rng: SeededRandom) -> Board:
    """Return a randomly shuffled board, which may be unsolvable."""
    balls = list(range(config.color_count)) * config.capacity
    rng.shuffle(balls)
    return split_into_tubes(bytes(balls), config)


def split_into_tubes(balls: bytes, config: Config) -> Board:
    """Split `balls` into full tubes, and append `config.empty_tubes` empty ones."""
    capacity = config.capacity
    full_tubes = [balls[start : start + capacity] for start in range(0, len(balls), capacity)]
    return tuple(full_tubes + [b""] * config.empty_tubes)


def create_reverse_played_board(config: Config, rng: SeededRandom, max_moves: int | None) -> Board:
    """Return a board that is solvable within `max_moves`.

    Starts from a sorted board and plays moves in reverse, one colour at a time.
    """
    capacity = config.capacity
    colors = list(range(config.color_count))
    rng.shuffle(colors)
    tubes = [bytes([color]) * capacity for color in colors] + [b""]
    remaining_moves = capacity * len(colors) if max_moves is None else max_moves
    for source, color in enumerate(colors):
        # The last colour leaves its tube entirely, which becomes the empty tube.
        is_last = source == len(colors) - 1 or remaining_moves <= capacity
        if is_last:
            moved_count = capacity if source else min(capacity - 1, remaining_moves)
        else:
            moved_count = 1 + rng.randrange(min(capacity - 1, remaining_moves - capacity))
        for _ in range(moved_count):
            targets = [index for index, tube in enumerate(tubes) if len(tube) < capacity]
            tubes[targets[rng.randrange(len(targets))]] += bytes([color])
        tubes[source] = tubes[source][moved_count:]
        remaining_moves -= moved_count
        if is_last:
            break
    nonempty_tubes = [tube for tube in tubes if tube]
    rng.shuffle(nonempty_tubes)
    return tuple(nonempty_tubes + [b""] * (len(colors) + config.empty_tubes - len(nonempty_tubes)))
