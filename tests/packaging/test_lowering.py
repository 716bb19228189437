"""Lowered code behaves on MicroPython as its source does on CPython, or is rejected."""

import contextlib
import io
from pathlib import Path

import pytest

from gameplay.packaging.bytecode.compiler import compile_source
from gameplay.packaging.bytecode.syntax import BundlingError
from tests.support.micropython import run_on_micropython

pytestmark = pytest.mark.usefixtures("runtime")

EQUIVALENT_SOURCES = {
    "generics": """
from typing import Any, Generic, NamedTuple, Protocol, TypeVar
S = TypeVar("S", bound=int)
class Holder(Generic[S]):
    def __init__(self, value: S) -> None:
        self.value = value
class Pair(NamedTuple, Generic[S]):
    first: S
    second: int = 2
class Skin(Protocol[S]):
    def draw(self, state: S) -> str: ...
    def twice(self, state: S) -> str:
        return self.draw(state) * 2
class Water(Skin[int], Generic[S]):
    def draw(self, state: int) -> str:
        return str(state)
class Wide(Holder[list[Any]]):
    pass
print(Holder[int](1).value, Pair[int](5).second, Water().twice(4), Wide([1]).value)
""",
    "type parameters and aliases": """
from collections.abc import Callable
from typing import NamedTuple, Protocol
type Row[T] = list[T] | None
class Pair[S: int](NamedTuple):
    first: S
class Skin[S](Protocol):
    def draw(self, state: S) -> Row[S]: ...
class Water[S](Skin[S]):
    def draw(self, state: S) -> Row[S]:
        return [Pair[S](state).first]
def call[**P, R](function: Callable[P, R], *args: P.args) -> R:
    return function(*args)
print(call(Water[int]().draw, 4))
""",
    "except without parentheses": """
try:
    int("x")
except KeyError, ValueError:
    print("caught")
""",
    "a template string": """
x = 1
print(t"a{x}b".strings, t"{x + 1}".values)
""",
    "nested f-string quotes": """
row = {"a": "b", "it's": 1}
print(f"{row["a"]} {f"{row["a"]}!"} {row["it's"]} {"-".join(["x", "y"])}")
""",
    "the else of TYPE_CHECKING": """
from typing import TYPE_CHECKING
if TYPE_CHECKING:
    from nowhere import thing
else:
    thing = 3
print(thing)
""",
    "a function named cast": """
def cast(line, length):
    return line * length
print(cast(2, 3))
""",
    "asserts": """
try:
    assert 1 > 2, "no"
except AssertionError as error:
    print(error)
""",
    "a record as a tuple": """
from typing import NamedTuple
class Point(NamedTuple):
    x: int
    self: int = 2
class Size(NamedTuple):
    width: int
    height: int
point = Point(1)
x, y = point
print(x, y, point[-1], len(point), 2 in point, max(*point), point[::-1], point + (3,))
print(point == (1, 2) == point == Size(1, 2), point != Point(2), {point: 7}[(1, 2)])
print([item.x for item in sorted([Point(3), point, Point(2)])], point <= (1, 2), point > point)
print(isinstance(point, tuple), sorted(point._asdict().items()), point._replace(x=5).x)
try:
    point._replace(typo=1)
except (TypeError, ValueError):
    print("rejected")
""",
    "slices with a step": """
numbers, span = [1, 2, 3, 4], range(9)
print((1, 2, 3)[::-1], "abcé"[1::2], b"abc"[::-1], numbers[3:0:-2], list(span[::4]))
""",
    "types at run time": """
from typing import Final, cast as as_type, final, overload
Row = list[int]
LIMIT: Final = 3
@overload
def same(x: int) -> int: ...
def same(x):
    return x
@final
class Box:
    size: int
print(Row((1, 2)), set[int](), as_type("int", same(LIMIT)), hasattr(Box, "size"))
print([isinstance(item, int | str | None) for item in (1, "a", None, 1.5)])
""",
    "raise from": """
try:
    try:
        int("x")
    except ValueError as error:
        raise KeyError(1) from error
    finally:
        "nothing"
except KeyError:
    print("caught")
""",
    "an import that may fail": """
try:
    import dataclasses
except ImportError:
    pass
print(f"{ {'a': 1.26}['a']:.{1}f} {'b'!r}")
""",
}

# Source -> expected message. The error is on the last line of each source.
REJECTED_SOURCES = {
    "def end():\n    import dataclasses": "no module dataclasses",
    "import typing": "no module typing",
    "import random": "no module random",  # compiled in, but needs JavaScript that the loader omits
    # shipped with MicroPython, but stripped from our build
    "import unittest": "no module unittest",
    "from collections import Counter": "no collections.Counter",
    "import math as m\nm.sin(1)\nm.hypot(3, 4)": "no math.hypot",
    "from . import sibling": "only absolute imports",
    "x = 1\nformat(x)": "no format",
    "x = 1\nif __debug__: x = 2": "no __debug__",
    "def f():\n    'Text.'\nprint(f.__doc__)": "no __doc__",
    "zip([], [], strict=True)": "zip takes no keywords",
    "'a b'.split(maxsplit=1)": "split takes no keywords",
    "class A:\n    def f(self):\n        self.__secret = 1": "private",
    "class A:\n    def __init_subclass__(cls): pass": "does not call __init_subclass__",
    "class A(metaclass=type): pass": "no keywords",
    "from collections.abc import Sequence\nisinstance([], Sequence)": "no Sequence",
    "from typing import NamedTuple\nP = NamedTuple('P', [])": "no NamedTuple",
    "from typing import cast\ndef f(cast): pass": "both imported for types and defined",
    "from typing import TypeAlias\nRow: TypeAlias = list\nRow()": "Row is only a type",
    "type Row = list\nRow()": "Row is only a type",
    "def name[T](x: T):\n    return T": "T is only a type",
    "Move = int | None": "no union",
    "'Text.'\n\nx: int\ndef f(a):\n    'Text.'\n    return [*a, 1]": "cannot compile",
}


@pytest.mark.parametrize("case", EQUIVALENT_SOURCES)
def test_lowering_preserves_output(case):
    with contextlib.redirect_stdout(io.StringIO()) as expected:
        exec(EQUIVALENT_SOURCES[case], {})
    assert run_on_micropython(EQUIVALENT_SOURCES[case]) == expected.getvalue() != ""


@pytest.mark.parametrize("source", REJECTED_SOURCES)
def test_compile_source_rejects_unsupported_code_with_line_number(source):
    line = source.count("\n") + 1
    with pytest.raises(BundlingError, match=f"^sample.py:{line}: .*{REJECTED_SOURCES[source]}"):
        compile_source(source, Path("sample.py"))


def test_lowering_removes_type_only_imports():
    source = """
from typing import TYPE_CHECKING
from gameplay.a import Annotated
from gameplay.b import Called, Named
from gameplay.c import Exported
if TYPE_CHECKING:
    from gameplay.d import Checked
__all__ = ["Exported"]
def f(a: Annotated, b: Named, c: Exported, d: "Checked"):
    return Called()
"""
    expected = {"gameplay.b", "gameplay.b.Called", "gameplay.c", "gameplay.c.Exported"}
    assert set(compile_source(source, Path("a.py")).imports.all) == expected
