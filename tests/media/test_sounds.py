"""Audio conversion preserves frequency, duration and amplitude, for any format and layout."""

import io
from random import Random

import numpy as np
import pytest
import soundfile

from gameplay.core.errors import InputError
from gameplay.media.audio_decoder import decode_audio
from gameplay.media.sounds import MAX_MUSIC_SECONDS, convert_effect, convert_music, encode_sound
from tests.media.samples import (
    encode_aac,
    encode_audio,
    encode_image,
    encode_wav,
    make_gradient,
    make_tone,
)

TONE, SILENCE = make_tone(440), make_tone(0)


def convert_and_decode(data, convert=convert_music, suffix="ogg", level=0):
    return soundfile.read(io.BytesIO(convert(data, "it", suffix).get_encoding(level).data))


def measure_amplitude(samples, rate, frequency):
    """Return the amplitude of `samples` at `frequency`, in Hz."""
    return 2 * np.abs(np.fft.rfft(samples))[round(frequency * len(samples) / rate)] / len(samples)


@pytest.mark.parametrize(
    "channels",
    [
        [TONE],
        [TONE, TONE],
        [TONE, -TONE],
        [SILENCE, TONE],
        [TONE, make_tone(440, phase=np.pi / 2)],
        [TONE, make_tone(440, phase=-np.pi / 2)],
        [TONE, TONE, *[SILENCE] * 4],
        [SILENCE, SILENCE, TONE, *[SILENCE] * 3],
        [TONE, TONE, SILENCE, SILENCE, -TONE, -TONE],
        [TONE] * 8,
    ],
    ids=range(10),
)
def test_convert_music_downmix_preserves_amplitude(channels):
    assert measure_amplitude(*convert_and_decode(encode_wav(*channels)), 440) == pytest.approx(
        0.4, rel=0.05
    )


def test_convert_music_downmix_keeps_out_of_phase_content():
    mixed = convert_and_decode(encode_wav(make_tone(220) + TONE, make_tone(220) - TONE))
    assert [measure_amplitude(*mixed, frequency) for frequency in (220, 440)] == pytest.approx(
        [0.4, 0.4], rel=0.05
    )


def test_convert_music_keeps_silence_and_avoids_clipping():
    assert not convert_and_decode(encode_wav(SILENCE, SILENCE))[0].any()
    assert measure_amplitude(*convert_and_decode(encode_wav(TONE * 9)), 3 * 440) < 0.01


@pytest.mark.parametrize("suffix", ["ogg", "mp3"])
def test_convert_music_best_encoding_keeps_high_frequencies(suffix):
    samples, rate = convert_and_decode(encode_wav(make_tone(14_000)), suffix=suffix)
    assert measure_amplitude(samples[rate // 4 :][:rate], rate, 14_000) == pytest.approx(
        0.4, rel=0.1
    )


def test_convert_music_preserves_loop_waveform_at_any_rate_and_level():
    rng = Random(1)
    for rate in (8_000, 11_025, 32_000, 44_100, 96_000):
        seconds, level = rng.randrange(8, 60) / 25, rng.randrange(5)
        note = make_tone(400, seconds, rate, phase=1)
        samples, new_rate = convert_and_decode(encode_wav(note, note, rate=rate), level=level)
        assert np.abs(samples - make_tone(400, seconds, new_rate, phase=1)).max() < 0.12


def test_convert_music_fades_out_at_max_duration():
    samples, rate = convert_and_decode(encode_wav(make_tone(440, 70, 8_000), rate=8_000))
    assert len(samples) == MAX_MUSIC_SECONDS * rate
    assert np.abs(samples[-rate // 100 :]).max() < 0.02 < np.abs(samples[-rate:]).max()


def test_encode_sound_is_deterministic():
    assert encode_sound(TONE, 48_000, "ogg", 0.5) == encode_sound(TONE, 48_000, "ogg", 0.5)


def test_convert_music_adds_loop_range_file_for_mp3():
    files = convert_music(encode_wav(TONE), "it", "mp3").best.get_files("music")
    assert (sorted(files), files["music.txt"]) == (["music.mp3", "music.txt"], b"0.25000 1.25000\n")


def test_convert_music_decodes_m4a_and_aac():
    samples, rate = convert_and_decode(encode_aac(TONE, -TONE))
    assert (len(samples), measure_amplitude(samples, rate, 440)) == (
        rate,
        pytest.approx(0.4, rel=0.1),
    )
    tag = b"ID3\4\0\0\0\0\1\0" + bytes(128)
    for data in (encode_aac(TONE, TONE, "adts"), tag + encode_aac(TONE, TONE, "adts")):
        samples, rate = convert_and_decode(data)
        assert measure_amplitude(samples[:rate], rate, 440) == pytest.approx(0.4, rel=0.1)


VARIABLE_BITRATE = {"qscale": True, "global_quality": 2 * 118}


def decode_seconds(data):
    """Return the duration of `data`, after asserting that it ends in a 440 Hz tone."""
    audio = decode_audio(data, "it", 60)
    ending = audio.channels[0, -audio.sample_rate * 3 // 4 :][: audio.sample_rate // 2]
    assert measure_amplitude(ending, audio.sample_rate, 440) == pytest.approx(0.4, rel=0.1)
    return audio.seconds


@pytest.mark.parametrize(
    "container, codec, settings",
    [
        ("mp3", "libmp3lame", VARIABLE_BITRATE),
        ("adts", "aac", {}),
        ("ipod", "aac", {"options": {"movflags": "empty_moov", "frag_duration": "500000"}}),
        ("ipod", "aac", {"options": {"frag_duration": "500000"}}),
        ("wav", "pcm_s16le", {}),
        ("au", "pcm_s16be", {}),
        ("caf", "pcm_s16le", {}),
        ("flac", "flac", {}),
        ("ogg", "libopus", {}),
        ("webm", "libopus", {}),
        ("asf", "wmav2", {"bit_rate": 128_000}),
    ],
)
def test_decode_audio_reads_all_of_a_file_with_no_length_in_its_header(container, codec, settings):
    # The noise raises the first frames' bitrate, so a length estimated from it is too short.
    samples = np.concatenate(
        [np.random.default_rng(1).uniform(-0.5, 0.5, 24_000), make_tone(440, 3.5)]
    )
    data = encode_audio([samples], container, codec, is_piped=True, **settings)
    assert decode_seconds(data) == pytest.approx(4, abs=0.1)


@pytest.mark.parametrize(
    "container, codec, second_rate",
    [
        ("mp3", "libmp3lame", 48_000),
        ("mp3", "libmp3lame", 32_000),
        ("adts", "aac", 32_000),
        ("ogg", "libopus", 48_000),
    ],
)
def test_decode_audio_reads_both_of_two_concatenated_files(container, codec, second_rate):
    first = encode_audio([make_tone(220)], container, codec)
    second = encode_audio([make_tone(440, 2, second_rate)], container, codec, second_rate)
    assert decode_seconds(first + second) == pytest.approx(3, abs=0.15)


@pytest.mark.parametrize("second_rate", [48_000, 32_000])
def test_decode_audio_reads_every_stream_of_a_chained_ogg_vorbis_file(second_rate):
    file = io.BytesIO()
    soundfile.write(file, make_tone(440, 2, second_rate), second_rate, format="OGG")
    first = encode_sound(make_tone(220), 48_000, "ogg", 0.9).data
    assert decode_seconds(first + file.getvalue()) == pytest.approx(3, abs=0.1)


@pytest.mark.parametrize("file_format", ["WAV", "RF64", "W64", "AIFF", "CAF", "FLAC", "OGG", "MP3"])
@pytest.mark.parametrize("sample_count", [3_000, 50_001])
def test_decode_audio_keeps_the_exact_length_of_a_loop(file_format, sample_count):
    file = io.BytesIO()
    soundfile.write(file, make_tone(440, 2)[:sample_count], 48_000, format=file_format)
    assert decode_audio(file.getvalue(), "it", 60).channels.shape == (1, sample_count)


def test_decode_audio_ignores_tags_and_a_wav_data_size_of_zero():
    mp3 = encode_audio([TONE], "mp3", "libmp3lame")
    assert decode_seconds(mp3 + b"TAG" + b"Caf\xe9".ljust(125, b"\0")) == pytest.approx(1, abs=0.03)
    pcm = encode_audio([TONE], "wav", "pcm_s16le")
    assert decode_seconds(pcm.replace(b"Lavf", b"Caf\xe9")) == 1
    offset = pcm.index(b"data") + 4
    assert decode_seconds(pcm[:offset] + bytes(4) + pcm[offset + 4 :]) == 1


def test_decode_audio_does_not_follow_a_playlist(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "other.wav").write_bytes(encode_wav(TONE))
    with pytest.raises(InputError, match="it: not a WAV"):
        decode_audio(b"ffconcat version 1.0\nfile other.wav\n", "it", 60)


def test_decode_audio_raises_only_input_error_for_damaged_files():
    rng, error_count = Random(1), 0
    formats = [("wav", "pcm_s16le"), ("mp3", "libmp3lame"), ("ipod", "aac"), ("flac", "flac")]
    formats += [("ogg", "libopus"), ("webm", "libopus"), ("caf", "alac"), ("aiff", "pcm_s16be")]
    for data in [encode_audio([TONE[:9_600]], *pair) for pair in formats] * 30:
        offset = rng.randrange(rng.choice([100, len(data)]))
        suffix = rng.choice([b"", rng.randbytes(2) + data[offset + 2 :]])
        try:
            decode_audio(data[:offset] + suffix, "it", 60)
        except InputError:
            error_count += 1
    assert error_count > 30


@pytest.mark.parametrize("suffix", ["ogg", "mp3"])
def test_convert_effect_has_no_leading_silence_or_loop_range(suffix):
    click = make_tone(900, 0.05) * np.linspace(1, 0, 2400)
    samples, rate = convert_and_decode(encode_wav(click, -click), convert_effect, suffix)
    assert len(samples) / rate == pytest.approx(0.05, abs=0.001)
    assert np.abs(samples[: rate // 200]).max() > 0.3
    assert [*convert_effect(encode_wav(click), "it", suffix).best.get_files("tap")] == [
        f"tap.{suffix}"
    ]


@pytest.mark.parametrize(
    "convert, data, cause",
    [
        (convert_effect, encode_wav(make_tone(440, 5.1)), "limit of 5 seconds"),
        (convert_effect, encode_wav(TONE[:0]), "empty"),
        (convert_music, encode_wav(TONE[:99]), "shorter"),
        (convert_music, encode_wav(TONE, rate=1_000_000), "1,000,000 Hz"),
        (convert_music, encode_aac(TONE, TONE)[:900], "header is damaged"),
        (convert_music, b"", "not a WAV"),
        (convert_music, encode_image(make_gradient((16, 16)), "AVIF"), "no audio track"),
    ],
    ids=range(7),
)
def test_sound_conversion_rejects_invalid_input_with_cause(convert, data, cause):
    with pytest.raises(InputError, match=f"it: .*{cause}"):
        convert_and_decode(data, convert)
