"""Weighted random playouts of the casual player and of players with a `Skill`."""

from collections.abc import Callable
from functools import lru_cache, partial
from random import Random
from typing import NamedTuple

from gameplay.ball_sort.board import (
    Board,
    Locks,
    Specs,
    count_poured_balls,
    is_complete_tube,
    is_finished,
    is_won,
    open_locks,
)
from gameplay.ball_sort.rules import State, init, is_valid_move
from gameplay.ball_sort.solver.keyed import find_final_colors
from gameplay.core.puzzle import Move
from gameplay.core.values import Json
from gameplay.design.difficulty import Playout
from gameplay.design.editing import update_keys
from gameplay.design.players import Skill, TimedPlayout, choose_move
from gameplay.design.studio import Options

# Weights for moving a top run: onto a single-colour tube, onto a mixed tube, into an empty tube, or
# off the bottom of a tube to free that tube.
_SINGLE_COLOR_WEIGHT, _MIXED_TUBE_WEIGHT, _EMPTY_TUBE_WEIGHT, _FREE_TUBE_WEIGHT = 24, 4, 1, 2
_DECISION_SECONDS, _MOVE_SECONDS = 1.0, 0.8  # for each choice, and for each move in it
_POSITION_CACHE_SIZE = 20_000

type _Covered = tuple[int, ...]  # as `State.covered`
type _Position = tuple[Board, _Covered, Locks]
# (balls below the run, free slots above it, tube index)
type _TopRun = tuple[int, int, int]


class _Choice(NamedTuple):
    source: int
    offset: int  # the number of balls to leave in the source
    targets: list[int]  # in fill order
    weight: int


# Returns the choices for (tubes, covered counts, locks).
type _Policy = Callable[[Board, _Covered, Locks], list[_Choice]]


def create_playout(level: Json, options: Options | None = None) -> Playout:
    """Return a function that plays `level` once as the casual player."""
    state = init(level)
    return partial(_run_playout, state, _create_policy(state))


def create_player(level: Json, options: Options, skill: Skill) -> TimedPlayout:
    """Return a function that plays `level` once with `skill`."""
    return _Player(init(level), skill).play


def uncover_level(level: Json) -> Json:
    """Return `level` without its `hidden` keys."""
    level = update_keys(level, hidden=None)
    if not level.get("tubes"):
        return level
    tubes = level["tubes"]
    return level | {
        "tubes": [
            update_keys(tube, hidden=None) if isinstance(tube, dict) else tube for tube in tubes
        ]
    }


def get_weighted_moves(state: State) -> list[tuple[Move, float]]:
    """Return the first move of each of the casual player's choices, with its weight."""
    board, specs = state.board, state.specs
    moves: list[tuple[Move, float]] = []
    for choice in _create_policy(state)(board, state.covered, state.locked):
        target = next(
            index for index in choice.targets if len(board[index]) < specs[index].capacity
        )
        if is_valid_move(state, choice.source, target):
            moves.append(((choice.source, target), choice.weight))
    return moves


def _create_policy(state: State) -> _Policy:
    if state.config.is_standard:
        return lambda tubes, covered, locked: _list_choices(tubes, covered, state.config.capacity)
    return _KeyedPolicy(state.specs, find_final_colors(state.board, state.specs)).list_choices


def _run_playout(state: State, list_choices: _Policy, rng: Random) -> bool:
    """Play random choices until none is left, and return whether the level was won."""
    position, total_move_count = (state.board, state.covered, state.locked), 0
    while choices := list_choices(*position):
        (choice,) = rng.choices(choices, [choice.weight for choice in choices])
        position, move_count = _apply_choice(state, position, choice)
        total_move_count += move_count
    return _is_won_within_limit(state, position, total_move_count)


class _Player:
    """Plays one level with a skill. Its games share many positions, so it caches their analysis."""

    def __init__(self, state: State, skill: Skill) -> None:
        self._state, self._skill = state, skill
        self._list_choices = lru_cache(_POSITION_CACHE_SIZE)(_create_policy(state))
        self._get_successor = lru_cache(_POSITION_CACHE_SIZE)(self._compute_successor)

    def play(self, rng: Random) -> tuple[bool, float]:
        state, total_move_count, seconds = self._state, 0, 0.0
        position = (state.board, state.covered, state.locked)
        while choices := self._list_choices(*position):
            weights = [choice.weight for choice in choices]
            index = choose_move(weights, partial(self._is_losing, position), self._skill, rng)
            position, move_count = self._get_successor(position, index)
            total_move_count += move_count
            seconds += _DECISION_SECONDS + _MOVE_SECONDS * move_count
        return _is_won_within_limit(state, position, total_move_count), seconds

    def _compute_successor(self, position: _Position, index: int) -> tuple[_Position, int]:
        return _apply_choice(self._state, position, self._list_choices(*position)[index])

    def _is_losing(self, position: _Position, index: int) -> bool:
        """Return whether choice `index`, then each most tempting one, loses within the lookahead.

        The simulation stops at a ball that was covered.
        """
        initial_covered = position[1]
        for _ in range(self._skill.lookahead):
            position, _ = self._get_successor(position, index)
            board, covered, locked = position
            if covered != initial_covered:
                break
            weights = [choice.weight for choice in self._list_choices(*position)]
            if not weights:
                return not is_won(board, self._state.specs, locked)
            index = weights.index(max(weights))
        return False


def _apply_choice(state: State, position: _Position, choice: _Choice) -> tuple[_Position, int]:
    """Return the position after `choice`, and its move count under the rules of `state`."""
    (board, covered, locked), (source, offset, targets, _) = position, choice
    tubes, specs, is_pour_rule, move_count = list(board), state.specs, state.config.pours, 0
    for target in targets:
        capacity = specs[target].capacity
        ball_count = min(len(tubes[source]) - offset, capacity - len(tubes[target]))
        if ball_count > 0:
            if is_pour_rule:
                ball_count = count_poured_balls(tubes[source], tubes[target], capacity)
            tubes[target] += tubes[source][-ball_count:]
            tubes[source] = tubes[source][:-ball_count]
            move_count += 1 if is_pour_rule else ball_count
            if True in locked:
                locked = open_locks(tuple(tubes), specs, locked)
    if covered[source]:
        covered_count = min(covered[source], max(0, len(tubes[source]) - 1))
        covered = (*covered[:source], covered_count, *covered[source + 1 :])
    return (tuple(tubes), covered, locked), move_count


def _is_won_within_limit(state: State, position: _Position, move_count: int) -> bool:
    (board, _, locked), limit = position, state.config.max_moves
    return is_won(board, state.specs, locked) and (limit is None or move_count <= limit)


def _list_choices(tubes: Board, covered: _Covered, capacity: int) -> list[_Choice]:
    """Return a choice for each top run whose visible part can leave its tube entirely."""
    top_runs_by_color: dict[int, list[_TopRun]] = {}
    for index, tube in enumerate(tubes):
        if tube:
            offset = len(tube.rstrip(tube[-1:]))
            # A finished tube is drawn with every ball revealed.
            if covered[index] > offset and not is_finished(tube, capacity):
                offset = covered[index]
            top_runs_by_color.setdefault(tube[-1], []).append((offset, capacity - len(tube), index))
    empty_index = tubes.index(b"") if b"" in tubes else None
    choices = []
    for top_runs in top_runs_by_color.values():
        if len(top_runs) > 1 or empty_index is not None:
            choices += _list_color_choices(tuple(top_runs), empty_index, capacity)
    return choices


@lru_cache(maxsize=4096)
def _list_color_choices(
    top_runs: tuple[_TopRun, ...], empty_index: int | None, capacity: int
) -> list[_Choice]:
    """Return the choices for one colour's `top_runs`. Cached, since a move changes few colours."""
    runs, choices = sorted(top_runs), []
    free_slots = sum([max(0, free_slots) for _, free_slots, _ in runs])
    for offset, source_free_slots, source in runs:
        if free_slots - max(0, source_free_slots) >= capacity - source_free_slots - offset:
            other_runs = [run for run in runs if run[2] != source]
            is_onto_single_color = not other_runs[0][0] and source != runs[0][2]
            weight = (
                _SINGLE_COLOR_WEIGHT
                if is_onto_single_color
                else _MIXED_TUBE_WEIGHT
                if offset
                else _FREE_TUBE_WEIGHT
            )
            choices.append(_Choice(source, offset, [run[2] for run in other_runs], weight))
        elif offset and empty_index is not None:
            choices.append(
                _Choice(source, offset, [empty_index], _EMPTY_TUBE_WEIGHT * len(runs) ** 2)
            )
    return choices


class _KeyedPolicy:
    """The same player on a board with tube keys, or with a colour that fills several tubes.

    A tube is a *home* of the colours that it may hold at a win, and is *reserved* if it has
    `onlyColor` or `receiveOnly`. A playout ends, because every choice uncovers a ball, adds to a
    reserved home, merges two runs, completes a tube or takes a bottom run to a home.
    """

    def __init__(self, specs: Specs, final_colors: list[int]) -> None:
        self._specs, self._final_colors = specs, final_colors
        self._is_reserved = [spec.is_receive_only or spec.only_color is not None for spec in specs]

    def list_choices(self, tubes: Board, covered: _Covered, locked: Locks) -> list[_Choice]:
        runs_by_top: dict[bytes, list[_TopRun]] = {b"": []}
        for index, (tube, spec) in enumerate(zip(tubes, self._specs)):
            if not locked[index]:
                offset = len(tube.rstrip(tube[-1:]))
                if covered[index] > offset and not is_complete_tube(tube, spec, False):
                    offset = covered[index]
                run = (offset, spec.capacity - len(tube), index)
                runs_by_top.setdefault(tube[-1:], []).append(run)
        empty_runs, choices = runs_by_top.pop(b""), []
        for (color,), runs in runs_by_top.items():
            targets = [run for run in runs + empty_runs if run[1] > 0 and self._accepts(run, color)]
            targets.sort(key=lambda run: (not self._is_home(run, color), run))
            for run in runs:
                other_runs = [target for target in targets if target != run]
                if other_runs and not self._specs[run[2]].is_receive_only:
                    choice = self._choose(tubes, run, other_runs, len(runs))
                    choices += [choice] if choice else []
        return choices

    def _choose(
        self, tubes: Board, run: _TopRun, targets: list[_TopRun], run_count: int
    ) -> _Choice | None:
        """Return the best use of `run`, one of `run_count` of its colour. Homes lead `targets`."""
        offset, free_slots, source = run
        color, size = tubes[source][-1], len(tubes[source]) - offset

        def fill(target: _TopRun) -> _Choice:
            return _Choice(
                source, offset + max(0, size - target[1]), [target[2]], _SINGLE_COLOR_WEIGHT
            )

        is_home = self._is_home(run, color)
        homes = [target for target in targets if self._is_home(target, color)]
        if is_home and self._is_reserved[source]:
            return None
        for home in homes:
            if self._is_reserved[home[2]]:
                return fill(home)
        if is_home and not free_slots:
            return None
        matching = [target for target in targets if tubes[target[2]]]
        is_onto_home = bool(matching) and matching[0] in homes
        if sum(target[1] for target in matching) >= size:
            weight = _MIXED_TUBE_WEIGHT if offset else _FREE_TUBE_WEIGHT
            if is_onto_home and (not is_home or matching[0] < run):
                weight = _SINGLE_COLOR_WEIGHT
            return _Choice(source, offset, [target[2] for target in matching], weight)
        if is_onto_home:
            return fill(matching[0])
        fitting = [target for target in targets if not tubes[target[2]] and target[1] >= size]
        if not offset:
            better = [
                home for home in fitting if home in homes and (home[1] == size or not is_home)
            ]
            return fill(better[0]) if better else None
        if fitting:
            return _Choice(source, offset, [fitting[0][2]], _EMPTY_TUBE_WEIGHT * run_count**2)
        if sum(target[1] for target in targets) >= size:
            return _Choice(source, offset, [target[2] for target in targets], _EMPTY_TUBE_WEIGHT)
        return None

    def _is_home(self, run: _TopRun, color: int) -> bool:
        """Return whether `run` is at the bottom of a home of `color`."""
        return not run[0] and bool(self._final_colors[run[2]] >> color & 1)

    def _accepts(self, run: _TopRun, color: int) -> bool:
        spec = self._specs[run[2]]
        return spec.only_color in (None, color) and (
            not spec.is_receive_only or bool(self._final_colors[run[2]] >> color & 1)
        )
