"""An `Option` in the editor: its form field, and its label in error messages."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from gameplay.common.reporting import ParameterName, format_message, replace_text
from gameplay.core.errors import InputError
from gameplay.core.game import Option
from gameplay.core.values import Json
from gameplay.design.options import create_schema

# The page's control for each JSON Schema type.
CONTROL_KINDS = {"boolean": "switch", "integer": "number", "number": "number", "string": "text"}


def get_label(option: Option) -> str:
    return option.label or option.key.replace("-", " ").capitalize()


def describe_option(option: Option) -> Json:
    """Return the form field of `option`. One with choices or presets offers only those."""
    names = (*option.choices, *(name for name, _ in option.presets))
    return {
        "keyPath": [option.key],
        "label": get_label(option),
        "description": option.description,
        "kind": "choice" if names else CONTROL_KINDS[create_schema(option)["type"]],
        "default": option.default,
        "unset": "any" if option.presets else "none",
        "choices": [{"value": name, "label": name} for name in names],
        "minimum": option.minimum,
        "maximum": option.maximum,
    }


@contextmanager
def with_option_labels(options: Iterable[Option]) -> Iterator[None]:
    """Re-raise an `InputError` with each of `options` named by its label instead of its flag."""
    labels = {option.key: get_label(option) for option in options}

    def format_value(value: object) -> str | None:
        return labels.get(value.name) if isinstance(value, ParameterName) else None

    try:
        yield
    except InputError as error:
        raise InputError(replace_text(error.message, format_message(error, format_value))) from None
