"""Measures the size of a one-game ad with sound, for each skin."""

import base64
import zlib

from benchmarks.budgets import AD_BYTE_BUDGET, FULL_GAME_BYTE_BUDGET
from benchmarks.harness import STORE_URL, BenchmarkContext, format_baseline_ratio
from benchmarks.inputs import SkinCase
from benchmarks.peers import PHASER
from gameplay.core.values import Json


def create_ad_variant(case: SkinCase) -> Json:
    return {"game": case.game, "storeUrl": STORE_URL}


def run(bench: BenchmarkContext) -> None:
    ads = bench.build_skins(create_ad_variant)
    sizes = {name: build.path.stat().st_size for name, build in ads.items()}
    for name, build in ads.items():
        comparison = format_baseline_ratio(name, build.case, sizes)
        print(_format_size(name, sizes[name], AD_BYTE_BUDGET) + comparison)
    full_game_size = bench.build({"game": "both"}).stat().st_size
    print(_format_size("both games", full_game_size, FULL_GAME_BYTE_BUDGET))
    engine = PHASER.read_bytes()
    packed_size = len(base64.b64encode(zlib.compress(engine, 9)))
    print(f"Phaser's engine: {len(engine):,} bytes; {packed_size:,} compressed and in base64")


def _format_size(name: str, byte_count: int, budget: int) -> str:
    return f"{name:24}{byte_count:>10,} bytes, {byte_count / budget:.0%} of {budget:,}"
