"""Finds the pygame host's fonts: the staged ones, the system's and pygame's default."""

import io
import re
import sys
import warnings
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path

import pygame
import pygame.freetype

from gameplay.assets import COLOR_FONT_SUFFIX, FONT_NAMES, LANGUAGE_FONT_NAME

# The common sans-serif families of Linux, macOS and Windows, by their pygame names. Han glyphs
# differ by locale, so the families for the player's language are tried first.
_EAST_ASIAN_FAMILIES = {
    "zh-Hant|zh-TW|zh-HK|zh-MO": ("notosanscjktc", "pingfangtc", "heititc", "microsoftjhenghei"),
    "zh": ("notosanscjksc", "pingfangsc", "hiraginosansgb", "microsoftyahei"),
    "ja": ("notosanscjkjp", "hiraginosans", "yugothic", "meiryo"),
    "ko": ("notosanscjkkr", "applesdgothicneo", "malgungothic"),
}
_OTHER_FAMILIES = (
    *("notosans", "notosansarabic", "notosanshebrew", "notosansthai", "segoeui", "arial"),
    *("geezapro", "thonburi", "leelawadeeui", "nirmalaui", "wenquanyimicrohei"),
    *("notocoloremoji", "applecoloremoji", "segoeuiemoji", "dejavusans", "arialunicodems"),
)


class FontFace:
    def __init__(self, file: Path, index: int = 0) -> None:
        self._file, self._index = file, index
        self._glyphs = pygame.freetype.Font(file, font_index=index)
        self.name = self._glyphs.name
        # A bitmap font, such as an emoji font, has one fixed size and must be scaled.
        self.fixed_size = 0 if self._glyphs.scalable else self._glyphs.get_sizes()[-1][0]
        self.get_font = cache(self._open)

    def has_glyphs(self, characters: str) -> bool:
        return all(self._glyphs.get_metrics(characters, size=self.fixed_size or 20))

    def _open(self, size: int) -> pygame.font.Font:
        return pygame.font.Font(
            io.BytesIO(self._reordered_collection) if self._index else self._file, size
        )

    @cached_property
    def _reordered_collection(self) -> bytes:
        """The collection with this face first, since `pygame.font` opens only the first face."""
        data, offset = self._file.read_bytes(), 12 + 4 * self._index
        return data[:12] + data[offset : offset + 4] + data[16:]


def iter_faces(directory: Path, language: str) -> Iterator[FontFace]:
    """Yield the font faces in fallback order, opening each on demand."""
    names = [f"{name}@{language}" if name == LANGUAGE_FONT_NAME else name for name in FONT_NAMES]
    files = [directory / f"{name}{end}.ttf" for name in names for end in (COLOR_FONT_SUFFIX, "")]
    yield from (FontFace(file) for file in files if file.is_file())
    yield from iter_system_faces(language)
    yield FontFace(Path(pygame.__file__).with_name(pygame.font.get_default_font()))


def iter_system_faces(language: str) -> Iterator[FontFace]:
    if sys.platform == "emscripten":
        return
    with warnings.catch_warnings(action="ignore"):  # pygame warns where there is no fontconfig
        installed = pygame.font.get_fonts()
    east_asian = [name for names in _EAST_ASIAN_FAMILIES.values() for name in names]
    preferred_families = next(
        (names for tags, names in _EAST_ASIAN_FAMILIES.items() if re.match(tags, language)), ()
    )
    noto = sorted(name for name in installed if name.startswith("notosans"))
    for name in dict.fromkeys([*preferred_families, *_OTHER_FAMILIES, *east_asian, *noto]):
        if name in installed and (face := _open_system_face(name)):
            yield face


def _open_system_face(name: str) -> FontFace | None:
    file = Path(pygame.font.match_font(name, bold=True) or "")
    try:
        faces = [FontFace(file, index) for index in range(_count_faces(file))]
    except (OSError, pygame.error):
        return None
    return next((face for face in faces if face.name.replace(" ", "").lower() == name), faces[0])


def _count_faces(file: Path) -> int:
    with file.open("rb") as stream:
        header = stream.read(12)
    return int.from_bytes(header[8:]) if header.startswith(b"ttcf") else 1
