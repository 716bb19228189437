import pickle
from pathlib import Path

import pytest

from gameplay.common.files import OutputExistsError
from gameplay.common.reporting import (
    KeyLocation,
    LevelLocation,
    LocatedMessage,
    Message,
    ParameterName,
    format_message,
)
from gameplay.core.errors import InputError, OperationError
from tests.support.micropython import run_on_micropython

SIZE = ParameterName("size")
LEVEL = LevelLocation(Path("pack.json"), 3)


def create_error(error_class=InputError):
    reason = Message("raise {size} above {n}", code="small", key_path=("size",), size=SIZE, n=4)
    return error_class(LocatedMessage(LEVEL, error_class(reason)))


@pytest.mark.parametrize("error_class", [InputError, OperationError])
def test_error_with_plain_text_has_empty_fields(error_class):
    error = error_class("write {n}")
    assert (str(error), error.code, error.key_path, error.values) == ("write {n}", "", (), {})


@pytest.mark.parametrize("error_class", [InputError, OperationError])
def test_error_keeps_its_fields_when_pickled(error_class):
    error = pickle.loads(pickle.dumps(create_error(error_class)))
    assert type(error) is error_class
    assert str(error) == "pack.json: level 3: raise --size above 4"
    assert (error.code, error.key_path) == ("small", ("size",))
    assert error.values == {"size": SIZE, "n": 4}
    assert error.message.location == LEVEL


def test_error_subclass_keeps_its_text_when_pickled():
    error = OutputExistsError(Path("a.zip"))
    assert str(pickle.loads(pickle.dumps(error))) == str(error)


def test_format_message_replaces_nested_values():
    def format_value(value):
        return "Size" if isinstance(value, ParameterName) else None

    assert format_message(create_error(), format_value) == "pack.json: level 3: raise Size above 4"


def test_format_message_omits_an_empty_location():
    message = LocatedMessage(KeyLocation(("assets", "logo")), "must be a path", " ")
    assert message == "assets.logo must be a path"
    assert format_message(message, {message.location: ""}.get) == "must be a path"


def test_format_message_keeps_braces_in_values():
    message = Message("{text} is invalid", text="{size} --size")
    assert format_message(message, lambda value: None) == "{size} --size is invalid"


@pytest.mark.usefixtures("runtime")
def test_error_is_raised_and_caught_on_micropython():
    source = """
from gameplay.core.errors import InputError
try:
    raise InputError("bad {level}")
except ValueError as error:
    print(error, error.key_path)
"""
    assert run_on_micropython(source) == "bad {level} ()\n"
