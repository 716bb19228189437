"""Validates uploaded files by decoding them, and saves them in the variant's directory."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from gameplay.common.files import OutputExistsError, write_file_atomic
from gameplay.core.errors import InputError
from gameplay.editor.sidecars import iter_numbered_paths, sanitize_stem
from gameplay.packaging.staging.images import MAX_IMAGE_BYTES
from gameplay.variant.problems import KeyPath

MAX_UPLOAD_BYTES = MAX_IMAGE_BYTES
MUSIC_ALIAS_KEY_PATH = ("assets", "sounds", "music")
MUSIC_KEY_PATHS = (("assets", "bgMusic"), MUSIC_ALIAS_KEY_PATH)


class FileKind(NamedTuple):
    extensions: str
    read: Callable[[bytes, str], object]  # raises `InputError`


def _read_image(data: bytes, name: str) -> object:
    from gameplay.media.image_decoder import decode_image

    return decode_image(data, name, 64)


def _read_sound(data: bytes, name: str) -> object:
    from gameplay.media.quality import QualitySelector
    from gameplay.media.sounds import convert_effect

    return QualitySelector().select_encoding(convert_effect(data, name, "mp3"))


def _read_music(data: bytes, name: str) -> object:
    from gameplay.media.sounds import convert_music

    return convert_music(data, name, "mp3")


def _read_font(data: bytes, name: str) -> object:
    from gameplay.media.fonts import subset_font

    return subset_font(data, name, frozenset("A"))


FILE_KINDS = {
    "picture": FileKind(
        ".png .jpg .jpeg .jfif .webp .avif .gif .bmp .tif .tiff .svg .heic .heif", _read_image
    ),
    "sound": FileKind(
        ".mp3 .ogg .oga .opus .wav .aif .aiff .flac .m4a .aac .caf .wma .mp4 .mov .webm",
        _read_sound,
    ),
    "font": FileKind(".ttf .otf .ttc .woff .woff2", _read_font),
}


def save_upload(directory: Path, kind: str, key_path: KeyPath, name: str, data: bytes) -> str:
    """Validate and save `data`, and return its file name. An identical file is reused."""
    extension, (extensions, read) = Path(name).suffix.lower(), FILE_KINDS[kind]
    if extension not in extensions.split():
        raise InputError(f"{name} is not a {kind}. Use one of {extensions}.")
    is_long_audio = key_path in (*MUSIC_KEY_PATHS, ("video", "voiceOver"))
    (_read_music if is_long_audio else read)(data, name)
    for path in iter_numbered_paths(directory / f"{sanitize_stem(name) or kind}{extension}"):
        if not path.is_symlink() and (path.is_file() or not path.exists()):
            with suppress(OutputExistsError):  # raised unless the content is identical
                write_file_atomic(path, data, force=False)
                break
    return path.name
