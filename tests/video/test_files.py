"""The files that `record` and `pack --videos` write, read back."""

import csv
import io
import re
import struct
import zipfile
from urllib.parse import unquote

import av
import numpy as np
import pytest
from PIL import Image

from gameplay.assets import ASSETS
from gameplay.cli.main import main
from gameplay.common import parallel
from gameplay.common.reporting import Progress
from gameplay.video import jobs
from gameplay.video.mp4 import write_mp4
from gameplay.video.operation import RecordRequest, record_variant
from gameplay.video.options import VideoOptions
from gameplay.video.soundtrack import SAMPLE_RATE, mix_sounds, read_samples
from tests.support.boards import TRAY_LEVEL, TRAY_LOSS, TUBES
from tests.video.support import SMALL_VIDEO_OPTIONS, decode_frames, write_tone

LOOKS = {"look": {"sea": {"themeId": "ocean"}, "dusk": {"themeId": "sunset"}, "night": {}}}


def list_boxes(data):
    """Return the types of the MP4 boxes in `data`, with those inside `moov` and `trak`."""
    box_types, offset = [], 0
    while offset < len(data):
        size, box_type = struct.unpack_from(">I4s", data, offset)
        box_types.append(box_type.decode())
        if box_type in (b"moov", b"trak"):
            box_types += list_boxes(data[offset + 8 : offset + size])
        offset += size
    return box_types


def measure_amplitude(samples, frequency, start, end):
    part = samples[round(start * SAMPLE_RATE) : round(end * SAMPLE_RATE)]
    phases = np.arange(len(part)) * 2j * np.pi * frequency / SAMPLE_RATE
    return 2 * abs(np.mean(part * np.exp(phases)))


@pytest.mark.parametrize(
    ("argv", "min_audio_bit_rate"), [([], 128_000), (["--preset", "app-store"], 256_000)]
)
def test_record_meets_container_and_bitrate_rules(variant_file, tmp_path, argv, min_audio_bit_rate):
    write_tone(tmp_path / "quiet.wav", 200, [0.001])
    file = variant_file(levels=[TUBES], canvasBgColor="#ffffff", assets={"bgMusic": "quiet.wav"})
    path = tmp_path / "ad.mp4"
    assert main(["record", str(file), "--out", str(path), *SMALL_VIDEO_OPTIONS, *argv]) == 0
    boxes = list_boxes(path.read_bytes())
    assert boxes.count("trak") == 2 and "edts" not in boxes
    assert boxes.index("moov") < boxes.index("mdat")
    with av.open(str(path)) as container:
        video, audio = container.streams.video[0], container.streams.audio[0]
        assert video.cctx.bit_rate >= 516_000
        assert min_audio_bit_rate <= audio.cctx.bit_rate <= 1.3 * min_audio_bit_rate
        assert (video.start_time, audio.start_time, audio.cctx.channels) == (0, 0, 2)
        assert container.duration / av.time_base == pytest.approx(7, abs=0.03)
        for stream in (video, audio):
            stream.cctx.options = {"err_detect": "explode"}
        frames = list(container.decode(video, audio))
    times = [frame.time for frame in frames if isinstance(frame, av.VideoFrame)]
    assert times == pytest.approx([index / 30 for index in range(210)])


def test_write_mp4_interleaves_streams_of_long_video(tmp_path):
    frame, path = (
        av.VideoFrame.from_ndarray(np.zeros((24, 16), np.uint8), "yuv420p"),
        tmp_path / "a",
    )
    write_mp4(path, (16, 16), [frame] * 450, lambda: np.zeros(15 * SAMPLE_RATE, np.float32))
    with av.open(str(path)) as container:
        packets = [packet for packet in container.demux() if packet.size]
        packets.sort(key=lambda packet: packet.pos)
        assert {packet.stream.type for packet in packets[:30]} == {"video", "audio"}


def test_record_options_override_video_keys(variant_file, tmp_path):
    file = variant_file(levels=[TRAY_LEVEL], video={"seconds": 6, "play": "fail"})

    def record(name, *argv):
        path = tmp_path / f"{name}.mp4"
        assert main(["record", str(file), "--out", str(path), "--size", "128x128", *argv]) == 0
        frames = np.array(decode_frames(path), int)
        is_red = (np.abs(frames - [255, 51, 71]).max(axis=3) < 25).mean(axis=(1, 2))
        return len(frames), is_red.max() > 0.05

    assert record("keys") == (180, True)
    assert record("options", "--seconds", "7", "--play", "win") == (210, False)


@pytest.mark.parametrize("can_fork", [True, False])
def test_record_writes_each_creative_size_and_language_with_progress(
    variant_file, tmp_path, monkeypatch, can_fork
):
    monkeypatch.setattr(parallel, "CAN_FORK", can_fork and parallel.CAN_FORK)
    for module in (parallel, jobs):
        monkeypatch.setattr(module, "count_cpus", lambda: 2)
    sizes = [(128, 160), (128, 128)] if can_fork else [(128, 128)]
    options, events = VideoOptions(None, 6, sizes, ["de", "en", "DE"]), []
    file = variant_file(levels=[TRAY_LEVEL], matrix=LOOKS)
    request = RecordRequest(file, tmp_path / "ad.mp4", None, options, ["sea", "night"])
    paths = record_variant(request, events.append)
    size_names = ["_128x160", "_128x128"] if can_fork else [""]
    assert [path.name for path in paths] == [
        f"ad_{look}{size}_{tag}.mp4"
        for look in ("sea", "night")
        for size in size_names
        for tag in ("de", "en")
    ]
    first_frames = [decode_frames(path)[0] for path in paths]
    assert len({frame.tobytes() for frame in first_frames}) == len(paths)
    assert [frame.shape[1::-1] for frame in first_frames[::2]] == sizes * 2
    counts = [event.completed_count for event in events]
    assert counts == sorted(counts) and len(set(counts)) > 1
    assert events[-1] == Progress("Frames", 180 * len(paths), 180 * len(paths))


def test_record_notices_stills_longer_than_google_play_allows(variant_file, tmp_path, capsys):
    argv = ["--stills", str(tmp_path / "shots"), "--size", "128x256, 128x280"]
    assert main(["record", str(variant_file(levels=[TRAY_LEVEL])), *argv]) == 0
    assert re.findall(r"Google Play refuses stills of (\w+)", capsys.readouterr().err) == [
        "128x280"
    ]
    assert Image.open(tmp_path / "shots/4-end_128x280.png").size == (128, 280)


def test_stills_keep_progress_fill_inside_its_track(variant_file, tmp_path):
    meter = {"x": 0.5, "y": 0.5, "width": 0.8, "height": 0.03, "color": "#00ff00"}
    scene = {"play": {"progress": meter}}
    file = variant_file(levels=[TRAY_LEVEL], scene=scene, video={"moves": [0, 1, 2, 3, 4]})
    assert main(["record", str(file), "--stills", str(tmp_path), "--size", "360x640"]) == 0
    pixels = np.asarray(Image.open(tmp_path / "4-end.png").convert("RGB"), int)[305:335]
    is_fill = pixels[..., 1] - pixels[..., [0, 2]].max(axis=2) > 90
    columns = np.flatnonzero(is_fill.any(axis=0))
    assert columns[0] == pytest.approx(36, abs=1)
    assert is_fill[:, columns[0]].sum() < 0.7 * is_fill[:, 150].sum(), "the end must be round"


def test_record_mixes_voice_over_of_language_and_ducks_music(variant_file, tmp_path):
    write_tone(tmp_path / "music.wav", 100, [0.5])
    write_tone(tmp_path / "en.wav", 6000, [1])
    write_tone(tmp_path / "it.wav", 7000, [0, 0, 0.3, 0.3])
    video, path = {"voiceOver": {"en": "en.wav", "it": "it.wav"}}, tmp_path / "ad.mp4"
    file = variant_file(levels=[TUBES], assets={"bgMusic": "music.wav"}, video=video)
    argv = ["--out", str(path), *SMALL_VIDEO_OPTIONS, "--language", "it"]
    assert main(["record", str(file), *argv]) == 0
    samples = read_samples(path) / 2**0.5  # the gain of its downmix
    spans = [(0, 1), (2.5, 3.5), (5, 6)]
    voice = [measure_amplitude(samples, 7000, *span) for span in spans]
    music = [measure_amplitude(samples, 100, *span) for span in spans]
    assert voice == pytest.approx([0, 0.65, 0], abs=0.04)
    assert music == pytest.approx([0.25, 0.05, 0.25], abs=0.02)


def test_mix_sounds_never_clips():
    events = [(0.5, name) for name in ("win", "lose", "star", "match", "blocked")]
    voice = np.ones(9 * SAMPLE_RATE, np.float32)
    track = mix_sounds(lambda name: (ASSETS / name).read_bytes(), events, 6, voice)
    assert len(track) == 6 * SAMPLE_RATE and 0.9 < np.abs(track).max() < 1 > 100 * abs(track[-1])


def test_record_notices_what_does_not_fit(variant_file, tmp_path, capsys):
    write_tone(tmp_path / "long.wav", 500, [1] * 8)
    video = {"voiceOver": "long.wav", "captions": [{"text": "Late", "start": 9, "end": 10}]}
    argv = ["--out", str(tmp_path / "ad.mp4"), *SMALL_VIDEO_OPTIONS, "--preset", "app-store"]
    assert main(["record", str(variant_file(levels=[TUBES], video=video)), *argv]) == 0
    stderr = capsys.readouterr().err
    assert all(text in stderr for text in ("captions.0 starts", "voiceOver is longer", "15 to 30"))


@pytest.mark.parametrize(
    ("video", "message"),
    [
        ({"play": "draw"}, "video.play cannot be"),
        ({"seconds": 3}, "video.seconds must be"),
        ({"speed": [1, 2, 3]}, "video.speed must be [first, last]"),
        ({"speed": [0, True]}, "video.speed must be [first, last]"),
        ({"moves": "0>1"}, "video.moves must be a list"),
        ({"safezone": "none"}, "safeZone"),
        ({"voiceOver": "missing.wav"}, "video.voiceOver"),
        ({"captions": "Hi"}, "video.captions must be a list"),
        ({"captions": ["Hi"]}, "video.captions.0 must be an object"),
        ({"captions": [{"text": "Hi", "start": 1}]}, "video.captions.0.end is required"),
        ({"captions": [{"text": " ", "start": 1, "end": 2}]}, "text must have 1 to 120"),
        ({"captions": [{"text": "Hi", "start": 2, "end": 1}]}, "must end after its start"),
        ({"captions": [{"text": "Hi", "strat": 1, "start": 1, "end": 2}]}, "unknown key"),
        ({"captions": [{"text": "Hi", "start": 1, "end": 3}] * 2}, "video.captions overlap"),
    ],
)
def test_invalid_video_key_is_rejected(variant_file, tmp_path, capsys, video, message):
    file = str(variant_file(levels=[TUBES], video=video))
    for argv in (["validate", file], ["record", file, "--out", str(tmp_path / "ad.mp4")]):
        assert main(argv) == 2
        assert message in "".join(capsys.readouterr())


def test_pack_lists_videos_in_zip_sheet_and_review_page(variant_file, tmp_path):
    matrix = {"ending": {"<win>": {}, "loss": {"video": {"moves": TRAY_LOSS}}}}
    file = variant_file(levels=[TRAY_LEVEL], video={"seconds": 6}, matrix=matrix)
    path = tmp_path / "pack.zip"
    argv = ["pack", str(file), "--network", "meta", "--static", "--out", str(path)]
    assert main([*argv, "--size", "128x224"]) == 2
    assert [main([*argv, "--size", "128x224", "--videos"]) for _ in range(2)] == [0, 0]
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if name.endswith(".mp4")]
        rows = list(csv.DictReader(io.StringIO(archive.read("creatives.csv").decode())))
        sources = re.findall('<video src="../(.*?)"', archive.read("review/index.html").decode())
        videos = [archive.read(name) for name in names]
    assert names == [f"video/{file.stem}_{name}_video_128x224_en.mp4" for name in ("win", "loss")]
    assert [[*row.values()] for row in rows if row["network"] == "video"] == [
        [name, "video", str(len(data)), "not checked", patch]
        for name, data, patch in zip(names, videos, matrix["ending"])
    ]
    assert [*map(unquote, sources)] == names and videos[0] != videos[1]
    assert av.open(io.BytesIO(videos[1])).streams.video[0].frames == 180
