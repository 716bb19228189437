"""The same source must give the same games on CPython and on the page's MicroPython."""

import pytest

from tests.support.micropython import run_on_micropython

LOWERED = '''
from typing import NamedTuple, Protocol, cast

type Pair = tuple[int, int]


class Shape(Protocol):
    def area(self) -> int:
        """Only for the type checker."""


class Size(NamedTuple):
    """A record."""

    width: int
    height: int = 2

    @property
    def area(self) -> int:
        return self.width * self.height


class Empty:
    name: str


def caught() -> str:
    try:
        raise KeyError("x")
    except KeyError:
        return "caught"


size: Size = cast(Size, Size(3))
print(size.area, size._replace(height=5).area, size == Size(height=2, width=3), size != Size(4))
print(size == None, caught())
'''


@pytest.mark.parametrize("invokers", ["wasm", "js"])
def test_lowered_code_matches_cpython(invokers, capsys):
    exec(LOWERED, {})
    assert run_on_micropython(LOWERED, invokers) == capsys.readouterr().out != ""
