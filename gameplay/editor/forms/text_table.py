"""The table of texts by key and language, and its exchange with spreadsheets."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from gameplay.assets import load_built_in_texts
from gameplay.common.reporting import format_message
from gameplay.core import registry
from gameplay.core.errors import InputError
from gameplay.core.values import Json
from gameplay.design.studio import format_count
from gameplay.editor.forms import texts
from gameplay.editor.forms.messages import format_sentence, get_field_message
from gameplay.editor.sidecars import sanitize_stem
from gameplay.i18n.sheet_writer import SheetFormat, write_sheet
from gameplay.packaging.staging.texts import list_text_sources
from gameplay.session.texts import Catalog
from gameplay.variant.problems import KeyPath, ValidationIssue
from gameplay.variant.texts import (
    FALLBACK_KEYS,
    find_markup,
    get_default_english_texts,
    parse_language_tag,
    read_text_layers,
    read_texts,
)


def describe_text_table(
    variant: Json,
    games: Sequence[str],
    issues: Sequence[ValidationIssue],
    directory: Path,
    options: Sequence[Json],
) -> Json:
    """`options` are the view models of the matrix's options."""
    custom_texts = texts.get_custom_texts(variant, directory)
    sheet_texts = texts.get_sheet_texts(variant, directory)
    keys = _list_keys(custom_texts, games)
    errors = {issue.key_path: format_sentence(get_field_message(issue)) for issue in issues}
    valid_texts = {tag: by_key for tag, by_key in custom_texts.items() if _is_valid_tag(tag)}
    built_in = load_built_in_texts(registry.GAME_IDS)

    def describe_language(tag: str) -> Json:
        language_texts = custom_texts.get(tag, {})
        sources = list_text_sources(tag if tag in valid_texts else "en", built_in, valid_texts)
        fallback_texts = sources.english | sources.built_in | sources.parent | sources.custom
        translated_keys = {*sources.parent, *sources.custom}
        edited_keys = custom_texts.get("en", {}).keys()
        # An English text that has no translation, or whose translation is of the built-in one.
        gaps = [
            key
            for key in keys
            if tag.partition("-")[0] != "en"
            and key not in translated_keys
            and (key in edited_keys or not (key in sources.built_in or key in FALLBACK_KEYS))
        ]
        return {
            "tag": tag,
            "label": texts.get_language_name(tag),
            "texts": language_texts,
            "fallbackTexts": {
                key: fallback_texts[key] for key in keys if key not in language_texts
            },
            "gaps": gaps,
            "optionGaps": [
                {"axis": option["axis"], "name": option["name"], "key": key}
                for option in options
                for key in _list_untranslated_overrides(option["overrides"], tag)
                if key in keys and not (option["isEdited"] and key in gaps)
            ],
            "overriddenTexts": {
                key: text
                for key, text in sheet_texts.get(tag, {}).items()
                if text != language_texts.get(key)
            },
            "errors": {
                key: errors["texts", tag, key] for key in keys if ("texts", tag, key) in errors
            },
        }

    return {
        "rows": [
            {
                "key": key,
                "label": texts.get_text_label(key, games),
                "isPrimary": texts.is_primary_key(key),
            }
            for key in keys
        ],
        "languages": [describe_language(tag) for tag in dict.fromkeys(["en", *custom_texts])],
        "hasCustomTexts": bool(custom_texts),
        "sheetNames": texts.list_sheet_names(variant),
    }


def export_texts(variant: Json, directory: Path, sheet_format: SheetFormat) -> bytes:
    """Return the custom texts as a sheet. Raises `InputError` if any is invalid."""
    try:
        catalog: Catalog = {"en": {}} | read_texts(variant.get("texts"), directory)
    except InputError as error:
        raise InputError(f"Correct the texts before you export them: {error}") from None
    games, english_texts = list(registry.GAME_IDS), get_default_english_texts()
    notes = {
        key: f"{texts.get_text_label(key, games)}. Built in: {english_texts[key]}"
        for key in _list_keys(catalog, games)
    }
    return write_sheet(sheet_format, catalog, notes, find_markup)


def import_texts(variant: Json, directory: Path, name: str, data: bytes) -> tuple[Json, str]:
    """Return `variant` with the texts of the sheet `data` as edits, and a summary.

    An attached sheet stays attached. An empty cell changes nothing.
    """
    with tempfile.TemporaryDirectory() as temporary_directory:
        path = Path(temporary_directory, sanitize_stem(name) or "sheet")
        path.write_bytes(data)

        def format_sheet_message(message: object) -> str:
            return format_message(message, lambda _: None).replace(str(path), name)

        try:
            sheet = read_text_layers(path.name, path.parent)
        except InputError as error:
            raise InputError(format_sheet_message(error)) from None
    old_texts = texts.get_custom_texts(variant, directory)
    changed_count = 0
    for tag, by_key in sheet.catalog.items():
        changes = {
            key: text for key, text in by_key.items() if text != old_texts.get(tag, {}).get(key)
        }
        if changes:
            variant = texts.set_texts(variant, tag, changes, directory)
            changed_count += len(changes)
    summary = f"{format_count(changed_count, 'text')} changed"
    lines = [summary, *map(format_sheet_message, sheet.messages)]
    return variant, " ".join(map(format_sentence, lines))


def _list_keys(custom_texts: dict[str, Json], games: Sequence[str]) -> list[str]:
    return texts.list_text_keys({key for by_key in custom_texts.values() for key in by_key}, games)


def _list_untranslated_overrides(overrides: Sequence[KeyPath], tag: str) -> list[str]:
    """Return the text keys that `overrides` sets in English, but not in `tag` or its parent."""
    language = tag.partition("-")[0]
    return [
        str(path[2])
        for path in overrides
        if len(path) == 3
        and path[:2] == ("texts", "en")
        and not any(("texts", item, path[2]) in overrides for item in (tag, language))
    ]


def _is_valid_tag(tag: str) -> bool:
    try:
        return bool(parse_language_tag(tag))
    except InputError:
        return False
