"""Times navigation to `playable:interactive`, against other engines."""

import statistics
from functools import partial
from pathlib import Path

from benchmarks.harness import (
    TAB_WARMUP_MS,
    BenchmarkContext,
    format_baseline_ratio,
    measure_interleaved,
)
from benchmarks.peers import PHASER_NAME, write_startup_pages
from benchmarks.sizes import create_ad_variant

LOAD_COUNT = 15
# Reports through the console, since polling with injected scripts would slow the measured load.
_REPORT = """new PerformanceObserver((list) => {
  for (const mark of list.getEntriesByName("playable:interactive")) console.debug(mark.startTime);
}).observe({ type: "mark" })"""


def run(bench: BenchmarkContext) -> None:
    ads = bench.build_skins(create_ad_variant)
    pages = write_startup_pages(bench.directory) | {name: build.path for name, build in ads.items()}
    pages["both games"] = bench.build({"game": "both"})
    for heading, warmup_ms in (
        ("at once in a new tab", 0),
        ("once the tab has settled", TAB_WARMUP_MS),
    ):
        print(heading)
        times = measure_interleaved(
            pages, partial(measure_load_ms, bench, warmup_ms), bench.select_workload(LOAD_COUNT, 1)
        )
        medians = {name: statistics.median(times[name]) for name in pages}
        for name, median in medians.items():
            comparison = format_baseline_ratio(name, ads[name].case, medians) if name in ads else ""
            ratio = median / medians[PHASER_NAME]
            print(f"  {name:24}{median:6.0f} ms  {ratio:.2f} of Phaser's{comparison}", flush=True)


def measure_load_ms(bench: BenchmarkContext, warmup_ms: int, page: Path) -> float:
    with bench.open_phone_tab(_REPORT, warmup_ms=warmup_ms) as tab:
        tab.address = page.as_uri()
        with tab.page.expect_console_message(lambda line: line.type == "debug") as report:
            tab.page.goto(tab.address, wait_until="commit")
        return float(report.value.text)
