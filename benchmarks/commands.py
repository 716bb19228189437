"""Times every command and the Python API, on a typical input and on one ten times larger."""

import statistics
import subprocess
import sys
import time
import timeit
from collections.abc import Callable
from functools import partial

from benchmarks.harness import STORE_URL, BenchmarkContext
from benchmarks.inputs import create_tenfold_level, load_full_level
from gameplay import arrow_pick, ball_sort
from gameplay.assets import ASSETS
from gameplay.cli.main import COMMANDS
from gameplay.common.files import read_json, serialize_level_lines
from gameplay.core.registry import GAME_IDS
from gameplay.core.values import Json

_RUN_COUNT = 3


def run(bench: BenchmarkContext) -> None:
    def report_command(*argv: str) -> None:
        elapsed_ms = _measure_command_ms(bench, partial(bench.run_cli, *argv))
        print(f"{elapsed_ms:7.0f} ms  playable {' '.join(argv)}", flush=True)

    python = partial(subprocess.run, [sys.executable, "-c", ""], capture_output=True, text=True)
    print(f"{_measure_command_ms(bench, python):7.0f} ms  Python itself")
    report_command("--help")
    for command in COMMANDS:
        report_command(command, "--help")
    report_command("new", "summer")
    report_command("build")
    report_command("build", "--network", "meta")
    ad = bench.build({"game": "ball_sort", "storeUrl": STORE_URL}, "meta")
    report_command("check", str(ad), "--network", "meta")
    for game in GAME_IDS:
        campaign = read_json(ASSETS / f"levels/{game}.json")
        inputs = {
            "10": campaign[200:210],
            "100": campaign[200:300],
            "tenfold": [create_tenfold_level(game)],
        }
        for name, levels in bench.select_workload(inputs, {"1": campaign[:1]}).items():
            file = f"{game}-{name}.json"
            (bench.directory / file).write_bytes(serialize_level_lines(levels))
            for argv in (["validate"], ["solve"], ["build", "--network", "html"]):
                report_command(*argv, file)
        for count in bench.select_workload(["10", "100"], ["1"]):
            report_command("generate", game, "--count", count)
        for size, level in (
            ("full", load_full_level(game)),
            ("tenfold", create_tenfold_level(game)),
        ):
            print(f"{game} API, {size}: {_measure_api_calls(game, level)}")


def _measure_command_ms(
    bench: BenchmarkContext, command: Callable[[], subprocess.CompletedProcess[str]]
) -> float:
    times = []
    for _ in range(bench.select_workload(_RUN_COUNT, 1)):
        (bench.directory / "summer.json").unlink(missing_ok=True)
        start = time.perf_counter()
        process = command()
        times.append((time.perf_counter() - start) * 1000)
        assert process.returncode in (0, 1) and "Traceback" not in process.stderr, process.stderr
    return statistics.median(times)


def _measure_api_calls(game: str, level: Json) -> str:
    move = level["solution"][0]
    calls: dict[str, Callable[[], object]]
    if game == "ball_sort":
        ball_state = ball_sort.init(level)
        calls = {
            "init": partial(ball_sort.init, level),
            "dispatch": partial(
                ball_sort.dispatch, ball_state, {"type": "move", "from": move[0], "to": move[1]}
            ),
            "get_state": partial(ball_sort.get_state, ball_state),
        }
    else:
        arrow_state = arrow_pick.init(arrow_pick.parse_level_json(level))
        calls = {
            "parse and init": lambda: arrow_pick.init(arrow_pick.parse_level_json(level)),
            "dispatch": partial(
                arrow_pick.dispatch, arrow_state, {"type": "clickPath", "pathIndex": move}
            ),
            "get_state": partial(arrow_pick.get_state, arrow_state),
        }
    microseconds = {
        name: min(timeit.repeat(call, number=20)) / 20 * 1e6 for name, call in calls.items()
    }
    return ", ".join(f"{name} {time:.0f} µs" for name, time in microseconds.items())
