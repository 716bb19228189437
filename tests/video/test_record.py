"""`playable record`, at a small size."""

import av
import numpy as np
import pytest
from PIL import Image

from gameplay.assets import ASSETS
from gameplay.cli.main import main
from gameplay.cli.messages import EventPrinter
from gameplay.hosts.offscreen.recording_host import RecordingHost
from gameplay.video import record as record_module
from gameplay.video import recording_session as session_module
from gameplay.video.mp4 import FRAME_RATE
from gameplay.video.operation import STILL_NAMES
from gameplay.video.plan import plan_video
from gameplay.video.record import capture_stills, record_video
from gameplay.video.soundtrack import SAMPLE_RATE, read_samples
from tests.support.boards import RED, TRAY_LEVEL, TUBES, create_lanes_level
from tests.video.support import SMALL_VIDEO_OPTIONS, StagedHost, create_session, decode_frames


def test_record_writes_deterministic_browser_compatible_mp4(variant_file, tmp_path):
    files = [tmp_path / "one.mp4", tmp_path / "two.mp4"]
    for file in files:
        assert (
            main(
                [
                    "record",
                    str(variant_file(levels=[TUBES])),
                    "--out",
                    str(file),
                    *SMALL_VIDEO_OPTIONS,
                ]
            )
            == 0
        )
    data, frames = files[0].read_bytes(), decode_frames(files[0])
    assert data.index(b"moov") < data.index(b"mdat")
    with av.open(str(files[0])) as container:
        video, audio = container.streams.video[0], container.streams.audio[0]
        assert (video.name, video.cctx.pix_fmt, video.average_rate) == ("h264", "yuv420p", 30)
        assert (audio.name, round(container.duration / av.time_base)) == ("aac", 7)
    assert (len(frames), frames[0].shape) == (210, (224, 128, 3))
    assert np.array_equal(frames, decode_frames(files[1]))


def test_record_preserves_background_color(variant_file, tmp_path):
    variant, output_path = (
        variant_file(levels=[TUBES], canvasBgColor="#c81e64"),
        tmp_path / "ad.mp4",
    )
    assert main(["record", str(variant), "--out", str(output_path), *SMALL_VIDEO_OPTIONS]) == 0
    assert np.abs(decode_frames(output_path)[-1][-4, 4] - np.array([200, 30, 100])).max() <= 5


def test_record_video_syncs_sounds_within_one_frame(tmp_path):
    session, output_path = create_session(levels=[TUBES]), tmp_path / "ad.mp4"
    plans = plan_video(session.variant, "win", 9, session.validation_cache)
    events = record_video(session, plans, 9, output_path)
    track, frames = read_samples(output_path), decode_frames(output_path)
    assert {"lift", "drop", "match", "win", "star"} <= {name for _, name in events}
    for time, name in events:
        sound = read_samples(ASSETS / f"sounds/{name}.ogg")[: SAMPLE_RATE // 8]
        start = round((time - 0.1) * SAMPLE_RATE)
        correlation = np.correlate(track[start : start + SAMPLE_RATE // 5 + len(sound)], sound)
        assert abs((start + correlation.argmax()) / SAMPLE_RATE - time) < 1 / FRAME_RATE, name
    # The win sound starts with the confetti, the first thing to enter the top of the frame.
    win_index = round(next(time for time, name in events if name == "win") * FRAME_RATE)
    changes = [np.abs(frame[:20] - frames[0][:20].astype(int)).max() for frame in frames]
    assert max(changes[:win_index]) < 40 < max(changes[win_index : win_index + 10])


@pytest.mark.parametrize("size", [(180, 320), (200, 200), (200, 250), (320, 180)])
def test_record_writes_distinct_stills_at_requested_size(variant_file, tmp_path, size):
    argv = ["--stills", str(tmp_path / "shots"), "--size", "{}x{}".format(*size)]
    assert main(["record", str(variant_file(levels=[TRAY_LEVEL])), *argv]) == 0
    stills = [Image.open(file) for file in (tmp_path / "shots").iterdir()]
    assert [still.size for still in stills] == [size] * 4
    assert len({still.tobytes() for still in stills}) == 4


@pytest.mark.parametrize(
    ("keys", "button"),
    [
        ({"game": "ball_sort"}, "Next"),
        ({"game": "both", "levelMode": 1}, "Next"),
        ({"levels": [TRAY_LEVEL, TRAY_LEVEL]}, "Next"),
        ({"levels": [TRAY_LEVEL]}, "Play again"),
    ],
)
def test_capture_stills_shows_campaign_button_in_last_still(monkeypatch, keys, button):
    class Host(StagedHost):
        render_frame = RecordingHost.get_text_lines

    monkeypatch.setattr(session_module, "VideoHost", Host)
    monkeypatch.setattr(record_module, "_encode_png", lambda lines: lines)
    session = create_session(**keys)
    plan = plan_video(session.variant, "win", 15, session.validation_cache)[-1]
    first, *_, last = capture_stills(session, plan)
    assert last & {"Next", "Play again"} == {button}
    if "game" in keys:
        assert f"Level {plan.sequence.entry.level['name']}" in first


@pytest.mark.parametrize("plan_index", [0, -1], ids=["invalid_after", "invalid_before"])
def test_capture_stills_ignores_invalid_level_beyond_ad(plan_index):
    def capture_stills_with(second_level):
        session = create_session(levels=[TUBES, second_level, TUBES], endCard={"afterLevels": 1})
        return capture_stills(
            session, plan_video(session.variant, "win", 60, session.validation_cache)[plan_index]
        )

    assert capture_stills_with({"tubes": [[1], []]}) == capture_stills_with(TUBES | {"maxMoves": 9})


def test_record_writes_one_video_per_matrix_creative(variant_file, tmp_path):
    themes = {"sea": {"themeId": "ocean"}, "dusk": {"themeId": "sunset"}}
    argv = [
        "record",
        str(variant_file(levels=[TRAY_LEVEL], matrix={"look": themes})),
        *SMALL_VIDEO_OPTIONS,
    ]
    assert main([*argv, "--out", str(tmp_path / "all/ad.mp4")]) == 0
    assert main([*argv, "--out", str(tmp_path / "all/one.mp4"), "--creative", "sea"]) == 0
    videos = {file.name: decode_frames(file)[0].tobytes() for file in (tmp_path / "all").iterdir()}
    assert videos.keys() == {"ad_sea.mp4", "ad_dusk.mp4", "one.mp4"}
    assert videos["one.mp4"] == videos["ad_sea.mp4"] != videos["ad_dusk.mp4"]


def test_record_sanitizes_patch_names_in_file_names(variant_file, tmp_path):
    file, output_directory = (
        variant_file(levels=[TRAY_LEVEL], matrix={"a": {"A/B": {}, "9:16": {}}}),
        tmp_path / "out",
    )
    argv = [
        "record",
        str(file),
        *SMALL_VIDEO_OPTIONS,
        "--out",
        str(output_directory / "ad.mp4"),
        "--stills",
        str(output_directory),
    ]
    assert main(argv) == 0
    stems = [(stem, "png") for stem in STILL_NAMES] + [("ad", "mp4")]
    expected = {f"{stem}_{name}.{suffix}" for stem, suffix in stems for name in ("A_B", "9_16")}
    assert {path.name for path in output_directory.iterdir()} == expected


@pytest.mark.parametrize(
    ("keys", "argv", "status", "message"),
    [
        ({"levels": [create_lanes_level(RED, RED, RED)]}, ["--play", "fail"], 1, "--trap"),
        (
            {"levels": [TRAY_LEVEL], "matrix": {"a": {"A b": {}, "a_b": {}}}},
            [],
            2,
            "would both be named",
        ),
        ({"levels": [TRAY_LEVEL]}, ["--language", "sw"], 2, "support the language sw"),
        ({"levels": [TRAY_LEVEL], "texts": {"yue": {"cta": "\U00030000"}}}, [], 2, "can draw yue"),
        ({"levels": [TUBES | {"maxMoves": 1}]}, [], 1, "cannot be won"),
    ],
)
def test_record_reports_cause_of_rejection(
    variant_file, tmp_path, capsys, keys, argv, status, message
):
    output_path = tmp_path / "videos/ad.mp4"
    assert (
        main(
            [
                "record",
                str(variant_file(**keys)),
                "--out",
                str(output_path),
                *SMALL_VIDEO_OPTIONS,
                *argv,
            ]
        )
        == status
    )
    assert message in capsys.readouterr().err and not output_path.parent.exists()


@pytest.fixture
def record_arguments(variant_file, tmp_path):
    return [
        "record",
        str(variant_file(levels=[TRAY_LEVEL])),
        *SMALL_VIDEO_OPTIONS,
        "--out",
        str(tmp_path / "ad.mp4"),
    ]


@pytest.fixture
def recorded_frames(monkeypatch):
    """A list that gains one progress event per recorded frame."""
    frames = []
    monkeypatch.setattr(EventPrinter, "__call__", lambda _, event: frames.append(event))
    return frames


def test_record_accepts_identical_video_and_stills(record_arguments, tmp_path):
    arguments = [*record_arguments, "--stills", str(tmp_path / "stills")]
    assert [main(arguments) for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("content", ["another video", "truncated", "text"])
def test_record_rejects_different_file_within_first_frames(
    record_arguments, variant_file, tmp_path, recorded_frames, capsys, content
):
    output_path = tmp_path / "ad.mp4"
    assert main(record_arguments) == 0
    if content == "another video":
        variant_file(levels=[TRAY_LEVEL], themeId="ocean")
    else:
        output_path.write_bytes(output_path.read_bytes()[:500] if content != "text" else b"mine")
    before, frame_count = output_path.read_bytes(), len(recorded_frames)
    recorded_frames.clear()
    assert (main(record_arguments), output_path.read_bytes()) == (2, before)
    assert "--force" in capsys.readouterr().err and len(recorded_frames) < frame_count / 2
    assert main([*record_arguments, "--force"]) == 0
    assert output_path.read_bytes() != before


def test_record_rejects_file_that_appears_while_it_runs(record_arguments, tmp_path, monkeypatch):
    output_path = tmp_path / "ad.mp4"
    monkeypatch.setattr(EventPrinter, "__call__", lambda *_: output_path.write_text("mine"))
    assert (main(record_arguments), output_path.read_bytes()) == (2, b"mine")


def test_record_never_replaces_its_input(record_arguments, variant_file, tmp_path, capsys):
    music_path = tmp_path / "ad.mp4"
    music_path.write_bytes(b"music")
    variant_file(levels=[TRAY_LEVEL], assets={"bgMusic": music_path.name})
    assert (main([*record_arguments, "--force"]), music_path.read_bytes()) == (2, b"music")
    assert "is an input" in capsys.readouterr().err
