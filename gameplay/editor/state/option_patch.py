"""One option of `matrix` as the form edits it: the base variant with the option's patch applied."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from gameplay.core.values import Json
from gameplay.editor.forms.texts import get_custom_texts, normalize_tag
from gameplay.variant.matrix import merge_patch
from gameplay.variant.model import list_level_factories
from gameplay.variant.problems import KeyPath, replace_value_at
from gameplay.variant.texts import list_text_layers


def apply_patch(base: Json, patch: Json) -> Json:
    """Return `base` with `patch` applied.

    The last layer of `texts` belongs to the patch, even if it is empty, since edits go there.
    """
    variant: Json = merge_patch(base, patch)
    if not _replaces_texts(patch) and (base_layers := _list_layers(base)):
        variant["texts"] = [*base_layers, patch.get("texts", {})]
    return variant


def update_patch(base: Json, patch: Json, variant: Json, directory: Path) -> Json:
    """Return `patch` changed so that it turns `base` into `variant`.

    An entry whose value the edit did not change stays as written, even if it is redundant.
    """
    old_variant = apply_patch(base, patch)
    variant_with_old_texts = variant | {"texts": old_variant.get("texts")}
    new_patch = _update_object(base, patch, old_variant, variant_with_old_texts)
    base_layers, layers = _list_layers(base), _list_layers(variant)
    if layers == _list_layers(old_variant):
        return new_patch
    texts: Any
    if _replaces_texts(patch):
        texts = layers
    elif layers[:-1] == base_layers and layers:
        texts = layers[-1]
    else:  # a patch appends one layer only
        texts = _diff_texts(base, variant, directory) or None
    changed_patch: Json = replace_value_at(new_patch, ("texts",), texts)
    return changed_patch


def list_overrides(base: Json, patch: Json, directory: Path) -> list[KeyPath]:
    """Return the key path of each value that `patch` sets or removes."""
    return list(_iter_leaf_paths(_expand_texts(base, _omit_level_nulls(patch), directory), ()))


def remove_override(base: Json, patch: Json, key_path: KeyPath, directory: Path) -> Json:
    """Return `patch` without `key_path`, so that the value of `base` applies there."""
    if key_path == ("levels",):
        patch = _omit_level_nulls(patch)
    elif key_path[0] == "texts" and key_path[1:]:
        patch = _expand_texts(base, patch, directory)
    changed_patch: Json = replace_value_at(patch, key_path, None)
    return changed_patch


def _update_object(
    base: Json, patch: Json, old_object: Json, new_object: Json, parent_path: KeyPath = ()
) -> Json:
    new_patch = dict(patch)
    for key in old_object | new_object:
        base_value, old_value, value = (item.get(key) for item in (base, old_object, new_object))
        if value == old_value:
            continue
        key_path = (*parent_path, key)
        if value is None and isinstance(base_value, dict) and _is_key_group(key_path):
            value = {}  # a null for the group would remove the keys of other axes too
        if isinstance(base_value, dict) and isinstance(value, dict):
            # If the patch removed or replaced the object, start again from that of `base`.
            child_patch, old_child = (
                (patch.get(key, {}), old_value) if isinstance(old_value, dict) else ({}, base_value)
            )
            new_patch[key] = _update_object(base_value, child_patch, old_child, value, key_path)
            is_redundant = not new_patch[key]
        else:
            new_patch[key], is_redundant = value, value == base_value
        if is_redundant:
            del new_patch[key]
    return new_patch


def _is_key_group(key_path: KeyPath) -> bool:
    """Return whether an empty object at `key_path` means the same as none."""
    match key_path:
        case [key]:
            return key not in ("levels", *(factory.key for factory in list_level_factories()))
        case ["scene", _] | ["assets", "sounds" | "images"]:
            return True
    return False


def _omit_level_nulls(patch: Json) -> Json:
    """Return `patch` without the nulls that only clear the keys that conflict with its `levels`."""
    if patch.get("levels") is None:
        return patch
    keys = ("game", *(factory.key for factory in list_level_factories()))
    return {key: value for key, value in patch.items() if value is not None or key not in keys}


def _expand_texts(base: Json, patch: Json, directory: Path) -> Json:
    """Return `patch` with its `texts` as one object, by canonical language tag."""
    if "texts" not in patch:
        return patch
    texts = patch["texts"]
    if isinstance(texts, dict):
        by_tag = {normalize_tag(tag): value for tag, value in texts.items()}
        return patch | {"texts": by_tag} if len(by_tag) == len(texts) else patch
    return patch | {"texts": _diff_texts(base, apply_patch(base, patch), directory) or texts}


def _diff_texts(base: Json, variant: Json, directory: Path) -> Json:
    """Return the layer that turns the texts of `base` into those of `variant`."""
    base_texts, texts = (get_custom_texts(item, directory) for item in (base, variant))
    return _update_object(base_texts, {}, base_texts, texts, ("texts",))


def _iter_leaf_paths(patch: Json, parent_path: KeyPath) -> Iterator[KeyPath]:
    for key, value in patch.items():
        if isinstance(value, dict) and (*parent_path, key) != ("levels",):
            yield from _iter_leaf_paths(value, (*parent_path, key))
        else:
            yield (*parent_path, key)


def _replaces_texts(patch: Json) -> bool:
    return isinstance(patch.get("texts", {}), list | None)


def _list_layers(variant: Json) -> list[Any]:
    return [layer for _, layer in list_text_layers(variant.get("texts"), ()) if layer != {}]
