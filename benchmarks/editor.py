"""Times the editor page: an edit's verdict, a form edit's ad, and a file of 1,000 levels."""

import json
import os
import time
from collections.abc import Callable, Iterator
from itertools import batched
from pathlib import Path
from random import Random
from typing import NamedTuple

from benchmarks.harness import BenchmarkContext, format_distribution
from benchmarks.inputs import create_tenfold_level, load_full_level
from benchmarks.verdicts import create_bus_level
from gameplay.arrow_pick.studio.editing.paths import PathEditor
from gameplay.ball_sort.studio.editing.tubes import MutableBoard
from gameplay.core.values import Json
from gameplay.design.editing import CellGroup, update_keys
from tests.support.editor_page import EditorPage, run_editor, start_editor
from tests.support.tab import Tab

_TWELVE_COLORS = {"colorCount": 12, "emptyTubeCount": 2, "seed": 1}
# Measures from pointerup to the first frame that shows each result.
_WATCH_EDIT = """(events) => {
  const [before, times] = [editor.getState().view.level.key, {}];
  const start = new Promise((resolve) => addEventListener("pointerup", resolve, { once: true }));
  window.timed = start.then(async ({ timeStamp }) => {
    while (!events.every((name) => name in times)) {
      await new Promise(requestAnimationFrame);
      const { view, renderedBoard } = editor.getState();
      const { key, analysis } = view.level;
      const now = performance.now() - timeStamp;
      if (now > 60_000) throw new Error("timed out waiting for a verdict");
      if (key === before) continue;
      if (key === renderedBoard.query.key) times.image ??= now;
      if (analysis.status !== "pending") times.verdict ??= now;
      if (analysis.difficulty !== null) times.difficulty ??= now;
      else if (analysis.isComplete) times.difficulty = null;
    }
    return times;
  });
}"""
_WATCH_FORM = """() => {
  const frame = document.getElementById("ad");
  const before = frame.contentWindow.playable;
  const start = new Promise((resolve) => addEventListener("input", resolve, { once: true }));
  window.timed = start.then(async ({ timeStamp }) => {
    while ([before, undefined].includes(frame.contentWindow.playable)) {
      await new Promise(requestAnimationFrame);
      if (performance.now() - timeStamp > 120_000) throw new Error("timed out waiting for the ad");
    }
    await new Promise(requestAnimationFrame);
    return performance.now() - timeStamp;
  });
}"""

# Scrolls a row per frame, and returns the intervals between frames.
_SCROLL = """async (element, frameCount) => {
  const times = [await new Promise(requestAnimationFrame)];
  while (times.length <= frameCount) {
    element.scrollTop += 60;
    times.push(await new Promise(requestAnimationFrame));
  }
  return times.slice(1).map((time, index) => time - times[index]);
}"""


class _Case(NamedTuple):
    name: str
    level: Json
    tool: str
    create_strokes: Callable[[Json], list[CellGroup]]
    edit_count: int


def run(bench: BenchmarkContext) -> None:
    edit_count, large_edit_count = bench.select_workload(20, 2), 4
    cases = [
        _Case("12 colours", _TWELVE_COLORS, "Swap", _create_swap_strokes, edit_count),
        _Case(
            "36 paths",
            load_full_level("arrow_pick_match"),
            "Reverse",
            _create_reverse_strokes,
            edit_count,
        ),
        _Case("40 buses", create_bus_level(0, {}), "Reverse", _create_reverse_strokes, edit_count),
    ]
    if bench.select_workload(True, False):
        cases += [
            _Case(
                "64 colours",
                create_tenfold_level("ball_sort"),
                "Swap",
                _create_swap_strokes,
                large_edit_count,
            ),
            _Case(
                "360 paths",
                create_tenfold_level("arrow_pick_match"),
                "Reverse",
                _create_reverse_strokes,
                large_edit_count,
            ),
        ]
    level_count = bench.select_workload(1000, 30)
    measurements = {case.name: _measure_case(bench, case) for case in cases}
    measurements[f"{level_count:,} levels"] = _measure_level_set(bench, level_count)
    for title, lines in measurements.items():
        print(title)
        for name, summary in lines:
            print(f"  {name}: {summary}", flush=True)


def _measure_case(bench: BenchmarkContext, case: _Case) -> Iterator[tuple[str, str]]:
    file = bench.directory / f"{case.name}.json"
    # With its end card timers off, the previewed ad stays on the board.
    timers = {"afterSeconds": 0, "afterIdleSeconds": 0}
    level = update_keys(case.level, solution=None)
    file.write_text(json.dumps({"levels": [level], "endCard": timers}))
    strokes = Random(1).sample(case.create_strokes(level), case.edit_count + 1)
    with run_editor(file) as url, bench.open_desktop_tab() as tab:
        page = EditorPage(tab, url)
        page.page.set_default_timeout(120_000)
        page.press(case.tool)
        idle_times = [_measure_edit_and_undo(page, stroke) for stroke in strokes[1:]]
        for name in ("verdict", "image", "difficulty"):
            times = [edit[name] for edit in idle_times if edit[name] is not None]
            yield name, _format_edit_times(times)
        rapid_times = [_measure_edit(page, stroke, ["verdict"]) for stroke in strokes[:-1]]
        yield (
            "verdict, with no pause between edits",
            _format_edit_times([times_by_event["verdict"] for times_by_event in rapid_times]),
        )
        for _ in rapid_times:
            page.press("Undo")
        yield (
            "text edit to rebuilt ad",
            _format_edit_times(list(_measure_text_edits(page, max(2, case.edit_count // 2)))),
        )
        yield (
            "theme change to rebuilt ad",
            _format_edit_times(list(_measure_theme_changes(page, max(2, case.edit_count // 4)))),
        )
    start = time.perf_counter()
    process = bench.run_cli("rate", file)
    assert process.returncode == 0, process.stderr
    yield "without the editor, playable rate", f"{1000 * (time.perf_counter() - start):.0f} ms"


def _measure_level_set(bench: BenchmarkContext, level_count: int) -> Iterator[tuple[str, str]]:
    file, levels = bench.directory / "level set.json", _create_level_set(level_count)
    file.write_text(json.dumps(levels))
    with bench.open_desktop_tab() as tab:
        start = time.perf_counter()
        with start_editor(file) as (url, process_id):

            def format_elapsed() -> str:
                seconds = time.perf_counter() - start
                return f"{seconds:.2f} s, with {_format_cpu_time(process_id)} since the command"

            yield "command to listening server", format_elapsed()
            tab.page.set_default_timeout(600_000)
            page = EditorPage(tab, url)
            yield "command to the first board and its verdict", format_elapsed()
            start = time.perf_counter()
            page.press("All levels")
            tab.page.locator("#level-rows tbody tr").first.wait_for()
            yield "click to the table", format_elapsed()
            tab.page.locator("#level-rows .meter").nth(5).wait_for()
            yield "click to the first six ratings", format_elapsed()
            yield "frame, scrolling while it is rated", _measure_scrolling(tab, level_count // 5)
            page.press("Back")
            page.press("Swap")
            strokes = _create_swap_strokes(levels[0])[: bench.select_workload(8, 2)]
            edit_times = [_measure_edit(page, stroke, ["verdict"])["verdict"] for stroke in strokes]
            yield "verdict while the table is rated", _format_edit_times(edit_times)
            page.press("All levels")
            tab.page.locator("#level-table .rating-progress", has_text="Rating").wait_for(
                state="detached"
            )
            yield "click to a first rating of every level", format_elapsed()


def _measure_scrolling(tab: Tab, frame_count: int) -> str:
    devtools = tab.context.new_cdp_session(tab.page)
    devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
    frame_times = tab.page.locator("#level-rows").evaluate(_SCROLL, frame_count)
    metrics = devtools.send("Performance.getMetrics")["metrics"]
    cpu_seconds = next(item["value"] for item in metrics if item["name"] == "TaskDuration")
    cpu_text = f"{1000 * cpu_seconds / frame_count:.1f} ms of main-thread CPU time each"
    return f"{format_distribution(frame_times)}, with {cpu_text}"


def _create_level_set(level_count: int) -> list[Json]:
    """Return Ball Sort boards of 5 to 8 colours, each shuffled with its own seed."""
    levels = []
    for index in range(level_count):
        balls = list(range(5 + 4 * index // level_count)) * 4
        Random(index).shuffle(balls)
        levels.append(
            {"tubeCapacity": 4, "tubes": [*map(list, batched(balls, 4, strict=True)), [], []]}
        )
    return levels


def _format_cpu_time(process_id: int) -> str:
    """Describe the CPU time of the server's own process, which only Linux exposes as a file."""
    path = Path(f"/proc/{process_id}/stat")
    if not path.exists():
        return "unknown server CPU time"
    user_ticks, system_ticks = map(int, path.read_text().rpartition(")")[2].split()[11:13])
    return f"{(user_ticks + system_ticks) / os.sysconf('SC_CLK_TCK'):.2f} s of server CPU time"


def _format_edit_times(times: list[float]) -> str:
    if len(times) > 1:
        return format_distribution(times)
    return f"{times[0]:.1f} ms of 1" if times else "no edit left it winnable"


def _create_swap_strokes(level: Json) -> list[CellGroup]:
    """Return disjoint pairs of differently coloured balls, so every swap changes the board."""
    balls = MutableBoard(level).balls
    colors = {
        (tube_index, slot_index): ball
        for tube_index, tube in enumerate(balls)
        for slot_index, ball in enumerate(tube)
    }
    cells = Random(1).sample(list(colors), len(colors))
    return [
        (first, second)
        for first, second in zip(cells[::2], cells[1::2])
        if colors[first] != colors[second]
    ]


def _create_reverse_strokes(level: Json) -> list[CellGroup]:
    return [path.cells[:1] for path in PathEditor(level).paths]


def _measure_edit(page: EditorPage, stroke: CellGroup, events: list[str]) -> Json:
    page.page.evaluate(_WATCH_EDIT, events)
    page.drag_without_waiting(*stroke)
    return dict(page.page.evaluate("timed"))


def _measure_edit_and_undo(page: EditorPage, stroke: CellGroup) -> Json:
    """Time one edit and undo it. Each edited board is new, so no verdict is cached."""
    _wait_until_idle(page)
    times = _measure_edit(page, stroke, ["verdict", "image", "difficulty"])
    page.press("Undo")
    return times


def _wait_until_idle(page: EditorPage) -> None:
    page.wait_for_ad()
    page.page.wait_for_timeout(500)


def _measure_text_edits(page: EditorPage, count: int) -> Iterator[float]:
    page.press("Texts")
    for number in range(count):
        _wait_until_idle(page)
        page.page.evaluate(_WATCH_FORM)
        page.page.get_by_label("Install button").fill(f"Get {number}")
        yield page.page.evaluate("timed")
        page.page.frame_locator("#ad").get_by_label(f"Get {number}").wait_for()


def _measure_theme_changes(page: EditorPage, count: int) -> Iterator[float]:
    page.press("Look")
    for theme in ("ocean", "sunset", "forest", "candy", "desert")[:count]:
        _wait_until_idle(page)
        page.page.evaluate(_WATCH_FORM)
        page.page.get_by_label(theme).click()
        yield page.page.evaluate("timed")
