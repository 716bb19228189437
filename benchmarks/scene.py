"""Compares an ad that has 30 layers, one always moving, with the same ad without a scene."""

import statistics
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw

from benchmarks.frames import MOVE_INTERVAL_MS, PROBE
from benchmarks.harness import (
    STORE_URL,
    TAB_WARMUP_MS,
    BenchmarkContext,
    format_distribution,
    measure_interleaved,
)
from benchmarks.inputs import SkinCase, create_play_variant, get_move_count
from benchmarks.startup import LOAD_COUNT, measure_load_ms
from gameplay.core.values import Json

LAYER_COUNT, ROUNDS, MOVE_COUNT, IDLE_MS = 30, 3, 12, 2000
_COLUMN_COUNT = 10


class Measurement(NamedTuple):
    """The script time of each frame, and the long tasks, in milliseconds."""

    play_times: list[float]
    idle_times: list[float]
    long_tasks: list[float]


def run(bench: BenchmarkContext) -> None:
    case = bench.cases[0]
    variant = create_play_variant(case) | {
        "skin": case.skin,
        "storeUrl": STORE_URL,
        "endCard": {"afterSeconds": 0, "afterIdleSeconds": 0},
    }
    pages = {
        "no scene": bench.build(variant),
        f"{LAYER_COUNT} layers": bench.build(variant | {"scene": _create_scene(bench.directory)}),
    }
    load_times = measure_interleaved(
        pages, partial(measure_load_ms, bench, TAB_WARMUP_MS), bench.select_workload(LOAD_COUNT, 1)
    )
    with bench.start_audio_process():
        results = measure_interleaved(
            pages, partial(_measure_frames, bench, case), bench.select_workload(ROUNDS, 1)
        )
    for name, page in pages.items():
        play_times, idle_times, long_tasks = (
            [time for times in rounds for time in times] for rounds in zip(*results[name])
        )
        print(f"{case.skin}, {name}: {page.stat().st_size:,} bytes")
        print(f"  start-up:                    {statistics.median(load_times[name]):.0f} ms")
        print(f"  script per frame in play:    {format_distribution(play_times)}")
        idle = format_distribution(idle_times) if len(idle_times) > 1 else "no frames"
        print(f"  and while the board is idle: {idle}")
        print(f"  tasks over 50 ms:            {long_tasks or 'none'}")


def _create_scene(directory: Path) -> Json:
    """Return a bobbing hero, a bound flood, and three rows of images, texts and colours."""
    for index in range(_COLUMN_COUNT):
        image = Image.new("RGBA", (256, 256))
        ImageDraw.Draw(image).ellipse((8, 8, 248, 248), f"hsl({36 * index}, 80%, 60%)")
        image.save(directory / f"disc{index}.png")
    box = {"x": 0.5, "y": 0.14, "width": 0.4, "height": 0.18}
    on = {"complete": {"image": "disc1.png", "seconds": 1}}
    layers: Json = {
        "hero": box | {"image": "disc0.png", "animation": "bob", "on": on},
        "flood": box | {"color": "#0080ff80", "z": 2, "bind": {"progress": {"fill": [1, 0]}}},
    }
    for index in range(LAYER_COUNT - len(layers)):
        row, column = divmod(index, _COLUMN_COUNT)
        content = [{"image": f"disc{column}.png"}, {"text": f"No. {column}"}, {"color": "#ffaa00"}]
        position = {"x": (column + 0.5) / _COLUMN_COUNT, "y": 0.08 + 0.05 * row}
        layers[f"prop{index}"] = content[row] | position | {"width": 0.09, "height": 0.04}
    return {"play": layers}


def _measure_frames(bench: BenchmarkContext, case: SkinCase, page: Path) -> Measurement:
    moves = case.level["solution"][: bench.select_workload(MOVE_COUNT, 2)]
    with bench.open_phone_tab(PROBE) as tab:

        def take_frame_times() -> list[float]:
            return [duration for _, duration in tab.run("probe.frames.splice(0)")]

        targets = tab.open(page).wait_until_idle()["targets"]
        take_frame_times()
        for names in (case.get_tap_targets([move]) for move in moves):
            for name in names:
                tab.tap_at(*targets[name])
                tab.page.wait_for_timeout(MOVE_INTERVAL_MS / len(names))
        play_times = take_frame_times()
        assert get_move_count(tab.wait_until_idle()) == len(moves)
        take_frame_times()
        tab.page.wait_for_timeout(bench.select_workload(IDLE_MS, 300))
        return Measurement(play_times, take_frame_times(), tab.run("probe.long"))
