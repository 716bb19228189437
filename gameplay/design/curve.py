"""The difficulty curve of a level set, and the spikes in a measured one."""

from collections.abc import Sequence
from statistics import median

SPIKE_HEIGHT = 0.25
_NEIGHBOR_COUNT = 3  # on each side
_CYCLE_LENGTH = 5  # levels from one peak to the next
_PEAK_HEIGHT, _BREATHER_DEPTH = 0.1, 0.15


def get_curve_target(start: float, end: float, index: int, level_count: int) -> float:
    """Return the difficulty of level `index`, on a line from `start` to `end` and between them.

    Every fifth level is a peak, and the next is a breather. The first and last are on the line.
    """
    target = start + (end - start) * index / max(1, level_count - 1)
    if 0 < index < level_count - 1:
        target += {_CYCLE_LENGTH - 1: _PEAK_HEIGHT, 0: -_BREATHER_DEPTH}.get(
            index % _CYCLE_LENGTH, 0
        )
    return round(min(max(start, end), max(min(start, end), target)), 3)


def find_spikes(difficulties: Sequence[float | None]) -> list[int]:
    """Return the indices that are `SPIKE_HEIGHT` above the median of their neighbours on each side.

    A level whose difficulty is None is skipped. A step up to a plateau is not a spike.
    """
    rated = {index: value for index, value in enumerate(difficulties) if value is not None}
    values, spikes = list(rated.values()), []
    for rank, (index, value) in enumerate(rated.items()):
        sides = (
            values[max(0, rank - _NEIGHBOR_COUNT) : rank],
            values[rank + 1 : rank + 1 + _NEIGHBOR_COUNT],
        )
        baseline = max((median(side) for side in sides if side), default=value)
        if round(value - baseline, 6) >= SPIKE_HEIGHT:
            spikes.append(index)
    return spikes
