"""Resolves the file paths in a variant."""

from pathlib import Path, PureWindowsPath

from gameplay.common.json_parser import BACKSLASH_HINT
from gameplay.core.errors import InputError
from gameplay.core.values import format_value

_ESCAPES = {"\b": "b", "\f": "f", "\n": "n", "\r": "r", "\t": "t"}


def resolve_path(directory: Path, raw_path: str) -> Path:
    """Join `raw_path` to `directory`, accepting either slash so that variants are portable.

    Raises `InputError` for a URL, or for a backslash that JSON has parsed as an escape.
    """
    if "://" in raw_path:
        raise InputError(
            f"{format_value(raw_path)} is a link; download the file, and give its path"
        )
    for character, escape_letter in _ESCAPES.items():
        if character in raw_path:
            raise InputError(
                f"{format_value(raw_path)} has \\{escape_letter}, which JSON takes for a control"
                " character; " + BACKSLASH_HINT
            )
    return directory / PureWindowsPath(raw_path).as_posix()
