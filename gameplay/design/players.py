"""The simulated players that rate a level, and the statistics of their games."""

from collections.abc import Callable, Sequence
from math import log, sqrt
from random import Random
from statistics import NormalDist
from typing import NamedTuple

from gameplay.core.puzzle import Task


class Skill(NamedTuple):
    name: str
    lookahead: int  # the moves that the player simulates, to reject a move that loses
    lookahead_rate: float  # the fraction of its moves for which it does so
    memory: int  # the most moves that the player compares; any others are overlooked
    time_factor: float  # multiplies the duration of a game
    mistake_factor: float  # multiplies the rate of taps that cost a life


NOVICE = Skill("novice", 0, 0, 4, 1.5, 2)
AVERAGE = Skill("average", 1, 0.4, 8, 1, 1)
EXPERT = Skill("expert", 6, 1, 24, 0.6, 0.4)
SKILLS = {skill.name: skill for skill in (NOVICE, AVERAGE, EXPERT)}

# Plays a level once, with no clock. Returns whether it won, and the seconds that the game takes at
# a `time_factor` of 1.
type TimedPlayout = Callable[[Random], tuple[bool, float]]

DEFAULT_MARGIN = 0.02
_Z_SCORE = 1.96  # 95% confidence
_BATCH_SIZE = 50  # games between checks of the margin
# Of simulated play. It bounds the work on a very large board, which gets a wider margin.
_SECONDS_BUDGET = 300_000
_LOG_TIME_DISTRIBUTION = NormalDist(0, 0.25)  # of one game's duration, relative to the median


class Rating(NamedTuple):
    skill: str
    difficulty: float  # the fraction of games that are lost
    margin: float  # the sampling error of `difficulty`, at 95% confidence
    expected_attempts: float | None  # the mean number of games up to a win; None if none was won
    game_count: int


def choose_move(
    weights: Sequence[float], is_losing: Callable[[int], bool], skill: Skill, rng: Random
) -> int:
    """Return an index into `weights`: a weighted choice among the moves that the player notices.

    With lookahead, a move for which `is_losing` is true is played only if that is true of all.
    """
    indices = list(range(len(weights)))
    if len(indices) > skill.memory:
        indices = rng.sample(indices, skill.memory)
    if len(indices) == 1:
        return indices[0]
    is_looking_ahead, rejected_indices = rng.random() < skill.lookahead_rate, []
    while indices:
        (index,) = rng.choices(indices, [weights[index] for index in indices])
        if not (is_looking_ahead and is_losing(index)):
            return index
        indices.remove(index)
        rejected_indices.append(index)
    return rejected_indices[0]


def measure_rating(
    playout: TimedPlayout,
    skill: Skill,
    time_limit: float | None,
    max_margin: float,
) -> Task[Rating]:
    """Play until the margin is at most `max_margin`, or the games exceed `_SECONDS_BUDGET`.

    Game N has the same seed on every level, so that similar levels have similar sampling errors.
    """
    win_total, total_seconds, game_count, margin = 0.0, 0.0, 0, 1.0
    while margin > max_margin and total_seconds < _SECONDS_BUDGET:
        for seed in range(game_count, game_count + _BATCH_SIZE):
            is_won, seconds = playout(Random(seed))
            win_total += is_won * _get_in_time_probability(seconds * skill.time_factor, time_limit)
            total_seconds += seconds
            yield
        game_count += _BATCH_SIZE
        margin = _compute_margin(win_total / game_count, game_count)
    win_rate = round(win_total / game_count, 3)
    expected_attempts = round(1 / win_rate, 1) if win_rate else None
    return Rating(
        skill.name, round(1.0 - win_rate, 3), round(margin, 3), expected_attempts, game_count
    )


def _get_in_time_probability(seconds: float, time_limit: float | None) -> float:
    """Return the probability that a game of median duration `seconds` ends within `time_limit`."""
    if not (time_limit and seconds):
        return 1
    return _LOG_TIME_DISTRIBUTION.cdf(log(time_limit) - log(seconds))


def _compute_margin(fraction: float, count: int) -> float:
    """Return the distance from `fraction` to the farther end of its Wilson score interval."""
    shift = _Z_SCORE**2 / count
    half_width = sqrt(shift * fraction * (1 - fraction) + shift**2 / 4)
    return (half_width + shift * abs(0.5 - fraction)) / (1 + shift)
