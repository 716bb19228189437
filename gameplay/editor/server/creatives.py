"""The view model of the Creatives tab, and the thumbnail of each creative."""

import hashlib
import json
from collections.abc import Callable, Sequence
from itertools import product
from typing import cast

from gameplay.common.reporting import KeyLocation, LocatedMessage
from gameplay.core.errors import InputError, OperationError
from gameplay.core.values import Json
from gameplay.editor.state.creative_selection import (
    OptionPath,
    get_creative_options,
    isolate_creative,
)
from gameplay.editor.state.editor import Editor
from gameplay.editor.state.matrix_edits import count_creatives, get_base, read_axes
from gameplay.editor.state.option_patch import list_overrides
from gameplay.variant.matrix import MAX_CREATIVES
from gameplay.variant.problems import ValidationIssue
from gameplay.variant.reader import parse_variants


def describe_matrix(editor: Editor, issues: Sequence[ValidationIssue]) -> Json:
    """`issues` are those of the whole variant."""
    variant, selection = editor.document.variant, editor.creative
    base, invalid_paths = get_base(variant), {issue.key_path[:3] for issue in issues}
    displayed_options = selection.get_options(variant)
    edited_option = selection.get_edited_option(variant)
    return {
        "axes": [
            {
                "name": axis,
                "options": [
                    {
                        "axis": axis,
                        "name": name,
                        "overrides": list_overrides(base, patch, editor.directory),
                        "isDisplayed": displayed_options[axis] == name,
                        "isEdited": edited_option == (axis, name),
                        "hasError": ("matrix", axis, name) in invalid_paths,
                    }
                    for name, patch in options.items()
                ],
            }
            for axis, options in read_axes(variant).items()
        ],
        "creatives": _describe_creatives(editor),
        "creativeIndex": selection.get_creative_index(variant),
    }


def localize_issue(issue: ValidationIssue, edited_option: OptionPath | None) -> ValidationIssue:
    """Move an issue in `edited_option` to its field. For another option, name it in the message."""
    if issue.key_path[:1] != ("matrix",) or len(issue.key_path) <= 3:
        return issue
    patch_path, key_path, message = issue.key_path[:3], issue.key_path[3:], issue.message
    if isinstance(message, LocatedMessage) and message.location == KeyLocation(patch_path):
        message = cast("str", message.reason)
    elif isinstance(message, LocatedMessage) and message.location == KeyLocation(issue.key_path):
        message = LocatedMessage(KeyLocation(key_path), message.reason, message.separator)
    if patch_path[1:] == edited_option:
        return ValidationIssue(key_path, message)
    return issue._replace(message=LocatedMessage(f"In {patch_path[1]} “{patch_path[2]}”", message))


def prepare_thumbnail(editor: Editor, key: str) -> Callable[[], bytes | None]:
    """Return a function that renders the creative with the cache key `key` as a JPEG.

    It returns None if that creative no longer exists, or cannot be built.
    """
    keys = [creative["key"] for creative in _describe_creatives(editor)]
    variant, path = editor.document.variant, editor.document.path

    def render_jpeg() -> bytes | None:
        from gameplay.packaging.creative import Creative
        from gameplay.packaging.pack.thumbnail import render_thumbnail
        from gameplay.packaging.staging.build_kind import AD
        from gameplay.packaging.staging.levels import validate_level_sizes

        if key not in keys:
            return None
        options = get_creative_options(variant, keys.index(key))
        try:
            (creative,) = parse_variants(isolate_creative(variant, options), path)
            validate_level_sizes(creative, AD)
            return render_thumbnail(Creative(creative, creative.stem), AD)
        except InputError, OperationError:  # the form or the phone reports it
            return None

    return render_jpeg


def _describe_creatives(editor: Editor) -> list[Json]:
    """Return each creative's options, and a cache key that covers the inputs of its thumbnail."""
    axes = read_axes(editor.document.variant)
    if not axes or count_creatives(axes) > MAX_CREATIVES:
        return []
    base_digest = _compute_digest([get_base(editor.document.variant), editor.files_revision])
    digests = [
        [(name, _compute_digest(patch)) for name, patch in options.items()]
        for options in axes.values()
    ]
    return [
        {
            "options": [name for name, _ in pairs],
            "key": _compute_digest([base_digest, *(digest for _, digest in pairs)]),
        }
        for pairs in product(*digests)
    ]


def _compute_digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]
