"""Reads the edited file, and serializes an edited variant in that file's original format."""

import hashlib
import json
from pathlib import Path
from typing import Any, NamedTuple

from gameplay.common.files import MAX_JSON_BYTES, read_bytes
from gameplay.common.json_parser import has_comments, parse_json
from gameplay.core import registry
from gameplay.core.errors import InputError
from gameplay.core.values import Json
from gameplay.variant.levels.file_formats import extract_levels, is_level_file

_MAX_LINE_WIDTH = 100


class SourceFile(NamedTuple):
    digest: str = ""  # SHA-256 of its bytes; empty if there is no file
    raw: Any = None
    variant: Json = {}  # for a level file, only `levels`
    read_only_reason: str = ""  # empty if the file can be rewritten

    def convert_to_file_content(self, variant: Json) -> Any:
        """Return `variant` as a JSON value in the format of this file.

        Raises `InputError` with the reason if rewriting the file would lose data.
        """
        if self.read_only_reason:
            raise InputError(self.read_only_reason)
        if self.raw is None or not is_level_file(self.raw):
            if any(
                pack not in list_level_items(variant) for pack in _list_level_packs(self.variant)
            ):
                raise InputError("has levels in a pack or an export, which cannot be kept")
            return variant
        levels = variant.get("levels", [])
        if variant.keys() != {"levels"}:
            raise InputError("is a level file, but the document now has ad settings")
        if isinstance(self.raw, dict) and not registry.detect_game(self.raw):
            return self.raw | {"levels": levels}
        return levels[0] if isinstance(self.raw, dict) and len(levels) == 1 else levels


def read_source_file(path: Path) -> SourceFile:
    """Read `path`, which need not exist. Raises `InputError` if it is unreadable or invalid."""
    if not path.exists() and not path.is_symlink():
        return SourceFile()
    data = read_bytes(path, MAX_JSON_BYTES)
    try:
        raw = parse_json(data) if data.strip() else {}
        variant = {"levels": extract_levels(raw)} if is_level_file(raw) else raw
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return SourceFile(
        compute_digest(data), raw, variant, _find_read_only_reason(path, data, raw, variant)
    )


def compute_digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def list_level_items(variant: Json) -> list[Any]:
    """Return the items of `variant["levels"]`: inline levels, file paths and level packs."""
    levels = variant.get("levels")
    is_list = isinstance(levels, list) and not (levels and isinstance(levels[0], int))
    return [item for item in (levels or [] if is_list else [levels]) if item is not None]


def is_level(item: object) -> bool:
    return isinstance(item, dict) and registry.detect_game(item) is not None


def serialize_json(content: Any) -> bytes:
    return (_format_json(content, "") + "\n").encode(errors="backslashreplace")


def _list_level_packs(variant: Json) -> list[Any]:
    return [
        item
        for item in list_level_items(variant)
        if not isinstance(item, str) and not _is_level_or_level_list(item)
    ]


def _is_level_or_level_list(item: object) -> bool:
    return is_level(item) or (isinstance(item, list) and all(map(is_level, item)))


def _find_read_only_reason(path: Path, data: bytes, raw: Any, variant: Json) -> str:
    if path.is_symlink():
        return "is a symbolic link"
    if has_comments(data):
        return "has comments, which cannot be kept"
    listed_levels = raw.get("levels") if isinstance(raw, dict) else raw
    if is_level_file(raw) and not is_level(raw) and listed_levels != variant["levels"]:
        return "wraps its levels in a format that cannot be kept"
    return ""


def _format_json(value: Any, indent: str) -> str:
    """Pretty-print `value`. A container that fits, such as a tube or a path, stays on one line."""
    line, inner_indent = json.dumps(value, ensure_ascii=False), indent + "  "
    if not isinstance(value, (dict, list)) or (
        indent and len(indent + line) <= _MAX_LINE_WIDTH - 20
    ):
        return line
    if isinstance(value, list) and all(map(_is_flat, value)):
        rows = _wrap_items([json.dumps(item, ensure_ascii=False) for item in value], inner_indent)
    elif isinstance(value, list):
        rows = [inner_indent + _format_json(item, inner_indent) for item in value]
    else:
        pairs = [[_format_json(part, inner_indent) for part in pair] for pair in value.items()]
        rows = [f"{inner_indent}{key}: {text}" for key, text in pairs]
    return "\n".join([line[0], ",\n".join(rows), indent + line[-1]]) if rows else line


def _is_flat(value: Any) -> bool:
    """Return whether `value` is a scalar or a list of scalars."""
    items = value if isinstance(value, list) else [value]
    return not any(isinstance(item, (dict, list)) for item in items)


def _wrap_items(items: list[str], indent: str) -> list[str]:
    """Join `items` with commas into lines of at most `_MAX_LINE_WIDTH` characters."""
    rows: list[str] = []
    for item in items:
        if rows and len(f"{rows[-1]}, {item},") <= _MAX_LINE_WIDTH:
            rows[-1] += f", {item}"
        else:
            rows.append(indent + item)
    return rows
