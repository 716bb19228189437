"""Times pygbag frames on the real pygame-ce wheel, at 390x844 and 2x, unthrottled."""

from functools import partial
from pathlib import Path

from benchmarks.harness import (
    BenchmarkContext,
    SkinBuild,
    compute_p95,
    format_baseline_ratio,
    format_distribution,
    measure_interleaved,
)
from benchmarks.inputs import create_play_variant, get_move_count
from tests.support.pygbag_loader import REQUIREMENTS, find_pygame_wheel, open_site

ROUNDS, MOVE_COUNT = 2, 20
_TAP_INTERVAL_MS = 300
# Measures from the start of an animation frame until putImageData returns.
_PROBE = """
window.frameTimes = [];
let start = 0;
const request = requestAnimationFrame, put = CanvasRenderingContext2D.prototype.putImageData;
window.requestAnimationFrame = (callback) => request((time) => {
  start = performance.now();
  callback(time);
});
CanvasRenderingContext2D.prototype.putImageData = function (...values) {
  put.apply(this, values);
  frameTimes.push(performance.now() - start);
};
"""


def run(bench: BenchmarkContext) -> None:
    wheel = find_pygame_wheel()
    if wheel is None:
        print(f"skipped: requires {REQUIREMENTS}")
        return
    sites = bench.build_skins(create_play_variant, "pygbag")
    rounds = measure_interleaved(
        sites, partial(_measure_frame_times, bench, wheel), bench.select_workload(ROUNDS, 1)
    )
    times = {name: [time for round_times in rounds[name] for time in round_times] for name in sites}
    p95_times = {name: compute_p95(times[name]) for name in sites}
    for name, site in sites.items():
        comparison = format_baseline_ratio(name, site.case, p95_times)
        print(f"{name:24}{format_distribution(times[name])}{comparison}")


def _measure_frame_times(bench: BenchmarkContext, wheel: Path, site: SkinBuild) -> list[float]:
    moves = site.case.level["solution"][: bench.select_workload(MOVE_COUNT, 2)]
    with bench.open_phone_tab(_PROBE, slowdown=1) as tab:
        open_site(tab, site.path, wheel)
        targets = tab.wait_until_idle()["targets"]
        tab.page.evaluate("frameTimes.length = 0")
        for name in site.case.get_tap_targets(moves):
            tab.tap_at(*targets[name])
            tab.page.wait_for_timeout(_TAP_INTERVAL_MS)
        times = list(tab.page.evaluate("frameTimes"))
        tab.wait_until(lambda snapshot: get_move_count(snapshot) == len(moves))
        return times
