"""A form of a level that is the same for every order of its tubes and naming of its colours.

Naming the colours canonically is graph canonization. Partition refinement ranks them by where they
occur, which separates all colours of nearly every board. Tied colours are then individualized one
at a time. The form lists the whole board, so two different boards never share one.
"""

from collections import Counter

from gameplay.ball_sort.rules import State, init
from gameplay.core.values import Json

# (the keys that name no colour, the colours of `onlyColor`, the lock and each ball, in that order)
type _Tube = tuple[tuple[int, ...], tuple[int, ...]]


def compute_canonical_form(level: Json) -> object:
    """Return the level's rules and sorted tubes. Tube positions do not affect play."""
    state = init(level)
    tubes = [_describe_tube(state, index) for index in range(len(state.board))]
    ranks = _refine_ranks(tubes, [0] * len(state.colors))
    while tied_ranks := [rank for rank, count in Counter(ranks).items() if count > 1]:
        tied_rank = min(tied_ranks)
        candidates = (
            _refine_ranks(tubes, [2 * rank + (other != color) for other, rank in enumerate(ranks)])
            for color in range(len(ranks))
            if ranks[color] == tied_rank
        )
        ranks = min(candidates, key=lambda candidate: sorted(_recolor_tubes(tubes, candidate)))
    config = state.config
    return config.pours, config.max_moves, config.time_limit, sorted(_recolor_tubes(tubes, ranks))


def _describe_tube(state: State, index: int) -> _Tube:
    spec, is_locked = state.specs[index], state.locked[index]
    key_colors = (spec.only_color, spec.lock_color if is_locked else None)
    keys = (
        spec.capacity,
        spec.is_buffer,
        spec.is_receive_only,
        spec.lock_count if is_locked else 0,
        state.covered[index],
        *(color is not None for color in key_colors),
    )
    return keys, (*(color for color in key_colors if color is not None), *state.board[index])


def _recolor_tubes(tubes: list[_Tube], ranks: list[int]) -> list[_Tube]:
    return [(keys, tuple([ranks[color] for color in colors])) for keys, colors in tubes]


def _refine_ranks(tubes: list[_Tube], ranks: list[int]) -> list[int]:
    """Split colours of equal rank by the tubes and slots that hold them, until none splits."""
    while True:
        occurrences: list[list[tuple[_Tube, int]]] = [[] for _ in ranks]
        for (_, colors), ranked_tube in zip(tubes, _recolor_tubes(tubes, ranks)):
            for slot, color in enumerate(colors):
                occurrences[color].append((ranked_tube, slot))
        signatures = [(rank, *sorted(slots)) for rank, slots in zip(ranks, occurrences)]
        order = {signature: rank for rank, signature in enumerate(sorted(set(signatures)))}
        is_stable = len(order) in (len(set(ranks)), len(ranks))
        ranks = [order[signature] for signature in signatures]
        if is_stable:
            return ranks
