"""Repairs a level so that it is valid and solvable."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations, islice
from random import Random

from gameplay.ball_sort.config import MAX_TUBES
from gameplay.ball_sort.rules import check_win, init
from gameplay.ball_sort.studio.editing.tubes import MutableBoard, set_color_count, swap_balls
from gameplay.ball_sort.studio.validation import solving
from gameplay.ball_sort.studio.validation.causes import MIN_SECONDS_PER_MOVE, list_unwinnable_causes
from gameplay.ball_sort.studio.validation.counts import can_fill_tubes
from gameplay.core.errors import InputError
from gameplay.core.puzzle import Search, Task, finish
from gameplay.core.values import Json
from gameplay.design.editing import RepairResult, update_keys
from gameplay.design.studio import Options, format_count

_CANDIDATE_BUDGET = 4000  # positions per candidate board
_PAR_BUDGET = 60_000
_MAX_SWAPS = 150
_MAX_SHUFFLES = 12
_SECONDS_PER_MOVE = 2  # for a time limit that has to be raised


def repair_level(level: Json, options: Options) -> Task[RepairResult]:
    """Return a solvable version of `level`, and a description of each change.

    Each step is applied only if still needed: balance the colours, shuffle a sorted board, swap two
    balls, add an empty tube, raise the limits. No step changes a tube's keys.
    """
    limit = init(level).config.max_moves
    repaired, changes = _balance_colors(update_keys(level, maxMoves=None))
    if check_win(init(repaired)):
        repaired = shuffle_level(repaired, "")
        changes.append("shuffled the balls")
    max_tube_count = min(MAX_TUBES, 2 * len(init(repaired).board) + 1)
    while not (yield from _find_solution(repaired, _PAR_BUDGET)).moves:
        for swapped in islice(_iter_swapped_levels(repaired), _MAX_SWAPS):
            if (yield from _find_solution(swapped, _CANDIDATE_BUDGET)).moves:
                repaired = swapped
                changes.append("swapped two balls")
                break
        else:
            _validate_tube_keys(repaired)
            tubes = MutableBoard(repaired)
            if len(tubes.balls) >= max_tube_count:
                raise InputError("More tubes do not help. Loosen the tubes' settings with Select.")
            tubes.add_tube()
            repaired = tubes.to_level()
            changes.append("added an empty tube")
    seconds = init(level).time_left
    if limit or seconds:
        best = yield from solving.find_optimal_solution(init(repaired), None, _PAR_BUDGET)
    if seconds and seconds < len(best.moves) * MIN_SECONDS_PER_MOVE:
        repaired = repaired | {"levelTime": len(best.moves) * _SECONDS_PER_MOVE}
        changes.append(f"raised the time limit to {repaired['levelTime']} seconds")
    if limit:
        if len(best.moves) > limit:
            changes.append(f"raised the move limit to {len(best.moves)}")
        repaired = update_keys(repaired, maxMoves=max(limit, len(best.moves)))
    return RepairResult(repaired, changes)


def shuffle_level(level: Json, seed: str) -> Json:
    """Return `level` with its balls shuffled, retrying up to `_MAX_SHUFFLES` times if unsolved."""
    tubes, rng = MutableBoard(level), Random(seed)
    if len(tubes.count_colors()) < 2:
        raise InputError("There is nothing to shuffle yet. Add some colours first.")
    for _ in range(_MAX_SHUFFLES):
        tubes.shuffle(rng)
        if finish(_find_solution(tubes.to_level(), _CANDIDATE_BUDGET)).moves:
            break
    return tubes.to_level()


def _balance_colors(level: Json) -> RepairResult:
    """Return `level` with at least two colours, each of which can fill whole tubes."""
    tubes, changes, state = MutableBoard(level), [], init(level)
    if max(tubes.capacity, *(spec.capacity for spec in state.specs), 0) < 2:
        raise InputError("Tubes that hold one ball are always sorted. Make them taller.")
    counts = tubes.count_colors()
    is_balanced = can_fill_tubes(state.board, state.specs)
    target_counts = counts if is_balanced else _choose_ball_counts(tubes)
    surplus = list((counts - target_counts).elements())
    missing = list((target_counts - counts).elements())
    for old_color, new_color in zip(surplus, missing):
        tube = next(tube for tube in reversed(tubes.balls) if old_color in tube)
        tube[tube.index(old_color)] = new_color
    for color in surplus[len(missing) :]:
        tubes.remove_ball(color)
    for color in missing[len(surplus) :]:
        tubes.add_ball(color)
    added_count, repainted_count = len(missing) - len(surplus), min(len(surplus), len(missing))
    for verb, count in (
        ("repainted", repainted_count),
        ("added", added_count),
        ("removed", -added_count),
    ):
        changes += [f"{verb} {format_count(count, 'ball')}"] * (count > 0)
    if tubes.move_overflow():
        changes.append("moved the balls that did not fit")
    if len(target_counts) < 2:
        description = f"added {format_count(3 - len(target_counts), 'colour')}"
        return RepairResult(set_color_count(tubes.to_level(), 3), [*changes, description])
    return RepairResult(tubes.to_level(), changes)


def _choose_ball_counts(tubes: MutableBoard) -> Counter[str]:
    """Assign tubes to the colours, commonest first, and return the ball counts that fill them.

    A colour is dropped if it has at most half of a tube, no key names it, and the other colours
    account for the balls.
    """
    counts, target_counts = tubes.count_colors(), Counter[str]()
    free_indices = [index for index, spec in enumerate(tubes.specs) if not spec.is_buffer]
    for color, count in counts.most_common():
        # By total capacity. Reserved tubes come first, so that they are preferred.
        choices: dict[int, list[int]] = {0: []}
        for reserved_color in (color, None):
            for index in free_indices:
                if tubes.get_reserved_color(index) == reserved_color:
                    capacity = tubes.get_capacity(index)
                    larger = {total + capacity: [*used, index] for total, used in choices.items()}
                    choices = larger | choices
        choices = {tubes.capacity: []} | choices  # the repair can add a plain tube
        total = min(choices.keys() - {0}, key=lambda total: (abs(total - count), total))
        is_needed = len(target_counts) < 2 or target_counts.total() + total / 2 < counts.total()
        if is_needed or 2 * count > total or color in tubes.list_key_colors():
            target_counts[color] = total
            free_indices = [index for index in free_indices if index not in choices[total]]
    return target_counts


def _validate_tube_keys(level: Json) -> None:
    """Raise `InputError` if the tubes' keys make `level` unwinnable even with spare tubes."""
    tubes = MutableBoard(level)
    for _ in range(min(len(tubes.count_colors()), MAX_TUBES - len(tubes.balls))):
        tubes.add_tube()
    state = init(tubes.to_level())
    if list_unwinnable_causes(state):
        raise InputError(
            "No small change to the balls helps. Change the outlined tube with Select."
        )


def _iter_swapped_levels(level: Json) -> Iterator[Json]:
    """Yield `level` after each swap of two differently coloured balls, highest slots first.

    Yields nothing if every tube is full, because no swap can then make a move legal.
    """
    tubes = MutableBoard(level)
    balls = tubes.balls
    if all(len(tube) == tubes.get_capacity(index) for index, tube in enumerate(balls)):
        return
    cells = [
        (index, slot_index)
        for index, spec in enumerate(tubes.specs)
        if spec.only_color is None
        for slot_index in range(len(balls[index]))
    ]
    for first, second in combinations(sorted(cells, key=lambda cell: -cell[1]), 2):
        if balls[first[0]][first[1]] != balls[second[0]][second[1]]:
            yield swap_balls(level, (first, second), "")


def _find_solution(level: Json, budget: int) -> Search:
    state = init(level)
    return solving.find_solution(state, state.config.max_moves, budget)
