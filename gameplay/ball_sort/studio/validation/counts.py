"""Decides whether each colour's balls can fill whole tubes, regardless of the moves."""

from collections import Counter
from collections.abc import Iterator

from gameplay.ball_sort.board import Board, Specs
from gameplay.ball_sort.solver.keyed import can_end_with, get_subset_sums

_BUDGET = 50_000  # partial assignments; the problem is NP-hard for many different capacities


def find_misfit_colors(board: Board, specs: Specs) -> list[int]:
    """Return the colours that could not fill whole tubes even with no other colour."""
    return [
        color
        for color, totals in _get_shared_totals(board, specs).items()
        if not totals & get_subset_sums(_list_shared_capacities(board, specs), totals.bit_length())
    ]


def can_fill_tubes(board: Board, specs: Specs) -> bool:
    """Return False if no assignment of tubes to colours holds every ball in a full tube.

    It returns True if one exists, or if `_BUDGET` does not decide.
    """
    if find_misfit_colors(board, specs):
        return False
    pool = Counter(_list_shared_capacities(board, specs))
    capacities, budget = sorted(pool, reverse=True), _BUDGET
    remainders = {tuple(pool[capacity] for capacity in capacities)}
    for totals in _get_shared_totals(board, specs).values():
        next_remainders = set()
        for remainder in remainders:
            for next_remainder in _iter_remainders(capacities, remainder, totals):
                budget -= 1
                if budget < 0:
                    return True
                if next_remainder is not None:
                    next_remainders.add(next_remainder)
        remainders = next_remainders
    return bool(remainders)


def _iter_remainders(
    capacities: list[int], tube_counts: tuple[int, ...], totals: int
) -> Iterator[tuple[int, ...] | None]:
    """Yield `tube_counts` less each choice of tubes whose total size is a bit of `totals`.

    Yields None for a choice of another size, so that the caller can count the work.
    """
    if not capacities:
        yield () if totals & 1 else None
        return
    for used_count in range(min(tube_counts[0], totals.bit_length() // capacities[0]) + 1):
        other_totals = totals >> used_count * capacities[0]
        for others in _iter_remainders(capacities[1:], tube_counts[1:], other_totals):
            yield None if others is None else (tube_counts[0] - used_count, *others)


def _get_shared_totals(board: Board, specs: Specs) -> dict[int, int]:
    """Return for each colour a bit mask of the ball counts that its reserved tubes may leave."""
    totals = {}
    for color, ball_count in sorted(Counter(b"".join(board)).items()):
        mask = 1 << ball_count
        for index, (tube, spec) in enumerate(zip(board, specs)):
            if _is_reserved(board, specs, index) and can_end_with(tube, spec, color):
                is_required = spec.is_receive_only and tube
                mask = mask >> spec.capacity | (0 if is_required else mask)
        totals[color] = mask
    return totals


def _list_shared_capacities(board: Board, specs: Specs) -> list[int]:
    return [
        spec.capacity
        for index, spec in enumerate(specs)
        if not spec.is_buffer and not _is_reserved(board, specs, index)
    ]


def _is_reserved(board: Board, specs: Specs, index: int) -> bool:
    spec = specs[index]
    return spec.only_color is not None or (spec.is_receive_only and bool(board[index]))
