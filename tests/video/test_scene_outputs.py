"""A scene in a video, its stills and soundtrack, a pack's thumbnail and the pygbag archive."""

import io
import zipfile

import av
import numpy as np
import pytest
from PIL import Image

from gameplay.cli.main import main
from gameplay.packaging.creative import Creative
from gameplay.packaging.pack.thumbnail import render_thumbnail
from gameplay.packaging.staging.build_kind import AD
from gameplay.variant.reader import read_variant
from gameplay.video.soundtrack import SAMPLE_RATE, read_samples
from tests.hosts.test_pygbag_archive import play
from tests.support.boards import TRAY_LEVEL, TUBES
from tests.video.support import SMALL_VIDEO_OPTIONS, decode_frames

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
BADGE = {"x": 0.1, "y": 0.2, "width": 0.2, "height": 0.1}
TONE_FREQUENCY = 5000
SCENE = {
    "play": {
        "badge": BADGE
        | {"color": "#ff0000", "on": {"move": {"color": "#00ff00"}, "win": {"sound": "tone.wav"}}},
        "clock": {"color": "#0000ff", "y": 0.3, "width": 0.1, "height": 0.05}
        | {"bind": {"time": {"x": [0.1, 2]}}},
    },
    "endCard": {"badge": BADGE | {"color": "#0000ff"}},
}


@pytest.fixture
def scene_file(variant_file, tmp_path):
    tone = np.sin(np.arange(SAMPLE_RATE // 2) * 2 * np.pi * TONE_FREQUENCY / SAMPLE_RATE)
    frame = av.AudioFrame.from_ndarray((tone * 20_000).astype("int16")[None], "s16", "mono")
    frame.sample_rate = SAMPLE_RATE
    with av.open(str(tmp_path / "tone.wav"), "w") as file:
        file.mux(file.add_stream("pcm_s16le", SAMPLE_RATE, layout="mono").encode(frame))
    return lambda **keys: variant_file(
        levels=[TUBES], scene=SCENE, video={"safeZone": "none"}, **keys
    )


def has_color(image, color, x=0.1, y=0.2):
    """Return whether `image` has about `color` at (`x`, `y`), in fractions of its size."""
    pixels = np.asarray(image, int)
    return np.abs(pixels[int(y * len(pixels)), int(x * pixels.shape[1]), :3] - color).max() < 40


def test_record_shows_events_time_and_end_card_and_mixes_event_sound(scene_file, tmp_path):
    video, stills = tmp_path / "ad.mp4", tmp_path / "stills"
    options = ["--out", str(video), "--stills", str(stills), *SMALL_VIDEO_OPTIONS]
    assert main(["record", str(scene_file()), *options]) == 0
    frames = decode_frames(video)
    assert all(map(has_color, (frames[0], frames[60], frames[-1]), (RED, GREEN, BLUE)))
    clock_positions = [
        [x for x in range(100) if has_color(frames[index], BLUE, x / 100, 0.3)]
        for index in (30, 75)
    ]
    # In 1.5 of the 30 seconds, the layer moves by 5% of its range of 190 hundredths.
    assert np.median(clock_positions[1]) - np.median(clock_positions[0]) == pytest.approx(
        9.5, abs=3
    )
    assert has_color(Image.open(stills / "1-start.png"), RED)
    assert has_color(Image.open(stills / "3-late.png"), GREEN)
    samples = read_samples(video)
    spectrum = np.abs(np.fft.rfft(samples))
    frequencies = np.fft.rfftfreq(len(samples), 1 / SAMPLE_RATE)
    assert frequencies[np.argmax(spectrum * (frequencies > 3000))] == pytest.approx(
        TONE_FREQUENCY, abs=5
    )


def test_record_plays_a_level_of_an_ad_that_is_only_its_end_card(scene_file, tmp_path):
    file, video = scene_file(endCard={"afterLevels": 0}), tmp_path / "ad.mp4"
    assert main(["record", str(file), "--out", str(video), *SMALL_VIDEO_OPTIONS]) == 0
    frames = decode_frames(video)
    assert has_color(frames[0], RED) and has_color(frames[-1], BLUE)


@pytest.mark.parametrize("after_levels, color", [(1, RED), (0, BLUE)])
def test_render_thumbnail_shows_scene_of_first_screen(scene_file, after_levels, color):
    variant = read_variant(scene_file(endCard={"afterLevels": after_levels}))
    thumbnail = render_thumbnail(Creative(variant, "ad"), AD)
    assert has_color(Image.open(io.BytesIO(thumbnail)), color)


def test_pygbag_archive_plays_with_scene(build, tmp_path):
    Image.new("RGB", (40, 40), "red").save(tmp_path / "cat.png")
    cat = {"image": "cat.png", "animation": "bob", "z": -1, "on": {"win": {"sound": "win"}}}
    site = build("pygbag", levels=[TUBES, TRAY_LEVEL] * 2, scene={"play": {"cat": cat}})
    (apk,) = site.glob("*.apk")
    names = zipfile.ZipFile(apk).namelist()
    assert {"assets/gameplay/ui/scene/scene.py", "assets/assets/pictures/scene0.png"} <= {*names}
    play(apk, tmp_path / "unpacked")
