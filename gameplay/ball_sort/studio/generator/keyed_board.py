"""Shuffles boards with locked tubes, a giant bottle and buffers."""

from itertools import groupby
from random import Random
from typing import NamedTuple

from gameplay.ball_sort.config import Config
from gameplay.core.values import Json

GIANT_FACTOR = 2  # the giant bottle's capacity, in ordinary tubes


class KeyOptions(NamedTuple):
    lock_count: int
    has_giant: bool
    buffer_count: int


def create_keyed_tubes(
    balls: bytes, config: Config, options: KeyOptions, rng: Random
) -> list[list[int] | Json]:
    """Return a level's `tubes` that hold the shuffled `balls`. The board may be unsolvable.

    The giant bottle's colour is 0. The colours get a random order, and the tube with lock N holds
    none of the first N, so every lock can open without the balls behind it.
    """
    capacity, order = config.capacity, rng.sample(range(config.color_count), config.color_count)
    remaining = list(balls)
    tubes: list[list[int] | Json] = []
    for lock_number in range(options.lock_count, 0, -1):
        indices = [index for index, ball in enumerate(remaining) if ball in order[lock_number:]]
        colors = [remaining[index] for index in indices]
        if len(set(colors[:capacity])) == 1:  # so that the tube does not start sorted
            indices = (
                indices[: capacity - 1]
                + [index for index, color in zip(indices, colors) if color != colors[0]]
                + indices[capacity - 1 :]
            )
            indices = sorted(indices[:capacity])
        locked_balls = [remaining.pop(index) for index in reversed(indices[:capacity])]
        lock = rng.choice([{"tubes": lock_number}, {"color": order[lock_number - 1]}])
        tubes.append({"balls": locked_balls, "lock": lock})
    runs = [list(run) for _, run in groupby(remaining)]
    rng.shuffle(runs)
    remaining = [ball for run in runs for ball in run]
    tubes += [remaining[start : start + capacity] for start in range(0, len(remaining), capacity)]
    rng.shuffle(tubes)
    tubes += [[] for _ in range(config.empty_tubes)]
    tubes += [{"balls": [], "capacity": 1, "buffer": True} for _ in range(options.buffer_count)]
    if options.has_giant:
        giant = {"capacity": GIANT_FACTOR * capacity, "onlyColor": 0, "receiveOnly": True}
        tubes.append({"balls": [], **giant})
    return tubes
