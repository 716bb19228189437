"""Resolves a translation sheet's column heading to a language tag.

Most short words are valid tags (`id`, `no`, `max`, `new`), and many country codes are the tag of an
unrelated language (`UK`, `BR`, `SE`). So a heading has one of three results: a tag, None for a
column of metadata, or `InputError` if it refers to a language or a market ambiguously.
"""

import difflib
import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from gameplay.core.errors import InputError
from gameplay.i18n.language_tags import expand_tag

# The languages that phones and app stores are commonly localised into.
_COMMON_LANGUAGES = frozenset(
    re.findall(
        r"\w+",
        """af am ar az be bg bn bs ca cs cy da de el en es et eu fa fi fil fr ga gl gu he hi hr hu
        hy id is it ja ka kk km kn ko ky lo lt lv mk ml mn mr ms mt my nb ne nl nn no pa pl pt ro
        ru si sk sl sq sr sv sw ta te th tr uk ur uz vi yue zh zu""",
    )
)
# Valid tags that are far more often an abbreviation in a heading.
_ABBREVIATIONS = frozenset(
    ("cat", "doi", "mac", "may", "nr", "per", "pm", "qa", "seq", "sid", "tel")
)
# Tags of minor languages that, even in lower case, more often mean a market.
_MARKET_CODES = re.compile("br|ch|co|cr|ee|ie|kr|kw|la|li|lu|na|ng|sa|se|sg|tw|ve|za")
_METADATA_WORDS = re.compile("approved|chars|count|len|length|limit|max|reviewe[dr]|status")
_NOTE_WORDS = re.compile(r"(note|comment|context|description|desc|remark)s?")
_FILLER_WORDS = frozenset(("text", "texts", "translation", "source", "original", "master", "value"))
# Tags that are also English words. One of them inside a longer heading is not a language.
_ENGLISH_WORDS = frozenset(("am", "be", "hi", "id", "is", "it", "ms", "my", "no"))
_NAME_ALIASES = {
    "chs": "zh-Hans",
    "cht": "zh-Hant",
    "farsi": "fa",
    "mandarin": "zh",
    "bahasa indonesia": "id",
    "bahasa melayu": "ms",
}
_REGION_ALIASES = {"uk": "GB", "usa": "US", "latam": "419"}
_MAX_HEADING_LENGTH = 80

_TAG = re.compile(r"[a-z]{2,3}([-_ ][a-z]{4})?([-_ ]([a-z]{2}|\d{3}))?([-_]\w{4,8})?", re.I)
_BRACKETED_SUFFIX = re.compile(r"(.*?)\s*[(\[]\s*([^()\[\]]+?)\s*[)\]]")
_IDENTIFIER = re.compile(r"(?a)[\w#./:-]*(\d|_|\w\.\w|[a-z][A-Z])[\w./:-]*")
_SKIP_HINT = "or start the heading with # to skip the column"


class Column(NamedTuple):
    """The context that disambiguates a heading."""

    texts: Sequence[str] = ()
    other_headings: Sequence[str] = ()
    precedes_keys: bool = False


def resolve_heading(heading: str, column: Column) -> str | None:
    """Return the column's language tag, or None for metadata. Raises `InputError` if ambiguous."""
    if heading.lower() in ("id", "no") and not _is_indonesian_or_norwegian(heading, column):
        return None
    tag = _parse_heading(heading)
    if tag and tag == heading.lower() and (heading != tag or tag == "uk"):
        _validate_not_country(heading, column.texts)
    return tag


def format_heading(tag: str) -> str:
    """Return an unambiguous heading for `tag`, such as `Indonesian (id)`."""
    name = _get_english_name(tag.partition("-")[0])
    return f"{name} ({tag})" if name and "(" not in name else tag


def is_language_heading(heading: str) -> bool:
    """Whether `heading` refers to a language, even ambiguously."""
    try:
        return _parse_heading(heading) is not None
    except InputError:
        return True


def _is_indonesian_or_norwegian(heading: str, column: Column) -> bool:
    """`ID` and `No` usually label row identifiers. They are tags only beside tags of their case."""
    identifier_count = sum(bool(_IDENTIFIER.fullmatch(text)) for text in column.texts)
    if column.precedes_keys or 2 * identifier_count >= len(column.texts):
        return False
    tags = [other for other in column.other_headings if other.lower() in _COMMON_LANGUAGES]
    has_same_case = str.isupper if heading.isupper() else str.istitle
    if heading.islower() or any(map(has_same_case, tags)):
        return True
    name = _get_english_name(heading.lower())
    raise InputError(f"it may be {name} or an identifier; write {name}, {_SKIP_HINT}")


def _validate_not_country(heading: str, texts: Sequence[str]) -> None:
    """Accept `UK` over Cyrillic texts, and `AR` over Arabic ones, but neither over Latin texts."""
    tag = heading.lower()
    if _get_country_tag(tag) is None and tag != "eu":
        return
    is_latin = all(
        "LATIN" in unicodedata.name(character, "")
        for character in filter(str.isalpha, "".join(texts))
    )
    expects_other_script = expand_tag(tag).script != "Latn" and tag != "sr"  # Serbian uses both
    if (expects_other_script and is_latin) or tag in ("ca", "eu"):
        raise _create_country_error(heading)


@lru_cache(1000)
def _parse_heading(heading: str) -> str | None:
    heading = unicodedata.normalize("NFKC", heading)
    if heading.startswith("#") or len(heading) > _MAX_HEADING_LENGTH:
        return None
    words = _split_words(heading)
    # `Max (de)` describes a language's column, whereas `German (max 30)` may be that column.
    label_words = _split_words(re.split(r"[(\[]", heading)[0])
    if any(map(_NOTE_WORDS.fullmatch, words)) or any(map(_METADATA_WORDS.fullmatch, label_words)):
        return None
    if words == ["id", "no"]:  # not Indonesian for Norway
        return None
    if tag := _parse_tag(heading) or _parse_labelled_tag(heading):
        return tag
    words = [word for word in words if word not in _FILLER_WORDS]
    if tag := _parse_language_name(words):
        return tag
    _reject_country_or_typo(heading, words)
    return None


def _parse_tag(text: str) -> str | None:
    """Return `text` as a standard tag, if it is one with no likelier meaning."""
    tag = _normalize_tag(text)
    if tag is None or text.lower() in _ABBREVIATIONS:
        return None
    language = tag.partition("-")[0]
    if len(text) == 2 and text.lower() not in _COMMON_LANGUAGES and _get_country_tag(text):
        is_language = (text.islower() and not _MARKET_CODES.fullmatch(text)) or text == "TL"
        return tag if is_language else None
    if language in _COMMON_LANGUAGES:
        return tag
    is_tag_cased = text[:2].islower() or len(text) == 2
    return tag if is_tag_cased and (len(language) == 2 or _has_locale(language)) else None


def _normalize_tag(text: str) -> str | None:
    from langcodes import standardize_tag, tag_is_valid

    tag = re.sub("[_ ]", "-", text)
    is_valid = _TAG.fullmatch(text) and tag_is_valid(tag) and not tag.lower().startswith("und")
    return standardize_tag(tag) if is_valid else None


def _parse_labelled_tag(heading: str) -> str | None:
    """`German (de)` and `de (German)`. In `English (UK)` the suffix is a region, so return None."""
    match = _BRACKETED_SUFFIX.fullmatch(heading)
    if match is None:
        return None
    for label, code in (match.groups(), reversed(match.groups())):
        if tag := _normalize_tag(code):
            language = expand_tag(tag).language
            names = [_get_english_name(str(language)), *_get_autonyms(str(language))]
            label_words = _split_words(label)
            if any({*_split_words(name)} <= {*label_words} for name in names if name):
                return tag
    label, code = match.groups()
    tag, language_match = _parse_tag(code), _find_language(_split_words(label))
    if tag and language_match:
        languages = {expand_tag(tag).language, expand_tag(language_match.tag).language}
        return tag if len(languages) == 1 or languages <= {"no", "nb", "nn"} else None
    if tag and (code.lower() in ("id", "no", "uk") or (code.isupper() and _get_country_tag(code))):
        raise _create_country_error(code)
    return tag


class _LanguageMatch(NamedTuple):
    tag: str
    other_words: list[str]


def _parse_language_name(words: list[str]) -> str | None:
    """A name with an optional script and region: `Deutsch`, `Portuguese (Brazil)`, `US English`."""
    language_match = _find_language(words)
    if language_match is None:
        return None
    language, *subtags = language_match.tag.split("-")
    remaining_words = language_match.other_words
    while remaining_words:
        qualifiers = _load_qualifiers(language)
        for word_count in range(len(remaining_words), 0, -1):
            if subtag := qualifiers.get(" ".join(remaining_words[:word_count])):
                subtags.append(subtag)
                remaining_words = remaining_words[word_count:]
                break
        else:
            name = _get_english_name(language)
            raise InputError(
                f"it names {name}, but {' '.join(remaining_words)!r} is not one of its regions or"
                f" scripts; write a tag such as {language}, {_SKIP_HINT}"
            )
    subtags = sorted(set(subtags), key=len, reverse=True)  # the script precedes the region
    if tag := _normalize_tag("-".join([language, *subtags])):
        return tag
    raise InputError(f"it names several regions; write a tag such as {language}-{subtags[0]}")


def _find_language(words: list[str]) -> _LanguageMatch | None:
    """Find the longest run of `words` that names a language, or else a common two-letter tag."""
    spans = [
        (start, start + length)
        for length in range(len(words), 0, -1)
        for start in range(len(words) - length + 1)
    ]
    for load_names in (_load_english_names, _load_localized_names) if words else ():
        for start, end in spans:
            tag = load_names().get(" ".join(words[start:end]))
            if tag and (end - start == len(words) or _is_common(tag) or len(words[start]) > 5):
                return _LanguageMatch(tag, words[:start] + words[end:])
    for index, word in enumerate(words):
        if word in _COMMON_LANGUAGES - _ENGLISH_WORDS - {"uk"}:
            return _LanguageMatch(word, words[:index] + words[index + 1 :])
    return None


def _reject_country_or_typo(heading: str, words: list[str]) -> None:
    """Raise `InputError` for a country or a misspelt language, which is not metadata."""
    if len(heading) == 2 and heading.lower() not in _ABBREVIATIONS and _get_country_tag(heading):
        raise _create_country_error(heading)
    name = " ".join(words)
    if len(name) > 2 and (region := _load_region_names("en").get(name)):
        raise InputError(f"it is a region; write a tag such as {_get_likely_tag(region)}")
    names = [name for name, tag in _load_english_names().items() if tag in _COMMON_LANGUAGES]
    for word in words:
        for match in difflib.get_close_matches(word, names, 1, 0.82) if len(word) > 4 else ():
            raise InputError(f"it is not a language; write {match.title()}, {_SKIP_HINT}")


def _create_country_error(code: str) -> InputError:
    country_tag, name = _get_country_tag(code), _get_english_name(code.lower())
    choices = [f"{country_tag!r} for the country"] if country_tag else []
    choices += [f"'{name} ({code.lower()})' for that language"] if name else []
    cause = "may be a country" if country_tag else "is ambiguous"
    return InputError(f"{code!r} {cause}; use {', or '.join(choices)}, {_SKIP_HINT}")


def _get_country_tag(code: str) -> str | None:
    """The likely tag of the country `code`, unless that country's language has the same code."""
    from langcodes.data_dicts import LIKELY_SUBTAGS

    region = _REGION_ALIASES.get(code.lower(), code.upper())
    if len(code) != 2 or (
        f"und-{region}" not in LIKELY_SUBTAGS and not _has_locale(f"en_{region}")
    ):
        return None
    tag = _get_likely_tag(region)
    return None if tag.startswith(f"{code.lower()}-") else tag


def _get_likely_tag(region: str) -> str:
    return f"{expand_tag(f'und-{region}').language}-{region}"


def _is_common(tag: str) -> bool:
    return tag.partition("-")[0] in _COMMON_LANGUAGES


def _split_words(text: str) -> list[str]:
    """Split on punctuation and camel case, then fold case and drop accents."""
    text = unicodedata.normalize("NFKD", re.sub("(?<=[a-z])(?=[A-Z][a-z])", " ", text).casefold())
    text = "".join(character for character in text if unicodedata.category(character)[0] != "M")
    return re.findall(r"[^\W_]+", text)


def _build_name_index(names: Iterator[tuple[str, str]]) -> dict[str, str]:
    """Map each normalised name to its code. The first of two equal names takes precedence."""
    return {" ".join(_split_words(name)): code for code, name in reversed(list(names))}


def _has_locale(identifier: str) -> bool:
    from babel import localedata

    return localedata.exists(identifier)


def _get_locale_names(language: str, category: str) -> dict[str, str]:
    """CLDR's display names in `language`, by code: `languages`, `territories` or `scripts`."""
    from babel import Locale

    return dict(getattr(Locale(language), category)) if _has_locale(language) else {}


@cache
def _get_english_name(language: str) -> str:
    return _get_locale_names("en", "languages").get(language, "")


@cache
def _get_autonyms(language: str) -> list[str]:
    names = _get_locale_names(language, "languages")
    return [names[language]] if language in names else []


@cache
def _load_english_names() -> dict[str, str]:
    names = _get_locale_names("en", "languages")
    names = {code: name for code, name in names.items() if len(name) > 3 or _is_common(code)}
    return _NAME_ALIASES | _build_name_index(
        (code.replace("_", "-"), name)
        for code, name in names.items()
        if code == "tl" or (code != "root" and _has_locale(code.partition("_")[0]))
    )


@cache
def _load_localized_names() -> dict[str, str]:
    """Each common language's name in itself, and in each built-in language."""
    from gameplay.assets import load_built_in_texts

    def iter_names() -> Iterator[tuple[str, str]]:
        for language in sorted(_COMMON_LANGUAGES):
            yield from ((language, name) for name in _get_autonyms(language))
        for tag in load_built_in_texts(()):
            for code, name in _get_locale_names(tag.replace("-", "_"), "languages").items():
                is_short_word = name.isascii() and len(name) < 5
                if _is_common(code.replace("_", "-")) and not is_short_word:
                    yield code.replace("_", "-"), name

    return _build_name_index(iter_names())


@cache
def _load_region_names(language: str) -> dict[str, str]:
    names = _get_locale_names(language, "territories")
    regions = ((code, name) for code, name in names.items() if code.isalpha() or code == "419")
    return (
        _build_name_index(regions)
        | {"hong kong": "HK", "turkey": "TR", "korea": "KR"}
        | _REGION_ALIASES
    )


@cache
def _load_qualifiers(language: str) -> dict[str, str]:
    """Map the names of scripts and regions, and the codes of `language`'s regions, to subtags."""
    from babel import localedata

    qualifiers = {
        subtag.lower(): subtag
        for identifier in localedata.locale_identifiers()
        if identifier.startswith(f"{language}_")
        for subtag in identifier.split("_")[1:]
    }
    qualifiers |= {f"r{code}": subtag for code, subtag in qualifiers.items()}  # Android's pt-rBR
    for display_language in ("en", language):
        scripts = _get_locale_names(display_language, "scripts")
        script_codes = scripts.keys() & {"Arab", "Cyrl", "Hans", "Hant", "Latn"}
        qualifiers |= _build_name_index((code, scripts[code]) for code in script_codes)
        qualifiers |= _load_region_names(display_language)
    return qualifiers
