"""A variant's `texts`: an object by language, the path of a sheet, or a list of those as layers."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from gameplay.assets import load_built_in_texts
from gameplay.common.reporting import KeyLocation, LocatedMessage
from gameplay.common.suggestions import format_suggestion
from gameplay.core.errors import InputError
from gameplay.core.registry import GAME_IDS
from gameplay.core.values import Json, format_value
from gameplay.i18n.translation_sheet import read_sheet
from gameplay.session.texts import Catalog
from gameplay.variant.paths import resolve_path
from gameplay.variant.problems import (
    KeyPath,
    ValidationIssue,
    VariantError,
    create_key_issue,
    format_key_path,
)

MAX_TEXT_LENGTH = 200
MAX_LANGUAGES = 200
# For a key that has no text, the key whose text is used instead.
FALLBACK_KEYS = {"endTitleWon": "endTitle", "endTitleLost": "endTitle"}

_TAG = re.compile(r"[a-z]{2,3}(-[a-z0-9]{2,8})*", re.IGNORECASE)
_TAGS_BY_COUNTRY = {
    **{"cn": "zh-Hans", "tw": "zh-Hant", "hk": "zh-Hant", "jp": "ja", "kr": "ko", "vn": "vi"},
    **{"us": "en", "mx": "es-MX", "ua": "uk", "cz": "cs", "dk": "da", "gr": "el"},
}
_MARKUP = re.compile(
    r"</\w+>|<(a|b|br|color|div|em|font|i|p|s|size|span|sprite|strong|u)(\s*/|\s*=[^<>]*|\s+\w+=[^<>]*)?>"
    r"|\[/(b|i|u|color|size)\]|&(amp|apos|gt|lt|nbsp|quot|#\d+);",
    re.IGNORECASE,
)
# The placeholders of .NET, ICU, Mustache and printf. Only `{n}` is substituted here.
_FOREIGN_PLACEHOLDER = re.compile(
    r"\{\{\s*\w+\s*\}\}|\{(?!n\})\s*\w*\s*([:,][^{}]*)?[{}]|(?<!\d)%(\d\$)?([dis]\b|@)", re.ASCII
)


class TextLayers(list[Any]):
    """Layers that matrix patches have combined, with the key path at which each is written."""

    def __init__(self, layers: list[tuple[KeyPath, Any]]) -> None:
        super().__init__(layer for _, layer in layers)
        self.key_paths = [key_path for key_path, _ in layers]


class LoadedTexts(NamedTuple):
    catalog: Catalog  # by standard language tag, then by key
    sheet_paths: list[Path]
    messages: list[str]  # how each sheet was read, and markup that will be drawn literally


def get_default_english_texts() -> dict[str, str]:
    """Return the built-in English text of every key that a variant may set."""
    return _load_default_english_texts(tuple(GAME_IDS))


@cache
def _load_default_english_texts(games: tuple[str, ...]) -> dict[str, str]:
    texts = load_built_in_texts(games)["en"]
    return texts | {key: texts[fallback_key] for key, fallback_key in FALLBACK_KEYS.items()}


def read_texts(value: Any, directory: Path) -> Catalog:
    return read_text_layers(value, directory).catalog


def read_text_layers(value: Any, directory: Path) -> LoadedTexts:
    """Merge the layers in order. Raises `VariantError` with the key path of each problem."""
    loaded = LoadedTexts({}, [], [])
    issues: list[ValidationIssue] = []
    for key_path, layer in list_text_layers(value, ("texts",)):
        try:
            if isinstance(layer, str):
                _merge_sheet(loaded, resolve_path(directory, layer))
            elif isinstance(layer, dict):
                issues += _merge_object(loaded, layer, key_path)
            else:
                expected = "an object or the path of a CSV or .xlsx file"
                reason = f"must be {expected}, not {format_value(layer)}"
                issues.append(create_key_issue(key_path, reason))
            if len(loaded.catalog) > MAX_LANGUAGES:
                raise InputError(f"texts has more than {MAX_LANGUAGES} languages")
        except InputError as error:
            issues.append(ValidationIssue(key_path, error.message))
    if issues:
        raise VariantError(issues)
    return loaded


def list_text_layers(value: Any, key_path: KeyPath) -> list[tuple[KeyPath, Any]]:
    """Pair each non-null layer of the `texts` value at `key_path` with its own key path."""
    if isinstance(value, TextLayers):
        return list(zip(value.key_paths, value))
    if isinstance(value, list):
        layers = [((*key_path, index), layer) for index, layer in enumerate(value)]
        return [(layer_path, layer) for layer_path, layer in layers if layer is not None]
    return [] if value is None else [(key_path, value)]


def read_translations(value: str | dict[str, Any]) -> dict[str, str]:
    """Parse one text, given as an English string or an object, into a dict by language tag."""
    by_language = {"en": value} if isinstance(value, str) else value
    non_null_texts = {tag: text for tag, text in by_language.items() if text is not None}
    return {parse_language_tag(tag): read_text(None, text) for tag, text in non_null_texts.items()}


def parse_language_tag(raw_tag: str) -> str:
    """Normalise `raw_tag`, as in "pt_br" to "pt-BR". Raises `InputError` if it is invalid."""
    from langcodes import standardize_tag, tag_is_valid

    tag = re.sub("[_ ]", "-", raw_tag.strip())
    if tag.lower() in _TAGS_BY_COUNTRY:
        raise InputError(
            f"{format_value(raw_tag)} is a country; use {_TAGS_BY_COUNTRY[tag.lower()]!r}"
        )
    if not (_TAG.fullmatch(tag) and tag_is_valid(tag)) or tag.lower().startswith("und"):
        raise InputError(
            f"{format_value(raw_tag)} is not a language tag such as en, zh-Hans or pt-BR"
        )
    return standardize_tag(tag)


def clean_text(value: object) -> str:
    """Return `value` in NFC, which fonts expect, with LF line endings and spaces for tabs.

    Raises `InputError` if it is not a string or an integer, or exceeds `MAX_TEXT_LENGTH`.
    """
    if type(value) not in (str, int):
        raise InputError(f"it must be text, not {format_value(value)}")
    text = re.sub("\r\n?", "\n", unicodedata.normalize("NFC", str(value))).replace("\t", " ")
    if len(text) > MAX_TEXT_LENGTH:
        raise InputError(f"it must have at most {MAX_TEXT_LENGTH} characters, not {len(text)}")
    return text


def find_markup(text: str) -> str | None:
    """Return the first formatting tag, entity or foreign placeholder in `text`."""
    match = _MARKUP.search(text) or _FOREIGN_PLACEHOLDER.search(text)
    return match[0] if match else None


def _merge_sheet(loaded: LoadedTexts, path: Path) -> None:
    loaded.sheet_paths.append(path)
    sheet = read_sheet(path, tuple(get_default_english_texts()))
    layer: Catalog = {}
    for location, tag, key, raw_text, is_literal in sheet.cells:
        try:
            _validate_key(key)
            text = read_text(key, raw_text)
            if not is_literal and (markup := find_markup(text)):
                raise InputError(
                    f"{format_value(markup)} would be drawn as text; remove it, or to draw it"
                    " literally, give this text in a texts object"
                )
            _add_text(layer, tag, key, text)
        except InputError as error:
            raise InputError(f"{location}: {error}") from None
    for tag, texts in layer.items():
        loaded.catalog.setdefault(tag, {}).update(texts)
    loaded.messages.extend(sheet.messages)


def _merge_object(
    loaded: LoadedTexts, by_language: Json, key_path: KeyPath
) -> Iterator[ValidationIssue]:
    """Merge `by_language` into `loaded`, yielding issues. Null removes a language or a text."""
    if len(by_language) > MAX_LANGUAGES:
        raise InputError(f"texts has more than {MAX_LANGUAGES} languages")
    is_overlay = bool(loaded.catalog)
    layer: Catalog = {}
    for raw_tag, texts in by_language.items():
        language_path = (*key_path, raw_tag)
        if texts is None and not is_overlay:
            continue
        if not isinstance(texts, dict | None):
            expected = 'an object, as in {"en": {"cta": "Play"}}'
            yield create_key_issue(language_path, f"must be {expected}, not {format_value(texts)}")
            continue
        try:
            tag = parse_language_tag(raw_tag)
        except InputError as error:
            yield ValidationIssue(language_path, LocatedMessage(KeyLocation(key_path), error))
            continue
        if texts is None:
            loaded.catalog.pop(tag, None)
            continue
        merged_texts = loaded.catalog.setdefault(tag, {})
        for key, value in texts.items():
            text_path = (*language_path, key)
            try:
                _validate_key(key)
                if value is None:
                    merged_texts.pop(key, None)
                    continue
                merged_texts[key] = read_text(key, value)
                _add_text(layer, tag, key, merged_texts[key])
            except InputError as error:
                yield create_key_issue(text_path, error, ": ")
                continue
            if markup := find_markup(merged_texts[key]):
                loaded.messages.append(
                    f"{format_key_path(text_path)}: {format_value(markup)} is drawn as text"
                )


def _validate_key(key: str) -> None:
    if key not in get_default_english_texts():
        raise InputError(
            f"unknown key {format_value(key)}{format_suggestion(key, get_default_english_texts())}"
        )


def read_text(key: str | None, value: object) -> str:
    """Clean `value`, and check its placeholder. `key` is None for a tutorial's text."""
    text = clean_text(value)
    has_number = key is not None and "{n}" in get_default_english_texts()[key]
    if has_number and (match := _FOREIGN_PLACEHOLDER.search(text)):
        raise InputError(
            f"{format_value(match[0])} would be drawn as text; write {{n}} for the number"
        )
    if "{n}" in text and not has_number:
        raise InputError("{n} would be left blank, as this text is shown with no number")
    return text


def _add_text(layer: Catalog, tag: str, key: str, text: str) -> None:
    if layer.setdefault(tag, {}).setdefault(key, text) != text:
        raise InputError(f"{key} is given twice in {tag}, with different texts")
