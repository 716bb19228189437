"""Measures the main thread's busy fraction at three taps per second, against Phaser's."""

import statistics
import time
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import (
    BenchmarkContext,
    PhoneTab,
    SkinBuild,
    format_baseline_ratio,
    measure_interleaved,
)
from benchmarks.inputs import create_play_variant, get_move_count
from benchmarks.peers import PHASER_NAME, write_gameplay_page

ROUNDS, TAP_COUNT, TAPS_PER_SECOND = 3, 24, 3
# Records frame intervals without requesting frames itself. An interval counts only if one frame's
# callback requested the next.
_PROBE = """
window.probe = { gaps: [], long: [] };
const request = requestAnimationFrame;
let inside = null;
window.requestAnimationFrame = (callback) => {
  const askedIn = inside;
  return request((time) => {
    if (askedIn !== null) probe.gaps.push(time - askedIn);
    inside = time;
    callback(time);
    inside = null;
  });
};
window.watchTasks = () => new PerformanceObserver((list) => {
  probe.long.push(...list.getEntries().map((task) => task.duration));
}).observe({ type: "longtask" });
"""


class Scenario(NamedTuple):
    page: Path
    taps: list[str]
    move_count: int  # the moves that `taps` make


class Measurement(NamedTuple):
    busy_fraction: float
    frame_rate: float  # while animating
    long_tasks: list[float]


def run(bench: BenchmarkContext) -> None:
    builds, tap_count = bench.build_skins(create_play_variant), bench.select_workload(TAP_COUNT, 2)
    scenarios = {
        PHASER_NAME: Scenario(
            write_gameplay_page(bench.directory), [*map(str, range(tap_count))], tap_count
        )
    }
    scenarios |= {name: _create_scenario(build, tap_count) for name, build in builds.items()}
    with bench.start_audio_process():
        results = measure_interleaved(
            scenarios, partial(_measure_scenario, bench), bench.select_workload(ROUNDS, 1)
        )
    busy_fractions = {
        name: statistics.median(result.busy_fraction for result in results[name])
        for name in scenarios
    }
    for name, busy_fraction in busy_fractions.items():
        rate = statistics.median(result.frame_rate for result in results[name])
        long_tasks = [task for result in results[name] for task in result.long_tasks]
        comparison = (
            format_baseline_ratio(name, builds[name].case, busy_fractions) if name in builds else ""
        )
        ratio = busy_fraction / busy_fractions[PHASER_NAME]
        print(f"{name:24}busy {busy_fraction:.2f}, {ratio:.2f} of Phaser's{comparison}")
        longest = f", up to {max(long_tasks):.0f} ms" if long_tasks else ""
        print(f"{'':24}{rate:.0f} frames per second; {len(long_tasks)} tasks over 50 ms{longest}")
    if busy_fractions[PHASER_NAME] > 0.95:
        print("Phaser was never idle: this machine is too slow or too loaded for a comparison")


def _create_scenario(build: SkinBuild, tap_count: int) -> Scenario:
    solution = build.case.level["solution"]
    move_count = tap_count // len(build.case.get_tap_targets(solution[:1]))
    return Scenario(build.path, build.case.get_tap_targets(solution[:move_count]), move_count)


def _measure_scenario(bench: BenchmarkContext, scenario: Scenario) -> Measurement:
    with bench.open_phone_tab(_PROBE) as tab:
        targets = tab.open(scenario.page).wait_until_idle()["targets"]
        tab.devtools.send("Performance.enable")
        tab.page.wait_for_timeout(1000)  # let start-up work finish
        tab.page.evaluate("probe.gaps.length = 0; watchTasks()")
        before, start = _get_metrics(tab), time.monotonic()
        for count, name in enumerate(scenario.taps, 1):
            tab.tap_at(*targets[name])
            time.sleep(max(0, start + count / TAPS_PER_SECOND - time.monotonic()))
        after, probe = _get_metrics(tab), tab.page.evaluate("probe")
        tab.wait_until(lambda snapshot: get_move_count(snapshot) == scenario.move_count)
    busy, elapsed = (after[name] - before[name] for name in ("TaskDuration", "Timestamp"))
    return Measurement(busy / elapsed, 1000 / statistics.mean(probe["gaps"]), probe["long"])


def _get_metrics(tab: PhoneTab) -> dict[str, float]:
    metrics = tab.devtools.send("Performance.getMetrics")["metrics"]
    return {metric["name"]: metric["value"] for metric in metrics}
