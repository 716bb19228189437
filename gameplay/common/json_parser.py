"""Parses JSON, or JSON5 with its comments, trailing commas and quoting, with located errors."""

import json
import math
import re
from itertools import count
from typing import Any, NoReturn

from gameplay.core.errors import InputError
from gameplay.core.level_json import MAX_NESTING
from gameplay.core.values import Json

BACKSLASH_HINT = "write a backslash twice, or use / in a path"
_NESTING_MESSAGE = f"it is nested more than {MAX_NESTING} deep"
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_TOKEN = re.compile(
    r"""//[^\n\r]* | /\*.*?(?:\*/|\Z)
    | (?P<word>"(?:[^"\\\n]|\\.)*+"? | '(?:[^'\\\n]|\\.)*+'? | [\w$]++)
    (?P<colon>(?: \s | //[^\n\r]*+ | /\*.*?(?:\*/|\Z) )*+ :)?""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"""\\(?:["'\\/bfnrt\r\n]|u[0-9a-fA-F]{4}|(?P<unknown>))""")
_KEY_NUMBER_SEPARATOR = "\uffff"  # a Unicode noncharacter, so no real key contains it


def parse_json(data: bytes) -> Any:
    """Parse UTF-8, UTF-16 or UTF-32 JSON or JSON5. Raises `InputError` with the cause."""
    try:
        value = _parse_json_or_json5(data)
    except UnicodeDecodeError:
        raise InputError("the file is not Unicode text; save it as UTF-8") from None
    except RecursionError:
        raise InputError(_NESTING_MESSAGE) from None
    except InputError:
        raise
    except ValueError:
        raise InputError("a number has too many digits") from None
    check_nesting(value)
    return value


def has_comments(data: bytes) -> bool:
    """Whether `data`, which `parse_json` has accepted, contains a comment."""
    text = data.decode(json.detect_encoding(data), "surrogatepass")
    separators = (token["colon"] or "" if token["word"] else "/" for token in _TOKEN.finditer(text))
    return any("/" in part for part in separators)


def check_nesting(value: Any) -> None:
    """Raise `InputError` if lists and objects in `value` nest deeper than `MAX_NESTING`."""
    containers = [value] if isinstance(value, (list, dict)) else []
    for _ in range(MAX_NESTING):
        containers = [
            item
            for container in containers
            for item in (container.values() if isinstance(container, dict) else container)
            if isinstance(item, (list, dict))
        ]
    if containers:
        raise InputError(_NESTING_MESSAGE)


def _parse_json_or_json5(data: bytes) -> Any:
    try:
        return json.loads(data, parse_constant=_reject_constant, object_pairs_hook=_build_object)
    except json.JSONDecodeError as error:
        return _parse_json5(error.doc)


def _parse_json5(text: str) -> Any:
    """Parse JSON5, rejecting duplicate keys that have different values.

    pyjson5 keeps only the last duplicate, so each key gets a unique suffix during parsing.
    """
    import pyjson5

    numbered_text = _add_key_numbers(text)
    try:
        pyjson5.decode(text, MAX_NESTING + 1)  # so that error offsets refer to the original
        return _remove_key_numbers(pyjson5.decode(numbered_text, MAX_NESTING + 1))
    except pyjson5.Json5NestingTooDeep:
        raise InputError(_NESTING_MESSAGE) from None
    except pyjson5.Json5DecoderException as error:
        _raise_json5_error(text, error.message or "")


def _add_key_numbers(text: str) -> str:
    """Append a unique number to each object key in `text`, and reject unknown escapes."""
    key_numbers = count()

    def add_key_number(token: re.Match[str]) -> str:
        literal = token["word"] or ""
        # JSON5 would silently drop the backslash of "art\logo.png".
        for escape in _ESCAPE.finditer(literal):
            if escape["unknown"] is not None:
                _raise_syntax_error(text, token.start() + escape.start(), BACKSLASH_HINT)
        if not token["colon"]:
            return token[0]
        quoted = literal if literal[0] in "\"'" else f'"{literal}"'
        return f"{quoted[:-1]}{_KEY_NUMBER_SEPARATOR}{next(key_numbers)}{quoted[-1]}:"

    return _TOKEN.sub(add_key_number, text)


def _remove_key_numbers(value: Any) -> Any:
    """Strip the suffixes of `_add_key_numbers`, and reject NaN and infinite numbers."""
    if isinstance(value, dict):
        pairs = [
            (key.partition(_KEY_NUMBER_SEPARATOR)[0], _remove_key_numbers(item))
            for key, item in value.items()
        ]
        return _build_object(pairs)
    if isinstance(value, list):
        return [_remove_key_numbers(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        _reject_constant(json.dumps(value))
    return value


def _raise_json5_error(text: str, message: str) -> NoReturn:
    """Convert pyjson5's `message` to an `InputError` with a line and a column."""
    if message.startswith("No JSON data"):
        raise InputError("the file is empty")
    offset_match = re.search(r"near (\d+)", message)
    offset = min(max(int(offset_match[1]) - 1, 0), len(text) - 1) if offset_match else 0
    unclosed_match = re.match(r"Unclosed b'(object|array|string|comment)'", message)
    if unclosed_match:
        scope = "line" if unclosed_match[1] == "string" else "file"
        _raise_syntax_error(
            text, offset, f"the {scope} ends too soon for the {unclosed_match[1]} that starts here"
        )
    if text[offset] in "‘’“”":
        _raise_syntax_error(text, offset, "use straight double quotes")
    if text[offset] == "#":
        _raise_syntax_error(text, offset, "start a comment with //, and put a colour in quotes")
    expected_match = re.match(r"Expected b'(comma|colon)'", message)
    if expected_match:
        _raise_syntax_error(text, offset, f"a {expected_match[1]} is missing before this")
    _raise_syntax_error(
        text, offset, f"unexpected text {text[offset : offset + 12].splitlines()[0]!r}"
    )


def _raise_syntax_error(text: str, offset: int, cause: str) -> NoReturn:
    line, column = text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)
    raise InputError(f"not JSON at line {line}, column {column}: {cause}")


def _reject_constant(name: str) -> NoReturn:
    raise InputError(f"{name} is not a number that JSON allows")


def _build_object(pairs: list[tuple[str, Any]]) -> Json:
    """Build a dict from `pairs`, rejecting conflicting duplicate keys and unpaired surrogates."""
    value: Json = {}
    for key, item in pairs:
        if value.setdefault(key, item) != item and item is not value[key]:
            raise InputError(f"the key {key!r} appears twice in one object, with different values")
        if isinstance(item, str) and not item.isascii() and _LONE_SURROGATE.search(item):
            raise InputError(f"the value of {key!r} has an unpaired surrogate")
    return value
