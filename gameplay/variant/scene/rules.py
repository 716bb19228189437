"""The rules of `scene` that depend on the kind of layer, such as which keys have an effect."""

from collections.abc import Iterator
from pathlib import Path

from gameplay.common.suggestions import is_typo
from gameplay.core.values import Json
from gameplay.ui.layers import BUILT_IN_IDS
from gameplay.variant.problems import KeyPath, ValidationIssue, VariantError, create_key_issue
from gameplay.variant.scene.model import (
    ORIENTATIONS,
    SCREENS,
    Layer,
    Scene,
    get_explicit_keys,
    iter_keys,
    resolve_orientations,
)

END_CARD_EVENTS = ("start", "idle", "win", "lose")
MAX_FILES = 200  # distinct images and sounds
# By built-in id, the keys that it does not support. A bound key is `bind.KEY`.
UNSUPPORTED_KEYS = {
    "background": ("text",),
    "bar": ("text",),
    "board": ("text", "angle", "bind.x", "bind.y", "bind.scale"),
    "icon": ("text", "color"),
    "logo": ("text", "color"),
    "progress": ("text",),
    "moves": ("text",),
    "cta": ("z",),
}
_UNSUPPORTED_VALUES = {("board", "visible"): False, ("board", "animation"): "spin"}
_IDS_WITH_ASSET = ("background", "logo", "icon")  # these may get their image from `assets`
_OPAQUE_IDS = ("progress", "moves")  # these derive their translucent parts from `color`
_CONTENT_KEYS = {"image", "text", "color"}


def validate_scene(scene: Scene) -> Scene:
    """Return `scene`, or raise a `VariantError` with every issue of its layers."""
    issues: list[ValidationIssue] = [
        create_key_issue(("scene", screen, layer_id, *key_path), reason)
        for screen in SCREENS
        for layer_id, layer in scene[screen].items()
        for key_path, reason in _find_layer_errors(screen, layer_id, layer)
    ]
    paths = {path for _, images in scene.iter_values("image") for path in images.values()}
    paths |= {sound for _, sound in scene.iter_values("sound") if isinstance(sound, Path)}
    if len(paths) > MAX_FILES:
        reason = f"has {len(paths):,} files, past the limit of {MAX_FILES}"
        issues.append(create_key_issue(("scene",), reason))
    if issues:
        raise VariantError(issues)
    return scene


def _find_layer_errors(screen: str, layer_id: str, layer: Layer) -> Iterator[tuple[KeyPath, str]]:
    """Yield each invalid key's path within `layer`, and the reason."""
    is_built_in = layer_id in BUILT_IN_IDS[screen]
    explicit_keys = get_explicit_keys(layer)
    orientations = resolve_orientations(layer, is_built_in)
    if not is_built_in:
        yield from _find_missing_content(screen, layer_id, orientations)
    has_image = (is_built_in and layer_id in _IDS_WITH_ASSET) or any(
        key_path[-1] == "image" for key_path, _ in iter_keys(explicit_keys)
    )
    for key_path, value in iter_keys(explicit_keys):
        key = f"bind.{key_path[-1]}" if "bind" in key_path else str(key_path[-1])
        if is_built_in and key in UNSUPPORTED_KEYS.get(layer_id, ()):
            yield key_path, f"is not supported by the built-in layer {layer_id}; remove it"
        elif is_built_in and _UNSUPPORTED_VALUES.get((layer_id, key)) == value:
            yield key_path, f"cannot be {str(value).lower()}, as the {layer_id} takes the taps"
        elif (
            is_built_in
            and key == "color"
            and layer_id in _OPAQUE_IDS
            and value[7:] not in ("", "ff")
        ):
            yield key_path, f"cannot be translucent on the built-in layer {layer_id}; use #rrggbb"
        elif key == "fit" and not has_image:
            yield key_path, "has no effect, as the layer has no image"
        elif screen == "endCard" and "on" in key_path and key_path[-2] not in END_CARD_EVENTS:
            events = ", ".join(END_CARD_EVENTS)
            yield key_path[:-1], f"never fires on the end card; use one of {events}"
        elif key == "seconds" and not _has_timed_change(orientations, key_path):
            yield key_path, "has no effect, as the event changes no key"


def _find_missing_content(
    screen: str, layer_id: str, orientations: dict[str, Json]
) -> Iterator[tuple[KeyPath, str]]:
    empty_orientations = [
        orientation for orientation, keys in orientations.items() if not keys.keys() & _CONTENT_KEYS
    ]
    if len(empty_orientations) == len(ORIENTATIONS):
        similar_id = next((name for name in BUILT_IN_IDS[screen] if is_typo(layer_id, name)), None)
        hint = (
            f"did you mean {similar_id!r}?"
            if similar_id
            else f"the built-in ids of {screen} are {', '.join(BUILT_IN_IDS[screen])}"
        )
        yield (), f"needs an image, a text or a color; {hint}"
    elif empty_orientations and orientations[empty_orientations[0]].get("visible", True):
        yield (empty_orientations[0],), 'needs an image, a text or a color, or "visible": false'


def _has_timed_change(orientations: dict[str, Json], seconds_path: KeyPath) -> bool:
    """Whether the event whose `seconds` is at `seconds_path` changes a key in any orientation."""
    return any(
        keys.get("on", {}).get(seconds_path[-2], {}).keys() - {"seconds", "sound"}
        for keys in orientations.values()
    )
