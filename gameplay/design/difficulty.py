"""A quick estimate of difficulty by the casual player, and the tuning of a generator with it.

The boards of every seed depend on its exact values. `rating.rate_level` is the precise measure.
"""

from collections.abc import Callable
from random import Random

from gameplay.core.values import Json

type Playout = Callable[[Random], bool]  # plays a level once, and returns whether it won

PLAYOUT_COUNT = 100
TOLERANCE = 0.05
_MAX_ATTEMPTS = 120
_SCREENING_PLAYOUT_COUNT = 20  # enough to discard a candidate that is far from the target
_SCREENING_TOLERANCE = 0.2


def compute_difficulty(playout: Playout, playout_count: int = PLAYOUT_COUNT) -> float:
    """Return the fraction of `playout_count` seeded playouts that are lost."""
    rng = Random(0)
    return sum(not playout(rng) for _ in range(playout_count)) / playout_count


def generate_for_difficulty(
    create_candidate: Callable[[float], Json],
    create_playout: Callable[[Json], Playout],
    target: float | None,
    max_attempts: int = _MAX_ATTEMPTS,
) -> Json:
    """Return the first candidate level within `TOLERANCE` of `target`, or else the nearest.

    The result has its measured `difficulty`. `create_candidate` takes a hardness from 0 to 1, which
    is adjusted after each miss. If `target` is None, the first candidate is returned.
    """
    hardness = 0.7 if target is None else 0.25 + target / 2
    candidates = []
    for attempt in range(min(max_attempts, _MAX_ATTEMPTS)):
        level = create_candidate(hardness)
        playout = create_playout(level)
        if target is None:
            return level | {"difficulty": compute_difficulty(playout)}
        measured = compute_difficulty(playout, _SCREENING_PLAYOUT_COUNT)
        if abs(measured - target) <= _SCREENING_TOLERANCE:
            measured = compute_difficulty(playout)
            if is_on_target(measured, target):
                return level | {"difficulty": measured}
        candidates.append((abs(measured - target), attempt, level))
        hardness = min(1, max(0, hardness + (target - measured) / 2))
    nearest = min(candidates)[2]
    return nearest | {"difficulty": compute_difficulty(create_playout(nearest))}


def is_on_target(measured: float, target: float) -> bool:
    """Return whether `measured` is within `TOLERANCE` of `target`."""
    return round(abs(measured - target), 6) <= TOLERANCE
