"""Random playouts of the casual player, who sees the free paths, and of players with a `Skill`.

With a tray, the player prefers the colours closest to a match. With passengers, it prefers the
front passenger's colour, then the blockers of a vehicle of that colour that is not hidden.
With lives, it sometimes taps a blocked path, with a probability that grows with the gap: the number
of cells before the blocker.
"""

from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from copy import copy
from functools import partial
from itertools import accumulate
from math import sqrt
from random import Random
from typing import NamedTuple, Self

from gameplay.arrow_pick.blocking import get_exit_lane, get_set_bits
from gameplay.arrow_pick.rules import State, count_paths_to_win
from gameplay.arrow_pick.studio.validation.judging import create_initial_state
from gameplay.arrow_pick.tray import MATCH_SIZE, Vehicle, park_vehicle
from gameplay.core.values import Json
from gameplay.design.difficulty import Playout
from gameplay.design.editing import update_keys
from gameplay.design.players import Skill, TimedPlayout, choose_move
from gameplay.design.studio import Options

# A free path's weight, indexed by how many of its colour are free or in the tray, itself included.
_WEIGHT_BY_VISIBLE_COUNT = (0, 1, 6, 60)
# Relative to a weight of 1 for a free path, a blocked path has this weight for each cell of its
# gap, up to `_MAX_GAP` cells.
_MISTAKE_WEIGHT_PER_CELL = 0.008
_MAX_GAP = 4
# With passengers, the weights of a free vehicle, relative to 1 for one with no evident use.
_FRONT_COLOR_WEIGHT = 600
_BLOCKER_WEIGHT = 60  # divided by the square of the number of blockers
_UPCOMING_COLOR_WEIGHT = 6
_VISIBLE_PASSENGER_COUNT = 12
# The duration of a move: a tap, a search that grows with the square root of the paths for each free
# one and, with a tray, the choice of a colour.
_TAP_SECONDS, _SEARCH_SECONDS, _DECISION_SECONDS = 0.4, 0.25, 0.6

type _Tray = _TrayModel | _QueueModel


class _Position(NamedTuple):
    """The mutable state of one playout."""

    free: list[int]
    blocker_counts: list[int]
    tray: _Tray | None


def create_playout(level: Json, options: Options | None = None) -> Playout:
    """Return a function that plays `level` once and returns whether it won. Time is ignored."""
    playout = _Playout(create_initial_state(level, options))
    return lambda rng: playout.play(None, rng)[0]


def create_player(level: Json, options: Options, skill: Skill) -> TimedPlayout:
    """Return a function that plays `level` once with `skill`."""
    return partial(_Playout(create_initial_state(level, options)).play, skill)


def uncover_level(level: Json) -> Json:
    """Return `level` without the `hidden` keys of its paths."""
    paths = [
        update_keys(path, hidden=None) if isinstance(path, dict) else path
        for path in level.get("arrows") or ()
    ]
    return level | {"arrows": paths} if paths else level


def get_weighted_moves(state: State) -> list[tuple[int, float]]:
    """Return (path, weight) for each possible tap. With lives, blocked paths are included."""
    free, paths = get_set_bits(state.free), state.level.paths
    tray_counts = Counter(state.tray)
    visible_counts = tray_counts + Counter(paths[path].color for path in free)
    weights: dict[int, float] = dict.fromkeys(free, 1)
    if state.level.passengers is not None:
        model = _QueueModel(state, _count_blockers(state))
        weights = dict(zip(free, model.get_weights(free)))
    elif state.level.has_tray:
        for path in free:
            color = str(paths[path].color)
            weight = _WEIGHT_BY_VISIBLE_COUNT[min(MATCH_SIZE, visible_counts[color])]
            weights[path] = weight << tray_counts[color]
    for path in get_set_bits(state.remaining ^ state.free ^ state.frozen) if state.lives else ():
        gap = next(
            gap for blocker, gap in _get_blocker_gaps(state, path) if state.remaining >> blocker & 1
        )
        weights[path] = _MISTAKE_WEIGHT_PER_CELL * gap
    return [(path, weight) for path, weight in weights.items() if weight]


class _TrayModel:
    """The tray's contents during one playout, and the resulting weight of each colour."""

    def __init__(self, colors: list[int], color_count: int, free: list[int]) -> None:
        self.car_count = 0
        self._colors = colors
        self._tray_counts = [0] * color_count
        # by colour, the free paths plus the cars in the tray
        self._visible_counts = [0] * color_count
        self._weights = [0] * color_count
        for path in free:
            self.on_path_freed(path)

    def on_path_freed(self, path: int) -> None:
        color = self._colors[path]
        visible_count = self._visible_counts[color] = self._visible_counts[color] + 1
        self._weights[color] = (
            _WEIGHT_BY_VISIBLE_COUNT[visible_count if visible_count < MATCH_SIZE else MATCH_SIZE]
            << self._tray_counts[color]
        )

    def copy(self, blocker_counts: list[int]) -> Self:
        clone = copy(self)
        clone._tray_counts, clone._visible_counts = self._tray_counts[:], self._visible_counts[:]
        clone._weights = self._weights[:]
        return clone

    def get_weights(self, free: list[int]) -> list[float]:
        colors, weights = self._colors, self._weights
        return [weights[colors[path]] for path in free]

    def park(self, path: int) -> None:
        color, weights = self._colors[path], self._weights
        self._tray_counts[color] += 1
        self.car_count += 1
        weights[color] <<= 1
        if self._tray_counts[color] == MATCH_SIZE:
            self._tray_counts[color] = 0
            self._visible_counts[color] -= MATCH_SIZE
            self.car_count -= MATCH_SIZE
            weights[color] = _WEIGHT_BY_VISIBLE_COUNT[min(MATCH_SIZE, self._visible_counts[color])]


class _QueueModel:
    """The parked vehicles and the queue during one playout, which updates `blocker_counts`."""

    def __init__(self, state: State, blocker_counts: list[int]) -> None:
        self.car_count = len(state.vehicles)
        self._state = state
        self._blocker_counts = blocker_counts
        self._vehicles: tuple[Vehicle, ...] = state.vehicles
        self._boarded_count = state.boarded_count

    def get_weights(self, free: list[int]) -> list[float]:
        state, start = self._state, self._boarded_count
        paths, covered = state.level.paths, state.covered
        visible = (state.level.passengers or ())[start : start + _VISIBLE_PASSENGER_COUNT]
        front_color = visible[0] if visible else None
        upcoming_colors = set(visible).difference(vehicle.color for vehicle in self._vehicles)
        weights = []
        for path in free:
            color = paths[path].color
            weight: float = _UPCOMING_COLOR_WEIGHT if color in upcoming_colors else 1
            for dependent in state.blocking.dependents[path]:
                if paths[dependent].color == front_color and not covered >> dependent & 1:
                    weight += _BLOCKER_WEIGHT / self._blocker_counts[dependent] ** 2
            weights.append(_FRONT_COLOR_WEIGHT if color == front_color else weight)
        return weights

    def copy(self, blocker_counts: list[int]) -> Self:
        clone = copy(self)
        clone._blocker_counts = blocker_counts
        return clone

    def park(self, path: int) -> None:
        level = self._state.level
        if color := level.paths[path].color:
            parking = park_vehicle(level, self._vehicles, self._boarded_count, path, color)
            self._vehicles, self.car_count = parking.vehicles, len(parking.vehicles)
            self._boarded_count += sum(boarding.passenger_count for boarding in parking.boardings)


class _MistakeModel:
    """The probability of tapping each blocked path during one playout."""

    def __init__(
        self, gaps: list[list[tuple[int, int]]], lives: int, frozen: int, weight_per_cell: float
    ) -> None:
        self._weight_per_cell = weight_per_cell
        self._gaps = gaps
        self._lives = lives
        self._exited: set[int] = set()
        self._nearest_gaps = [path_gaps[0][1] if path_gaps else 0 for path_gaps in gaps]
        self._frozen = set(get_set_bits(frozen))  # a tap on one of these costs no life
        for path in self._frozen:
            self._nearest_gaps[path] = 0
        self._total_gap = sum(self._nearest_gaps)

    def simulate_mistakes(self, free_count: int, rng: Random) -> bool:
        """Sample taps until one hits a free path. Return False if the lives run out first."""
        gaps, total_gap = self._nearest_gaps, self._total_gap
        while rng.random() * (free_count + self._weight_per_cell * total_gap) > free_count:
            self._lives -= 1
            if not self._lives:
                return False
            mistaken_path = rng.choices(range(len(gaps)), gaps)[0]
            total_gap -= gaps[mistaken_path]
            gaps = [0 if path == mistaken_path else gap for path, gap in enumerate(gaps)]
        return True

    def on_path_exited(
        self, exited_path: int, affected_paths: list[int], thawed: Sequence[int]
    ) -> None:
        exited = self._exited
        exited.add(exited_path)
        self._frozen.difference_update(thawed)
        for path in affected_paths:
            if path in self._frozen:
                continue
            nearest_gap = 0
            for blocker, gap in self._gaps[path]:
                if blocker not in exited:
                    nearest_gap = gap
                    break
            self._total_gap += nearest_gap - self._nearest_gaps[path]
            self._nearest_gaps[path] = nearest_gap


class _Playout:
    def __init__(self, state: State) -> None:
        self._state = state
        self._free = get_set_bits(state.free)
        self._blocker_counts = _count_blockers(state)
        self._thawed_by_exit_count: dict[int, list[int]] = {}
        for path in get_set_bits(state.frozen):
            self._thawed_by_exit_count.setdefault(state.level.paths[path].frozen, []).append(path)
        self._required_exits = count_paths_to_win(state)
        self._can_win_with_cars = state.segments_mode == self._required_exits
        color_ids: dict[str | None, int] = {}
        self._colors = [
            color_ids.setdefault(path.color, len(color_ids)) for path in state.level.paths
        ]
        self._color_count = len(color_ids)
        self._gaps = (
            [_get_blocker_gaps(state, path) for path in range(len(self._colors))]
            if state.lives
            else []
        )

    def play(self, skill: Skill | None, rng: Random) -> tuple[bool, float]:
        """Play a game; return whether it was won, and its seconds. No `skill`: casual, untimed."""
        state, free, blocker_counts = self._state, self._free[:], self._blocker_counts[:]
        tray: _Tray | None = None
        if state.level.passengers is not None:
            tray = _QueueModel(state, blocker_counts)
        elif state.level.has_tray:
            tray = _TrayModel(self._colors, self._color_count, free)
        position, seconds, mistakes = _Position(free, blocker_counts, tray), 0.0, None
        if state.lives:
            weight = _MISTAKE_WEIGHT_PER_CELL * (skill.mistake_factor if skill else 1)
            mistakes = _MistakeModel(self._gaps, state.lives, state.frozen, weight)
        for exit_count in range(1, self._required_exits + 1):
            if not free or (tray and tray.car_count >= state.level.tray_capacity):
                return False, seconds
            if mistakes and not mistakes.simulate_mistakes(len(free), rng):
                return False, seconds
            if skill:
                paths_per_free_path = (len(blocker_counts) - exit_count) / len(free)
                seconds += _TAP_SECONDS + _SEARCH_SECONDS * sqrt(paths_per_free_path)
            if tray is None:
                index = int(len(free) * rng.random())
            elif skill is None:
                cumulative_weights = list(accumulate(tray.get_weights(free)))
                index = bisect(cumulative_weights, rng.random() * cumulative_weights[-1])
            else:
                is_losing = partial(self._is_losing, position, exit_count, skill.lookahead)
                index = choose_move(tray.get_weights(free), is_losing, skill, rng)
                seconds += _DECISION_SECONDS
            self._exit_path(position, index, exit_count, mistakes)
        return self._can_win_with_cars or not (tray and tray.car_count), seconds

    def _is_losing(self, position: _Position, exit_count: int, lookahead: int, index: int) -> bool:
        """Return whether `index`, then each most tempting path, loses within `lookahead` moves.

        The simulation stops at a path whose colour was covered.
        """
        state = self._state
        if not position.tray or position.tray.car_count + lookahead < state.level.tray_capacity:
            return False
        free, blocker_counts = position.free[:], position.blocker_counts[:]
        tray = position.tray.copy(blocker_counts)
        position = _Position(free, blocker_counts, tray)
        for count in range(exit_count, min(exit_count + lookahead, self._required_exits)):
            known_count = len(free) - 1
            self._exit_path(position, index, count, None)
            if not free or tray.car_count >= state.level.tray_capacity:
                return True
            if any(state.covered >> path & 1 for path in free[known_count:]):
                break
            weights = tray.get_weights(free)
            index = weights.index(max(weights))
        return False

    def _exit_path(
        self, position: _Position, index: int, exit_count: int, mistakes: _MistakeModel | None
    ) -> None:
        """Update `position` for the exit of `free[index]`, which is exit number `exit_count`."""
        free, blocker_counts, tray = position
        exited_path = free.pop(index)
        if tray:
            tray.park(exited_path)
        affected_paths = self._state.blocking.dependents[exited_path]
        thawed = self._thawed_by_exit_count.get(exit_count, ())
        if thawed:
            affected_paths = [*affected_paths, *thawed]
        if mistakes:
            mistakes.on_path_exited(exited_path, affected_paths, thawed)
        for path in affected_paths:
            blocker_counts[path] -= 1
            if not blocker_counts[path]:
                free.append(path)
                if isinstance(tray, _TrayModel):
                    tray.on_path_freed(path)


def _count_blockers(state: State) -> list[int]:
    """Return the number of remaining blockers of each path. Its ice counts as one more."""
    return [
        sum(state.remaining >> blocker & 1 for blocker in blockers) + (state.frozen >> path & 1)
        for path, blockers in enumerate(state.blocking.blockers)
    ]


def _get_blocker_gaps(state: State, index: int) -> list[tuple[int, int]]:
    """Return (blocker, gap) pairs for path `index`, nearest first. A gap is at most `_MAX_GAP`."""
    blockers, gaps = state.blocking.blockers[index], dict[int, int]()
    for gap, cell in enumerate(get_exit_lane(state.level, state.level.paths[index])):
        if len(gaps) == len(blockers):
            break
        for owner in state.blocking.owners[cell]:
            if owner != index:
                gaps.setdefault(owner, min(gap, _MAX_GAP))
    return list(gaps.items())
