"""The built-in texts are complete in every language."""

import json

import pytest

from gameplay.assets import ASSETS, load_built_in_texts
from gameplay.core.registry import GAME_IDS
from gameplay.i18n.language_tags import build_language_table
from tests.support.environment import ROOT

LANGUAGES = ["en", "zh-Hans", "zh-Hant", "ja", "ko", "de", "fr", "es", "pt", "ru", "tr", "ar"]
FILES = [ASSETS / "texts.json", *sorted(ROOT.glob("gameplay/*/texts.json"))]


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.parent.name)
def test_every_key_has_every_language_and_placeholder(file):
    for key, translations in json.loads(file.read_bytes()).items():
        assert list(translations) == LANGUAGES, key
        for language, text in translations.items():
            assert text and text == text.strip(), (key, language)
            assert text.count("{n}") == translations["en"].count("{n}"), (key, language)


def test_keys_are_unique_across_files():
    keys = [key for file in FILES for key in json.loads(file.read_bytes())]
    assert sorted(keys) == sorted(load_built_in_texts(GAME_IDS)["en"])


def test_stored_language_table_matches_generated_table():
    assert json.loads((ASSETS / "languages.json").read_bytes()) == build_language_table(LANGUAGES)
