"""CPU time of the editor's analysis of about 40 buses, from the level's JSON to its verdict."""

import json
import time
from collections import defaultdict
from collections.abc import Iterator
from random import Random

from benchmarks.harness import BenchmarkContext, format_distribution
from gameplay.arrow_pick.level import DEFAULT_TRAY_CAPACITY
from gameplay.arrow_pick.studio.generator.level_generator import generate_level
from gameplay.core.values import Json
from gameplay.editor.analysis.level_analysis import AnalysisRequest, iter_analysis

_GENERATOR_OPTIONS: dict[str, Json] = {
    "8 colours": {},
    "8 colours, 4 frozen and 4 hidden": {"frozen": 4, "hidden": 4},
    "5 colours": {"colors": 5},
}


def run(bench: BenchmarkContext) -> None:
    for name, options in _GENERATOR_OPTIONS.items():
        times_by_status = defaultdict(list)
        for seed in range(bench.select_workload(20, 1)):
            for level in _iter_edited_levels(create_bus_level(seed, options), Random(seed)):
                status, milliseconds = _measure_verdict(level)
                times_by_status[status].append(milliseconds)
        print(name)
        for status, times in sorted(times_by_status.items()):
            print(f"  {status}: {format_distribution(times)}", flush=True)


def create_bus_level(seed: int, options: Json) -> Json:
    """Generate about 40 buses on 10x10, with further generator `options`."""
    return generate_level({"passengers": True, "size": (10, 10)} | options, None, str(seed))


def _iter_edited_levels(level: Json, rng: Random) -> Iterator[Json]:
    """Yield `level` with each tray size that the editor offers up to 7, and with queue edits."""
    runs = level["passengers"]
    first, second = rng.sample(range(len(runs)), 2)
    swapped_runs = runs[:]
    swapped_runs[first], swapped_runs[second] = runs[second], runs[first]
    for queue in (runs, swapped_runs, rng.sample(runs, len(runs))):
        for capacity in range(3, DEFAULT_TRAY_CAPACITY + 1):
            yield level | {"passengers": queue, "trayCapacity": capacity}


def _measure_verdict(level: Json) -> tuple[str, float]:
    """Return the status of the analysis's first result, and its CPU time in milliseconds."""
    request = AnalysisRequest("arrow_pick_match", json.dumps(level), "{}")
    start = time.process_time()
    result = next(filter(None, iter_analysis(request)))
    return result.status, 1000 * (time.process_time() - start)
