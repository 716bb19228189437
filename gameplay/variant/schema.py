"""The variant's JSON Schema, with definitions inlined so that an editor can build a form."""

import re
from typing import Any

from gameplay.core.values import Json
from gameplay.variant.model import get_variant_model
from gameplay.variant.problems import KeyPath

TITLE = "A Playable Puzzles variant"
_NULL = {"type": "null"}


def build_schema() -> Json:
    """Return the schema. Each key has a `title`, a `description`, and any `default` or `x-kind`."""
    generated = get_variant_model().model_json_schema()
    root_schema: Json = _inline_references(generated, generated.pop("$defs"))
    root_schema["properties"]["matrix"]["additionalProperties"] = {
        "type": ["object", "null"],
        "additionalProperties": {"anyOf": [{"$ref": "#"}, _NULL]},
    }
    header = {"$schema": "http://json-schema.org/draft-07/schema#"}
    return header | root_schema | {"title": TITLE}


def list_keys_at(root_schema: Json, key_path: KeyPath) -> list[str]:
    """List the keys of the object at `key_path`, and their child keys, as in `assets.logo`."""
    node = root_schema
    for part in key_path:
        node = (
            node.get("items")
            or _get_properties(node).get(str(part))
            or _get_object_schema(node)["additionalProperties"]
        )
    keys = _get_properties(node)
    return [
        *keys,
        *(f"{key}.{nested_key}" for key in keys for nested_key in _get_properties(keys[key])),
    ]


def _get_object_schema(node: Json) -> Json:
    """Return the `anyOf` option of `node` that describes an object, or else `node`."""
    return next(
        (option for option in node.get("anyOf", ()) if "additionalProperties" in option), node
    )


def _get_properties(node: Json) -> Json:
    properties: Json = _get_object_schema(node).get("properties", {})
    return properties


def _inline_references(node: Any, definitions: Json) -> Any:
    """Return `node` with each `$ref` replaced from `definitions`, and its properties nullable."""
    if isinstance(node, list):
        return [_inline_references(item, definitions) for item in node]
    if not isinstance(node, dict):
        return node
    inlined = {
        key: _inline_references(item, definitions) for key, item in node.items() if key != "$ref"
    }
    if "$ref" in node:
        definition = _inline_references(definitions[node["$ref"].rpartition("/")[2]], definitions)
        inlined = {key: definition[key] for key in definition if key != "description"} | inlined
    elif "properties" in node:
        inlined["properties"] = {
            name: _finalize_property(name, child) for name, child in inlined["properties"].items()
        }
    elif isinstance(node.get("additionalProperties"), dict):
        inlined["additionalProperties"] = _make_nullable(inlined["additionalProperties"])
    return inlined


def _finalize_property(key: str, node: Json) -> Json:
    """Add a title to `node`, make it nullable, and drop a default that is not a scalar.

    An object's defaults are declared on its own properties.
    """
    if node.get("default") is None or isinstance(node["default"], (dict, list, tuple)):
        node = {name: value for name, value in node.items() if name != "default"}
    title = re.sub("(?<=[a-z])(?=[A-Z])", " ", key).capitalize()
    return _make_nullable(node) | {"title": title}


def _make_nullable(node: Json) -> Json:
    """Return `node` accepting null: in `type`, unless it needs `anyOf` for several options."""
    options = [option for option in node.get("anyOf", ()) if option != _NULL]
    if len(options) > 1:
        return node | {"anyOf": [*options, _NULL]}
    node = {
        **(options[0] if options else {}),
        **{name: child for name, child in node.items() if name != "anyOf"},
    }
    types = node["type"] if isinstance(node["type"], list) else [node["type"]]
    node["type"] = list(dict.fromkeys([*types, "null"]))
    return node | ({"enum": [*node["enum"], None]} if "enum" in node else {})
