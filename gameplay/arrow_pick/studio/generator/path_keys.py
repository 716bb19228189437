"""Makes paths of a generated level frozen or hidden, so that its solution still wins."""

from random import Random

from gameplay.arrow_pick.rules import State
from gameplay.arrow_pick.studio.validation.judging import create_initial_state
from gameplay.core.values import Json

_MAX_EXTRA_WAIT = 8  # exits for which a path stays frozen after its blockers have left


def add_path_keys(
    level: Json, frozen_count: int, hidden_count: int, is_trap: bool, rng: Random
) -> Json | None:
    """Return `level` with that many frozen and hidden paths, or None if too few paths suit.

    The paths of `level` must be in solution order. With `is_trap`, no free path is frozen, so the
    first moves do not change.
    """
    state, arrows = create_initial_state(level), level["arrows"][:]
    blocker_counts = _count_transitive_blockers(state)
    blocked = [index for index, count in enumerate(blocker_counts) if count]
    freezable = blocked[:] if is_trap else list(range(1, len(arrows)))
    if frozen_count > len(freezable) or hidden_count > len(blocked):
        return None
    # Ice matters only on a path that can be unblocked before its turn, so those come first.
    freezable.sort(key=lambda index: (blocker_counts[index] == index, rng.random()))
    frozen = freezable[:frozen_count]
    for index in frozen:
        max_count = min(index, blocker_counts[index] + _MAX_EXTRA_WAIT)
        count = rng.randint((blocker_counts[index] + max_count + 1) // 2, max_count)
        arrows[index] = create_path_object(arrows[index], frozen=count)
    blocked.sort(key=lambda index: (index in frozen, rng.random()))
    for index in blocked[:hidden_count]:
        arrows[index] = create_path_object(arrows[index], hidden=True)
    return level | {"arrows": arrows}


def create_path_object(raw_path: list[list[object]] | Json, **keys: object) -> Json:
    """Return an item of `arrows` in the object form, with `keys` added."""
    if isinstance(raw_path, dict):
        return raw_path | keys
    color = {"color": raw_path[0][2]} if len(raw_path[0]) > 2 else {}
    return {"points": [point[:2] for point in raw_path]} | color | keys


def _count_transitive_blockers(state: State) -> list[int]:
    """Return the count for each path. Every blocker must precede the paths that it blocks."""
    ancestors: list[int] = []
    for blockers in state.blocking.blockers:
        ancestors.append(0)
        for blocker in blockers:
            ancestors[-1] |= ancestors[blocker] | 1 << blocker
    return [bitset.bit_count() for bitset in ancestors]
