"""Compares a value with a type annotation at run time, so that records state their types once."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from types import NoneType
from typing import (
    Any,
    Literal,
    TypeAliasType,
    TypeVar,
    Union,
    get_args,
    get_origin,
    get_protocol_members,
    get_type_hints,
    is_protocol,
)

from gameplay.core.values import format_value


def find_type_errors(value: Any, annotation: Any, path: str) -> Iterator[str]:
    """Yield a message for each part of `value` that does not match `annotation`.

    `path` names the value in the messages, such as `GAME.skins[0].name`. Functions are not
    called, so only their parameter count is checked.
    """
    annotation = _resolve_alias(annotation)
    origin, arguments = get_origin(annotation) or annotation, get_args(annotation)
    if not _has_outer_type(value, annotation):
        actual = format_value(value) if origin is Literal else _format_type(type(value))
        if isinstance(value, type):
            actual = f"class {value.__name__}"
        yield f"{path} must be {_format_type(annotation)}, not {actual}"
    elif origin is Union:
        errors_by_member = [
            list(find_type_errors(value, member, path))
            for member in arguments
            if _has_outer_type(value, member)
        ]
        yield from min(errors_by_member, key=len)
    elif origin is Callable and arguments and isinstance(arguments[0], list):
        yield from _find_signature_errors(value, list(map(_format_type, arguments[0])), path)
    elif origin is type and arguments:
        yield from _find_subclass_errors(value, _get_class(arguments[0]), path)
    elif is_protocol(origin):
        yield from _find_protocol_errors(value, origin, path)
    elif hasattr(origin, "_fields"):
        for field, field_annotation in get_type_hints(origin).items():
            yield from find_type_errors(getattr(value, field), field_annotation, f"{path}.{field}")
    elif isinstance(value, Mapping) and arguments:
        for key, item in value.items():
            yield from find_type_errors(key, arguments[0], f"a key of {path}")
            yield from find_type_errors(item, arguments[1], f"{path}[{key!r}]")
    elif isinstance(value, tuple | list) and arguments:
        for index, item in enumerate(value):
            item_annotation = arguments[index if _is_fixed_tuple(annotation) else 0]
            yield from find_type_errors(item, item_annotation, f"{path}[{index}]")


def _has_outer_type(value: object, annotation: Any) -> bool:
    """Whether `value` matches `annotation`, ignoring its items, fields and methods."""
    annotation = _resolve_alias(annotation)
    origin, arguments = get_origin(annotation) or annotation, get_args(annotation)
    if origin is Any or isinstance(origin, TypeVar) or is_protocol(origin):
        return True
    if origin is Union:
        return any(_has_outer_type(value, member) for member in arguments)
    if origin is Literal:
        return value in arguments
    if origin is type and arguments:
        return isinstance(value, type) and issubclass(value, _get_class(arguments[0]))
    if origin is tuple:  # a record is a tuple too, and `(record)` lacks only a comma
        return type(value) is tuple and (
            not _is_fixed_tuple(annotation) or len(value) == len(arguments)
        )
    return isinstance(value, int | float if origin is float else origin)


def _find_protocol_errors(value: object, protocol: type, path: str) -> Iterator[str]:
    names = sorted(get_protocol_members(protocol))
    if missing_names := [name for name in names if not hasattr(value, name)]:
        yield f"{path} lacks these functions of {protocol.__name__}: {', '.join(missing_names)}"
    for name in names:
        if name not in missing_names:
            parameters = _list_parameters(getattr(protocol, name))[1:]  # without `self`
            yield from _find_signature_errors(getattr(value, name), parameters, f"{path}.{name}")


def _find_subclass_errors(subclass: type, base: type, path: str) -> Iterator[str]:
    """An abstract method is one that raises `NotImplementedError`: MicroPython has no `abc`."""
    missing_names = []
    for name, base_method in inspect.getmembers(base, inspect.isfunction):
        method = getattr(subclass, name)
        if _is_static(base, name) and inspect.isfunction(method) and not _is_static(subclass, name):
            yield f"{path}.{name} must be a static method, not an instance method"
        elif method is not base_method:
            yield from _find_signature_errors(
                method, _list_parameters(base_method), f"{path}.{name}"
            )
        elif NotImplementedError.__name__ in base_method.__code__.co_names:
            missing_names.append(name)
    if missing_names:
        yield (
            f"{path} (class {subclass.__name__}) must implement these methods of "
            f"{base.__name__}: {', '.join(missing_names)}"
        )


def _find_signature_errors(function: Any, parameters: list[str], path: str) -> Iterator[str]:
    """Yield a message unless `function` accepts one positional argument for each parameter."""
    expected = f"{path} must be a function of ({', '.join(parameters)})"
    if not callable(function):
        yield f"{expected}, not {_format_type(type(function))}"
        return
    try:
        inspect.signature(function).bind(*parameters)
    except TypeError:
        yield f"{expected}, not of ({', '.join(_list_parameters(function))})"
    except ValueError:
        pass  # some built-ins, such as `dict`, have no signature


def _is_static(owner: type, name: str) -> bool:
    return isinstance(inspect.getattr_static(owner, name), staticmethod)


def _list_parameters(function: Callable[..., object]) -> list[str]:
    return list(inspect.signature(function).parameters)


def _format_type(annotation: Any) -> str:
    annotation = _resolve_alias(annotation)
    origin, arguments = get_origin(annotation) or annotation, get_args(annotation)
    if origin is Union:
        return " or ".join(map(_format_type, arguments))
    if origin is Literal:
        return " or ".join(map(repr, arguments))
    if origin is Callable:
        return "a function"
    if origin is type and arguments:
        return f"a subclass of {_get_class(arguments[0]).__name__}"
    name = {NoneType: "None", ...: "..."}.get(origin) or origin.__name__
    return f"{name}[{', '.join(map(_format_type, arguments))}]" if arguments else str(name)


def _resolve_alias(annotation: Any) -> Any:
    while isinstance(annotation, TypeAliasType):
        annotation = annotation.__value__
    return annotation


def _get_class(annotation: Any) -> Any:
    return get_origin(annotation) or annotation


def _is_fixed_tuple(annotation: Any) -> bool:
    return get_origin(annotation) is tuple and ... not in get_args(annotation)
