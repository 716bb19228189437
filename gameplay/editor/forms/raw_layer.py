"""Edits to the layers of a variant's `scene`, as written in its file, valid or not."""

from itertools import count
from typing import Any, NamedTuple

from gameplay.core.errors import InputError
from gameplay.core.values import Json
from gameplay.ui.layers import BUILT_IN_IDS
from gameplay.variant.problems import KeyPath, get_value_at, replace_value_at
from gameplay.variant.scene.model import MAX_ID_LENGTH, MAX_LAYERS, ORIENTATIONS

# The screen size for which a new layer is sized, by orientation.
_REFERENCE_SIZES = {"portrait": (390, 844), "landscape": (844, 390)}
_DECIMAL_COUNT = 4  # of a fraction of the screen: finer than a pixel


class RawLayer(NamedTuple):
    """The layer `id` of `screen`. Each edit returns a changed copy of `variant`."""

    variant: Json
    screen: str
    id: str

    @property
    def key_path(self) -> KeyPath:
        return ("scene", self.screen, self.id)

    @property
    def is_built_in(self) -> bool:
        return self.id in BUILT_IN_IDS[self.screen]

    @property
    def keys(self) -> Json:
        return _get_object(self.variant, self.key_path)

    def get_value(self, orientation: str, key_path: KeyPath) -> Any:
        """Return the value of `key_path` that applies in `orientation`, or None."""
        value = get_value_at(self._get_orientation_keys(orientation), key_path)
        return get_value_at(self.keys, key_path) if value is None else value

    def set_common_value(self, key_path: KeyPath, value: Any) -> Json:
        """Set `key_path` for both orientations. None removes it."""
        keys = self.keys
        has_both_orientations = all(_get_object(keys, (name,)) for name in ORIENTATIONS)
        for orientation in ORIENTATIONS:
            keys = replace_value_at(keys, (orientation, *key_path), None)
        keys = replace_value_at(keys, key_path, value)
        return self._replace_keys(self._separate(keys) if has_both_orientations else keys)

    def set_values(self, orientation: str, values: dict[KeyPath, Any]) -> Json:
        """Set each key path of `values` for `orientation`, leaving the other as it appears."""
        other_orientation = ORIENTATIONS[1 - ORIENTATIONS.index(orientation)]
        keys = self.keys
        for name in ORIENTATIONS:
            keys = replace_value_at(keys, (name,), self._get_orientation_keys(name) or None)
        for key_path, value in values.items():
            if value is None:  # a common value would show through, so it moves to the other
                other_value = self.get_value(other_orientation, key_path)
                keys = replace_value_at(keys, (other_orientation, *key_path), other_value)
                keys = replace_value_at(keys, key_path, None)
            keys = replace_value_at(keys, (orientation, *key_path), value)
        return self._replace_keys(self._separate(keys))

    def set_geometry(self, orientation: str, geometry: dict[str, float]) -> Json:
        """Set x, y, width or height. A binding of x or y is translated to start there."""
        values: dict[KeyPath, Any] = {
            (key,): round(value, _DECIMAL_COUNT) for key, value in geometry.items()
        }
        for signal in ("progress", "time"):
            for axis in ("x", "y"):
                match self.get_value(orientation, ("bind", signal, axis)):
                    case [int() | float() as start, int() | float() as end] if axis in geometry:
                        values["bind", signal, axis] = [
                            round(geometry[axis] + offset, _DECIMAL_COUNT)
                            for offset in (0, end - start)
                        ]
        return self.set_values(orientation, values)

    def remove(self) -> Json:
        """Delete a custom layer, or reset a built-in one to its defaults."""
        variant: Json = replace_value_at(self.variant, self.key_path, None)
        return variant

    def rename(self, new_id: str) -> Json:
        """Rename the layer, in `matrix` patches too. Its order, which breaks ties of `z`, stays."""
        if self.is_built_in:
            raise InputError(f"The built-in layer {self.id} cannot be renamed.")
        if not (0 < len(new_id) <= MAX_ID_LENGTH and new_id.isprintable()):
            raise InputError(f"A layer's name has 1 to {MAX_ID_LENGTH} printable characters.")
        if new_id != self.id and new_id in list_layer_ids(self.variant, self.screen):
            raise InputError(f"This screen already has a layer named {new_id}.")
        variant = self.variant
        patch_paths = [
            ("matrix", axis, name)
            for axis in _get_object(variant, ("matrix",))
            for name in _get_object(variant, ("matrix", axis))
        ]
        for parent_path in ((), *patch_paths):
            screen_path = (*parent_path, "scene", self.screen)
            if self.id in (layers := _get_object(variant, screen_path)):
                renamed = {new_id if key == self.id else key: keys for key, keys in layers.items()}
                variant = replace_value_at(variant, screen_path, renamed)
        return variant

    def _get_orientation_keys(self, orientation: str) -> Json:
        """Return the keys under `orientation`. A custom layer with none uses the other's."""
        candidates = (orientation,) if self.is_built_in else (orientation, *ORIENTATIONS)
        return next(filter(None, (_get_object(self.keys, (name,)) for name in candidates)), {})

    def _separate(self, keys: Json) -> Json:
        """Give a custom layer's empty orientation a neutral key, so that it inherits nothing."""
        empty_orientations = [name for name in ORIENTATIONS if not _get_object(keys, (name,))]
        if self.is_built_in or len(empty_orientations) != 1:
            return keys
        return keys | {empty_orientations[0]: {"visible": keys.get("visible", True)}}

    def _replace_keys(self, keys: Json) -> Json:
        if self.is_built_in and not keys:
            return self.remove()
        variant: Json = replace_value_at(self.variant, self.key_path, keys)
        return variant


def list_layer_ids(variant: Json, screen: str) -> list[str]:
    """Return the custom ids of `screen` in the file's order, then its built-in ids."""
    layers, built_in_ids = _get_object(variant, ("scene", screen)), BUILT_IN_IDS[screen]
    custom_ids = [key for key in layers if key not in built_in_ids and layers[key] is not None]
    return [*custom_ids, *built_in_ids]


def find_layer(variant: Json, screen: str, layer_id: str) -> RawLayer:
    if layer_id not in list_layer_ids(variant, screen):
        raise InputError(f"This screen has no layer named {layer_id}.")
    return RawLayer(variant, screen, layer_id)


def append_layer(variant: Json, screen: str, name: str, keys: Json) -> Json:
    """Add a custom layer whose id is `name`, with a number if that id is in use."""
    if len(_get_object(variant, ("scene", screen))) >= MAX_LAYERS:
        raise InputError(f"A screen has at most {MAX_LAYERS} layers.")
    used_ids, stem = list_layer_ids(variant, screen), name[: MAX_ID_LENGTH - 4]
    candidates = (stem if number == 1 else f"{stem} {number}" for number in count(1))
    layer_id = next(candidate for candidate in candidates if candidate not in used_ids)
    changed_variant: Json = replace_value_at(variant, ("scene", screen, layer_id), keys)
    return changed_variant


def create_geometry(size: tuple[float, float], center: tuple[float, float]) -> Json:
    """Return both orientations' keys for a box of `size`, in pixels on a phone, at `center`."""
    return {
        orientation: {
            key: round(value, _DECIMAL_COUNT)
            for key, value in zip(
                ("x", "y", "width", "height"), (*center, size[0] / width, size[1] / height)
            )
        }
        for orientation, (width, height) in _REFERENCE_SIZES.items()
    }


def _get_object(container: Json, key_path: KeyPath) -> Json:
    value = get_value_at(container, key_path)
    return value if isinstance(value, dict) else {}
