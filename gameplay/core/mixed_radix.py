"""Mixed-radix coding of small integers as base-64 text. Each digit costs log2(base) bits."""

# The coder state stays below 2**30 for any base up to 2**17, so MicroPython never allocates for it.
_RADIX = 64
_MIN_STATE = 64
_COUNT_BASE = 16
_ALPHABET = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz-_"


def encode_digits(digits: list[tuple[int, int]]) -> str:
    """Encode `(digit, base)` pairs as text, which `MixedRadixDecoder` reads in the same order."""
    state, character_indices = _MIN_STATE, []
    for digit, base in reversed(digits):
        if not 0 <= digit < base:
            raise ValueError(f"digit must be from 0 to {base - 1}, not {digit}")
        state = state * base + digit
        while state >= _MIN_STATE * _RADIX:
            state, character_index = divmod(state, _RADIX)
            character_indices.append(character_index)
    character_indices += [state % _RADIX, state // _RADIX]
    return "".join([_ALPHABET[character_index] for character_index in reversed(character_indices)])


def convert_count_to_digits(number: int) -> list[tuple[int, int]]:
    """Return variable-length `(digit, base)` pairs for an unbounded, usually small `number`."""
    quotient, low_digit = divmod(number, _COUNT_BASE)
    return [(low_digit, _COUNT_BASE)] + (
        [(1, 2)] + convert_count_to_digits(quotient) if quotient else [(0, 2)]
    )


class MixedRadixDecoder:
    """Decodes the output of `encode_digits`. The caller supplies each digit's base."""

    def __init__(self, text: str) -> None:
        self._characters = iter(text)
        self._state = 0

    def read_digit(self, base: int) -> int:
        """Consume and return the next digit, from 0 to `base - 1`."""
        state = self._state
        while state < _MIN_STATE * base:
            state = state * _RADIX + _ALPHABET.find(next(self._characters))
        self._state = state // base
        return state % base

    def read_count(self) -> int:
        """Consume and return the next number that `convert_count_to_digits` encoded."""
        low_digit = self.read_digit(_COUNT_BASE)
        return low_digit + _COUNT_BASE * self.read_count() if self.read_digit(2) else low_digit
