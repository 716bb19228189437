"""Locates the assets, in a wheel, a checkout or a bundle, and loads the built-in texts."""

import json
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path

from gameplay.core import registry
from gameplay.core.game import SkinEntry

_PACKAGE_DIRECTORY = Path(__file__).resolve().parent
_HOME_DIRECTORY = (
    _PACKAGE_DIRECTORY / "_home"
    if (_PACKAGE_DIRECTORY / "_home").is_dir()
    else _PACKAGE_DIRECTORY.parent
)
ASSETS = _HOME_DIRECTORY / "assets"
MAIN_SCRIPT = _HOME_DIRECTORY / "main.py"

DEFAULT_ENGLISH_KEY = "*"  # the catalog entry for overridden built-in English
# In `fonts/`, by priority: the variant's font for one language, whose file name ends in `@TAG`,
# then its default font, and then the built-in one.
FONT_NAMES = LANGUAGE_FONT_NAME, CUSTOM_FONT_NAME, _ = ("localized", "own", "display")
COLOR_FONT_SUFFIX = "_color"  # for pygame: the file of a font's colour glyphs, which is tried first


def load_built_in_texts(
    games: Iterable[str], skins: Iterable[SkinEntry] = ()
) -> dict[str, dict[str, str]]:
    """Return the shared texts and those of `games`, by language and then by key.

    A `texts.json` in the package of one of `skins` overrides its game's texts.
    """
    files = [ASSETS / "texts.json", *(_get_game_directory(game) / "texts.json" for game in games)]
    return _read_texts(files + [file for skin in skins for file in _find_skin_text_files(skin)])


def load_skin_texts(skin: SkinEntry) -> dict[str, dict[str, str]]:
    """Return only the texts that `skin` overrides, by language and then by key."""
    return _read_texts(_find_skin_text_files(skin))


def _read_texts(files: list[Path]) -> dict[str, dict[str, str]]:
    catalog: dict[str, dict[str, str]] = {}
    for file in files:
        for key, translations in json.loads(file.read_bytes()).items():
            for language, text in translations.items():
                catalog.setdefault(language, {})[key] = text
    return catalog


def _find_skin_text_files(skin: SkinEntry) -> list[Path]:
    directories = getattr(import_module(skin.module), "__path__", [])
    return [file for directory in directories for file in Path(directory).glob("texts.json")]


def _get_game_directory(game: str) -> Path:
    return Path(import_module(registry.get_game(game).package).__path__[0])
