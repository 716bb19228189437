"""`matrix`: axes of named patches, which expand one variant into many creatives."""

import math
from itertools import product
from typing import Any, NamedTuple

from gameplay.common.reporting import KeyLocation, LocatedMessage
from gameplay.core.values import Json, format_value
from gameplay.variant.problems import (
    KeyPath,
    ValidationIssue,
    VariantError,
    create_key_error,
    create_key_issue,
)
from gameplay.variant.texts import TextLayers, list_text_layers

MAX_CREATIVES = 1000
# These are placeholders of `fileName` or columns of a pack's CSV index.
RESERVED_AXIS_NAMES = ("variant", "network", "file", "bytes", "check")
_AXIS_EXAMPLE = '{"sea": {"themeId": "ocean"}, "plain": {}}'


class Combination(NamedTuple):
    axes: dict[str, str]  # the name of the patch taken from each axis
    keys: Json  # the variant with those patches applied, and without `matrix`


def expand_matrix(raw: Json) -> list[Combination]:
    """Return every combination of one patch per axis, with the last axis changing fastest.

    A variant without a matrix has one combination.
    """
    base = {key: value for key, value in raw.items() if key != "matrix"}
    matrix = _parse_matrix(raw.get("matrix"))
    combinations = []
    for names in product(*matrix.values()):
        axes, keys = dict(zip(matrix, names)), base
        for axis, name in axes.items():
            keys = _apply_patch(keys, matrix[axis][name], ("matrix", axis, name))
        combinations.append(Combination(axes, keys))
    return combinations


def _apply_patch(keys: Json, patch: Json, patch_path: KeyPath) -> Json:
    """Like `merge_patch`, except that a `texts` object or sheet is appended as a layer."""
    merged: Json = merge_patch(keys, patch)
    if (texts := patch.get("texts")) is not None:
        layers = [] if isinstance(texts, list) else list_text_layers(keys.get("texts"), ("texts",))
        merged["texts"] = TextLayers(layers + list_text_layers(texts, (*patch_path, "texts")))
    return merged


def merge_patch(target: Any, patch: Any) -> Any:
    """Return `target` with a JSON Merge Patch (RFC 7396) applied. Neither argument is modified.

    Unlike in the RFC, a null that removes nothing is kept. It still means absent, and a misspelled
    key is then reported.
    """
    if not isinstance(patch, dict):
        return patch
    merged = dict(target) if isinstance(target, dict) else {}
    for key, value in patch.items():
        if value is None and key in merged:
            del merged[key]
        else:
            merged[key] = merge_patch(merged.get(key), value)
    return merged


def locate_issue_in_patch(
    issue: ValidationIssue, raw: Json, axes: dict[str, str]
) -> ValidationIssue:
    """Move `issue` to the key path of the last patch in `axes` that set its value, if any."""
    if issue.key_path[:1] == ("texts",):  # an issue in a text layer already has its patch's path
        return issue
    for axis, name in reversed(axes.items()):
        if issue.key_path and _has_key_path(raw["matrix"][axis][name], issue.key_path):
            patch_path = ("matrix", axis, name)
            message = LocatedMessage(KeyLocation(patch_path), issue.message)
            return ValidationIssue((*patch_path, *issue.key_path), message)
    return issue


def _has_key_path(patch: Any, key_path: KeyPath) -> bool:
    """Whether `patch` sets the value at `key_path`, or replaces one of its ancestors."""
    if not key_path or not isinstance(patch, dict):
        return True
    return key_path[0] in patch and _has_key_path(patch[key_path[0]], key_path[1:])


def _parse_matrix(matrix: Any) -> dict[str, Json]:
    """Validate `matrix`, and return its non-null patches by axis and name."""
    if matrix is None:
        return {}
    if not isinstance(matrix, dict):
        raise create_key_error(
            ("matrix",), f"must be an object of axes, not {format_value(matrix)}"
        )
    raw_axes = {axis: patches for axis, patches in matrix.items() if patches is not None}
    if issues := [issue for axis in raw_axes for issue in _find_axis_issues(axis, raw_axes[axis])]:
        raise VariantError(issues)
    axes = {
        axis: {name: patch for name, patch in raw_axes[axis].items() if patch is not None}
        for axis in raw_axes
    }
    if math.prod(map(len, axes.values())) > MAX_CREATIVES:
        sizes = " x ".join(str(len(patches)) for patches in list(axes.values())[:12])
        message = f"expands to {sizes} creatives, past the limit of {MAX_CREATIVES:,}"
        raise create_key_error(("matrix",), message)
    return axes


def _find_axis_issues(axis: str, patches: Any) -> list[ValidationIssue]:
    key_path = ("matrix", axis)
    if axis.strip().lower() in ("", *RESERVED_AXIS_NAMES):
        return [
            ValidationIssue(key_path, f"an axis of matrix cannot be named {format_value(axis)}")
        ]
    if not isinstance(patches, dict) or all(patch is None for patch in patches.values()):
        expected = f"named patches such as {_AXIS_EXAMPLE}"
        return [create_key_issue(key_path, f"must be {expected}, not {format_value(patches)}")]
    return [
        create_key_issue((*key_path, name), error)
        for name, patch in patches.items()
        if (error := _find_patch_error(name, patch))
    ]


def _find_patch_error(name: str, patch: Any) -> str | None:
    if patch is not None and not isinstance(patch, dict):
        return f"must be an object of a variant's keys, not {format_value(patch)}"
    if patch and patch.get("matrix") is not None:
        return "cannot contain a nested matrix"
    return None if name.strip() else "needs a name"
