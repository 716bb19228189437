"""The form's text fields for one language, and edits to the layers of `texts`."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from gameplay.assets import load_built_in_texts
from gameplay.common.reporting import format_message
from gameplay.core import registry
from gameplay.core.errors import InputError
from gameplay.core.values import Json
from gameplay.design.editing import update_keys
from gameplay.design.tutorial import read_tutorial
from gameplay.editor.forms.messages import format_sentence, get_field_message
from gameplay.i18n.sheet_headings import Column, format_heading, resolve_heading
from gameplay.variant.paths import resolve_path
from gameplay.variant.problems import (
    KeyPath,
    ValidationIssue,
    format_key_path,
    replace_value_at,
)
from gameplay.variant.texts import (
    FALLBACK_KEYS,
    get_default_english_texts,
    list_text_layers,
    parse_language_tag,
    read_text_layers,
    read_texts,
)

OTHER_TEXTS_HEADING = "Other texts"
# The most prominent texts of an ad, which the form lists first.
_PRIMARY_TEXT_LABELS = {
    "hook": "Headline",
    "cta": "Install button",
    "endTitle": "End card",
    "endTitleWon": "End card after a win",
    "endTitleLost": "End card after a loss",
}
_LANGUAGE_NAMES = {
    **{
        "en": "English",
        "zh-Hans": "简体中文",
        "zh-Hant": "繁體中文",
        "ja": "日本語",
        "ko": "한국어",
    },
    **{"de": "Deutsch", "fr": "Français", "es": "Español", "pt": "Português", "ru": "Русский"},
    **{"tr": "Türkçe", "ar": "العربية"},
}


def get_language_name(tag: str) -> str:
    return _LANGUAGE_NAMES.get(tag) or format_heading(tag)


def describe_languages(
    variant: Json, levels: Sequence[Json], selected_tag: str, directory: Path
) -> list[Json]:
    """Return the built-in and custom languages, each with its count of custom texts."""
    counts = _count_tutorial_texts(levels)
    counts.update({tag: len(texts) for tag, texts in get_custom_texts(variant, directory).items()})
    return [
        {"value": tag, "label": get_language_name(tag), "count": counts[tag]}
        for tag in dict.fromkeys([*load_built_in_texts(registry.GAME_IDS), selected_tag, *counts])
        if tag in _LANGUAGE_NAMES or tag in counts or tag == selected_tag
    ]


def describe_text_fields(
    variant: Json,
    language: str,
    games: Sequence[str],
    issues: Sequence[ValidationIssue],
    directory: Path,
) -> list[Json]:
    custom_texts = get_custom_texts(variant, directory).get(language, {})
    overridden_notes = {
        key: f"The attached sheet has “{text}”. Type that to remove the override."
        for key, text in get_sheet_texts(variant, directory).get(language, {}).items()
        if text != custom_texts.get(key)
    }
    default_texts = get_default_english_texts() | load_built_in_texts(registry.GAME_IDS).get(
        language, {}
    )
    default_texts |= {
        key: custom_texts.get(fallback_key) or default_texts[fallback_key]
        for key, fallback_key in FALLBACK_KEYS.items()
    }
    errors = {issue.key_path: format_sentence(get_field_message(issue)) for issue in issues}
    return [
        {
            "keyPath": ("texts", language, key),
            "kind": "text",
            "label": get_text_label(key, games),
            "description": overridden_notes.get(key, ""),
            "value": custom_texts.get(key),
            "default": default_texts[key],
            "heading": "" if is_primary_key(key) else OTHER_TEXTS_HEADING,
            "isOnEndCard": key.startswith("endTitle"),
            "error": errors.get(("texts", language, key), ""),
        }
        for key in list_text_keys(custom_texts, games)
    ]


def list_text_keys(custom_keys: Collection[str], games: Sequence[str]) -> list[str]:
    """Return the keys that `games` use or that are among `custom_keys`, the primary ones first."""
    keys = [
        key
        for key in get_default_english_texts()
        if key in custom_keys or _is_used_by_games(key, games)
    ]
    return sorted(
        keys,
        key=lambda key: [*_PRIMARY_TEXT_LABELS, _get_key_suffix(key)].index(_get_key_suffix(key)),
    )


def is_primary_key(key: str) -> bool:
    return _get_key_suffix(key) in _PRIMARY_TEXT_LABELS


def normalize_tag(tag: str) -> str:
    """Return `tag` in canonical form. An invalid one is unchanged, so that its error shows."""
    try:
        return parse_language_tag(tag)
    except InputError:
        return tag


def parse_language(name: str) -> str:
    """Return the tag for `name`, which is a tag or a language's name, such as "Italian"."""
    try:
        return parse_language_tag(name)
    except InputError:
        with suppress(InputError):  # its advice is about a sheet's columns
            if tag := resolve_heading(name.strip(), Column()):
                return tag
        raise InputError(
            f"“{name}” is not a language. Enter a name such as Italian, or a tag such as pt-BR."
        ) from None


def get_translations(tutorial_text: Any) -> Json:
    """Return a tutorial step's text by canonical language tag."""
    translations = tutorial_text if isinstance(tutorial_text, dict) else {"en": tutorial_text}
    return {normalize_tag(tag): text for tag, text in translations.items() if text is not None}


def get_custom_texts(variant: Json, directory: Path) -> dict[str, Json]:
    """Merge the layers of `texts` by language and key. Invalid texts are kept, to be corrected."""
    return _merge_layers(_list_layers(variant), directory)


def get_sheet_texts(variant: Json, directory: Path) -> dict[str, Json]:
    return _merge_layers(list_sheet_names(variant), directory)


def set_text(variant: Json, key_path: KeyPath, text: Any, directory: Path) -> Json:
    """Set `("texts", language, key)`, or clear it if `text` is empty."""
    if len(key_path) != 3:
        raise InputError(f"{format_key_path(key_path)} is not the key path of a text.")
    language, key = map(str, key_path[1:])
    return set_texts(variant, language, {key: text or None}, directory)


def set_texts(variant: Json, language: str, texts_by_key: Json, directory: Path) -> Json:
    """Set texts in the last layer, so that sheets stay attached. None clears a text.

    That layer holds only differences from those below it. A null there clears a sheet's text.
    """
    base_layers, top_layer, tag = _split_top_layer(variant, normalize_tag(language))
    base_texts = _merge_layers(base_layers, directory).get(normalize_tag(language), {})
    for key, text in texts_by_key.items():
        base_text = base_texts.get(key)
        if text is None and base_text is not None:
            texts = top_layer.get(tag)
            top_layer = top_layer | {tag: (texts if isinstance(texts, dict) else {}) | {key: None}}
        else:
            top_layer = replace_value_at(top_layer, (tag, key), None if text == base_text else text)
    return _set_layers(variant, [*base_layers, top_layer])


def add_language(variant: Json, language: str, directory: Path) -> Json:
    """Enable `language`, with no texts of its own unless it has some."""
    if language in get_custom_texts(variant, directory):
        return variant
    base_layers, top_layer, tag = _split_top_layer(variant, language)
    return _set_layers(variant, [*base_layers, top_layer | {tag: {}}])


def remove_language(variant: Json, language: str, directory: Path) -> Json:
    """Remove `language` from the last layer, and mask it with null if an earlier layer has it."""
    base_layers, top_layer, tag = _split_top_layer(variant, language)
    top_layer = {other: texts for other, texts in top_layer.items() if other != tag}
    if language in _merge_layers(base_layers, directory):
        top_layer[tag] = None
    return _set_layers(variant, [*base_layers, top_layer])


def add_tutorial_languages(variant: Json, levels: Sequence[Json], directory: Path) -> Json:
    """Add to `texts` each language of the levels' tutorials, which the ad would otherwise lack.

    A variant with no texts has every built-in language, so it is unchanged unless one is missing.
    """
    tutorial_tags = _count_tutorial_texts(levels)
    custom_texts = get_custom_texts(variant, directory)
    if tutorial_tags.keys() <= {"en", *(custom_texts or load_built_in_texts(()))}:
        return variant
    for language in tutorial_tags:
        if language != "en":
            variant = add_language(variant, language, directory)
    return variant


def list_csv_paths(variant: Json, directory: Path) -> list[Path]:
    paths = []
    for name in list_sheet_names(variant):
        with suppress(InputError):  # the form reports an invalid path
            paths.append(resolve_path(directory, name))
    return paths


def describe_csv_files(variant: Json, directory: Path) -> str:
    """Return the parser's messages about the CSV layers, such as the languages in each."""
    try:
        messages = read_text_layers(list_sheet_names(variant), directory).messages
    except InputError:  # the form reports it as the field's error
        return ""

    def format_path(value: object) -> str | None:
        if isinstance(value, Path) and value.is_relative_to(directory):
            return str(value.relative_to(directory))
        return None

    return " ".join(format_sentence(format_message(message, format_path)) for message in messages)


def to_field_issue(issue: ValidationIssue) -> ValidationIssue:
    """Return `issue` with the layer index removed from its `texts` key path, as in its field."""
    if issue.key_path[:1] != ("texts",):
        return issue
    keys = [key for key in issue.key_path[1:] if isinstance(key, str)]
    if len(keys) == 1:  # a whole language has no field
        return issue
    return issue._replace(key_path=("texts", *map(normalize_tag, keys[:1]), *keys[1:]))


def _list_layers(variant: Json) -> list[Any]:
    return [layer for _, layer in list_text_layers(variant.get("texts"), ())]


def list_sheet_names(variant: Json) -> list[str]:
    return [layer for layer in _list_layers(variant) if isinstance(layer, str)]


def _set_layers(variant: Json, layers: list[Any]) -> Json:
    layers = [layer for layer in layers if layer != {}]
    return update_keys(variant, texts=layers if len(layers) > 1 else next(iter(layers), None))


def _split_top_layer(variant: Json, language: str) -> tuple[list[Any], Json, str]:
    """Return the layers to keep, the object to write `language` in, and its key there."""
    layers = _list_layers(variant)
    if layers and isinstance(layers[-1], dict):
        tag = next((tag for tag in layers[-1] if normalize_tag(tag) == language), language)
        is_language_removed = len(layers) > 1 and layers[-1].get(tag, {}) is None
        if not is_language_removed:
            return layers[:-1], layers[-1], tag
    return layers, {}, language


def _merge_layers(layers: list[Any], directory: Path) -> dict[str, Json]:
    merged: dict[str, Json] = {}
    for layer in layers:
        try:
            by_language = read_texts(layer, directory) if isinstance(layer, str) else layer
        except InputError:  # the form reports it
            continue
        for raw_tag, texts in by_language.items() if isinstance(by_language, dict) else ():
            tag = normalize_tag(raw_tag)
            if isinstance(texts, dict):
                pairs = (merged.get(tag, {}) | texts).items()
                merged[tag] = {key: text for key, text in pairs if text is not None}
            else:
                merged.pop(tag, None)
    return merged


def _count_tutorial_texts(levels: Sequence[Json]) -> Counter[str]:
    """Count the levels' tutorial texts by language tag."""
    counts: Counter[str] = Counter()
    for level in levels:
        with suppress(InputError):  # the level analysis reports a malformed tutorial
            for step in read_tutorial(str(registry.detect_game(level)), level):
                counts.update(get_translations(step.text).keys())
    return counts


def _get_key_suffix(key: str) -> str:
    return key.rpartition(".")[2]


def _is_used_by_games(key: str, games: Sequence[str]) -> bool:
    prefix = key.partition(".")[0]
    return prefix in games or prefix not in registry.GAME_IDS


def get_text_label(key: str, games: Sequence[str]) -> str:
    prefix, suffix = key.partition(".")[0], _get_key_suffix(key)
    if key in registry.GAME_IDS:
        return "Name of the game"
    label = (
        _PRIMARY_TEXT_LABELS.get(suffix)
        or re.sub("(?<=[a-z])(?=[A-Z])|_", " ", suffix).capitalize()
    )
    return (
        f"{label}: {get_default_english_texts()[prefix]}"
        if prefix in games and games[1:]
        else label
    )
