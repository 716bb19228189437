"""The sounds that the page plays, as MP3, which every browser decodes."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from gameplay.assets import ASSETS
from gameplay.common.files import read_bytes
from gameplay.core.errors import InputError
from gameplay.editor.state.editor import Editor
from gameplay.variant.field_types import SOUND_NAMES
from gameplay.variant.paths import resolve_path

_SAMPLE_RATE = 44_100
_COMPRESSION = 0.4


def prepare_sound(editor: Editor, name: str) -> Callable[[], bytes]:
    """Return a function that encodes `name`: a built-in sound, or a file that the variant uses."""
    if name in SOUND_NAMES:
        return (ASSETS / f"sounds/mp3/{name}.mp3").read_bytes
    path = resolve_path(editor.directory, name)
    if path not in editor.asset_files:
        raise InputError(f"The ad does not use {name}.")
    return partial(_encode_mp3, path)


def _encode_mp3(path: Path) -> bytes:
    from gameplay.media.audio_decoder import decode_audio
    from gameplay.media.downmix import convert_to_mono
    from gameplay.media.sounds import MAX_BYTES, MAX_MUSIC_SECONDS, encode_sound

    audio = decode_audio(read_bytes(path, MAX_BYTES), path.name, MAX_MUSIC_SECONDS)
    samples = convert_to_mono(audio, _SAMPLE_RATE)
    return encode_sound(samples, _SAMPLE_RATE, "mp3", _COMPRESSION).data
