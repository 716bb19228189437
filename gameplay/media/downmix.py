"""Downmixes audio to mono without phase cancellation, and resamples it.

Averaging cancels whatever two channels hold in opposite phase. Instead, each pair is split into mid
(sum) and side (difference), and the side is phase-shifted by 90 degrees before it is added.
In-phase content is kept exactly; out-of-phase content is kept with an inaudible phase shift. In the
frequency domain the shift is a multiplication by i, and resampling is a change of length.
"""

import math
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from gameplay.media.audio_decoder import AudioBuffer, Samples

Spectrum = NDArray[np.complexfloating]


def convert_to_mono(audio: AudioBuffer, sample_rate: int) -> Samples:
    """Return `audio` as mono at `sample_rate`, with the power of its loudest channel.

    The result is attenuated only if it would clip.
    """
    channels = audio.channels
    if audio.sample_rate == sample_rate and (channels == channels[0]).all():
        return _normalize_if_clipping(channels[0])
    # The FFT is fast for an integer number of seconds. Wrap-around padding, half at each end, keeps
    # a loop seamless.
    padded_seconds = math.ceil(audio.seconds + 0.1)
    padding = padded_seconds * audio.sample_rate - channels.shape[1]
    left_padding = padding // 2 - padding // 2 % (
        audio.sample_rate // math.gcd(audio.sample_rate, sample_rate)
    )
    spectra: list[Spectrum] = [
        np.fft.rfft(np.pad(channel, (left_padding, padding - left_padding), "wrap"))
        for channel in channels
    ]
    mixed: Spectrum = reduce(_mix_spectra, spectra)
    gain = (
        math.sqrt(max(map(_compute_power, spectra)) / (_compute_power(mixed) or 1))
        * sample_rate
        / audio.sample_rate
    )
    start = left_padding * sample_rate // audio.sample_rate
    samples = np.fft.irfft(mixed, padded_seconds * sample_rate)[start:][
        : round(audio.seconds * sample_rate)
    ]
    return _normalize_if_clipping(samples * gain)


def _mix_spectra(first: Spectrum, second: Spectrum) -> Spectrum:
    """Mix two channels, preserving their power, with the phase shift that cancels less."""
    mid, shifted_side = (first + second) * math.sqrt(0.5), (first - second) * (1j * math.sqrt(0.5))
    return max(mid + shifted_side, mid - shifted_side, key=_compute_power)


def _compute_power(spectrum: Spectrum) -> float:
    return float(np.square(np.abs(spectrum), dtype=np.float64).sum())


def _normalize_if_clipping(samples: Samples) -> Samples:
    return samples / max(1, float(np.abs(samples).max()))
