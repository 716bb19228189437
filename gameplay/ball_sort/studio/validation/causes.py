"""Finds the reasons why a well-formed board cannot be won that need no search of its moves."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from gameplay.ball_sort.rules import State
from gameplay.ball_sort.solver.keyed import can_end_with
from gameplay.ball_sort.studio.validation.counts import can_fill_tubes, find_misfit_colors
from gameplay.ball_sort.studio.validation.errors import (
    describe_color_count,
    find_level_errors,
    format_color,
)
from gameplay.common.reporting import LocatedMessage, Message
from gameplay.design.studio import format_count

MIN_SECONDS_PER_MOVE = 0.25  # a `levelTime` that allows less makes a level unwinnable


class Cause(NamedTuple):
    message: Message  # a tube index is its `tube` or `tubes` value, and a colour its `color`
    tubes: tuple[int, ...] = ()
    color: int | None = None  # an index into `State.colors`


def list_unwinnable_causes(state: State) -> list[Cause]:
    """Return the causes of the first kind that applies. Each alone proves `state` unsolvable."""
    return (
        list(_iter_receive_only_causes(state))
        or list(_iter_count_causes(state))
        or list(_iter_lock_causes(state))
    )


def describe_causes(state: State) -> str | None:
    """Return the first of `list_unwinnable_causes` as the reason for a verdict, if there is one."""
    causes = list_unwinnable_causes(state)
    if not causes:
        return None
    message, summary = causes[0].message, "the balls do not fill whole tubes"
    if message.code not in ("color_count", "too_few_tubes"):
        return message
    if message in find_level_errors(state):
        return summary
    return LocatedMessage(summary, message)


def _iter_receive_only_causes(state: State) -> Iterator[Cause]:
    for index, (tube, spec) in enumerate(zip(state.board, state.specs)):
        if not tube or not spec.is_receive_only:
            continue
        if spec.is_buffer:
            problem = "is a buffer, which must end empty"
        elif len(set(tube)) > 1:
            problem = "holds more than one colour"
        elif not can_end_with(tube, spec, tube[0]):
            problem = "holds a colour other than its onlyColor"
        else:
            continue
        template = "no ball can leave tube {piece}, and it " + problem
        yield Cause(Message(template, "stuck_balls", ("tubes", index), piece=index), (index,))


def _iter_count_causes(state: State) -> Iterator[Cause]:
    board, specs = state.board, state.specs
    if can_fill_tubes(board, specs):
        return
    colors = find_misfit_colors(board, specs)
    if not colors:
        template = "each colour fits some tubes, but there are too few of those for all colours"
        yield Cause(Message(template, "too_few_tubes", ("tubes",)))
    for color in colors:
        indices = tuple(index for index, tube in enumerate(board) if color in tube)
        yield Cause(describe_color_count(state, color), indices, color)


def _iter_lock_causes(state: State) -> Iterator[Cause]:
    """Open every lock that the unlocked balls could open, and report the tubes that remain."""
    locked = {index for index, is_locked in enumerate(state.locked) if is_locked}
    while True:
        colors, max_complete_count = _find_completable(state, locked)
        opened = {
            index
            for index in locked
            if state.specs[index].lock_count <= max_complete_count
            and state.specs[index].lock_color in (None, *colors)
        }
        if not opened:
            break
        locked -= opened
    for index in sorted(index for index in locked if state.board[index]):
        spec, key_path = state.specs[index], ("tubes", index, "lock")
        if spec.lock_color is None:
            message = Message(
                "tube {piece} never unlocks: it needs {needed}, and at most {maximum} can be",
                "lock_count",
                key_path,
                piece=index,
                needed=format_count(spec.lock_count, "complete tube"),
                maximum=max_complete_count,
            )
        else:
            message = Message(
                "tube {piece} never unlocks: no tube of colour {color} can be completed first",
                "lock_color",
                key_path,
                piece=index,
                color=format_color(state, spec.lock_color),
            )
        yield Cause(message, (index,), spec.lock_color)


def _find_completable(state: State, locked: set[int]) -> tuple[list[int], int]:
    """Return the colours that might complete an unlocked tube, and a bound on the tube count."""
    tubes = [
        pair for index, pair in enumerate(zip(state.board, state.specs)) if index not in locked
    ]
    colors, tube_count = [], 0
    for color, ball_count in Counter(b"".join(tube for tube, _ in tubes)).items():
        capacities = [spec.capacity for tube, spec in tubes if can_end_with(tube, spec, color)]
        if capacities and ball_count >= min(capacities):
            colors.append(color)
            tube_count += ball_count // min(capacities)
    return colors, min(tube_count, sum(not spec.is_buffer for _, spec in tubes))
