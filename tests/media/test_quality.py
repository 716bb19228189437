"""Media quality is reduced only as far as a network's size limit requires."""

import base64
import io
import re
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from PIL import Image

from gameplay.media.images import convert_image
from gameplay.media.quality import EncodingLadder, QualitySelector
from tests.media.samples import encode_image, encode_wav, make_gradient
from tests.support.boards import TUBES


class Blob(NamedTuple):
    data: bytes


def make_ladder(name, *sizes):
    return EncodingLadder(name, name, (Blob(bytes(size)) for size in sizes))


def extract_images(file):
    payloads = re.findall(r"data:image/(?:png|jpeg);base64,([\w+/=]+)", file.read_text("utf-8"))
    return [Image.open(io.BytesIO(base64.b64decode(text))).convert("RGBA") for text in payloads]


def test_reduce_size_takes_largest_saving_first_and_stops_when_enough():
    ladders, quality = (
        [make_ladder("logo", 500, 400, 300), make_ladder("photo", 900, 600, 550)],
        QualitySelector(),
    )

    def get_sizes():
        return [len(quality.select_encoding(ladder).data) for ladder in ladders]

    assert (get_sizes(), quality.reduce_size(0), get_sizes()) == ([500, 900], False, [500, 900])
    assert (quality.reduce_size(1), get_sizes(), quality.degraded_names) == (
        True,
        [500, 600],
        ["photo"],
    )
    assert (quality.reduce_size(100), get_sizes()) == (True, [400, 600])
    assert (quality.reduce_size(9999), get_sizes(), quality.reduce_size(9999)) == (
        True,
        [300, 550],
        False,
    )


def test_encoding_ladder_skips_encoding_with_negligible_saving():
    assert len(make_ladder("logo", 500, 600, 499, 300).get_encoding(1).data) == 300


def test_convert_image_shares_result_between_concurrent_calls():
    data = encode_image(make_gradient((300, 200)))
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: convert_image(data, "it", 99), range(4)))
    assert len(set(map(id, results))) == 1


def test_build_keeps_logo_lossless_and_fallback_card_logo_unquantized(build, tmp_path):
    logo = make_gradient((700, 500), noise=1)
    logo.save(tmp_path / "logo.png")
    images = extract_images(build("meta", levels=[TUBES], assets={"logo": "logo.png"}))
    assert logo.tobytes() in [image.tobytes() for image in images]
    assert all(image.getcolors(5000) is None for image in images)


def test_build_degrades_media_only_to_fit_size_limit(build, tmp_path):
    logo = make_gradient((720, 500), noise=6)
    logo.save(tmp_path / "logo.png")
    make_gradient((720, 1280), noise=12, has_transparency=False).save(tmp_path / "back.png")
    (tmp_path / "tune.wav").write_bytes(
        encode_wav(np.random.default_rng(1).normal(0, 0.1, 480_000))
    )
    assets = {"logo": "logo.png", "background": "back.png", "bgMusic": "tune.wav"}
    small, large = (build(network, levels=[TUBES], assets=assets) for network in ("meta", "moloco"))
    assert 1_500_000 < small.stat().st_size <= 2_000_000 < large.stat().st_size
    assert logo.tobytes() in [image.tobytes() for image in extract_images(large)]
