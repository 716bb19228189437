"""Rates a level of any game: solvability, par, difficulty and trap moves.

Each function returns a `Task`. Run it to completion with `finish`, or in time slices with `within`.
A malformed level raises `InputError` at the task's first step.
"""

import time
from typing import Any, NamedTuple

from gameplay.core import registry
from gameplay.core.errors import InputError
from gameplay.core.puzzle import WON, Move, Search, SearchResult, Task
from gameplay.core.values import Json
from gameplay.design.players import (
    AVERAGE,
    DEFAULT_MARGIN,
    Rating,
    Skill,
    TimedPlayout,
    measure_rating,
)
from gameplay.design.studio import Options, get_studio, require_studio_field

_TRAP_YIELD_BUDGET = 500_000  # shared by all first moves of a level, which may be thousands
_DEFAULT_SECONDS_PER_MOVE = 1.0


class Traps(NamedTuple):
    moves: list[Move]  # the first moves after which the level is unsolvable
    undecided: list[Move]  # the first moves for which the search ran out of budget


def within[T](work: Task[T], seconds: float) -> T:
    """Run the task `work` for up to `seconds`, and return its result.

    Raises `TimeoutError` if it has not finished. Another call resumes it.
    """
    deadline = time.monotonic() + seconds
    try:
        while True:
            next(work)
            if time.monotonic() > deadline:
                raise TimeoutError
    except StopIteration as stop:
        result: T = stop.value
        return result


def verdict(level: Json, options: Options | None = None) -> Search:
    """Return whether `level` is solvable, and a solution. `Studio.judge` also reports errors."""
    analyzer = _create_analyzer(level, options)
    return (yield from analyzer.find_solution(analyzer.state))


def par(level: Json, options: Options | None = None) -> Task[int | None]:
    """Return the minimum move count, or None if there is no solution or it is not proved."""
    analyzer = _create_analyzer(level, options)
    if analyzer.studio.find_optimal_solution is None:
        solution = yield from analyzer.find_solution(analyzer.state)
        return len(solution.moves) if solution.solvable else None
    best = yield from analyzer.studio.find_optimal_solution(analyzer.state)
    return len(best.moves) if best.optimal else None


def difficulty(level: Json, options: Options | None = None) -> Task[float | None]:
    """Return the `difficulty` of `rate_level` for the average player."""
    rating = yield from rate_level(level, options)
    return rating.difficulty if rating else None


def rate_level(
    level: Json,
    options: Options | None = None,
    skill: Skill = AVERAGE,
    max_margin: float = DEFAULT_MARGIN,
) -> Task[Rating | None]:
    """Return how often a player of `skill` loses, or None if the game has no simulated player.

    Hidden information can steer the player past a mistake by luck. It cannot help a person, so the
    result is the higher of the ratings with and without it.
    """
    analyzer, ratings = _create_analyzer(level, options), []
    time_limit = registry.get_game(analyzer.game_id).puzzle.get_time_left(analyzer.state)
    uncovered_level = analyzer.studio.uncover_level(level)
    for version in [level] if uncovered_level == level else [level, uncovered_level]:
        if playout := (yield from _create_player(analyzer, version, options or {}, skill)):
            ratings.append((yield from measure_rating(playout, skill, time_limit, max_margin)))
    return max(ratings, key=lambda rating: rating.difficulty, default=None)


def traps(level: Json, options: Options | None = None) -> Task[Traps]:
    """Return the first moves that make `level` unsolvable: all of them, if it already is."""
    analyzer = _create_analyzer(level, options)
    list_moves = require_studio_field(analyzer.game_id, "list_moves", "finding traps")
    moves, result = list_moves(analyzer.state), Traps([], [])
    solution = yield from analyzer.find_solution(analyzer.state)
    if not solution.solvable:
        return Traps([], moves) if solution.solvable is None else Traps(moves, [])
    for move in moves:
        if move not in solution.moves[:1] and not analyzer.studio.is_safe_move(
            analyzer.state, move
        ):
            is_over_budget = analyzer.yield_count > _TRAP_YIELD_BUDGET
            move_result = (
                SearchResult(None)
                if is_over_budget
                else (yield from analyzer.find_solution_after(move))
            )
            if not move_result.solvable:
                (result.undecided if move_result.solvable is None else result.moves).append(move)
    return result


def is_trap(game: str, state: Any) -> Task[bool]:
    """Return whether `state` is solvable, but every move of the highest playout weight loses."""
    analyzer = _LevelAnalyzer(game, state)
    weighted_moves = require_studio_field(game, "get_weighted_moves", "finding a trap level")(state)
    max_weight = max((weight for _, weight in weighted_moves), default=0)
    for move, weight in weighted_moves:
        if (
            weight == max_weight
            and (yield from analyzer.find_solution_after(move)).solvable is not False
        ):
            return False
    return bool(weighted_moves and (yield from analyzer.find_solution(analyzer.state)).solvable)


def _create_analyzer(level: Json, options: Options | None) -> _LevelAnalyzer:
    game_id = registry.detect_game(level)
    if game_id is None:
        raise InputError("this is not a level of any game")
    return _LevelAnalyzer(
        game_id, registry.get_game(game_id).puzzle.create_state(level, dict(options or {}))
    )


def _create_player(
    analyzer: _LevelAnalyzer, level: Json, options: Options, skill: Skill
) -> Task[TimedPlayout | None]:
    """Return the game's player, or else its playout, timed by the length of a solution."""
    if analyzer.studio.create_player or skill != AVERAGE:
        create_player = require_studio_field(analyzer.game_id, "create_player", "a skill")
        player: TimedPlayout = create_player(level, options, skill)
        return player
    if analyzer.studio.create_playout is None:
        return None
    playout = analyzer.studio.create_playout(level, options)
    solution = yield from analyzer.find_solution(analyzer.state)
    return lambda rng: (playout(rng), len(solution.moves) * _DEFAULT_SECONDS_PER_MOVE)


class _LevelAnalyzer:
    """Runs a game's searches from one initial state, and counts their work."""

    def __init__(self, game_id: str, state: Any) -> None:
        self.game_id = game_id
        self.studio = get_studio(game_id)
        self.state = state
        self.yield_count = 0  # total over all searches
        self._puzzle = registry.get_game(game_id).puzzle

    def find_solution(self, state: Any) -> Search:
        search = (self.studio.find_solution or self._puzzle.search)(state)
        try:
            while True:
                yield next(search)
                self.yield_count += 1
        except StopIteration as stop:
            result: SearchResult = stop.value
            return result

    def find_solution_after(self, move: Move) -> Search:
        transition = self._puzzle.step(self.state, self._puzzle.convert_move_to_action(move))
        state = transition.state if transition else self.state
        if outcome := self._puzzle.get_outcome(state):
            return SearchResult(outcome == WON)
        return (yield from self.find_solution(state))
