"""Synthesises the sound effects and the music loop into assets/sounds."""

import numpy as np
from numpy.typing import NDArray

from gameplay.assets import ASSETS
from gameplay.common.files import write_tree
from gameplay.media.sounds import encode_sound

Samples = NDArray[np.float64]

SAMPLE_RATE = 22_050
BEAT_SECONDS = 60 / 104
# Four bars in C major, as MIDI notes: a bass note and the chord above it.
CHORDS = ((48, (64, 67, 72)), (45, (64, 69, 72)), (41, (65, 69, 72)), (43, (62, 67, 71)))
# (beat, MIDI note) pairs.
MELODY = (
    *((0, 76), (1, 79), (1.5, 81), (2.5, 79), (3, 76)),
    *((4, 72), (5, 76), (5.5, 74), (6.5, 72), (7, 69)),
    *((8, 72), (9, 77), (9.5, 76), (10.5, 72), (11.5, 74)),
    *((12, 74), (13, 79), (13.5, 74), (14.5, 71), (15, 74)),
)


def get_sample_times(seconds: float) -> Samples:
    return np.arange(round(seconds * SAMPLE_RATE)) / SAMPLE_RATE


def apply_envelope(wave: Samples, decay: float) -> Samples:
    """Apply a 4 ms attack, an exponential `decay`, and a fade to zero that prevents a click."""
    t = get_sample_times(len(wave) / SAMPLE_RATE)
    attack, release = np.minimum(1, t / 0.004), np.minimum(1, t[::-1] / 0.02)
    sound: Samples = wave * attack * np.exp(-decay * t) * release
    return sound


def synthesize_mallet(note: float, seconds: float, decay: float = 9) -> Samples:
    """Synthesise a marimba-like MIDI `note`, with a fast-decaying overtone two octaves up."""
    t = get_sample_times(seconds)
    phase = 2 * np.pi * 440 * 2 ** ((note - 69) / 12) * t
    overtones = 0.22 * np.sin(4 * phase) * np.exp(-30 * t) + 0.12 * np.sin(2 * phase)
    return apply_envelope(np.sin(phase) + overtones, decay)


def synthesize_sweep(
    start_hz: float, end_hz: float, seconds: float, decay: float, modulation_index: float = 0
) -> Samples:
    """Synthesise an exponential sweep from `start_hz` to `end_hz`, with phase modulation."""
    phase = (
        2
        * np.pi
        * np.cumsum(np.geomspace(start_hz, end_hz, len(get_sample_times(seconds))))
        / SAMPLE_RATE
    )
    return apply_envelope(np.sin(phase + modulation_index * np.sin(phase)), decay)


def mix_sounds(*parts: tuple[float, Samples]) -> Samples:
    """Sum `parts`, each a pair of (start time in seconds, samples)."""
    padded = [np.pad(sound, (round(start * SAMPLE_RATE), 0)) for start, sound in parts]
    length = max(map(len, padded))
    mixed: Samples = np.sum([np.pad(sound, (0, length - len(sound))) for sound in padded], axis=0)
    return mixed


def synthesize_arpeggio(
    notes: tuple[int, ...], interval_seconds: float, note_seconds: float
) -> Samples:
    return mix_sounds(
        *(
            (index * interval_seconds, synthesize_mallet(note, note_seconds))
            for index, note in enumerate(notes)
        )
    )


def synthesize_pour() -> Samples:
    """Synthesise bubbles over noise. Their pitch rises, as it does when a bottle fills."""
    rng, seconds = np.random.default_rng(4), 0.56
    bubbles = []
    for start in np.arange(0, seconds - 0.08, 0.034):
        pitch = 330 * 3.2 ** (start / seconds) * rng.uniform(0.88, 1.14)
        bubble = synthesize_sweep(pitch, pitch * 1.7, 0.07, 42) * rng.uniform(0.5, 1)
        bubbles.append((start + rng.uniform(0, 0.012), bubble))
    hiss = np.convolve(rng.normal(size=len(get_sample_times(seconds))), np.hanning(9), "same")
    return mix_sounds((0, hiss * np.hanning(len(hiss)) * 0.018), *bubbles)


def synthesize_screw() -> Samples:
    """Synthesise a ratchet: metallic clicks that get faster and higher."""
    clicks = []
    for index in range(7):
        pitch = 1500 * 1.07**index
        for ratio, gain in ((1, 1), (2.76, 0.45), (0.31, 0.6)):
            click = synthesize_sweep(pitch * ratio, pitch * ratio * 0.9, 0.04, 130) * gain
            clicks.append((0.036 * index**0.9, click))
    return mix_sounds(*clicks)


def normalize_peak(sound: Samples, peak: float) -> Samples:
    return sound * (peak / float(np.abs(sound).max()))


def synthesize_effects() -> dict[str, Samples]:
    horn = mix_sounds(
        (0, synthesize_sweep(311, 305, 0.09, 6, 1.4)), (0, synthesize_sweep(392, 385, 0.09, 6, 1.4))
    )
    return {
        "tap": normalize_peak(synthesize_sweep(620, 900, 0.05, 40), 0.3),
        "lift": normalize_peak(synthesize_sweep(380, 860, 0.09, 18), 0.4),
        "drop": normalize_peak(
            mix_sounds(
                (0, synthesize_sweep(520, 240, 0.08, 35)), (0, synthesize_mallet(88, 0.07, 50) / 3)
            ),
            0.5,
        ),
        "pour": normalize_peak(synthesize_pour(), 0.5),
        "screw": normalize_peak(synthesize_screw(), 0.3),
        "go": normalize_peak(synthesize_sweep(130, 420, 0.24, 7, 1.8), 0.3),
        "blocked": normalize_peak(mix_sounds((0, horn), (0.11, horn)), 0.3),
        "match": normalize_peak(synthesize_arpeggio((79, 84, 88), 0.055, 0.26), 0.55),
        "star": normalize_peak(synthesize_mallet(91, 0.2, 14), 0.35),
        "win": normalize_peak(synthesize_arpeggio((72, 76, 79, 84, 79, 84, 88), 0.08, 0.4), 0.6),
        "lose": normalize_peak(synthesize_arpeggio((67, 63, 60, 55), 0.13, 0.32), 0.45),
    }


def synthesize_music() -> Samples:
    parts = [(beat * BEAT_SECONDS, synthesize_mallet(note, 0.7, 6) * 0.55) for beat, note in MELODY]
    for bar, (bass, chord) in enumerate(CHORDS):
        for beat, note in ((0, bass), (1.5, bass + 7), (2, bass + 12), (3.5, bass + 7)):
            parts.append(((4 * bar + beat) * BEAT_SECONDS, synthesize_mallet(note, 0.8, 4) * 0.6))
        for beat in (0.5, 1, 2.5, 3):
            parts += [
                ((4 * bar + beat) * BEAT_SECONDS, synthesize_mallet(note - 12, 0.3, 12) * 0.16)
                for note in chord
            ]
    mixed, length = mix_sounds(*parts), round(4 * len(CHORDS) * BEAT_SECONDS * SAMPLE_RATE)
    loop = mixed[:length].copy()
    loop[: len(mixed) - length] += mixed[length:]  # wrap the decay of the last notes to the start
    return normalize_peak(
        loop + 0.22 * np.roll(loop, round(0.75 * BEAT_SECONDS * SAMPLE_RATE)), 0.6
    )


def main() -> None:
    for name, sound in (synthesize_effects() | {"music": synthesize_music()}).items():
        is_loop = name == "music"
        write_tree(ASSETS / "sounds", encode_sound(sound, SAMPLE_RATE, "ogg", 0.7).get_files(name))
        mp3 = encode_sound(sound, SAMPLE_RATE, "mp3", 0.9 if is_loop else 0.8, is_loop)
        write_tree(ASSETS / "sounds/mp3", mp3.get_files(name))


if __name__ == "__main__":
    main()
