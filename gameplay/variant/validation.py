"""Validates a variant's keys against the model, and converts pydantic's errors to issues."""

from collections.abc import Iterator
from functools import cache

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from gameplay.common.suggestions import format_suggestion
from gameplay.core.errors import InputError
from gameplay.core.values import Json, format_value
from gameplay.variant.field_types import ParseContext
from gameplay.variant.levels.file_formats import is_level_key
from gameplay.variant.levels.unread_keys import resolve_variant_key
from gameplay.variant.model import VariantKeys, get_variant_model
from gameplay.variant.problems import (
    KeyPath,
    ValidationIssue,
    VariantError,
    create_key_issue,
    format_key_path,
)
from gameplay.variant.schema import build_schema, list_keys_at

_MAX_ISSUES = 200  # each unknown key costs a search for the nearest known one


def validate_keys(raw: Json, context: ParseContext) -> tuple[VariantKeys, list[ValidationIssue]]:
    """Return the model of the valid keys in `raw`, and the issues of the invalid ones.

    The partial model lets the caller also check whatever depends on the valid keys.
    """
    model = get_variant_model()
    try:
        return model.model_validate(raw, context=context), []
    except ValidationError as failure:
        errors = failure.errors(include_url=False)
    invalid_keys = {error["loc"][0] for error in errors}
    valid_keys = {key: value for key, value in raw.items() if key not in invalid_keys}
    issues = [issue for error in errors[:_MAX_ISSUES] for issue in _convert_pydantic_error(error)]
    return model.model_validate(valid_keys, context=context), issues


def _convert_pydantic_error(error: ErrorDetails) -> Iterator[ValidationIssue]:
    key_path, cause = error["loc"], error.get("ctx", {}).get("error")
    if isinstance(cause, VariantError):
        yield from cause.issues
    elif cause:
        yield create_key_issue(key_path, cause, ": " if isinstance(cause, InputError) else " ")
    elif error["type"] == "extra_forbidden":
        yield ValidationIssue(
            key_path,
            f"unknown key {format_value(format_key_path(key_path))}"
            f"{_format_unknown_key_hint(key_path)}",
        )
    elif error["type"] == "missing":
        yield create_key_issue(key_path, "is required")
    elif error["type"] in ("model_type", "dict_type"):
        yield create_key_issue(key_path, f"must be an object, not {format_value(error['input'])}")
    else:
        yield create_key_issue(key_path, error["msg"], ": ")


def _format_unknown_key_hint(key_path: KeyPath) -> str:
    """Return the end of an unknown-key error: the likely intended key, or where it belongs."""
    raw_key = str(key_path[-1])
    hint = format_suggestion(
        raw_key, list_keys_at(_get_cached_schema(get_variant_model()), key_path[:-1])
    )
    if len(key_path) == 1 and is_level_key(raw_key) and not resolve_variant_key(raw_key):
        return "; it belongs in a level" + (f", or{hint[1:]}" if f".{raw_key}'" in hint else "")
    return hint


@cache
def _get_cached_schema(model: type[VariantKeys]) -> Json:
    return build_schema()
