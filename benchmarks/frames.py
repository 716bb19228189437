"""Measures a page during play: frame script time, long tasks, tap latency, idle draws, hints."""

import random
import statistics

from benchmarks.harness import CPU_SLOWDOWN, BenchmarkContext, format_distribution
from benchmarks.inputs import SkinCase, create_play_variant
from gameplay import ball_sort
from gameplay.design.studio import get_studio
from gameplay.graphics.effects import CONFETTI_SECONDS

# Times every animation-frame callback, and counts the frames from a tap to the next drawing.
PROBE = """
window.probe = { frames: [], long: [], waits: [], draws: 0 };
let tapped = null, count = 0;
const request = requestAnimationFrame, draw = CanvasRenderingContext2D.prototype.clip;
window.requestAnimationFrame = (callback) => request((time) => {
  const start = performance.now();
  count++;
  callback(time);
  probe.frames.push([start, performance.now() - start]);
});
CanvasRenderingContext2D.prototype.clip = function (...path) {
  probe.draws++;
  if (tapped !== null) probe.waits.push(count - tapped);
  tapped = null;
  return draw.apply(this, path);
};
addEventListener("pointerdown", () => (tapped = count), true);
new PerformanceObserver((list) => {
  const [mark] = performance.getEntriesByName("playable:interactive");
  for (const task of list.getEntries()) {
    if (mark && task.startTime > mark.startTime) probe.long.push(Math.round(task.duration));
  }
}).observe({ type: "longtask" });
"""
_TIME_HINT = """async () => {
  const [x, y] = playable.snapshot().targets.hint, start = performance.now();
  for (const kind of ["pointerdown", "pointerup"]) {
    dispatchEvent(new PointerEvent(kind, { clientX: x, clientY: y }));
  }
  for (;;) {
    await new Promise(requestAnimationFrame);
    const snapshot = playable.snapshot();
    if (snapshot.hint.length || snapshot.notice) return performance.now() - start;
  }
}"""
MOVE_INTERVAL_MS = 450  # a fast player


def run(bench: BenchmarkContext) -> None:
    with bench.start_audio_process():
        for case in bench.select_workload(bench.cases, bench.cases[-1:]):
            _measure_play(bench, case)
        _measure_hints(bench, bench.select_workload(15, 1))


def _measure_play(bench: BenchmarkContext, case: SkinCase) -> None:
    # The level appears twice, so that opening a full board from the result card is measured too.
    page = bench.build(create_play_variant(case) | {"levels": [case.level] * 2, "skin": case.skin})
    with bench.open_phone_tab(PROBE, bench.select_workload(CPU_SLOWDOWN, 1)) as tab:
        tab.open(page)
        # Read once, since taking a snapshot is work that real play does not do.
        targets = tab.wait_until_idle()["targets"]
        for names in (case.get_tap_targets([move]) for move in case.level["solution"]):
            for name in names:
                tab.tap_at(*targets[name])
                tab.page.wait_for_timeout(bench.select_workload(MOVE_INTERVAL_MS, 60) / len(names))
        tab.page.wait_for_timeout(4000)
        frames = tab.page.evaluate("probe.frames")
        confetti_start = frames[-1][0] - CONFETTI_SECONDS * 1000  # it is the last animation to end
        play_times = [duration for start, duration in frames if start < confetti_start]
        confetti_times = [duration for start, duration in frames if start >= confetti_start]
        tab.tap("next")
        tab.wait_until_idle()
        before = tab.page.evaluate("probe.draws")
        tab.page.wait_for_timeout(2000)
        probe = tab.page.evaluate("probe")
    print(case.skin)
    print(f"  script per frame in play: {format_distribution(play_times)}")
    print(f"  and during confetti:      {format_distribution(confetti_times)}")
    print(f"  tasks over 50 ms:         {probe['long'] or 'none'}")
    print(
        f"  frames from tap to change: at most {max(probe['waits'])} in {len(probe['waits'])} taps"
    )
    print(f"  draws in 2 s while idle:  {probe['draws'] - before}")


def _measure_hints(bench: BenchmarkContext, board_count: int) -> None:
    rng, times = random.Random(1), []
    for seed in range(board_count):
        level = {"colorCount": 12, "seed": 9000 + seed}
        state = ball_sort.init(level)
        with bench.open_phone_tab() as tab:
            tab.open(bench.build({"levels": [level], "autoHint": False}))
            stored_solution = list(get_studio("ball_sort").judge(level, {}).moves)
            for turn in range(2):
                valid_moves = ball_sort.find_valid_moves(state)
                move = rng.choice(
                    [
                        candidate
                        for candidate in valid_moves
                        if turn or candidate[:2] != tuple(stored_solution[0])
                    ]
                    or valid_moves
                )
                state = ball_sort.move_ball(state, move.from_tube, move.to_tube).new_state
                tab.play([(move.from_tube, move.to_tube)])
            tab.wait_until_idle()
            times.append(tab.page.evaluate(_TIME_HINT))
    median = statistics.median(times)
    print(f"hint off the stored solution, 12 colours: median {median:.0f}, max {max(times):.0f} ms")
