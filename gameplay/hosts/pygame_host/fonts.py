"""Text rendering for the pygame host, with per-character font fallback."""

import math
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import pygame
import pygame.freetype

from gameplay.hosts.constants import TEXT_BASELINE_OFFSET
from gameplay.hosts.pygame_host import bidi
from gameplay.hosts.pygame_host.font_faces import FontFace, iter_faces

_MEASUREMENT_SIZE = 100
_SIZE_STEP = 50
_JOINER = "\u200d"

# The scripts that need shaping, by the first word of a character's Unicode name.
_SHAPED_SCRIPTS = {
    **{"ARABIC": "Arab", "HEBREW": "Hebr", "SYRIAC": "Syrc", "THAI": "Thai", "LAO": "Laoo"},
    **{"DEVANAGARI": "Deva", "BENGALI": "Beng", "GURMUKHI": "Guru", "GUJARATI": "Gujr"},
    **{"ORIYA": "Orya", "TAMIL": "Taml", "TELUGU": "Telu", "KANNADA": "Knda", "KHMER": "Khmr"},
    **{"MALAYALAM": "Mlym", "SINHALA": "Sinh", "MYANMAR": "Mymr", "TIBETAN": "Tibt"},
}


class _TextRun(NamedTuple):
    """Characters with one face, script and direction, which are shaped together."""

    text: str
    face: FontFace
    script: str
    is_right_to_left: bool

    def get_font(self, size: int) -> pygame.font.Font:
        font = self.face.get_font(self.face.fixed_size or size)
        font.set_script(self.script)
        font.set_direction(pygame.DIRECTION_RTL if self.is_right_to_left else pygame.DIRECTION_LTR)
        return font

    def measure_width(self) -> float:
        """Return the run's width at font size 1."""
        return self.get_font(_MEASUREMENT_SIZE).size(self.text)[0] / (
            self.face.fixed_size or _MEASUREMENT_SIZE
        )

    def render(self, size: float, color: str) -> tuple[pygame.Surface, float]:
        """Return the rendered run, and the offset of its baseline from the top.

        It is rendered large and downscaled, because a small font rounds each advance to whole
        pixels, and the line would differ from its measured width.
        """
        render_size = self.face.fixed_size or _SIZE_STEP * math.ceil(size * 1.25 / _SIZE_STEP)
        font, scale = self.get_font(render_size), size / render_size
        large = font.render(self.text, True, color)
        small = math.ceil(self.measure_width() * size), math.ceil(large.height * scale)
        return pygame.transform.smoothscale(large, small), font.get_ascent() * scale


class Fonts:
    def __init__(self, directory: Path) -> None:
        pygame.font.init()
        pygame.freetype.init()
        self._directory = directory
        self.set_language("en")

    def set_language(self, language: str) -> None:
        """Prefer the system fonts for `language`, and reset the caches."""
        self._faces: list[FontFace] = []
        self._unopened_faces = iter_faces(self._directory, language)
        self._get_face = lru_cache(maxsize=4096)(self._find_face)
        self._get_runs = lru_cache(maxsize=512)(self._find_runs)

    def find_missing_characters(self, text: str) -> set[str]:
        """Return the visible characters of `text` for which no font has a glyph."""
        return {
            character for character in _filter_visible(text) if self._get_face(character) is None
        }

    def measure(self, text: str) -> float:
        return sum(run.measure_width() for run in self._get_runs(text))

    def render(
        self, text: str, size: float, color: str, outline_color: str, width: float
    ) -> pygame.Surface:
        """Render `text` with an outline `width` pixels wide, centred on its capital height."""
        text_surface = self._render_line(text, max(1, size), color[:7], math.ceil(width) + 1)
        text_surface.set_alpha(pygame.Color(color).a)
        if not width:
            return text_surface
        surface = _draw_outline(text_surface, outline_color, width)
        if color != outline_color:  # equal colours mean a shadow, which must hide emoji colours
            surface.blit(text_surface)
        return surface

    def _render_line(self, text: str, size: float, color: str, margin: int) -> pygame.Surface:
        drawn = [run.render(size, color) for run in self._get_runs(text) if run.measure_width()]
        pieces = [
            (piece, round(baseline - size * TEXT_BASELINE_OFFSET)) for piece, baseline in drawn
        ]
        half = margin + max((max(top, piece.height - top) for piece, top in pieces), default=0)
        width = sum(piece.width for piece, _ in pieces) + 2 * margin
        surface, x = pygame.Surface((width, 2 * half), pygame.SRCALPHA), margin
        for piece, above in pieces:
            surface.blit(piece, (x, half - above))
            x += piece.width
        return surface

    def _find_runs(self, text: str) -> list[_TextRun]:
        """Split `text` into runs in visual order, omitting characters that no font has."""
        runs = []
        for part, is_right_to_left in bidi.split_visual_runs(text):
            pieces = [
                piece for cluster in _split_clusters(part) for piece in self._split_by_face(cluster)
            ]
            part_runs = [
                _TextRun(
                    "".join(characters for characters, *_ in group), face, script, is_right_to_left
                )
                for (face, script), group in groupby(pieces, lambda piece: piece[1:])
            ]
            runs += part_runs[::-1] if is_right_to_left else part_runs
        return runs

    def _split_by_face(self, cluster: str) -> list[tuple[str, FontFace, str]]:
        """Return `(characters, face, script)` parts; several only if no face covers `cluster`."""
        segments = [cluster] if self._get_face(cluster) else list(cluster)
        faces = [(characters, self._get_face(characters)) for characters in segments]
        return [
            (characters, face, _get_script(characters[0])) for characters, face in faces if face
        ]

    def _find_face(self, characters: str) -> FontFace | None:
        needed = _filter_visible(characters) or (" " if characters.isspace() else "")
        faces = self._iter_faces() if needed else ()
        return next((face for face in faces if face.has_glyphs(needed)), None)

    def _iter_faces(self) -> Iterator[FontFace]:
        yield from tuple(self._faces)
        for face in self._unopened_faces:
            self._faces.append(face)
            yield face


def _split_clusters(text: str) -> list[str]:
    """Split `text` into units that need one font: graphemes, emoji and shaped words."""
    clusters: list[str] = []
    for before, character in zip(" " + text, text):
        is_joined = _get_script(before) == _get_script(character) != "Latn" or before == _JOINER
        if clusters and (is_joined or _is_combining(character)):
            clusters[-1] += character
        else:
            clusters.append(character)
    return clusters


def _is_combining(character: str) -> bool:
    return unicodedata.category(character) in ("Mn", "Mc", "Me", "Cf") or "🏻" <= character <= "🏿"


def _get_script(character: str) -> str:
    """Return the ISO 15924 code of the character's script, or "Latn" if it needs no shaping."""
    return _SHAPED_SCRIPTS.get(unicodedata.name(character, "").partition(" ")[0], "Latn")


def _filter_visible(text: str) -> str:
    return "".join(c for c in text if c.isprintable() and c not in " \ufe0e\ufe0f")


def _draw_outline(text_surface: pygame.Surface, color: str, width: float) -> pygame.Surface:
    silhouette = text_surface.copy()
    silhouette.set_alpha(255)
    silhouette.fill("black", special_flags=pygame.BLEND_RGB_MULT)
    silhouette.fill(color, special_flags=pygame.BLEND_RGB_ADD)
    angles = [step * math.pi / 8 for step in range(16)]
    offsets = {(round(math.cos(a) * width), round(math.sin(a) * width)) for a in angles}
    surface = pygame.Surface(text_surface.size, pygame.SRCALPHA)
    surface.fill(pygame.Color(color)[:3] + (0,))  # SDL's quick blend would darken the edge on black
    for offset in offsets | {(0, 0)}:
        surface.blit(silhouette, offset, special_flags=pygame.BLEND_ALPHA_SDL2)
    return surface
