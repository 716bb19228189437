"""Fuzzy matching of misspelled keys and values."""

import difflib
import re
from collections.abc import Iterable


def format_suggestion(word: str, candidates: Iterable[str]) -> str:
    """Return an error message suffix with the candidate closest to `word`, or else all of them."""
    names_by_lowercase = {name.lower(): name for name in candidates}
    nested_matches = [name for name in names_by_lowercase if name.endswith("." + word.lower())]
    matches = nested_matches or difflib.get_close_matches(
        word[:60].lower(), names_by_lowercase, 1, 0.5
    )
    if matches:
        return f"; did you mean {names_by_lowercase[matches[0]]!r}?"
    return "; use one of " + ", ".join(
        name for name in names_by_lowercase.values() if "." not in name
    )


def is_spelling_variant(word: str, key: str) -> bool:
    """Whether `word` and `key` differ only in case, punctuation or British spelling."""
    return _normalize_word(word) == _normalize_word(key)


def is_typo(word: str, key: str) -> bool:
    """Whether `word` is `key` with a spelling variation, a plural change or one typing error.

    A key under five characters allows no typing error: `speed` is not a typo of `seed`.
    """
    word, key = _normalize_word(word), _normalize_word(key)
    if word.removesuffix("s") == key.removesuffix("s"):
        return True
    if len(key) < 5 or abs(len(word) - len(key)) > 1 or word[:1] != key[0]:
        return False
    return sorted(word) == sorted(key) or difflib.SequenceMatcher(None, word, key).ratio() > 0.85


def _normalize_word(word: str) -> str:
    return re.sub(r"[\W_]", "", word.lower()).replace("colour", "color")
