"""Decodes a user's audio file with PyAV. The length comes from the packets, not from a header."""

import io
import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from gameplay.core.errors import InputError

Samples = NDArray[np.floating]

_MAX_CHANNELS = 8
_SAMPLE_RATES = range(4_000, 192_001)
# Excludes FFmpeg's playlist formats, which open other files and URLs.
_DEMUXERS = "wav,w64,aiff,au,caf,mp3,aac,ogg,flac,mov,matroska,asf"
_OGG_PAGE = re.compile(rb"OggS\0(?:(?P<first>\x02)|[\0\1\4\5])")


class AudioBuffer(NamedTuple):
    channels: Samples  # shape (channel_count, sample_count)
    sample_rate: int

    @property
    def seconds(self) -> float:
        return float(self.channels.shape[1] / self.sample_rate)


def decode_audio(data: bytes, name: str, max_seconds: float) -> AudioBuffer:
    """Decode the first audio stream, stopping once more than `max_seconds` is read.

    Raises `InputError`, prefixed with `name`.
    """
    frames: list[av.AudioFrame] = []
    for stream_data in _split_ogg_chain(data):
        with _open_container(stream_data, name) as container:
            declared_seconds = _get_declared_seconds(container)
            start_index = len(frames)
            frames += _decode_frames(container, name, max_seconds)
        max_seconds -= sum(frame.samples / frame.rate for frame in frames[start_index:])
        if max_seconds < 0:
            break
    if not frames:
        raise InputError(f"{name}: the audio track is empty")
    channels, sample_rate = _join_frames(frames)
    # Padding in the last frame would be a gap in a loop. In a fragmented or chained file the
    # declared length covers only a part, so less than one frame is ever removed.
    declared_length = round(declared_seconds * sample_rate)
    if declared_length and channels.shape[1] - declared_length < frames[-1].samples:
        channels = channels[:, :declared_length]
    return AudioBuffer(np.nan_to_num(channels, posinf=0, neginf=0), sample_rate)


def _split_ogg_chain(data: bytes) -> list[bytes]:
    """Separate concatenated Ogg files: FFmpeg decodes noise if their Vorbis codebooks differ."""
    pages = _OGG_PAGE.finditer(data) if data.startswith(b"OggS") else ()
    offsets = [
        page.start()
        for previous, page in pairwise(pages)
        if page["first"] and not previous["first"]
    ]
    return [data[start:end] for start, end in pairwise([0, *offsets, len(data)])]


def _open_container(data: bytes, name: str) -> InputContainer:
    options = {"format_whitelist": _DEMUXERS}
    try:
        container = av.open(io.BytesIO(data), "r", container_options=options)
    except av.FFmpegError, ValueError, OSError:
        formats = "WAV, MP3, M4A, AAC, Ogg, FLAC, AIFF, CAF, WMA or WebM"
        raise InputError(f"{name}: not a {formats} file, or its header is damaged") from None
    if not container.streams.audio:
        raise InputError(f"{name}: the file has no audio track")
    if container.streams.audio[0].cctx is None:
        raise InputError(f"{name}: its audio codec is not supported; export it as MP3")
    return container


def _get_declared_seconds(container: InputContainer) -> float:
    """Return the duration without padding, which MP4 and Ogg Vorbis store; otherwise 0."""
    stream = container.streams.audio[0]
    is_exact = "mp4" in container.format.name or _is_ogg_vorbis(container)
    return float((stream.duration or 0) * (stream.time_base or 0)) if is_exact else 0


def _is_ogg_vorbis(container: InputContainer) -> bool:
    return container.format.name == "ogg" and container.streams.audio[0].cctx.name == "vorbis"


def _decode_frames(
    container: InputContainer, name: str, max_seconds: float
) -> Iterator[av.AudioFrame]:
    """Yield audio frames until just over `max_seconds` is decoded.

    Undecodable packets, such as a truncated last frame or the tags between joined MP3s, are
    skipped. Raises `InputError` if they are the majority, or if demuxing fails.
    """
    decoded_seconds, frame_count, error_count = 0.0, 0, 0
    try:
        for packet in container.demux(container.streams.audio[0]):
            if _is_ogg_vorbis(container) and packet.has_sidedata("skip_samples"):
                # FFmpeg miscounts the padding of a one-page file, and would discard real samples.
                skip_counts = packet.get_sidedata("skip_samples")
                skip_counts.update(bytes(skip_counts)[:4] + bytes(6))
                packet.set_sidedata(skip_counts)
            try:
                frames = packet.decode()
            except av.FFmpegError:
                error_count += 1
                continue
            for frame in frames:
                _validate_format(name, frame.layout.nb_channels, frame.rate)
                decoded_seconds += frame.samples / frame.rate
                frame_count += 1
                yield frame
            if decoded_seconds > max_seconds + 0.1:  # the margin covers rounding and AAC's padding
                break
    except av.FFmpegError as error:
        raise InputError(
            f"{name}: the audio cannot be read after {decoded_seconds:.1f} seconds "
            f"({error.strerror}); export it again"
        ) from None
    if error_count > frame_count:
        raise InputError(f"{name}: the audio data is damaged or encrypted; export it again")


def _join_frames(frames: list[av.AudioFrame]) -> AudioBuffer:
    """Concatenate `frames` at the first one's rate and layout, which may change in joined files."""
    layout, sample_rate = frames[0].layout, frames[0].rate
    chunks = [np.zeros(0, np.float32)]
    for _, frame_group in groupby(
        frames, lambda frame: (frame.format.name, frame.layout.name, frame.rate)
    ):
        resampler = av.AudioResampler("flt", layout, sample_rate)
        for frame in (*frame_group, None):
            chunks += [converted.to_ndarray()[0] for converted in resampler.resample(frame)]
    return AudioBuffer(np.concatenate(chunks).reshape(-1, layout.nb_channels).T, sample_rate)


def _validate_format(name: str, channel_count: int, sample_rate: int) -> None:
    if channel_count > _MAX_CHANNELS or sample_rate not in _SAMPLE_RATES:
        raise InputError(
            f"{name}: a sound may have up to {_MAX_CHANNELS} channels, at {_SAMPLE_RATES[0]:,} to "
            f"{_SAMPLE_RATES[-1]:,} Hz; this has {channel_count} at {sample_rate:,} Hz"
        )
