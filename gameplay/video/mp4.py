"""Writes H.264 and AAC in an MP4 that browsers and video placements accept.

Meta refuses an edit list, so both streams start at time 0 by construction: the video has no
B-frames, and the audio's priming frame replaces its first samples. Placements also state minimum
bitrates, which no encoder setting reaches on flat art or in silence. A stream that falls behind its
minimum is padded with its codec's filler data, which decoders skip.
"""

from collections.abc import Callable, Generator, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import av
import numpy as np

from gameplay.common.files import OutputExistsError
from gameplay.video.frames import BT709, LIMITED_RANGE
from gameplay.video.soundtrack import SAMPLE_RATE, Samples

FRAME_RATE = 30
AUDIO_BIT_RATE = 160_000  # Meta asks for 128,000 or more
_MIN_VIDEO_BIT_RATE = 600_000  # TikTok asks for 516,000 or more
_MUXER_OPTIONS = {"movflags": "+faststart", "use_editlist": "0"}
_X264_OPTIONS = {"preset": "veryfast", "crf": "20", "profile": "high", "bf": "0"}
_X264_THREAD_COUNT = 6  # fixed, as the output depends on it; more would only wait for drawing
_NAL_START_CODE = b"\0\0\1"
_AAC_FRAME_SIZE = 1024  # samples; also the encoder's delay
_MAX_DATA_ELEMENT_SIZE = 254  # bytes in an AAC data stream element that has a one-byte count


def write_mp4(
    path: Path,
    size: tuple[int, int],
    frames: Iterable[av.VideoFrame],
    get_soundtrack: Callable[[], Samples],
    expected_path: Path | None = None,
    audio_bit_rate: int = AUDIO_BIT_RATE,
) -> None:
    """Encode `frames` and the soundtrack to `path`, with the index first for streaming.

    `get_soundtrack` is called after the last frame. Raises `OutputExistsError` at the first frame
    that differs from the MP4 at `expected_path`.
    """
    with (
        av.open(str(path), "w", "mp4", options=_MUXER_OPTIONS) as container,
        closing(_read_video_packets(expected_path)) as expected_packets,
    ):
        video = container.add_stream("libx264", FRAME_RATE, _X264_OPTIONS)
        audio = container.add_stream("aac", SAMPLE_RATE, layout="stereo", bit_rate=audio_bit_rate)
        assert isinstance(video, av.VideoStream)
        codec = video.cctx
        codec.width, codec.height, codec.pix_fmt = *size, "yuv420p"
        codec.colorspace = codec.color_primaries = codec.color_trc = BT709
        codec.color_range, codec.thread_type = LIMITED_RANGE, "FRAME"
        codec.thread_count = _X264_THREAD_COUNT
        container.start_encoding()
        padder, packets = _Padder(_MIN_VIDEO_BIT_RATE / FRAME_RATE, _append_filler_unit), []
        for index, frame in enumerate(frames):
            frame.pts = index
            for packet in video.encode(frame):
                # The muxer rewrites start codes as lengths, so compare only the last NAL unit.
                nal_unit = bytes(packet).rpartition(_NAL_START_CODE)[2]
                if expected_path and nal_unit not in next(expected_packets, b""):
                    raise OutputExistsError(expected_path)
                packets.append(padder.pad_packet(packet))
        with ThreadPoolExecutor(1) as executor:  # while the encoder finishes its queued frames
            audio_job = executor.submit(_encode_audio, audio, get_soundtrack, audio_bit_rate)
            packets += map(padder.pad_packet, video.encode())
        packets += audio_job.result()
        # Interleaved by time, so that a player can start before the download ends.
        container.mux(sorted(packets, key=lambda packet: (packet.dts or 0) * packet.time_base))


def _encode_audio(
    stream: av.AudioStream, get_soundtrack: Callable[[], Samples], bit_rate: int
) -> list[av.Packet[Any]]:
    samples = get_soundtrack()[_AAC_FRAME_SIZE:]
    frame = av.AudioFrame.from_ndarray(np.stack([samples] * 2), "fltp", "stereo")
    frame.sample_rate, frame.pts = SAMPLE_RATE, _AAC_FRAME_SIZE
    padder = _Padder(bit_rate * _AAC_FRAME_SIZE / SAMPLE_RATE, _prepend_data_elements)
    return [padder.pad_packet(packet) for packet in stream.encode(frame) + stream.encode()]


class _Padder:
    """Keeps a stream's running average at or above `min_packet_bits` for each packet."""

    def __init__(self, min_packet_bits: float, add_filler: Callable[[bytes, int], bytes]) -> None:
        self._min_packet_size, self._add_filler = min_packet_bits / 8, add_filler
        self._deficit = 0.0  # bytes

    def pad_packet(self, packet: av.Packet[Any]) -> av.Packet[Any]:
        self._deficit += self._min_packet_size - packet.size
        if self._deficit <= 0:
            return packet
        padded: av.Packet[Any] = av.Packet(self._add_filler(bytes(packet), int(self._deficit) + 1))
        self._deficit -= padded.size - packet.size
        for name in ("stream", "time_base", "pts", "dts", "duration", "is_keyframe"):
            setattr(padded, name, getattr(packet, name))
        return padded


def _append_filler_unit(data: bytes, byte_count: int) -> bytes:
    """Append an H.264 filler NAL unit (type 12) of at least `byte_count` bytes."""
    return data + _NAL_START_CODE + b"\x0c" + b"\xff" * byte_count + b"\x80"


def _prepend_data_elements(data: bytes, byte_count: int) -> bytes:
    """Prepend byte-aligned AAC data stream elements of at least `byte_count` bytes in all."""
    while byte_count > 0:
        size = min(max(0, byte_count - 2), _MAX_DATA_ELEMENT_SIZE)
        data, byte_count = bytes([0x81, size]) + bytes(size) + data, byte_count - size - 2
    return data


def _read_video_packets(path: Path | None) -> Generator[bytes]:
    """Yield the encoded frames of the MP4 at `path`, up to the first error."""
    if path:
        with (
            suppress(av.FFmpegError, IndexError, UnicodeError),
            path.open("rb") as file,
            av.open(file, "r", "mp4") as container,
        ):
            yield from map(bytes, container.demux(video=0))
