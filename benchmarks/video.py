"""Times `playable record` against only encoding the same frames, and twelve videos against one."""

import json
import time
from pathlib import Path

import numpy as np

from benchmarks.harness import BenchmarkContext
from gameplay.variant.reader import read_variant
from gameplay.variant.theme import THEMES
from gameplay.video.frames import FrameConverter
from gameplay.video.mp4 import FRAME_RATE, write_mp4
from gameplay.video.plan import plan_video
from gameplay.video.recording_session import RecordingSession
from gameplay.video.soundtrack import SAMPLE_RATE


def run(bench: BenchmarkContext) -> None:
    seconds, size = bench.select_workload((15, (1080, 1920)), (6, (128, 224)))
    file, size_name = bench.directory / "video.json", "{}x{}".format(*size)
    for case in bench.select_workload(bench.cases, bench.cases[:1]):
        file.write_text(json.dumps({"game": case.game, "skin": case.skin}))
        total_seconds = _time_command(bench, file, seconds, "--size", size_name)
        encoder_seconds = _measure_encoder_seconds(
            RecordingSession(read_variant(file), size, None), seconds, bench
        )
        ratio = total_seconds / encoder_seconds
        encoder_time = f"the encoder's {encoder_seconds:.1f} s"
        print(f"{case.skin}: {total_seconds:.1f} s, {ratio:.2f} of {encoder_time}")

    case, themes = bench.cases[0], list(THEMES)[: bench.select_workload(2, 1)]
    matrix = {"look": {theme: {"themeId": theme} for theme in themes}}
    file.write_text(json.dumps({"game": case.game, "skin": case.skin, "matrix": matrix}))
    one_seconds = _time_command(bench, file, seconds, "--size", size_name, "--creative", themes[0])
    print(f"one video: {one_seconds:.1f} s")
    width, height = size
    batches = bench.select_workload(
        [
            (size_name, "en,de,fr,es,pt,tr"),
            (f"{size_name},{width}x{width},{height}x{width}", "en,de"),
        ],
        [(size_name, "en,de")],
    )
    for sizes, languages in batches:
        batch_seconds = _time_command(
            bench, file, seconds, "--size", sizes, "--language", languages
        )
        count = len(themes) * len(sizes.split(",")) * len(languages.split(","))
        ratio = batch_seconds / one_seconds
        print(f"{count} videos at {sizes}: {batch_seconds:.1f} s, {ratio:.1f} times one")


def _time_command(bench: BenchmarkContext, file: Path, seconds: int, *argv: str) -> float:
    output_path, start = bench.directory / "videos/ad.mp4", time.perf_counter()
    process = bench.run_cli(
        "record", file, "--out", output_path, "--force", "--seconds", seconds, *argv
    )
    assert process.returncode == 0, process.stderr
    return time.perf_counter() - start


def _measure_encoder_seconds(
    session: RecordingSession, seconds: int, bench: BenchmarkContext
) -> float:
    """Time only the video's encoding, with the frames drawn and converted in memory beforehand."""
    plans = plan_video(session.variant, "win", seconds, session.validation_cache)
    with session.open_ad(plans) as playback:
        frames = [
            FrameConverter(session.size).convert_frame(playback.host.render_frame(), [])
            for _ in playback.iter_frames(seconds * FRAME_RATE)
        ]
    start = time.perf_counter()
    write_mp4(
        bench.directory / "alone.mp4",
        session.size,
        frames,
        lambda: np.zeros(SAMPLE_RATE, np.float32),
    )
    return time.perf_counter() - start
