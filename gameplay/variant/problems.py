"""A variant's validation issues, located by key path, and access to values by key path."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from gameplay.common.reporting import KeyLocation, LocatedMessage, join_lines
from gameplay.common.reporting import KeyPath as KeyPath
from gameplay.core.errors import InputError
from gameplay.core.values import Json

_MAX_REPORTED_ISSUES = 20


class ValidationIssue(NamedTuple):
    key_path: KeyPath
    message: str  # names the key; may be a `Message`


class VariantError(InputError):
    """All the validation issues of one file. Its message has one line per issue."""

    def __init__(self, issues: Iterable[ValidationIssue], path: Path | None = None) -> None:
        self.issues = list(dict.fromkeys(issues))
        lines = [issue.message for issue in self.issues[:_MAX_REPORTED_ISSUES]]
        if len(self.issues) > _MAX_REPORTED_ISSUES:
            lines.append(f"and {len(self.issues) - _MAX_REPORTED_ISSUES:,} more")
        self.path = path
        located_lines = [LocatedMessage(path, line) for line in lines] if path else lines
        key_path = self.issues[0].key_path if self.issues else ()
        super().__init__(join_lines(located_lines, "invalid_variant", key_path))


def create_variant_error(key_path: KeyPath, message: str) -> VariantError:
    return VariantError([ValidationIssue(key_path, message)])


def create_key_issue(key_path: KeyPath, reason: object, separator: str = " ") -> ValidationIssue:
    """Create an issue whose message starts with `key_path`; a form omits that prefix."""
    return ValidationIssue(key_path, LocatedMessage(KeyLocation(key_path), reason, separator))


def create_key_error(key_path: KeyPath, reason: str) -> VariantError:
    return VariantError([create_key_issue(key_path, reason)])


def format_key_path(key_path: KeyPath) -> str:
    """Format `key_path` as in `assets.logo`."""
    return str(KeyLocation(key_path))


def get_value_at(variant: Json, key_path: KeyPath) -> Any:
    """Return the value at `key_path` in `variant`, or None if it is absent."""
    value: Any = variant
    for key in key_path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def replace_value_at(container: Any, key_path: KeyPath, value: Any) -> Any:
    """Return a copy of `container` with `value` at `key_path`.

    None removes the key, and any parent object that this leaves empty.
    """
    if not key_path:
        return value
    key, mapping = key_path[0], container if isinstance(container, dict) else {}
    child = replace_value_at(mapping.get(key), key_path[1:], value)
    if child is None or (key_path[1:] and child == {}):
        return {name: item for name, item in mapping.items() if name != key}
    return mapping | {key: child}
