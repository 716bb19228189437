"""Lenient parsing of JSON scalars, and their formatting for error messages."""

from typing import Any

from gameplay.core.errors import InputError

type Json = dict[str, Any]


def parse_number(value: object) -> int | float | None:
    """Convert a number or numeric string, to an int if it is integral. Otherwise return None."""
    if isinstance(value, bool) or not isinstance(value, (int, float, str)):
        return None
    if isinstance(value, int):
        return value
    try:
        number = float(value)
    except ValueError:
        return None
    if number != number:
        return None
    return int(number) if abs(number) < 2**53 and number == int(number) else number


def parse_int(value: object) -> int | None:
    """Convert an integral number or numeric string to an int. Otherwise return None."""
    number = value if type(value) is int else parse_number(value)  # the first case is for speed
    return number if isinstance(number, int) else None


def read_int(raw: Json, key: str, default: int, minimum: int, maximum: int) -> int:
    """Return `raw[key]` as an int, or `default` if it is absent.

    Raises `InputError` unless the value is an integer from `minimum` to `maximum`.
    """
    if raw.get(key) is None:
        return default
    number = parse_int(raw[key])
    if number is None or not minimum <= number <= maximum:
        raise InputError(
            f"{key} must be an integer from {minimum} to {maximum}, not {format_value(raw[key])}"
        )
    return number


def read_tick_seconds(action: Json) -> int | float:
    """Return the `seconds` of a tick action. Raises `InputError` unless that is a number."""
    seconds = parse_number(action.get("seconds"))
    if seconds is None:
        raise InputError(
            f"a tick needs a number of seconds, not {format_value(action.get('seconds'))}"
        )
    return seconds


def format_value(value: object) -> str:
    """Return `repr(value)`, truncated to 40 characters for an error message."""
    text = repr(value)
    return text if len(text) <= 40 else text[:37] + "..."
