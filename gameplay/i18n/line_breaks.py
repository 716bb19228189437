"""Inserts direction and line-break marks at build time, so that a page needs no dictionaries."""

import re
import tempfile
import unicodedata
from functools import cache, lru_cache
from itertools import combinations
from pathlib import Path
from typing import Any

from gameplay.graphics.text_layout import BREAK, RIGHT_TO_LEFT, SOFT_HYPHEN, can_break_between
from gameplay.i18n.language_tags import get_script

_DICTIONARY_HEADER = ["UTF-8", "_1_"]  # Pyphen needs at least one pattern
_WEIGHT_DELETION_TABLE = dict.fromkeys(map(ord, "0123456789 \t"))
_NONSTANDARD_HYPHENATION = re.compile(r"/.*=.*")  # as in `c1k/k=k,1,2`


def hyphenate_word(word: str, language: str) -> str:
    """Insert soft hyphens in `word`. Return it unchanged if `language` has no dictionary.

    Pyphen is given only the patterns that occur in `word`, since loading all of them is slow.
    """
    import pyphen

    if (dictionary_name := pyphen.language_fallback(language)) is None:
        return word
    patterns, padded_word = (
        _load_hyphenation_patterns(pyphen.LANGUAGES[dictionary_name]),
        f".{word.lower()}.",
    )
    substrings = {
        padded_word[start:end] for start, end in combinations(range(len(padded_word) + 1), 2)
    }
    with tempfile.TemporaryDirectory() as directory:
        file = Path(directory, "word.dic")
        file.write_text(
            "\n".join([*_DICTIONARY_HEADER, *filter(None, map(patterns.get, substrings))]), "utf-8"
        )
        return str(pyphen.Pyphen(file, left=3, right=3).inserted(word, SOFT_HYPHEN))


@cache
def _load_hyphenation_patterns(dictionary: Path) -> dict[str, str]:
    """Map each pattern's characters to its line in `dictionary`. Line 1 is the encoding."""
    encoding, body = dictionary.read_bytes().split(b"\n", 1)
    text = body.decode(encoding.decode().strip().removeprefix("microsoft-"))
    unweighted_text = _NONSTANDARD_HYPHENATION.sub("", text).translate(_WEIGHT_DELETION_TABLE)
    return dict(zip(unweighted_text.splitlines(), text.splitlines()))


_RIGHT_TO_LEFT_SCRIPTS = ("Arab", "Hebr", "Thaa", "Syrc", "Nkoo", "Adlm")
_THAI = re.compile("[ก-๛]")
_KANA = re.compile("[ぁ-ヿ]")
_HAN = re.compile("[一-鿿]")
_LONG_WORD = re.compile(r"[a-zß-ɏͰ-ԯ]{16,}", re.IGNORECASE)
_LONG_COMPOUND = re.compile(r"(?=[\w-]{16})[\w-]+")
_SPACE_AT_PUNCTUATION = re.compile(r" (?=[!?:;»%؟])|(?<=«) ")


@lru_cache(maxsize=4096)  # creatives share most of their texts
def add_layout_marks(text: str, language: str) -> str:
    """Add break opportunities, no-break spaces and a right-to-left mark to `text` as needed.

    If `text` already has a break mark or a soft hyphen, no breaks are added.
    """
    if BREAK not in text and SOFT_HYPHEN not in text:
        text = _insert_hyphenation_points(_insert_phrase_breaks(text, language), language)
    text = _SPACE_AT_PUNCTUATION.sub("\u00a0", text)
    return RIGHT_TO_LEFT + text if _is_right_to_left(text, language) else text


def _is_right_to_left(text: str, language: str) -> bool:
    """Whether `text` should be laid out right to left.

    In a right-to-left `language`, any such character suffices, so Arabic may start with a Latin
    name and an English fallback stays left to right. Otherwise the first strong character decides.
    """
    bidi_classes = [
        bidi_class
        for bidi_class in map(unicodedata.bidirectional, text)
        if bidi_class in ("L", "R", "AL")
    ]
    relevant_classes = (
        bidi_classes if get_script(language) in _RIGHT_TO_LEFT_SCRIPTS else bidi_classes[:1]
    )
    return any(bidi_class != "L" for bidi_class in relevant_classes)


def _insert_phrase_breaks(text: str, language: str) -> str:
    """Insert `BREAK` between the phrases that BudouX finds in Thai, Japanese or Chinese `text`."""
    model = _select_phrase_model(text, get_script(language))
    result = ""
    for phrase in _load_phrase_parser(model).parse(text) if model else [text]:
        before, after = result[-1:], phrase[:1]
        result += (
            BREAK if can_break_between(before, after) and not (before + after).isascii() else ""
        )
        result += phrase
    return result


def _select_phrase_model(text: str, script: str) -> str | None:
    """Return the name of the BudouX model for `text`, or None if it needs none."""
    if _THAI.search(text):
        return "thai"
    if _KANA.search(text) or (script == "Jpan" and _HAN.search(text)):
        return "japanese"
    if _HAN.search(text):
        return "traditional_chinese" if script == "Hant" else "simplified_chinese"
    return None


@cache
def _load_phrase_parser(model: str) -> Any:
    import budoux

    return getattr(budoux, f"load_default_{model}_parser")()


def _insert_hyphenation_points(text: str, language: str) -> str:
    """Hyphenate long words, and insert `BREAK` after the hyphens of long compounds."""
    text = _LONG_COMPOUND.sub(lambda match: re.sub(r"(?<=\w-)(?=\w)", BREAK, match[0]), text)
    return _LONG_WORD.sub(lambda match: hyphenate_word(match[0], language), text)
