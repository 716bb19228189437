"""Hyphenation with a pruned pattern set matches the full dictionary."""

import random

import pyphen
import pytest

from gameplay.graphics.text_layout import SOFT_HYPHEN
from gameplay.i18n.line_breaks import hyphenate_word


@pytest.mark.parametrize("language", ["en", "de", "es", "pt-BR", "ru", "bg", "el", "sv", "ca"])
def test_hyphenate_word_matches_full_dictionary(language):
    dictionary, rng = pyphen.Pyphen(lang=language, left=3, right=3), random.Random(language)
    parts = [letters.strip(".") for letters in dictionary.hd.patterns]
    words = ["".join(rng.choices(parts, k=6)) for _ in range(40)]
    words = [rng.choice([word, word.title(), word.upper()]) for word in words]
    split = [hyphenate_word(word, language) for word in words]
    assert split == [dictionary.inserted(word, SOFT_HYPHEN) for word in words] != words


def test_hyphenate_word_keeps_word_without_pattern_or_dictionary():
    assert hyphenate_word("ж" * 16, "en") == "ж" * 16
    assert hyphenate_word("internationalisation", "ja") == "internationalisation"
