"""`fileName`: the template for each upload's file name."""

import re
import unicodedata
from collections.abc import Iterable, Mapping

from gameplay.common.suggestions import format_suggestion
from gameplay.core.values import format_value
from gameplay.variant.problems import ValidationIssue, create_key_issue

_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
_EXTENSION = re.compile(r"\.(html?|zip)$", re.IGNORECASE)
_JOINERS = "\u200c\u200d"  # ZWNJ and ZWJ, which Persian and Indic spelling needs


def replace_unsafe_characters(text: str, replacement: str, allowed: str) -> str:
    """Normalise `text` to NFC, and replace each run of unsafe characters with `replacement`.

    Safe characters are letters and digits with their combining marks, `_`, and those in `allowed`.
    """
    text = unicodedata.normalize("NFC", text)
    safe = rf"\w{re.escape(allowed)}"
    runs = re.finditer(f"[{safe}]+|(?P<unsafe>[^{safe}]+)", _replace_combining_marks(text))
    return "".join(replacement if run["unsafe"] else text[run.start() : run.end()] for run in runs)


def _replace_combining_marks(text: str) -> str:
    """Replace each combining mark or joiner within a word by a letter, which `\\w` matches."""
    masked = ""
    for character in text:
        is_mark = unicodedata.category(character).startswith("M") or character in _JOINERS
        masked += "x" if is_mark and masked[-1:].isalnum() else character
    return masked


def format_file_name(pattern: str, values: Mapping[str, str]) -> str:
    """Substitute `values` into `pattern`, and drop its extension, which the network determines."""
    return _PLACEHOLDER.sub(lambda match: values[match[1]], _EXTENSION.sub("", pattern))


def find_file_name_issues(pattern: str | None, axes: Iterable[str]) -> list[ValidationIssue]:
    """Return an issue for each unknown placeholder in `pattern`, and for invalid characters."""
    if pattern is None:
        return []
    placeholders = ["variant", "network", *axes]
    messages = [
        f"has {format_value('{' + name + '}')}, which is not an axis"
        f"{format_suggestion(name, placeholders)}"
        for name in _PLACEHOLDER.findall(pattern)
        if name not in placeholders
    ]
    if not re.fullmatch(
        r"\w([\w. -]*\w)?",
        _replace_combining_marks(_PLACEHOLDER.sub("x", _EXTENSION.sub("", pattern))),
    ):
        allowed = "letters, digits and underscores, with hyphens, dots or spaces between them"
        messages.append(f"must be {allowed}, not {format_value(pattern)}")
    return [create_key_issue(("fileName",), message) for message in messages]
