"""The form of a scene's layer: its fields, and each layer's values and errors."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from gameplay.core.errors import InputError
from gameplay.core.values import Json
from gameplay.editor.forms.messages import format_sentence, get_field_message
from gameplay.editor.forms.raw_layer import RawLayer, list_layer_ids
from gameplay.editor.forms.texts import get_translations
from gameplay.editor.forms.uploads import FILE_KINDS
from gameplay.editor.forms.variant_form import (
    FormField,
    iter_fields,
    list_missing_file_errors,
    parse_input,
    to_displayed_value,
)
from gameplay.variant.field_types import SOUND_NAMES
from gameplay.variant.problems import KeyPath, ValidationIssue, format_key_path, replace_value_at
from gameplay.variant.scene.model import EVENTS, ORIENTATIONS, SCREENS, Binding, Bindings, Reaction
from gameplay.variant.scene.rules import END_CARD_EVENTS, UNSUPPORTED_KEYS

GEOMETRY_KEYS = ("x", "y", "width", "height")
_EVENT_ONLY_KEYS = ("sound", "seconds")
_LOCALIZED_KEYS = ("image", "text")
_LABELS = {"x": "X", "y": "Y", "color": "Colour", "z": "Stacking order"}
# Overrides for schema descriptions that are about the JSON syntax, or that repeat the label.
_DESCRIPTIONS = dict.fromkeys(("text", "color", "visible", "animation", "sound"), "") | {
    "image": "It may be animated.",
    "fit": "Slice keeps corners.",
    "z": "The board is 0.",
    "opacity": "From 0 to 1.",
    "seconds": "Then it changes back.",
}


@cache
def _get_fields() -> dict[KeyPath, FormField]:
    """Return every field of a layer, by its key path within the layer."""
    reaction_fields = [
        next(iter_fields((key,), node))
        for key, node in Reaction.model_json_schema()["properties"].items()
    ]
    fields = {
        field.key_path: field
        for field in reaction_fields
        if field.key_path[0] not in _EVENT_ONLY_KEYS
    }
    fields |= {
        ("on", event, *field.key_path): field for event in EVENTS for field in reaction_fields
    }
    return fields | {
        ("bind", signal, key): FormField((key,), "number", {}, key, "", container="list")
        for signal in Bindings.model_fields
        for key in Binding.model_fields
    }


def describe_layer_form() -> Json:
    """Return the parts of the form that are the same for every variant."""
    fields = {
        str(key_path[-1]): field
        for key_path, field in _get_fields().items()
        if key_path[:2] == ("on", EVENTS[0])
    }
    return {
        "fields": {
            key: {
                "kind": field.kind,
                "container": "single",
                "label": _LABELS.get(key, key.capitalize()),
                "description": _DESCRIPTIONS.get(key, field.description),
                "choices": [
                    {"value": name, "label": name}
                    for name in field.schema_node.get("enum", ())
                    if name is not None
                ],
                "accept": FILE_KINDS[field.kind].extensions if field.kind in FILE_KINDS else None,
            }
            for key, field in fields.items()
        },
        "events": {"play": EVENTS, "endCard": END_CARD_EVENTS},
        "soundNames": [name for name in SOUND_NAMES if name != "music"],
    }


def describe_layers(
    variant: Json, language: str, issues: Sequence[ValidationIssue], directory: Path
) -> Json:
    """Return the layers of each screen, with their values by orientation and dotted key path."""
    return {
        screen: [
            _describe_layer(RawLayer(variant, screen, layer_id), language, issues, directory)
            for layer_id in list_layer_ids(variant, screen)
        ]
        for screen in SCREENS
    }


def is_layer_field_issue(issue: ValidationIssue) -> bool:
    """Return whether the form displays `issue` beside a field, where it can be corrected."""
    return issue.key_path[:1] == ("scene",) and _get_field_path(issue) in _get_fields()


def get_layer_value(layer: RawLayer, orientation: str, key_path: KeyPath, language: str) -> Any:
    """Return the value that the view has for the field at `key_path`, or None."""
    field, value = _find_field(key_path), layer.get_value(orientation, key_path)
    if key_path[-1] in _LOCALIZED_KEYS:
        return get_translations(value).get(language)
    return None if value is None else to_displayed_value(field, value)


def set_layer_value(
    layer: RawLayer,
    orientation: str,
    key_path: KeyPath,
    raw_value: Any,
    language: str,
    is_shared: bool,
) -> Json:
    """Return a copy of the variant with the field at `key_path` set, or removed if empty.

    With `is_shared` the value is set for both orientations, unless it is the layer's geometry or
    already differs between them. An invalid value is stored as typed, and displayed with its error.
    """
    field = _find_field(key_path)
    if raw_value in ("", None):
        value = None
    elif field.container == "list" and isinstance(raw_value, list):
        value = [parse_input(field, item) for item in raw_value]
    else:
        value = parse_input(field, raw_value)
    if key_path[-1] in _LOCALIZED_KEYS:
        translations = get_translations(layer.get_value(orientation, key_path))
        translations = replace_value_at(translations, (language,), value)
        value = translations["en"] if translations.keys() == {"en"} else translations or None
    portrait_value, landscape_value = (layer.get_value(name, key_path) for name in ORIENTATIONS)
    if is_shared and key_path[0] not in GEOMETRY_KEYS and portrait_value == landscape_value:
        return layer.set_common_value(key_path, value)
    return layer.set_values(orientation, {key_path: value})


def _find_field(key_path: KeyPath) -> FormField:
    if key_path not in _get_fields():
        raise InputError(f"A layer has no field {format_key_path(key_path)}.")
    return _get_fields()[key_path]


def _get_field_path(issue: ValidationIssue) -> KeyPath:
    """Return the key path of `issue` within its layer, without any orientation."""
    key_path = issue.key_path[3:]
    return key_path[1:] if key_path and key_path[0] in ORIENTATIONS else key_path


def _describe_layer(
    layer: RawLayer, language: str, issues: Sequence[ValidationIssue], directory: Path
) -> Json:
    errors = [
        {
            "key": format_key_path(_get_field_path(issue)) if is_layer_field_issue(issue) else "",
            "text": format_sentence(get_field_message(issue)),
        }
        for issue in issues
        if issue.key_path[:3] == layer.key_path
    ]
    values: dict[str, Json] = {orientation: {} for orientation in ORIENTATIONS}
    for key_path, field in _get_fields().items() if layer.keys else ():
        for orientation in ORIENTATIONS:
            if layer.get_value(orientation, key_path) is None:
                continue
            key = format_key_path(key_path)
            value = values[orientation][key] = get_layer_value(
                layer, orientation, key_path, language
            )
            for text in list_missing_file_errors(field, value, directory):
                if value not in SOUND_NAMES and {"key": key, "text": text} not in errors:
                    errors.append({"key": key, "text": text})
    return {
        "id": layer.id,
        "isBuiltIn": layer.is_built_in,
        "hasKeys": bool(layer.keys),
        "unsupportedKeys": UNSUPPORTED_KEYS.get(layer.id, ()) if layer.is_built_in else (),
        "values": values,
        "errors": errors,
    }
