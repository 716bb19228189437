"""The parser, range check and JSON Schema of an `Option`, for variants, flags and forms.

A raw value is JSON or command-line text. It is parsed according to the option's value type:

    boolean   bool
    integer   int, from `minimum` to `maximum`
    number    int or float, from `minimum` to `maximum`, or the name of one of `presets`
    curve     a number, or `(start, end)` from two of them: `0.1..0.8`
    choice    one of `choices`, in any letter case
    size      `(width, height)` from `8x12`, or `(width, None)` from `8`
    shape     one of `choices`, or the `Path` of an image
"""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from string import Formatter
from typing import Any, NamedTuple

from gameplay.common.reporting import Message, ParameterName
from gameplay.core.errors import InputError
from gameplay.core.game import Option
from gameplay.core.values import Json, format_value, parse_number

CURVE_SEPARATOR = ".."
_BOOLEANS = {"true": True, "false": False, "1": True, "0": False}


def parse_boolean(raw_value: object) -> bool | None:
    return _BOOLEANS.get(str(raw_value).strip().lower())


def _parse_number(option: Option, raw_value: object) -> int | float | None:
    if isinstance(raw_value, str) and re.fullmatch("-?[0-9]{1,30}", raw_value):
        raw_value = int(raw_value)  # `as_number` goes through float, which rounds a 64-bit seed
    number = dict(option.presets).get(str(raw_value).strip().lower(), parse_number(raw_value))
    return number if number is not None and option.minimum <= number <= option.maximum else None


def _parse_integer(option: Option, raw_value: object) -> int | None:
    number = _parse_number(option, raw_value)
    return number if isinstance(number, int) else None


def _parse_curve(option: Option, raw_value: object) -> float | tuple[float | None, ...] | None:
    raw_ends = str(raw_value).split(CURVE_SEPARATOR)
    if len(raw_ends) != 2:
        return _parse_number(option, raw_value)
    ends = tuple(_parse_number(option, raw_end) for raw_end in raw_ends)
    return None if None in ends or "..." in str(raw_value) else ends  # 0...8 is ambiguous


def _parse_choice(option: Option, raw_value: object) -> str | None:
    return {name.lower(): name for name in option.choices}.get(str(raw_value).strip().lower())


def _parse_size(option: Option, raw_value: object) -> tuple[int | None, ...] | None:
    sides = [_parse_integer(option, side) for side in re.split("[xX×]", str(raw_value), maxsplit=1)]
    return None if None in sides else (*sides, None)[:2]


def _parse_shape(option: Option, raw_value: object) -> str | Path | None:
    path = Path(str(raw_value))
    return _parse_choice(option, raw_value) or (path if path.suffix or path.exists() else None)


class _ValueType(NamedTuple):
    parse: Callable[[Option, object], Any]  # returns None for an invalid value
    json_type: str
    description: str  # a template, with the fields `minimum`, `maximum` and `choices`


_VALUE_TYPES = {
    "boolean": _ValueType(
        lambda _, raw_value: parse_boolean(raw_value), "boolean", "true or false"
    ),
    "integer": _ValueType(_parse_integer, "integer", "an integer from {minimum} to {maximum}"),
    "number": _ValueType(_parse_number, "number", "a number from {minimum} to {maximum}"),
    "curve": _ValueType(_parse_curve, "number", "a number from {minimum} to {maximum}"),
    "choice": _ValueType(_parse_choice, "string", "one of {choices}"),
    "size": _ValueType(
        _parse_size,
        "string",
        "a width, or a width x height, in integers from {minimum} to {maximum}",
    ),
    "shape": _ValueType(_parse_shape, "string", "an image file, or one of {choices}"),
}


def get_value_type(option: Option) -> str:
    """Return `option.value_type`, or the type that its `choices` or `default` imply."""
    if option.value_type:
        return option.value_type
    if option.choices:
        return "choice"
    return "boolean" if isinstance(option.default, bool) else "integer"


def describe_values(option: Option) -> str:
    """Return the valid values as a noun phrase: `an integer from 2 to 8`."""
    description = _VALUE_TYPES[get_value_type(option)].description.format(
        minimum=option.minimum, maximum=option.maximum, choices=", ".join(option.choices)
    )
    preset_names = ", ".join(name for name, _ in option.presets)
    description += f", or one of {preset_names}" if preset_names else ""
    is_curve = option.value_type == "curve"
    return f"{description}, or two of those as START..END" if is_curve else description


def create_schema(option: Option) -> Json:
    """Return the JSON Schema of the canonical spelling of `option`'s values."""
    value_type = get_value_type(option)
    schema: Json = {"type": _VALUE_TYPES[value_type].json_type}
    if value_type in ("integer", "number", "curve"):
        return schema | {"minimum": option.minimum, "maximum": option.maximum}
    return schema | {"enum": list(option.choices)} if value_type == "choice" else schema


def parse_value(option: Option, raw_value: object) -> Any:
    """Return the parsed value, or raise `InputError` if its type or range is wrong."""
    value = _VALUE_TYPES[get_value_type(option)].parse(option, raw_value)
    if value is None:
        raise InputError(
            Message(
                "{parameter} must be {expected}, not {actual}",
                code="invalid_value",
                key_path=(option.key,),
                parameter=ParameterName(option.key),
                expected=describe_values(option),
                actual=format_value(raw_value),
            )
        )
    return value


def parse_values(options: Iterable[Option], raw_values: Json) -> Json:
    """Return a value for each of `options`, by key. A missing or null one takes its default."""
    return {
        option.key: option.default
        if raw_values.get(option.key) is None
        else parse_value(option, raw_values[option.key])
        for option in options
    }


def create_option_error(code: str, template: str, **values: object) -> InputError:
    """Return an error in which each field of `template` that `values` lacks is an option's key.

    `{max-moves}` is then `--max-moves` on the command line, and its label in the editor.
    """
    field_names = (name for _, name, _, _ in Formatter().parse(template) if name)
    parameters = {name: ParameterName(name) for name in field_names if name not in values}
    return InputError(Message(template, code, tuple(parameters)[:1], **(parameters | values)))
