"""The variant's form, generated from its JSON Schema. Unlisted keys go in the More tab."""

import json
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from gameplay.common.json_parser import parse_json
from gameplay.core import registry
from gameplay.core.colors import parse_color
from gameplay.core.errors import InputError
from gameplay.core.values import Json, parse_number
from gameplay.design.options import parse_boolean
from gameplay.editor.forms.controls import CONTROL_KINDS
from gameplay.editor.forms.messages import format_sentence, get_field_message
from gameplay.editor.forms.texts import describe_csv_files, get_custom_texts, set_text
from gameplay.editor.forms.uploads import FILE_KINDS, MUSIC_ALIAS_KEY_PATH, MUSIC_KEY_PATHS
from gameplay.variant.model import list_level_factories
from gameplay.variant.paths import resolve_path
from gameplay.variant.problems import (
    KeyPath,
    ValidationIssue,
    format_key_path,
    get_value_at,
    replace_value_at,
)
from gameplay.variant.schema import build_schema
from gameplay.variant.theme import THEMES

FILES_TAB = "Files"
# Each tab's keys, in order. A key whose value is an object gets a heading.
_TAB_KEYS = {
    "Look": ("themeId", "skin", "hide", "colors", "canvasBgColor", "uiBarBgColor"),
    FILES_TAB: ("assets",),
    "Texts": ("name", "texts"),
    "Ad": ("storeUrl", "intro", "autoHint", "tutorialLock", "endCard", "video"),
}
_VIDEO_KINDS = ("range", "moves", "captions")  # their controls take the raw value
_MORE_TAB = "More"
_KEYS_WITHOUT_FIELD = ("$schema", "levels", "scene", "matrix")
# The asset fields that come first. The games' art slots follow them.
_LEADING_ASSET_KEYS = ("logo", "icon", "background", "endCard")
_LABELS = {
    "themeId": "Theme",
    "canvasBgColor": "Backdrop",
    "uiBarBgColor": "Top bar",
    "colors": "Colours",
    "colorCount": "Colours",
    "cta": "Install button",
    "assets": "Drop a file, or click to choose",
    "bgMusic": "Music",
    "name": "App name",
    "texts": "Language",
    "storeUrl": "Store link",
    "ios": "App Store",
    "android": "Google Play",
    "siteUrl": "Site address",
    "voiceOver": "Voice-over",
}
# Overrides for schema descriptions that are about the JSON syntax.
_DESCRIPTIONS = {
    "themeId": "",
    "skin": "How the pieces look. With none, each level decides.",
    "texts": "Once you write a text, the ad supports only English and the languages you write in.",
    "onLoss": "A loss ends the ad. Off, it offers another try.",
}
_EXAMPLES: dict[KeyPath, str] = {
    ("storeUrl", "ios"): "https://apps.apple.com/app/…",
    ("storeUrl", "android"): "https://play.google.com/store/apps/…",
}
_HEADINGS = {
    **dict.fromkeys(("canvasBgColor", "uiBarBgColor"), "Colours"),
    **dict.fromkeys(("intro", "autoHint", "tutorialLock"), "Guiding the player"),
    **dict.fromkeys(("hand", "winPanel", "losePanel", "images"), "More images"),
}
_END_CARD_KEY_PATHS = {("name",), ("assets", "logo"), ("assets", "endCard"), ("endCard", "style")}


class FormField(NamedTuple):
    key_path: KeyPath
    kind: str  # a key of `FILE_KINDS`, or of the page's `CONTROLS`, or texts
    schema_node: Json  # the schema of one value
    label: str
    description: str
    heading: str = ""
    container: str = "single"  # or "list", or "map" for values by name


def get_fields_by_tab() -> dict[str, list[FormField]]:
    fields_by_key = {
        key: list(iter_fields((key,), node)) for key, node in _get_schema()["properties"].items()
    }
    assigned_keys = {key for keys in _TAB_KEYS.values() for key in keys} | set(_KEYS_WITHOUT_FIELD)
    remaining_keys = sorted(
        (key for key in fields_by_key if key not in assigned_keys),
        key=lambda key: len(fields_by_key[key]) > 1,
    )
    return {
        tab: [field for key in keys for field in fields_by_key.get(key, ())]
        for tab, keys in (_TAB_KEYS | {_MORE_TAB: tuple(remaining_keys)}).items()
    }


def find_field(key_path: KeyPath) -> FormField:
    for field in (field for fields in get_fields_by_tab().values() for field in fields):
        if field.key_path == key_path[: len(field.key_path)]:
            return field
    raise InputError(f"Unknown field {format_key_path(key_path)}.")


def set_field_value(variant: Json, key_path: KeyPath, raw_value: Any, directory: Path) -> Json:
    """Return a copy of `variant` with `key_path` set from `raw_value`, or removed if empty.

    An invalid value is stored as typed, so that its error can be displayed next to it.
    """
    field = find_field(key_path)
    if field.kind == "texts":
        return set_text(variant, key_path, raw_value, directory)
    value = None if raw_value in ("", [], {}, None) else parse_input(field, raw_value)
    if field.kind == "switch" and value == field.schema_node.get("default"):
        value = None
    changed_variant: Json = replace_value_at(_expand_shorthand(variant, field), key_path, value)
    return changed_variant


def get_displayed_value(variant: Json, key_path: KeyPath, directory: Path) -> Any:
    """Return the `value` that the view has for the field at `key_path`."""
    field = find_field(key_path)
    if field.kind == "texts":
        return get_value_at(get_custom_texts(variant, directory), key_path[1:])
    return to_displayed_value(field, get_value_at(_expand_shorthand(variant, field), key_path))


def describe_field(
    field: FormField,
    variant: Json,
    games: Sequence[str],
    issues: Sequence[ValidationIssue],
    directory: Path,
) -> Json:
    value = get_value_at(_expand_shorthand(variant, field), field.key_path)
    errors = [
        format_sentence(get_field_message(issue))
        for issue in issues
        if is_field_issue(field, issue)
    ]
    csv_summary = describe_csv_files(variant, directory) if field.kind == "texts" else ""
    return {
        "keyPath": field.key_path,
        "kind": field.kind,
        "container": "map" if is_by_language(field, variant) else field.container,
        "label": field.label,
        "description": f"{field.description} {csv_summary}".strip(),
        "heading": field.heading,
        "isOnEndCard": field.key_path in _END_CARD_KEY_PATHS,
        "value": to_displayed_value(field, value),
        "default": field.schema_node.get("default"),
        "example": _EXAMPLES.get(field.key_path),
        "unset": "none" if field.key_path == ("intro",) else "automatic",
        "choices": _describe_choices(field, games),
        "accept": FILE_KINDS[field.kind].extensions if field.kind in FILE_KINDS else None,
        "builtInSound": _get_built_in_sound(field.key_path),
        "error": " ".join(errors or list_missing_file_errors(field, value, directory)),
    }


def _get_built_in_sound(key_path: KeyPath) -> str | None:
    """Return the sound that the ad plays while the field at `key_path` is empty."""
    if key_path in MUSIC_KEY_PATHS:
        return "music"
    return str(key_path[2]) if key_path[:-1] == ("assets", "sounds") else None


def is_by_language(field: FormField, variant: Json) -> bool:
    """Return whether `field`, which takes one file, holds an object of files by language."""
    is_single_file = field.kind in FILE_KINDS and field.container == "single"
    return is_single_file and isinstance(get_value_at(variant, field.key_path), dict)


def is_field_issue(field: FormField, issue: ValidationIssue) -> bool:
    """Return whether the key path of `issue` is inside `field`, or is an ancestor of it."""
    key_path = issue.key_path
    is_within_field = key_path[: len(field.key_path)] == field.key_path and field.kind != "texts"
    return is_within_field or (bool(key_path) and key_path == field.key_path[: len(key_path)])


def is_field_visible(field: FormField, games: Sequence[str], variant: Json) -> bool:
    """Return False for an unset key that does not apply to these `games` or levels."""
    if get_value_at(variant, field.key_path) is not None:
        return True
    if field.key_path == MUSIC_ALIAS_KEY_PATH:  # a build rejects it together with `assets.bgMusic`
        return False
    if any(field.key_path[0] == maker.key for maker in list_level_factories()):
        return variant.get("levels") is None
    owners = [
        game.id for game in registry.list_games() if field.key_path in _get_game_labels(game.id)
    ]
    return not owners or any(game in games for game in owners)


@cache
def _get_game_labels(game: str) -> dict[KeyPath, str]:
    """Return the label, often empty, of each option and art slot of `game` by key path."""
    game_record = registry.get_game(game)
    labels: dict[KeyPath, str] = {(option.key,): option.label for option in game_record.options}
    return labels | {("assets", slot.key): slot.label for slot in game_record.art_slots}


def _get_schema() -> Json:
    return _get_cached_schema(
        tuple(skin.name for game in registry.GAME_IDS for skin in registry.list_skins(game))
    )


@cache
def _get_cached_schema(skin_names: tuple[str, ...]) -> Json:
    """Return the schema. `skin_names` is only the cache key, since plug-ins can add skins."""
    return build_schema()


def iter_fields(key_path: KeyPath, node: Json, heading: str = "") -> Iterator[FormField]:
    """Yield the field for the schema `node` or, if it is an object, those of its properties."""
    alternatives = [
        alternative
        for alternative in node.get("anyOf", [node])
        if alternative.get("type") != "null"
    ]
    name = str(key_path[-1])
    game_labels = {
        label_path: text
        for game in registry.GAME_IDS
        for label_path, text in _get_game_labels(game).items()
    }
    label = game_labels.get(key_path) or _LABELS.get(name) or str(node.get("title", name))
    description = _DESCRIPTIONS.get(name, str(node.get("description", "")))
    field = FormField(key_path, "json", node, label, description, _HEADINGS.get(name, heading))
    properties = next(
        (alternative["properties"] for alternative in alternatives if "properties" in alternative),
        None,
    )
    if node.get("x-kind") == "texts":
        yield field._replace(kind="texts")
    elif properties:
        leading_keys = (
            (*_LEADING_ASSET_KEYS, *(label_path[-1] for label_path in game_labels))
            if key_path == ("assets",)
            else ()
        )
        for key in sorted(properties, key=lambda key: (*leading_keys, key).index(key)):
            yield from iter_fields((*key_path, key), properties[key], label)
    elif kind := _get_control_kind(alternatives[0]):
        is_list = any(alternative.get("type") == "array" for alternative in alternatives[1:])
        container = "list" if is_list else "single"
        yield field._replace(kind=kind, schema_node=alternatives[0], container=container)
    elif _get_control_kind(value_node := node.get("additionalProperties") or {}) in FILE_KINDS:
        yield field._replace(
            kind=_get_control_kind(value_node), schema_node=value_node, container="map"
        )
    else:
        yield field


def _get_control_kind(node: Json) -> str:
    types = node.get("type", [])
    first_type = types if isinstance(types, str) else next(iter(types), "")
    if node.get("x-kind") in ("color", *FILE_KINDS, *_VIDEO_KINDS):
        return str(node["x-kind"])
    return "choice" if "enum" in node else CONTROL_KINDS.get(first_type, "")


def _expand_shorthand(variant: Json, field: FormField) -> Json:
    """Expand a string that replaces the parent object of `field` into one value for each key.

    For example, a single `storeUrl` becomes `{"ios": url, "android": url}`.
    """
    parent_path = field.key_path[:-1]
    value = get_value_at(variant, parent_path)
    if not isinstance(value, str):
        return variant
    keys = [
        sibling.key_path[-1]
        for fields in get_fields_by_tab().values()
        for sibling in fields
        if sibling.key_path[:-1] == parent_path
    ]
    expanded: Json = replace_value_at(variant, parent_path, dict.fromkeys(keys, value))
    return expanded


def parse_input(field: FormField, raw_value: Any) -> Any:
    if field.kind == "json":
        return parse_json(str(raw_value).encode(errors="replace"))
    if field.kind == "number":
        return _parse_number_input(raw_value)
    if field.kind == "range" and isinstance(raw_value, list):
        ends = [_parse_number_input(end) for end in raw_value]
        return ends if any(end not in ("", None) for end in ends) else None
    if field.kind == "captions" and isinstance(raw_value, list):
        return [
            caption | {key: _parse_number_input(caption.get(key)) for key in ("start", "end")}
            if isinstance(caption, dict)
            else caption
            for caption in raw_value
        ]
    if field.key_path == ("skin",) and isinstance(raw_value, list):
        # Keep only the last skin of each game.
        return list({_find_skin_game(name): name for name in raw_value}.values())
    return raw_value


def _parse_number_input(raw_value: Any) -> Any:
    number = parse_number(raw_value)
    return number if number is not None and abs(number) < 2**53 else raw_value


def to_displayed_value(field: FormField, value: Any) -> Any:
    if field.kind in _VIDEO_KINDS:
        return value
    if field.kind == "json":
        return "" if value is None else json.dumps(value, indent=2, ensure_ascii=False)
    if field.container == "map":
        return value if isinstance(value, dict) else {}
    items = value if isinstance(value, list) else [] if value is None else [value]
    displayed_items = [_normalize_item(field, item) for item in items]
    return displayed_items if field.container == "list" else next(iter(displayed_items), None)


def _normalize_item(field: FormField, item: Any) -> Any:
    """Return the canonical form of a boolean, choice or colour, which the page requires."""
    if field.kind == "switch":
        return parse_boolean(item)
    if field.kind == "choice":
        names = {str(name).lower(): name for name in field.schema_node["enum"]}
        return names.get(str(item).strip().lower(), item)
    return parse_color(item) or item if field.kind == "color" else item


def _describe_choices(field: FormField, games: Sequence[str]) -> list[Json]:
    names = [name for name in field.schema_node.get("enum", ()) if name is not None]
    if field.key_path == ("skin",):
        names = [name for name in names if _find_skin_game(name) in games]
    return [
        {"value": name, "label": _format_choice_label(name)} | _describe_theme_sample(field, name)
        for name in names
    ]


def _format_choice_label(name: str) -> str:
    return name.replace("_", " ")


def _describe_theme_sample(field: FormField, name: str) -> Json:
    if field.key_path != ("themeId",):
        return {}
    return {"colors": [THEMES[name][key] for key in ("top", "bottom", "button")]}


def _find_skin_game(name: object) -> str | None:
    games = (
        game
        for game in registry.GAME_IDS
        if any(skin.name == name for skin in registry.list_skins(game))
    )
    return next(games, None)


def list_missing_file_errors(field: FormField, value: Any, directory: Path) -> list[str]:
    names = (
        value.values() if isinstance(value, dict) else value if isinstance(value, list) else [value]
    )
    file_names = [name for name in names if isinstance(name, str) and field.kind in FILE_KINDS]
    return [
        f"{name} does not exist."
        for name in file_names
        if not resolve_path(directory, name).is_file()
    ]
