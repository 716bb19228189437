"""Mixes the game's sound effects and a voice-over over its music."""

import io
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

from gameplay.common.files import read_bytes
from gameplay.hosts.constants import MUSIC_VOLUME
from gameplay.variant.video import MAX_SECONDS

type Samples = NDArray[np.float32]  # mono, at `SAMPLE_RATE`

SAMPLE_RATE = 44_100
_FADE_SECONDS = 0.6
_MIN_REPEAT_SECONDS = 0.06  # between two plays of one sound, which at speed would add up to a buzz
_LIMITER_THRESHOLD = 0.7
_VOICE_PEAK = 0.65  # with the ducked music, it stays below the limiter
# Ducking works on blocks of samples. It starts before speech and outlasts a pause between words.
_BLOCK_SIZE, _HOLD_BLOCK_COUNT, _RAMP_BLOCK_COUNT = SAMPLE_RATE // 50, 25, 9
_SPEECH_THRESHOLD = 0.06  # of the voice-over's peak
_DUCKED_MUSIC_GAIN, _DUCKED_EFFECT_GAIN = 0.2, 0.5


def mix_sounds(
    read_asset: Callable[[str], bytes],
    sound_events: Iterable[tuple[float, str]],
    seconds: float,
    voice_over: Samples | None = None,
) -> Samples:
    """Return `seconds` of audio: the looped music, each (time, name) sound event and `voice_over`.

    `read_asset` reads a staged file.
    """
    get_samples = cache(lambda name: read_samples(io.BytesIO(read_asset(f"sounds/{name}.ogg"))))
    music = np.resize(get_samples("music"), round(seconds * SAMPLE_RATE)) * np.float32(MUSIC_VOLUME)
    effects, last_times = np.zeros_like(music), dict[str, float]()
    for time, name in sound_events:
        if time - last_times.get(name, -1) >= _MIN_REPEAT_SECONDS:
            last_times[name] = time
            segment = effects[round(time * SAMPLE_RATE) :][: len(get_samples(name))]
            segment += get_samples(name)[: len(segment)]
    fade = np.minimum(1, np.arange(len(music), 0, -1) / (_FADE_SECONDS * SAMPLE_RATE))
    if voice_over is None:
        return _limit_peaks((music + effects) * fade)
    voice = np.pad(voice_over[: len(music)], (0, max(0, len(music) - len(voice_over))))
    voice *= _VOICE_PEAK / max(0.05, float(np.abs(voice).max()))
    speech = _detect_speech(voice)
    music *= 1 - (1 - _DUCKED_MUSIC_GAIN) * speech
    effects *= 1 - (1 - _DUCKED_EFFECT_GAIN) * speech
    is_cut_off = len(voice_over) > len(music)
    return _limit_peaks((music + effects) * fade + voice * (fade if is_cut_off else 1))


def read_voice_over(path: Path) -> Samples:
    """Decode `path`, up to just over the longest video. Raises `InputError`."""
    from gameplay.media.audio_decoder import decode_audio
    from gameplay.media.downmix import convert_to_mono
    from gameplay.media.sounds import MAX_BYTES

    audio = decode_audio(read_bytes(path, MAX_BYTES), str(path), MAX_SECONDS)
    return convert_to_mono(audio, SAMPLE_RATE).astype(np.float32)


def _detect_speech(voice: Samples) -> Samples:
    """Return a smooth envelope for each sample: 1 during speech, and 0 well away from it."""
    block_starts = np.arange(0, len(voice), _BLOCK_SIZE)
    is_loud = np.maximum.reduceat(np.abs(voice), block_starts) > _SPEECH_THRESHOLD * _VOICE_PEAK
    is_held = np.convolve(is_loud, np.ones(_HOLD_BLOCK_COUNT), "same") > 0
    envelope = np.convolve(is_held, np.ones(_RAMP_BLOCK_COUNT) / _RAMP_BLOCK_COUNT, "same")
    return np.interp(np.arange(len(voice)), block_starts, envelope).astype(np.float32)


def _limit_peaks(track: NDArray[np.floating]) -> Samples:
    """Compress only what exceeds `_LIMITER_THRESHOLD`, so that it never reaches 1."""
    linear, headroom = np.clip(track, -_LIMITER_THRESHOLD, _LIMITER_THRESHOLD), 0.25
    limited: Samples = (linear + headroom * np.tanh((track - linear) / headroom)).astype(np.float32)
    return limited


def read_samples(file: Path | io.BytesIO) -> Samples:
    """Decode the first audio stream of `file`."""
    resampler = av.AudioResampler("flt", "mono", SAMPLE_RATE)
    with av.open(file, "r") as container:
        frames = [*container.decode(audio=0), None]
    chunks = [chunk.to_ndarray()[0] for frame in frames for chunk in resampler.resample(frame)]
    return np.concatenate(chunks).astype(np.float32)
