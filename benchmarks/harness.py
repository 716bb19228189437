"""Shared benchmark support: a scratch directory, builds, and an emulated phone."""

import compileall
import contextlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from playwright.sync_api import Browser, sync_playwright

from benchmarks.inputs import SkinCase, get_skin_cases
from gameplay.core.values import Json
from gameplay.networks.checker.chromium import FEATURES_FLAG, find_chromium
from tests.support.tab import Tab

ROOT = Path(__file__).resolve().parent.parent
STORE_URL = "https://example.com/app"
CPU_SLOWDOWN = 4
TAB_WARMUP_MS = 700  # for a new tab's processes to start


class PhoneTab(Tab):
    """A 390x844 tab at 2x, with CPU throttling and an empty cache."""

    def __init__(self, browser: Browser, slowdown: int) -> None:
        super().__init__(browser, ratio=2)
        self.devtools = self.context.new_cdp_session(self.page)
        self.devtools.send("Emulation.setCPUThrottlingRate", {"rate": slowdown})


class SkinBuild(NamedTuple):
    case: SkinCase
    path: Path


class BenchmarkContext:
    def __init__(
        self,
        directory: Path,
        browser: Browser,
        is_tiny: bool,
        baseline: Path | None,
        cases: list[SkinCase],
    ) -> None:
        self.directory = directory
        self.cases = cases
        self._browser, self._is_tiny, self._baseline = browser, is_tiny, baseline
        self._variant_count = 0

    def select_workload[T](self, normal: T, tiny: T) -> T:
        """Return `tiny` under `--tiny`, and otherwise `normal`."""
        return tiny if self._is_tiny else normal

    def run_cli(self, *argv: object, checkout: Path = ROOT) -> subprocess.CompletedProcess[str]:
        """Run the `playable` command of `checkout` in the scratch directory."""
        command = [sys.executable, "-m", "gameplay", *map(str, argv)]
        environment = os.environ | {"PYTHONPATH": str(checkout.resolve())}
        return subprocess.run(
            command, cwd=self.directory, env=environment, capture_output=True, encoding="utf-8"
        )

    def build(self, variant: Json, network: str = "html", checkout: Path = ROOT) -> Path:
        process = self.run_cli(
            "build", self._write_variant(variant), "--network", network, "--json", checkout=checkout
        )
        assert process.returncode == 0, process.stderr
        return self.directory / str(json.loads(process.stdout)["path"])

    def build_skins(
        self, create_variant: Callable[[SkinCase], Json], network: str = "html"
    ) -> dict[str, SkinBuild]:
        """Build each skin, and again in the baseline checkout if it has it. Keyed by label."""
        builds = {}
        for case in self.cases:
            keys = create_variant(case) | {"skin": case.skin}
            builds[case.skin] = SkinBuild(case, self.build(keys, network))
            if self._baseline and (
                baseline_keys := self._convert_for_baseline(keys, case, self._baseline)
            ):
                builds[format_baseline_name(case.skin)] = SkinBuild(
                    case, self.build(baseline_keys, network, self._baseline)
                )
        return builds

    def _convert_for_baseline(self, keys: Json, case: SkinCase, baseline: Path) -> Json | None:
        if self.run_cli("validate", self._write_variant(keys), checkout=baseline).returncode == 0:
            return keys
        # A checkout that predates skins has only each game's default skin.
        without_skin = {key: value for key, value in keys.items() if key != "skin"}
        return without_skin if case.skin == case.default_skin else None

    def _write_variant(self, variant: Json) -> Path:
        self._variant_count += 1
        file = self.directory / f"variant{self._variant_count}.json"
        file.write_text(json.dumps(variant))
        return file

    @contextlib.contextmanager
    def open_phone_tab(
        self, script: str = "", slowdown: int = CPU_SLOWDOWN, warmup_ms: int = TAB_WARMUP_MS
    ) -> Iterator[PhoneTab]:
        tab = PhoneTab(self._browser, slowdown)
        tab.page.add_init_script(script)
        tab.page.wait_for_timeout(warmup_ms)
        try:
            yield tab
            assert not tab.errors, tab.errors
        finally:
            tab.context.close()

    @contextlib.contextmanager
    def open_desktop_tab(self) -> Iterator[Tab]:
        tab = Tab(self._browser, (1440, 900), touch=False)
        try:
            yield tab
            assert not tab.errors + tab.requests, tab.errors + tab.requests
        finally:
            tab.context.close()

    @contextlib.contextmanager
    def start_audio_process(self) -> Iterator[None]:
        """Start the browser's audio process, so that no measured page has to wait for it."""
        with self.open_phone_tab(slowdown=1) as tab:
            tab.page.evaluate("void new AudioContext()")
            yield


@contextlib.contextmanager
def open_benchmark_context(
    is_tiny: bool, baseline: Path | None, skins: list[str]
) -> Iterator[BenchmarkContext]:
    compile_sources(baseline)
    cases = [case for case in get_skin_cases() if case.skin in skins or not skins]
    with tempfile.TemporaryDirectory() as directory, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=[FEATURES_FLAG])
        yield BenchmarkContext(Path(directory), browser, is_tiny, baseline, cases)
        browser.close()


def compile_sources(baseline: Path | None) -> None:
    """Precompile bytecode, as installing does, so that no timed command includes compilation."""
    for checkout in filter(None, (ROOT, baseline)):
        compileall.compile_dir(checkout / "gameplay", quiet=1)


def format_baseline_name(skin: str) -> str:
    return f"{skin}, baseline"


def format_baseline_ratio(name: str, case: SkinCase, measurements: Mapping[str, float]) -> str:
    """Format the ratio of `name` to the baseline's same skin, or else its default skin."""
    for skin in (case.skin, case.default_skin):
        if name == case.skin and format_baseline_name(skin) in measurements:
            ratio = measurements[name] / measurements[format_baseline_name(skin)]
            return f"; {ratio:.2f} of the baseline's {skin}"
    return ""


def measure_interleaved[Subject, Result](
    subjects: Mapping[str, Subject], measure: Callable[[Subject], Result], round_count: int
) -> dict[str, list[Result]]:
    """Measure each of `subjects` once per round, so that system load affects all equally.

    The order is shuffled, so that no subject always follows one whose teardown is slow.
    """
    orders = [Random(seed).sample(list(subjects), len(subjects)) for seed in range(round_count)]
    results = [{name: measure(subjects[name]) for name in order} for order in orders]
    return {name: [round_results[name] for round_results in results] for name in subjects}


def compute_p95(times: Sequence[float]) -> float:
    return statistics.quantiles(times, n=20, method="inclusive")[-1]


def format_distribution(times: Sequence[float]) -> str:
    """Format `times`, in milliseconds, as their median, 95th percentile and maximum."""
    median, p95 = statistics.median(times), compute_p95(times)
    return f"median {median:.1f}, p95 {p95:.1f}, max {max(times):.1f} ms of {len(times)}"
