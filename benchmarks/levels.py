"""Time the solvers and generators: `python -m benchmarks.levels`."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from random import Random
from typing import NamedTuple

from benchmarks.harness import compile_sources, measure_interleaved
from gameplay.arrow_pick.studio import judge
from gameplay.assets import ASSETS
from gameplay.ball_sort import Config, init
from gameplay.ball_sort.config import POUR, TOP_BALL_ONLY
from gameplay.ball_sort.deal import split_into_tubes
from gameplay.common.files import read_json, serialize_level_lines
from gameplay.core.puzzle import finish
from gameplay.core.registry import detect_game
from gameplay.core.values import Json
from gameplay.design import rating
from gameplay.variant.levels.file_formats import extract_levels

_ROUNDS = 3
_SHUFFLE_COUNTS = {TOP_BALL_ONLY: 300, POUR: 1500}
_PLAYABLE = ("-m", "gameplay")
_BASELINE = Path(__file__).with_name("plain_astar.py")
# (colours, capacity, empty tubes) of ten boards whose optimal solutions are hard to prove.
_HARD_BOARD_SIZES = [(20, 4, 3), (14, 5, 3)] * 5
_GENERATOR_CASES = {
    "Ball Sort levels of 12 colours, with par": "ball_sort",
    "Arrow levels of 36 paths": "arrow_pick_match",
}
_INVALID_FILES = {
    "truncated": '{"row": 4, "col": 4, "arrows": [[[0, 0',
    "empty": "",
    "deeply nested": "[" * 1_000_000,
    "NaN": '{"row": NaN, "col": 4, "arrows": []}',
    "a billion cells": '{"row": 40000, "col": 25000, "arrows": []}',
}


class TimedRun(NamedTuple):
    cpu_seconds: float  # with its child processes; on Windows, wall time
    seconds: float
    output: str


def main(argv: list[str] | None = None) -> int:
    """Print one line per measurement."""
    parser = argparse.ArgumentParser(prog="python -m benchmarks.levels", description=__doc__)
    parser.add_argument("--against", type=Path, help="a checkout that proves the hard boards too")
    parser.add_argument("--seed", type=int, default=0, help="seed for the shuffled boards")
    parser.add_argument("--boards", type=Path, nargs="+", default=[], help="more level files")
    parser.add_argument("--tiny", action="store_true", help="smoke test with minimal workloads")
    args = parser.parse_args(argv)
    compile_sources(args.against)
    extra_levels = [level for path in args.boards for level in extract_levels(read_json(path))]
    with tempfile.TemporaryDirectory() as directory:
        scratch_path = Path(directory, "levels.json")
        _measure_validation(
            [level for level in extra_levels if detect_game(level) == "arrow_pick_match"]
        )
        _measure_generation(1 if args.tiny else 100)
        _measure_rejection(scratch_path)
        boards = [level for level in extra_levels if detect_game(level) == "ball_sort"]
        for rule, count in _SHUFFLE_COUNTS.items():
            shuffles = _create_shuffled_levels(
                [(12, 4, 2)] * (1 if args.tiny else count), args.seed
            )
            for label, levels in (("given boards", boards), ("12-colour shuffles", shuffles)):
                if levels:
                    _measure_solver(f"{label} ({rule})", levels, scratch_path, rule)
            _measure_locked_boards(shuffles[:100], rule)
        _measure_hard_boards(
            _create_shuffled_levels([(6, 4, 3)] if args.tiny else _HARD_BOARD_SIZES, args.seed),
            scratch_path,
            args.against,
        )
    return 0


def _measure_validation(extra_levels: list[Json]) -> None:
    files = (ASSETS / "levels").glob("arrow_pick_match*.json")
    times = []
    for level in extra_levels + [
        level for path in files for level in extract_levels(read_json(path))
    ]:
        start = time.perf_counter()
        judge(level)
        times.append(time.perf_counter() - start)
    print(f"Validate an Arrow level, slowest of {len(times)}: {max(times) * 1000:.1f} ms")


def _measure_generation(count: int) -> None:
    for label, game in _GENERATOR_CASES.items():
        for difficulty_options in ((), ("--difficulty", "medium")):
            run = _run_python(
                *_PLAYABLE,
                "generate",
                game,
                "--colors",
                "12",
                f"--count={count}",
                *difficulty_options,
            )
            label_suffix = ", to a medium difficulty" if difficulty_options else ""
            print(f"Generate {count} {label}{label_suffix}: {run.seconds:.1f} s")


def _measure_rejection(scratch_path: Path) -> None:
    for label, text in _INVALID_FILES.items():
        scratch_path.write_text(text)
        run = _run_python(*_PLAYABLE, "validate", str(scratch_path), exit_codes=(2,))
        print(f"Reject a file, {label}: {run.seconds:.2f} s")


def _measure_solver(label: str, levels: list[Json], scratch_path: Path, rule: str) -> None:
    explicit_levels = [
        {"tubeCapacity": state.config.capacity, "tubes": list(map(list, state.board))}
        for state in map(init, levels)
    ]
    scratch_path.write_bytes(
        serialize_level_lines([level | {"moveRule": rule} for level in explicit_levels])
    )
    commands = {
        "ours": partial(_run_solver, scratch_path, core_count=None),
        "baseline": partial(_run_python, str(_BASELINE), str(scratch_path), core_count=1),
    }
    rounds = measure_interleaved(commands, lambda command: command(), _ROUNDS)
    medians = {name: sorted(runs)[len(runs) // 2] for name, runs in rounds.items()}
    ours, baseline = medians["ours"], medians["baseline"]
    results = map(json.loads, ours.output.splitlines())
    move_counts = [len(result["moves"]) if result["solvable"] else None for result in results]
    if move_counts != list(map(json.loads, baseline.output.splitlines())):
        raise SystemExit(f"the two solvers disagree on the {label}")
    print(
        f"Solve {len(levels)} {label}: {ours.cpu_seconds:.2f} s of CPU time, against"
        f" {baseline.cpu_seconds:.2f} s for plain A*:"
        f" {baseline.cpu_seconds / ours.cpu_seconds:.1f} times as fast"
    )


def _measure_locked_boards(shuffles: list[Json], rule: str) -> None:
    """Time the editor's verdict and par on `shuffles`, with three of their tubes locked."""
    levels = []
    for level in shuffles:
        locks = [{"tubes": 1}, {"tubes": 3}, {"color": level["tubes"][3][0]}]
        tubes = [{"balls": balls, "lock": lock} for balls, lock in zip(level["tubes"], locks)]
        levels.append(level | {"moveRule": rule, "tubes": tubes + level["tubes"][len(locks) :]})
    for label, query in (("verdict", rating.verdict), ("par", rating.par)):
        times = []
        for level in levels:
            start = time.process_time()
            finish(query(level))
            times.append((time.process_time() - start) * 1000)
        print(
            f"The {label} of {len(levels)} boards with 3 locks ({rule}):"
            f" median {statistics.median(times):.1f} ms, slowest {max(times):.1f} ms"
        )


def _measure_hard_boards(
    levels: list[Json], scratch_path: Path, baseline_checkout: Path | None
) -> None:
    scratch_path.write_bytes(serialize_level_lines(levels))
    count, seconds = _count_proven(scratch_path, None)
    line = f"Prove {len(levels)} hard shuffles: {count} in {seconds:.1f} s of CPU time"
    if baseline_checkout:
        count, baseline_seconds = _count_proven(scratch_path, baseline_checkout)
        ratio = seconds / baseline_seconds
        line += f", against {count} in {baseline_seconds:.1f} s: {ratio:.2f} of the baseline's time"
    print(line)


def _count_proven(file: Path, checkout: Path | None) -> tuple[int, float]:
    """Solve `file`, and return (boards proved optimal or unsolvable, CPU seconds)."""
    run = _run_solver(file, checkout)
    results = map(json.loads, run.output.splitlines())
    count = sum(
        result["solvable"] is not None and result.get("optimal") is not False for result in results
    )
    return count, run.cpu_seconds


def _run_solver(file: Path, checkout: Path | None = None, core_count: int | None = 1) -> TimedRun:
    argv = (*_PLAYABLE, "solve", str(file), "--json")
    return _run_python(*argv, exit_codes=(0, 1), directory=checkout, core_count=core_count)


def _create_shuffled_levels(sizes: list[tuple[int, int, int]], seed: int) -> list[Json]:
    rng, levels = Random(seed), []
    for color_count, capacity, empty_tube_count in sizes:
        balls = bytes(rng.sample(list(range(color_count)) * capacity, color_count * capacity))
        board = split_into_tubes(balls, Config(capacity=capacity, empty_tubes=empty_tube_count))
        levels.append({"tubeCapacity": capacity, "tubes": list(map(list, board))})
    return levels


def _run_python(
    *argv: str,
    exit_codes: tuple[int, ...] = (0,),
    directory: Path | None = None,
    core_count: int | None = None,
) -> TimedRun:
    """Run and time Python with `argv`.

    `core_count` applies only on Linux, the only platform where `solve` uses several cores.
    """

    def set_cpu_affinity() -> None:
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:core_count])

    start, start_cpu = time.perf_counter(), _get_child_cpu_seconds()
    process = subprocess.run(
        [sys.executable, *argv],
        cwd=directory,
        capture_output=True,
        text=True,
        preexec_fn=set_cpu_affinity if sys.platform == "linux" else None,
    )
    if process.returncode not in exit_codes:
        raise SystemExit(process.stderr)
    seconds = time.perf_counter() - start
    return TimedRun(_get_child_cpu_seconds() - start_cpu or seconds, seconds, process.stdout)


def _get_child_cpu_seconds() -> float:
    """Return the CPU time of all finished child processes. Windows always reports 0."""
    times = os.times()
    return times.children_user + times.children_system


if __name__ == "__main__":
    sys.exit(main())
