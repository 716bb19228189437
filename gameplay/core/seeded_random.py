"""A seeded random number generator whose output is identical on every interpreter."""

from typing import Any

_MASK = 0xFFFFFFFF


class SeededRandom:
    """A counter-based generator. Hashing the counter makes adjacent seeds uncorrelated."""

    def __init__(self, seed: int) -> None:
        self._counter = _hash_integer((seed & _MASK) ^ _hash_integer((seed >> 32) & _MASK))

    def randrange(self, stop: int) -> int:
        """Return an integer from 0 to `stop - 1`."""
        self._counter = (self._counter + 0x9E3779B9) & _MASK
        return _hash_integer(self._counter) * stop >> 32

    def shuffle(self, items: list[Any]) -> None:
        """Shuffle `items` in place (Fisher-Yates)."""
        for index in range(len(items) - 1, 0, -1):
            swap_index = self.randrange(index + 1)
            items[index], items[swap_index] = items[swap_index], items[index]


def _hash_integer(value: int) -> int:
    value = (value ^ value >> 16) * 0x21F0AAAD & _MASK
    value = (value ^ value >> 15) * 0x735A2D97 & _MASK
    return value ^ value >> 15
