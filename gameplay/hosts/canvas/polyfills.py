"""Runtime support for lowered code. See `gameplay.packaging.bytecode.lowering`."""

from typing import Any


class Record:
    """Replaces `NamedTuple`. Its fields are plain attributes, which are fast to read."""

    _fields: tuple[str, ...] = ()

    def _get_values(self) -> tuple[Any, ...]:
        return tuple([getattr(self, name) for name in self._fields])

    def _replace(self, **changes: Any) -> "Record":
        values = [changes.pop(n) if n in changes else getattr(self, n) for n in self._fields]
        if changes:
            raise ValueError(list(changes))
        return type(self)(*values)

    def _asdict(self) -> dict[str, Any]:
        return dict(zip(self._fields, self._get_values()))

    def __iter__(self) -> Any:
        return iter(self._get_values())

    def __getitem__(self, index: Any) -> Any:
        return self._get_values()[index]

    def __len__(self) -> int:
        return len(self._fields)

    def __hash__(self) -> int:
        return hash(self._get_values())

    def __eq__(self, other: Any) -> bool:
        return self is other or self._get_values() == _to_tuple(other)

    def __lt__(self, other: Any) -> Any:
        return self._get_values() < _to_tuple(other)

    def __le__(self, other: Any) -> Any:
        return self._get_values() <= _to_tuple(other)

    def __gt__(self, other: Any) -> Any:
        return self._get_values() > _to_tuple(other)

    def __ge__(self, other: Any) -> Any:
        return self._get_values() >= _to_tuple(other)

    def __add__(self, other: Any) -> Any:
        return self._get_values() + _to_tuple(other)


def slice_with_step(items: Any, start: Any, stop: Any, step: Any) -> Any:
    """Return `items[start:stop:step]`, which MicroPython supports only for lists."""
    part = list(items)[start:stop:step]
    if isinstance(items, str):
        return "".join(part)
    return part if isinstance(items, range) else type(_to_tuple(items))(part)


def _to_tuple(value: Any) -> Any:
    return value._get_values() if isinstance(value, Record) else value
