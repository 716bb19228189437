"""Times `playable build` for 10 variants and every network."""

import json
import statistics
import time
from pathlib import Path

import numpy as np
import soundfile
from PIL import Image, ImageDraw

from benchmarks.harness import BenchmarkContext
from gameplay.core.registry import GAME_IDS
from gameplay.variant.theme import THEMES

VARIANT_COUNT = 10
_SAMPLE_RATE, _MUSIC_SECONDS = 44_100, 30


def run(bench: BenchmarkContext) -> None:
    count = bench.select_workload(VARIANT_COUNT, 1)
    _report_build_time(bench, "one html page", ["--network", "html"])
    for name, has_media in (("built-in media", False), ("each with its own media", True)):
        argv = _write_variants(bench.directory / name, count, has_media)
        _report_build_time(bench, f"{count} variants, all networks, {name}", argv)


def _report_build_time(bench: BenchmarkContext, name: str, argv: list[str]) -> None:
    times = []
    for _ in range(bench.select_workload(3, 1)):
        start = time.perf_counter()
        process = bench.run_cli("build", *argv, "--out", f"{name}, built", "--json")
        times.append(time.perf_counter() - start)
        assert process.returncode == 0, process.stderr
    sizes = [json.loads(line)["bytes"] for line in process.stdout.splitlines()]
    median = statistics.median(times)
    print(
        f"{name}: {median:.2f} s ({min(times):.2f} to {max(times):.2f}); "
        f"builds: {len(sizes)}, the largest {max(sizes):,} bytes"
    )


def _write_variants(directory: Path, count: int, has_media: bool) -> list[str]:
    directory.mkdir()
    files = [directory / f"variant{index}.json" for index in range(count)]
    for index, file in enumerate(files):
        keys = {
            "name": f"Variant {index}",
            "game": GAME_IDS[index % len(GAME_IDS)],
            "themeId": list(THEMES)[index % len(THEMES)],
            "storeUrl": "https://example.com/store",
            "assets": _write_media(directory, index) if has_media else {},
        }
        file.write_text(json.dumps(keys))
    return [*map(str, files), "--network", "all"]


def _write_media(directory: Path, index: int) -> dict[str, str]:
    """Write a unique 1080x1920 photo, logo and 30 s stereo track. Return the `assets` keys."""
    rng = np.random.default_rng(index)
    names = {"background": f"{index}.jpg", "logo": f"{index}.png", "bgMusic": f"{index}.wav"}
    noise = Image.fromarray(rng.integers(0, 256, (96, 54, 3), dtype=np.uint8))
    noise.resize((1080, 1920), Image.Resampling.BICUBIC).save(directory / names["background"])
    logo = Image.new("RGBA", (1024, 512))
    ImageDraw.Draw(logo).text((40, 100), f"Logo {index}", "gold", font_size=280, stroke_width=9)
    logo.save(directory / names["logo"])
    frequencies = np.repeat(
        rng.uniform(200, 900, (_MUSIC_SECONDS * 4, 2)), _SAMPLE_RATE // 4, axis=0
    )
    samples = np.sin(np.cumsum(frequencies, axis=0) * 2 * np.pi / _SAMPLE_RATE) * 0.4
    soundfile.write(
        directory / names["bgMusic"], samples + rng.normal(0, 0.02, samples.shape), _SAMPLE_RATE
    )
    return names
