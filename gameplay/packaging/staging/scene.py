"""Stages a variant's `scene` as `Settings.scene`, with names in place of its files and texts."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from gameplay.core.values import Json
from gameplay.ui.layers import BUILT_IN_IDS
from gameplay.variant.localized import Localized
from gameplay.variant.model import BACKGROUND
from gameplay.variant.problems import KeyPath
from gameplay.variant.scene.model import SCREENS, Scene, iter_keys, resolve_orientations

# The safe area in device pixels for which an image's resolution is chosen.
_REFERENCE_SIZES = {"portrait": (1170, 2100), "landscape": (2100, 1170)}
_SIDE_STEP = 128  # so that a small change of a layer's size reuses the cached encodings
_NAMED_KEYS = ("image", "text", "sound")


class SceneImage(NamedTuple):
    paths: Localized[Path]
    key_path: KeyPath  # of its first use
    max_side: int  # in pixels, for its largest use


class StagedScene:
    """The layers of `screens`, and the images, texts and sounds that they refer to."""

    def __init__(self, scene: Scene, screens: Sequence[str] = SCREENS) -> None:
        self._names: dict[tuple[str, object], str] = {}
        self.images: dict[str, SceneImage] = {}  # by role
        self.texts: dict[str, Localized[str]] = {}  # by catalog key
        self.sound_files: dict[str, tuple[Path, KeyPath]] = {}  # by sound name
        self.built_in_sounds: set[str] = set()
        for key_path, value in scene.iter_values(*_NAMED_KEYS):
            if key_path[1] in screens:
                self._register_value(key_path, value)
        layers = {
            screen: [
                {"id": layer_id}
                | self._convert_keys(resolve_orientations(layer, layer_id in BUILT_IN_IDS[screen]))
                for layer_id, layer in (scene[screen] if screen in screens else {}).items()
            ]
            for screen in SCREENS
        }
        self.layers: dict[str, list[Json]] = layers if any(layers.values()) else {}
        for layer in (layer for screen in SCREENS for layer in layers[screen]):
            for orientation, reference_size in _REFERENCE_SIZES.items():
                self._update_image_sides(layer[orientation], reference_size)

    def _register_value(self, key_path: KeyPath, value: Any) -> None:
        key = str(key_path[-1])
        identity = _get_identity(key, value)
        if identity in self._names:
            return
        name = value if isinstance(value, str) else f"scene{len(self._names)}"
        self._names[identity] = name
        if key == "image":
            self.images[name] = SceneImage(value, key_path, _SIDE_STEP)
        elif key == "text":
            self.texts[name] = Localized({"en": value.default} | value)
        elif isinstance(value, Path):
            self.sound_files[name] = value, key_path
        else:
            self.built_in_sounds.add(name)

    def _convert_keys(self, keys: Json) -> Json:
        converted = dict(keys)
        for key, value in keys.items():
            if key in _NAMED_KEYS:
                converted[key] = self._names[_get_identity(key, value)]
            elif isinstance(value, dict):
                converted[key] = self._convert_keys(value)
        return converted

    def _update_image_sides(self, keys: Json, reference_size: tuple[int, int]) -> None:
        side = _get_max_side(keys, reference_size)
        for key_path, role in iter_keys(keys):
            if key_path[-1] == "image" and side > self.images[role].max_side:
                self.images[role] = self.images[role]._replace(max_side=side)


def _get_identity(key: str, value: Any) -> tuple[str, object]:
    return key, tuple(value.items()) if isinstance(value, Localized) else value


def _get_max_side(keys: Json, reference_size: tuple[int, int]) -> int:
    """Return the longest side in pixels at which a layer with `keys` can draw an image."""
    states = [keys, *(keys | changes for changes in keys.get("on", {}).values())]
    if any(state.get("fit") == "cover" for state in states):  # the image overflows the layer
        return BACKGROUND.max_side
    side = max(
        state.get(key, 1) * length
        for state in states
        for key, length in zip(("width", "height"), reference_size)
    )
    scale = math.prod(max(ranges.get("scale", [1])) for ranges in keys.get("bind", {}).values())
    return min(BACKGROUND.max_side, math.ceil(side * scale / _SIDE_STEP) * _SIDE_STEP)
