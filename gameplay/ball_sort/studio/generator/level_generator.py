"""Generates Ball Sort levels."""

from collections.abc import Iterable
from functools import partial
from random import Random

from gameplay.ball_sort.board import Board, is_finished
from gameplay.ball_sort.config import MAX_MOVES, MAX_SECONDS, Config
from gameplay.ball_sort.deal import create_reverse_played_board, split_into_tubes
from gameplay.ball_sort.game import GAME
from gameplay.ball_sort.rules import init
from gameplay.ball_sort.solver.keyed import search_keyed_board
from gameplay.ball_sort.solver.search import search_board
from gameplay.ball_sort.studio.generator.keyed_board import (
    GIANT_FACTOR,
    KeyOptions,
    create_keyed_tubes,
)
from gameplay.ball_sort.studio.playout import create_playout
from gameplay.ball_sort.studio.validation.causes import MIN_SECONDS_PER_MOVE
from gameplay.ball_sort.studio.validation.judging import find_optimal_solution
from gameplay.ball_sort.studio.validation.keys import serialize_rules
from gameplay.core.colors import PALETTE
from gameplay.core.game import Option
from gameplay.core.puzzle import Move, finish
from gameplay.core.seeded_random import SeededRandom
from gameplay.core.values import Json
from gameplay.design.difficulty import generate_for_difficulty
from gameplay.design.options import create_option_error
from gameplay.design.rating import is_trap

_DEFAULT_COLOR_COUNT = 6
OPTIONS = (
    Option(
        "colors",
        None,
        f"Each colour fills one tube (default: {_DEFAULT_COLOR_COUNT}, or to suit a curve).",
        2,
        len(PALETTE),
        label="Colours",
    ),
    Option("capacity", 4, "Balls in a full tube.", 2, 8, label="Tube height"),
    Option("spare", 2, "Tubes that start empty.", 1, 8, label="Empty tubes"),
    Option("max-moves", None, "The most moves allowed.", 1, MAX_MOVES, label="Move limit"),
    Option("slack", None, "Sets the move limit to par and this many more.", 0, 1000),
    Option("pour", False, "A move pours the whole top run."),
    Option("hidden", False, "A ball is covered until it has been on top."),
    Option("locks", 0, "Tubes that start locked, by a count or a colour.", 0, len(PALETTE) - 2),
    Option("giant", False, "One colour fills a fixed bottle of twice the height."),
    Option("buffers", 0, "Extra glasses that hold one ball and must end empty.", 0, 8),
    Option("time", None, "A limit in seconds.", 1, MAX_SECONDS, label="Time limit"),
)

_MAX_SHUFFLES = 12
_SHUFFLE_BUDGET = 8000  # positions
_PAR_BUDGET = 300_000
_MAX_TRAP_SHUFFLES = 8
_TRAP_BALL_BUDGET = 60_000  # total balls to deal before the search for a trap level fails
_MAX_KEYED_SHUFFLES = 1000


def generate_level(options: Json, target_difficulty: float | None, seed: str) -> Json:
    """Return a valid level with `solution`, `difficulty` and, if it can be proved, `par`."""
    slack, limit, rng = options.get("slack"), options.get("max-moves"), Random(seed)
    if limit is not None and slack is not None:
        raise create_option_error("conflicting_options", "give {max-moves} or {slack}, not both")
    color_count = options["colors"] or _DEFAULT_COLOR_COUNT
    config = Config(color_count, options["capacity"], options["spare"], limit)
    config = config._replace(pours=bool(options.get("pour")), hidden=bool(options.get("hidden")))
    keys = KeyOptions(
        options.get("locks") or 0, bool(options.get("giant")), options.get("buffers") or 0
    )
    if keys.lock_count > config.color_count - 2:
        raise create_option_error(
            "too_many_locks", "two tubes must start unlocked: lower {locks}, or raise {colors}"
        )
    needs_trap = bool(options.get("trap"))
    create_candidate = (
        partial(_create_keyed_candidate, config, keys, needs_trap, slack, rng)
        if any(keys)
        else partial(
            _create_trap_candidate if needs_trap else _create_candidate, config, slack, rng
        )
    )
    level = add_par(generate_for_difficulty(create_candidate, create_playout, target_difficulty))
    if not options.get("time"):
        return level
    if options["time"] < len(level["solution"]) * MIN_SECONDS_PER_MOVE:
        raise create_option_error(
            "time_too_short", "nobody can make the moves that fast: raise {time}, or lower {colors}"
        )
    return {"levelTime": options["time"]} | level


def list_sizes(options: Json) -> list[Json]:
    """Return each colour count that a difficulty curve may use, unless `options` has one."""
    return [] if options["colors"] else [{"colors": count} for count in range(4, len(PALETTE) + 1)]


def add_par(level: Json) -> Json:
    """Return `level` with the shortest `solution` found, and a `par` if that is proved optimal."""
    if "par" in level:
        return level
    best = finish(find_optimal_solution(init(level), _PAR_BUDGET))
    par = {"par": len(best.moves)} if best.optimal else {}
    return level | par | {"solution": list(map(list, best.moves))}


def _create_candidate(config: Config, slack: int | None, rng: Random, hardness: float) -> Json:
    """Return a random solvable level. A higher `hardness`, up to 1, clusters fewer balls."""
    attempt = 0
    moves: tuple[Move, ...] = ()
    while not moves:
        if attempt < _MAX_SHUFFLES:
            board = _create_clustered_board(
                config, 1.3 * (0.7 - hardness) + max(0, attempt - 3) / 20, rng
            )
        else:  # few shuffles are solvable with one empty tube or a tight move limit
            board = create_reverse_played_board(
                config, SeededRandom(rng.getrandbits(32)), config.max_moves
            )
        if attempt >= 2 * _MAX_SHUFFLES or not _has_finished_tube(board, config):
            moves = _find_solution(board, config)
        attempt += 1
    return _create_level(map(list, board), config, slack)


def _create_trap_candidate(config: Config, slack: int | None, rng: Random, hardness: float) -> Json:
    """Return a level that satisfies `is_trap`, or raise `InputError` if none is found.

    One move rarely loses a board with two empty tubes, so later attempts distribute the free slots
    over all tubes.
    """
    for attempt in range(_TRAP_BALL_BUDGET // max(30, config.color_count * config.capacity)):
        board = _create_clustered_board(config, 1.3 * (0.7 - hardness) + attempt % 5 / 8, rng)
        if attempt >= _MAX_TRAP_SHUFFLES * (1 if config.empty_tubes > 1 else 20):
            board = _shuffle_tube_heights(board, config, rng)
        if not _has_finished_tube(board, config) and _find_solution(board, config):
            level = _create_level(map(list, board), config, slack)
            if finish(is_trap(GAME.id, init(level))):
                return level
    raise create_option_error(
        "trap_not_found", "no trap was found: raise {colors}, lower {spare}, or give {slack} 0"
    )


def _create_keyed_candidate(
    config: Config,
    keys: KeyOptions,
    needs_trap: bool,
    slack: int | None,
    rng: Random,
    hardness: float,
) -> Json:
    """Return a solvable level with `keys`, or raise `InputError` if none is found.

    Later attempts ignore `hardness`, since few shuffles are solvable with little free space, and
    then accept a tube that starts sorted.
    """
    colors = [*range(config.color_count), *[0] * (keys.has_giant * (GIANT_FACTOR - 1))]
    for attempt in range(_MAX_KEYED_SHUFFLES):
        cluster_probability = (
            1.3 * (0.7 - hardness) if attempt < _MAX_SHUFFLES else rng.uniform(0.2, 1.1)
        )
        balls = _shuffle_clusters(colors, config.capacity, cluster_probability, rng)
        tubes = create_keyed_tubes(balls, config, keys, rng)
        if needs_trap and attempt >= _MAX_SHUFFLES:
            _shuffle_plain_tube_heights(tubes, config, rng)
        state = init(_create_level(tubes, config, None))
        if sum(state.locked) < keys.lock_count or (
            attempt < _MAX_KEYED_SHUFFLES // 10 and _has_finished_tube(state.board, config)
        ):
            continue
        search = search_keyed_board(
            state.board, state.specs, state.locked, config.pours, config.max_moves, _SHUFFLE_BUDGET
        )
        if finish(search).moves:
            level = _create_level(tubes, config, slack)
            if not needs_trap or finish(is_trap(GAME.id, init(level))):
                return level
    if needs_trap:
        raise create_option_error(
            "trap_not_found", "no trap was found: lower {spare} or {buffers}, or give {slack} 0"
        )
    suggestion = "raise {max-moves}" if config.max_moves else "raise {spare}"
    raise create_option_error(
        "board_not_found",
        f"no solvable board was found: {suggestion}, or lower {{locks}} or {{colors}}",
    )


def _create_level(tubes: Iterable[object], config: Config, slack: int | None) -> Json:
    level = serialize_rules(config) | {"tubes": list(tubes)}
    if slack is None:
        return level
    level = add_par(level)
    return {"maxMoves": len(level["solution"]) + slack} | level


def _find_solution(board: Board, config: Config) -> tuple[Move, ...]:
    return finish(search_board(board, config, config.max_moves, _SHUFFLE_BUDGET)).moves


def _has_finished_tube(board: Board, config: Config) -> bool:
    return any(is_finished(tube, config.capacity) for tube in board)


def _create_clustered_board(config: Config, cluster_probability: float, rng: Random) -> Board:
    balls = _shuffle_clusters(range(config.color_count), config.capacity, cluster_probability, rng)
    return split_into_tubes(balls, config)


def _shuffle_clusters(
    colors: Iterable[int], capacity: int, cluster_probability: float, rng: Random
) -> bytes:
    """Shuffle `capacity` balls of each colour, keeping neighbours together at this probability."""
    clusters: list[bytes] = []
    for color in colors:
        for ball_index in range(capacity):
            joins_cluster = (
                ball_index
                and len(clusters[-1]) < capacity - 1
                and rng.random() < cluster_probability
            )
            clusters.append((clusters.pop() if joins_cluster else b"") + bytes([color]))
    rng.shuffle(clusters)
    return b"".join(clusters)


def _shuffle_plain_tube_heights(tubes: list[list[int] | Json], config: Config, rng: Random) -> None:
    """Apply `_shuffle_tube_heights` to those of `tubes` that have no keys."""
    plain = {index: bytes(tube) for index, tube in enumerate(tubes) if isinstance(tube, list)}
    config = config._replace(color_count=len(plain) - config.empty_tubes)
    for index, tube in zip(plain, _shuffle_tube_heights(tuple(plain.values()), config, rng)):
        tubes[index] = list(tube)


def _shuffle_tube_heights(board: Board, config: Config, rng: Random) -> Board:
    """Return `board` with the same ball order, split into tubes of random heights."""
    heights = [len(tube) for tube in board]
    for target in range(config.color_count + rng.randrange(2), len(board)):
        for _ in range(rng.randint(1, config.capacity - 1)):
            source = rng.choices(range(len(heights)), heights)[0]
            heights[source] -= 1
            heights[target] += 1
    balls = iter(b"".join(board))
    return tuple(bytes(next(balls) for _ in range(height)) for height in heights)
