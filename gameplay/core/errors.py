"""The two errors that an operation raises. Each takes a string or a `reporting.Message`."""

from typing import Any


class _ErrorFields:
    """The fields of an error's message. They are empty if the message is a plain string."""

    args: tuple[Any, ...]

    @property
    def message(self) -> str:
        return self.args[0] if self.args and isinstance(self.args[0], str) else str(self)

    @property
    def code(self) -> str:
        return getattr(self.message, "code", "")

    @property
    def key_path(self) -> tuple[str | int, ...]:
        return getattr(self.message, "key_path", ())

    @property
    def values(self) -> dict[str, Any]:
        return getattr(self.message, "values", {})

    def __reduce__(self) -> tuple[Any, ...]:
        """Unpickle without calling `__init__`, whose parameters differ in subclasses."""
        return type(self).__new__, (type(self),) + self.args, self.__dict__  # noqa: RUF005


class InputError(_ErrorFields, ValueError):
    """Invalid input. The command exits with status 2."""

    piece: tuple[str, int, str] | None = None  # the arguments of `create_piece_error`


class OperationError(_ErrorFields, Exception):
    """Well-formed input that fails a check. The command exits with status 1."""


def create_piece_error(noun: str, index: int, suffix: str) -> InputError:
    """Return an error such as "tube 0 has...", whose `index` a front end can count from 1."""
    error = InputError(f"{noun} {index}{suffix}")
    error.piece = noun, index, suffix
    return error
