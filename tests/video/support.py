"""Small recordings, and playbacks that draw nothing."""

from contextlib import contextmanager
from unittest.mock import patch

import av
import numpy as np

from gameplay.hosts.offscreen.recording_host import RecordingHost
from gameplay.variant.reader import parse_variants
from gameplay.video import recording_session
from gameplay.video.plan import plan_video
from gameplay.video.soundtrack import SAMPLE_RATE

SMALL_VIDEO_OPTIONS = ["--size", "128x224", "--seconds", "7"]


def create_session(size=(128, 224), language=None, path=None, **keys):
    return recording_session.RecordingSession(parse_variants(keys, path)[0], size, language)


def decode_frames(file):
    with av.open(str(file)) as video:
        return [frame.to_ndarray(format="rgb24") for frame in video.decode(video=0)]


def write_tone(path, frequency, envelope):
    """Write a sine wave as a WAV. `envelope` has its amplitude, from 0 to 1, for each second."""
    amplitudes = np.repeat(envelope, SAMPLE_RATE)
    tone = amplitudes * np.sin(np.arange(len(amplitudes)) * 2 * np.pi * frequency / SAMPLE_RATE)
    frame = av.AudioFrame.from_ndarray((tone * 32_000).astype("int16")[None], "s16", "mono")
    frame.sample_rate = SAMPLE_RATE
    with av.open(str(path), "w") as file:
        file.mux(file.add_stream("pcm_s16le", SAMPLE_RATE, layout="mono").encode(frame))


class StagedHost(RecordingHost):
    """A replacement for `VideoHost` that reads the staged JSON files and draws nothing."""

    camera_offset = (0, 0)

    def __init__(self, directory, ratio, language):
        paths = directory.rglob("*.json")
        files = {path.relative_to(directory).as_posix(): path.read_bytes() for path in paths}
        super().__init__(files, language)

    def close(self):
        pass


@contextmanager
def open_playback(session, play=None, seconds=15, is_full_game=False):
    """Yield (playback, plans) on a `StagedHost`."""
    plans = plan_video(session.variant, play, seconds, session.validation_cache)
    open_game = session.open_campaign if is_full_game else session.open_ad
    with patch.object(recording_session, "VideoHost", StagedHost), open_game(plans) as playback:
        yield playback, plans


def simulate_video(play=None, seconds=15, is_full_game=False, **keys):
    """Return each frame's snapshot, with its `texts` and its `cameraOffset`."""
    session = create_session(**keys)
    with open_playback(session, play, seconds, is_full_game) as (playback, _):
        host = playback.host
        return [
            playback.player.snapshot()
            | {"texts": " | ".join(host.get_text_lines()), "cameraOffset": host.camera_offset}
            for _ in playback.iter_frames(seconds * 30)
        ]
