"""Times a pygame frame at 1280x720: the game's update and the repaint of dirty rectangles."""

import time

from benchmarks.harness import BenchmarkContext, format_distribution
from benchmarks.inputs import SkinCase, create_tenfold_level
from gameplay.common.files import write_tree
from gameplay.core.values import Json
from gameplay.hosts.offscreen.player import OffscreenPlayer
from gameplay.hosts.offscreen.surface_host import SurfaceHost
from gameplay.packaging.staging import Stager
from gameplay.packaging.staging.build_kind import CAMPAIGN
from gameplay.variant.reader import parse_variants

MOVE_COUNT, FRAMES_PER_TAP = 20, 20


def run(bench: BenchmarkContext) -> None:
    for case in bench.cases:
        print(f"{case.skin}, full: {_measure_frames(bench, case, case.level)}")
        if case.skin == case.default_skin:
            level = create_tenfold_level(case.game)
            print(f"{case.skin}, tenfold: {_measure_frames(bench, case, level)}")


def _measure_frames(bench: BenchmarkContext, case: SkinCase, level: Json) -> str:
    (variant,) = parse_variants({"levels": [level], "skin": case.skin})
    write_tree(bench.directory / "staged", Stager(variant).stage("pygame", CAMPAIGN).files)
    start = time.perf_counter()
    host = SurfaceHost(bench.directory / "staged")
    player = OffscreenPlayer(host, (1280, 720), 1 / 60)
    host.render_frame()
    startup_seconds, times = time.perf_counter() - start, []
    targets = player.wait_until_idle()["targets"]
    host.render_frame()
    for name in case.get_tap_targets(level["solution"][: bench.select_workload(MOVE_COUNT, 1)]):
        player.tap_at(*targets[name])
        for _ in range(FRAMES_PER_TAP):
            start = time.perf_counter()
            player.step()
            host.render_frame()
            times += [] if player.is_idle else [(time.perf_counter() - start) * 1000]
    return f"opens in {startup_seconds * 1000:.0f} ms; a frame: {format_distribution(times)}"
