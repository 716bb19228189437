"""What an operation reports to its front end: messages with fields, notices and progress.

A message keeps its values, so that each front end formats them without parsing text:

    error = InputError(Message("raise {size}", code="too_small", size=ParameterName("size")))
    str(error)  # "raise --size", for the command line
    format_message(error, lambda value: "Size" if isinstance(value, ParameterName) else None)
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self, override

from gameplay.core.errors import InputError, OperationError

type KeyPath = tuple[str | int, ...]  # object keys and list indices, from the root of a file


class Message(str):
    """A string that also holds the `str.format` template and the values that it was made from.

    An f-string discards the fields, so pass a nested message or error as a value.
    """

    template: str
    code: str  # a stable identifier, for a front end that has its own wording
    key_path: KeyPath  # of the invalid value, in a variant or a request
    values: dict[str, Any]

    def __new__(
        cls, template: str, /, code: str = "", key_path: KeyPath = (), **values: object
    ) -> Self:
        values = {name: _get_message(value) for name, value in values.items()}
        message = super().__new__(cls, template.format_map(values))
        message.template, message.values = template, values
        message.code, message.key_path = code, key_path
        return message

    @override
    def __reduce__(self) -> tuple[Any, ...]:
        return str.__new__, (type(self), str(self)), self.__dict__


class LocatedMessage(Message):
    """`reason`, prefixed by the file, level or key that it is about. It has `reason`'s fields."""

    location: object
    reason: object
    separator: str

    def __new__(cls, location: object, reason: object, separator: str = ": ") -> Self:
        reason = _get_message(reason)
        message = str.__new__(cls, f"{location}{separator}{reason}")
        vars(message).update(vars(reason if isinstance(reason, Message) else Message("")))
        message.location, message.reason, message.separator = location, reason, separator
        return message


class ParameterName(NamedTuple):
    """A request's parameter, by its flag without the leading dashes: `max-moves`."""

    name: str

    @override
    def __str__(self) -> str:
        return f"--{self.name}"


class KeyLocation(NamedTuple):
    """A variant's key, formatted as `assets.logo`."""

    key_path: KeyPath

    @override
    def __str__(self) -> str:
        return ".".join(key if key.isprintable() else repr(key) for key in map(str, self.key_path))


class LevelLocation(NamedTuple):
    """A level, by its file and its 0-based index among that file's levels."""

    path: Path | None
    level_index: int

    @override
    def __str__(self) -> str:
        return (
            f"{self.path}: level {self.level_index}" if self.path else f"level {self.level_index}"
        )


class TutorialStepLocation(NamedTuple):
    step_index: int  # 0-based

    @override
    def __str__(self) -> str:
        return f"tutorial step {self.step_index}"


def create_parameter_error(name: str, requirement: str) -> InputError:
    """The error for an invalid request parameter. `requirement` reads as "must be even"."""
    template, flag = "{flag} {requirement}", ParameterName(name)
    return InputError(
        Message(template, "invalid_parameter", (name,), flag=flag, requirement=requirement)
    )


def join_lines(lines: Sequence[str], code: str = "", key_path: KeyPath = ()) -> Message:
    values = {f"line{index}": line for index, line in enumerate(lines)}
    return Message("\n".join(f"{{{name}}}" for name in values), code, key_path, **values)


def format_message(message: object, format_value: Callable[[object], str | None]) -> str:
    """Format a message or an error, calling `format_value` on it and on each nested value.

    `format_value` returns None for the default text. A location that it formats as "" is omitted.
    """
    message = _get_message(message)
    if isinstance(message, LocatedMessage):
        location = format_message(message.location, format_value)
        reason = format_message(message.reason, format_value)
        return f"{location}{message.separator}{reason}" if location else reason
    if (text := format_value(message)) is not None:
        return text
    if not isinstance(message, Message):
        return str(message)
    return message.template.format_map(
        {name: format_message(value, format_value) for name, value in message.values.items()}
    )


def replace_text(message: str, text: str) -> Message:
    """Return `text` as a message with the key path of `message`, if that has one."""
    return Message("{text}", key_path=getattr(message, "key_path", ()), text=text)


def _get_message(value: object) -> object:
    if isinstance(value, InputError) and value.piece:
        noun, index, suffix = value.piece
        return Message("{noun} {piece}{suffix}", noun=noun, piece=index, suffix=suffix)
    return value.message if isinstance(value, OperationError | InputError) else value


class Progress(NamedTuple):
    """Sent when a stage starts, after each item, and periodically while an item is running."""

    stage: str  # such as "Building"
    completed_count: int
    total_count: int
    output_path: Path | None = None  # if the stage is repeated for each of several outputs


class Notice(NamedTuple):
    """A warning or a remark that does not stop the operation."""

    message: str


type EventCallback = Callable[[Progress | Notice], None]


def ignore_event(event: Progress | Notice) -> None:
    """The default `EventCallback`."""
