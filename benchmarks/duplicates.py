"""CPU time to find the duplicates among 1,000 and 10,000 levels, of which half are copies."""

import time
from random import Random

from benchmarks.harness import BenchmarkContext
from gameplay.arrow_pick.studio.generator.level_generator import generate_level
from gameplay.core.values import Json
from gameplay.design.duplicates import compute_fingerprint, find_duplicates

_COLOR_COUNT = 12
_LAYOUT_COUNT = 20


def run(bench: BenchmarkContext) -> None:
    for level_count in bench.select_workload((1000, 10_000), (10, 100)):
        for name, create_levels in (("12 colours", _create_tubes), ("36 paths", _create_paths)):
            levels = create_levels(level_count // 2, Random(0))
            compute_fingerprint(levels[0])  # imports the game
            start = time.process_time()
            duplicates = find_duplicates(map(compute_fingerprint, levels))
            seconds = time.process_time() - start
            assert duplicates == [None] * (level_count // 2) + list(range(level_count // 2))
            print(f"{level_count:,} levels of {name}: {seconds:.2f} s", flush=True)


def _create_tubes(count: int, rng: Random) -> list[Json]:
    """Return `count` shuffled boards, then a recoloured and reversed copy of each."""
    boards = []
    for _ in range(count):
        balls = rng.sample(range(_COLOR_COUNT), 4 * _COLOR_COUNT, counts=[4] * _COLOR_COUNT)
        boards.append([*(balls[start : start + 4] for start in range(0, len(balls), 4)), [], []])
    copies = [[[ball + 1 for ball in tube] for tube in reversed(tubes)] for tubes in boards]
    return [{"tubes": tubes} for tubes in boards + copies]


def _create_paths(count: int, rng: Random) -> list[Json]:
    """Return `count` colourings of generated layouts, then a mirrored copy of each."""
    layouts = [
        generate_level({"colors": _COLOR_COUNT}, None, str(seed)) for seed in range(_LAYOUT_COUNT)
    ]
    levels, copies = [], []
    for layout in rng.choices(layouts, k=count):
        colors = rng.sample(range(_COLOR_COUNT), 3 * _COLOR_COUNT, counts=[3] * _COLOR_COUNT)
        paths = list(zip(layout["arrows"], colors))
        originals = [{"points": points, "color": color} for points, color in paths]
        mirrored = [
            {"points": [[layout["col"] - 1 - x, y] for x, y, *_ in points], "color": color}
            for points, color in paths
        ]
        levels.append(layout | {"arrows": originals})
        copies.append(layout | {"arrows": mirrored})
    return levels + copies
