"""Times `playable pack` on the example in docs/campaigns.md, against only zipping its files."""

import json
import re
import shutil
import statistics
import time
import zipfile
from pathlib import Path

from benchmarks.harness import BenchmarkContext
from gameplay.assets import ASSETS
from gameplay.packaging.archives import create_zip

_EXAMPLE_PAGE = Path(__file__).parents[1] / "docs/campaigns.md"
_PACK_OPTIONS = ("--network", "meta,google,applovin,unity", "--static", "--out", "spring.zip")


def run(bench: BenchmarkContext) -> None:
    variant = json.loads(re.findall(r"(?s)```json\n(.*?)```", _EXAMPLE_PAGE.read_text("utf-8"))[0])
    for axis, patches in variant["matrix"].items():
        variant["matrix"][axis] = dict([*patches.items()][: bench.select_workload(len(patches), 1)])
    (bench.directory / "spring.json").write_text(json.dumps(variant))
    shutil.copy(ASSETS / "icon.png", bench.directory / "logo.png")
    times = []
    for _ in range(bench.select_workload(3, 1)):
        start = time.perf_counter()
        process = bench.run_cli("pack", "spring.json", *_PACK_OPTIONS)
        times.append(time.perf_counter() - start)
        assert process.returncode == 0, process.stderr
    median, zip_seconds = (
        statistics.median(times),
        _measure_zip_seconds(bench.directory / "spring.zip"),
    )
    print(process.stdout.strip())
    print(
        f"{median:.2f} s ({min(times):.2f} to {max(times):.2f}); "
        f"{median / zip_seconds:.1f} times what zipping those files takes"
    )


def _measure_zip_seconds(pack: Path) -> float:
    with zipfile.ZipFile(pack) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    start = time.perf_counter()
    create_zip(files, 1)
    return time.perf_counter() - start
