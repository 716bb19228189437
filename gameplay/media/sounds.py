"""Encodes audio for the hosts: Ogg Vorbis for pygame, and MP3 for pages (Safari decodes it)."""

import io
import zlib
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import soundfile

from gameplay.core.errors import InputError
from gameplay.media.audio_decoder import AudioBuffer, Samples, decode_audio
from gameplay.media.downmix import convert_to_mono
from gameplay.media.quality import EncodingLadder, cache_thread_safe

MAX_BYTES = 200_000_000
MAX_MUSIC_SECONDS = 60  # longer music is truncated with a fade-out
MAX_EFFECT_SECONDS = 5
# MP3 encoding adds silence at both ends. A loop is therefore wrap-padded by this many seconds on
# each side, and the page loops only the gapless middle.
_LOOP_PADDING_SECONDS = 0.25
# Descending quality levels: (sample rate, compression from 0, the best, to nearly 1).
_QUALITY_LEVELS = ((44_100, 0.4), (44_100, 0.7), (22_050, 0.6), (22_050, 0.75), (22_050, 0.9))
_BIT_REVERSAL_TABLE = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


class EncodedSound(NamedTuple):
    data: bytes
    suffix: str  # "mp3" or "ogg"
    loop_range: tuple[float, float] | None = None  # start and end, in seconds, of an MP3's loop

    def get_files(self, name: str) -> dict[str, bytes]:
        """Return the audio file, and for a looping MP3 its loop range file, keyed by file name."""
        files = {f"{name}.{self.suffix}": self.data}
        if self.loop_range:
            files[f"{name}.txt"] = "{:.5f} {:.5f}\n".format(*self.loop_range).encode()
        return files


@cache_thread_safe(4)
def convert_music(data: bytes, name: str, suffix: str) -> EncodingLadder[EncodedSound]:
    """Return the encodings of `data` as looping music. `suffix` is "mp3" or "ogg".

    Raises `InputError`, prefixed with `name`.
    """
    music = decode_audio(data, name, MAX_MUSIC_SECONDS)
    if music.seconds < 0.1:
        raise InputError(
            f"{name}: the music lasts {music.seconds:.3f} s, shorter than the 0.1 s minimum"
        )
    if music.seconds > MAX_MUSIC_SECONDS:
        music = _truncate_with_fade(music)
    return EncodingLadder(
        name, (hash(data), suffix, "music"), _iter_encodings(music, suffix, is_loop=True)
    )


@cache_thread_safe(32)
def convert_effect(data: bytes, name: str, suffix: str) -> EncodingLadder[EncodedSound]:
    """Return the encodings of `data` as a sound effect. `suffix` is "mp3" or "ogg".

    Raises `InputError`, prefixed with `name`.
    """
    effect = decode_audio(data, name, MAX_EFFECT_SECONDS)
    if not 0.001 <= effect.seconds <= MAX_EFFECT_SECONDS:
        reason = (
            "empty" if effect.seconds < 1 else f"over the limit of {MAX_EFFECT_SECONDS} seconds"
        )
        raise InputError(f"{name}: the sound effect is {reason}")
    return EncodingLadder(
        name, (hash(data), suffix, "effect"), _iter_encodings(effect, suffix, is_loop=False)
    )


def encode_sound(
    samples: Samples, sample_rate: int, suffix: str, compression: float, is_loop: bool = False
) -> EncodedSound:
    """Encode mono `samples` as "mp3" or "ogg". `compression` is from 0 (best) to nearly 1."""
    if suffix == "ogg":
        data = _encode_samples(samples, sample_rate, format="OGG", compression_level=compression)
        return EncodedSound(_clear_serial_number(data), suffix)
    padded = np.pad(
        samples, round(_LOOP_PADDING_SECONDS * sample_rate) if is_loop else 0, mode="wrap"
    )
    data = _encode_samples(
        padded, sample_rate, format="MP3", bitrate_mode="VARIABLE", compression_level=compression
    )
    loop_range = _LOOP_PADDING_SECONDS, _LOOP_PADDING_SECONDS + len(samples) / sample_rate
    return EncodedSound(data, suffix, loop_range if is_loop else None)


def _truncate_with_fade(music: AudioBuffer) -> AudioBuffer:
    channels = music.channels[:, : MAX_MUSIC_SECONDS * music.sample_rate]
    channels[:, -music.sample_rate :] *= np.linspace(1, 0, music.sample_rate)
    return AudioBuffer(channels, music.sample_rate)


def _iter_encodings(audio: AudioBuffer, suffix: str, is_loop: bool) -> Iterator[EncodedSound]:
    for sample_rate, compression in _QUALITY_LEVELS:
        # Each level resamples the previous level's mono audio.
        audio = AudioBuffer(convert_to_mono(audio, sample_rate)[np.newaxis], sample_rate)
        yield encode_sound(audio.channels[0], sample_rate, suffix, compression, is_loop)


def _encode_samples(samples: Samples, sample_rate: int, **options: object) -> bytes:
    data = io.BytesIO()
    with soundfile.SoundFile(data, "w", sample_rate, 1, **options) as file:
        # The Vorbis encoder overflows its stack on one long write.
        for start in range(0, len(samples), sample_rate):
            file.write(samples[start : start + sample_rate])
    return data.getvalue()


def _clear_serial_number(ogg: bytes) -> bytes:
    """Zero the random stream serial number in each Ogg page, for reproducible builds."""
    data, start = bytearray(ogg), 0
    while start < len(data):
        body_start = start + 27 + data[start + 26]
        end = body_start + sum(data[start + 27 : body_start])
        data[start + 14 : start + 18] = data[start + 22 : start + 26] = bytes(4)
        # Ogg's CRC is zlib's with reversed bit order and no initial or final inversion.
        checksum = (
            zlib.crc32(data[start:end].translate(_BIT_REVERSAL_TABLE), 0xFFFFFFFF) ^ 0xFFFFFFFF
        )
        data[start + 22 : start + 26] = checksum.to_bytes(4, "big").translate(_BIT_REVERSAL_TABLE)
        start = end
    return bytes(data)
