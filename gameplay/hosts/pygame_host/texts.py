"""Selects the pygame host's language, falling back to English if glyphs are missing."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

from gameplay.assets import ASSETS, DEFAULT_ENGLISH_KEY, load_built_in_texts
from gameplay.core.registry import GAME_IDS
from gameplay.hosts.pygame_host.fonts import Fonts
from gameplay.session.texts import Catalog


def select_language(preferred_languages: list[str], assets: Path = ASSETS) -> str:
    """Return the build's best match for `preferred_languages`, from its `languages.json`."""
    languages = json.loads((assets / "languages.json").read_bytes())
    tags = ",".join([*preferred_languages, "en"]).lower().replace("_", "-")
    return str(languages["table"][re.findall(languages["pattern"], tags)[0]])


def find_missing_characters(assets: Path, language: str) -> str:
    """Return the alphanumeric characters of the staged `language` that no font has.

    If there are none, the host displays that language, omitting any missing symbol.
    """
    fonts = Fonts(assets / "fonts")
    fonts.set_language(language)
    return "".join(sorted(_find_missing(fonts, _read_catalog(assets)[language].values())))


def select_drawable_texts(
    assets: Path, preferred_languages: list[str], fonts: Fonts
) -> tuple[str, dict[str, str]]:
    """Return the selected language and its texts, or English if any character lacks a glyph."""
    catalog, language = _read_catalog(assets), select_language(preferred_languages, assets)
    fonts.set_language(language)
    if not _find_missing(fonts, catalog[language].values()):
        return language, catalog[language]
    fonts.set_language("en")
    default_texts = catalog.get(DEFAULT_ENGLISH_KEY, {})
    return "en", {
        key: default_texts.get(key, "") if _find_missing(fonts, [text]) else text
        for key, text in catalog["en"].items()
    }


def _find_missing(fonts: Fonts, texts: Iterable[str]) -> set[str]:
    return fonts.find_missing_characters("".join(filter(str.isalnum, "".join(texts))))


def _read_catalog(assets: Path) -> Catalog:
    """Load the staged catalog or, if `assets` has none, the built-in texts."""
    if (assets / "catalog.json").is_file():
        catalog: Catalog = json.loads((assets / "catalog.json").read_bytes())
        return catalog
    return load_built_in_texts(GAME_IDS)
