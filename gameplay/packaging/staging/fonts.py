"""Stages fonts: the variant's custom fonts, and the built-in font for other characters."""

import string
from pathlib import Path

from gameplay.assets import (
    ASSETS,
    COLOR_FONT_SUFFIX,
    CUSTOM_FONT_NAME,
    DEFAULT_ENGLISH_KEY,
    LANGUAGE_FONT_NAME,
)
from gameplay.common.files import read_bytes
from gameplay.common.reporting import LocatedMessage
from gameplay.core.errors import InputError
from gameplay.session.texts import Catalog
from gameplay.variant.problems import VariantError, create_key_issue
from gameplay.variant.variant import Variant

MAX_BYTES = 50_000_000

_CUSTOM_FONT_PATH, _BUILT_IN_FONT_PATH = f"fonts/{CUSTOM_FONT_NAME}.ttf", "fonts/display.ttf"
_EXTRA_CHARACTERS = "0123456789 :/?!+-×·"  # for counters, piece labels and hyphenation
_KEY_NAME_CHARACTERS = string.ascii_letters  # displayed on the settings screen


def stage_fonts(variant: Variant, catalog: Catalog, host: str) -> dict[str, bytes]:
    """Return the font files by `Host.read` path.

    Each font is subset to the characters that the fonts before it lack. The built-in font is subset
    only for the canvas host, where size matters.
    """
    fonts = {f"fonts/{file.name}": file.read_bytes() for file in (ASSETS / "fonts").glob("*.*")}
    paths, uncovered_characters = list_custom_fonts(variant, list(catalog)), set[str]()

    def add_custom_font(name: str, characters: set[str]) -> set[str]:
        """Stage the font `name`, if there is one. Return the `characters` that it lacks."""
        if name not in paths or not (font := _subset_custom_font(variant, paths[name], characters)):
            return characters
        from gameplay.media.fonts import get_supported_characters

        fonts[name] = font
        return characters - get_supported_characters(font)

    extra_characters = set(_EXTRA_CHARACTERS + _KEY_NAME_CHARACTERS * ("keys" in catalog["en"]))
    for tag, texts in catalog.items():
        characters = extra_characters.union(*texts.values())
        uncovered_characters |= add_custom_font(_get_language_font_path(tag), characters)
    uncovered_characters = add_custom_font(_CUSTOM_FONT_PATH, uncovered_characters)
    if host == "canvas" and (font := fonts.pop(_BUILT_IN_FONT_PATH, None)):
        from gameplay.media.fonts import subset_font

        if subset := subset_font(font, "display.ttf", frozenset(uncovered_characters)):
            fonts[_BUILT_IN_FONT_PATH] = subset
    return fonts


def list_custom_fonts(variant: Variant, tags: list[str]) -> dict[str, Path]:
    """Return the source files of `assets.font` for the languages `tags`, by `Host.read` path."""
    fonts = variant.keys.assets.font
    if fonts is None:
        return {}
    return {_CUSTOM_FONT_PATH: fonts.default} | {
        _get_language_font_path(tag): fonts.get_value(tag)
        for tag in tags
        if tag != DEFAULT_ENGLISH_KEY and fonts.get_value(tag) != fonts.default
    }


def convert_font_for_pygame(variant: Variant, files: dict[str, bytes]) -> dict[str, bytes]:
    """Return the pygame-compatible files that replace the custom fonts in `files`.

    Colour glyphs become a separate bitmap font. Raise `InputError` if a font cannot be converted.
    """
    converted_files = {}
    for name, font in files.items():
        if name == _CUSTOM_FONT_PATH or name.startswith(f"fonts/{LANGUAGE_FONT_NAME}@"):
            from gameplay.media.color_fonts import split_for_pygame

            location = LocatedMessage(variant.location, "assets.font")
            outlines, bitmaps = split_for_pygame(font, location)
            converted_files[name] = outlines or bitmaps or font
            if outlines and bitmaps:
                converted_files[f"{name.removesuffix('.ttf')}{COLOR_FONT_SUFFIX}.ttf"] = bitmaps
    return converted_files


def _get_language_font_path(tag: str) -> str:
    return f"fonts/{LANGUAGE_FONT_NAME}@{tag}.ttf"


def _subset_custom_font(variant: Variant, path: Path, characters: set[str]) -> bytes | None:
    from gameplay.media.fonts import subset_font

    try:
        return subset_font(read_bytes(path, MAX_BYTES), str(path), frozenset(characters))
    except InputError as error:
        problem = create_key_issue(("assets", "font"), error, ": ")
        raise VariantError([problem], variant.path) from None
