"""What `config` and `tube_keys` share: the types and limits of a tube, and value readers."""

from typing import NamedTuple

from gameplay.core.colors import parse_piece_color
from gameplay.core.errors import InputError
from gameplay.core.values import Json, format_value

type Ball = int | str  # a raw colour value, as written in the level
type Tubes = tuple[tuple[Ball, ...], ...]

MAX_CAPACITY = 32
MAX_TUBES = 100


class TubeSpec(NamedTuple):
    """A tube's own keys. A colour is an index into `State.colors`."""

    capacity: int
    is_buffer: bool = False
    only_color: int | None = None
    is_receive_only: bool = False
    lock_count: int = 0  # the complete tubes that unlock it
    lock_color: int | None = None  # the colour of a complete tube that unlocks it
    hidden_count: int = 0
    position: tuple[float, float] | None = None


def get_color_key(ball: Ball) -> str:
    """Return the canonical form of `ball`: `#rrggbb`, or `label NAME` if it is not a colour."""
    return parse_piece_color(ball) or "label " + _normalize_unicode(str(ball).strip().lower())


def read_choice(raw: Json, key: str, choices: tuple[str, str]) -> str:
    """Return which of `choices` is at `key`, ignoring case. The default is `choices[0]`."""
    choice = choices[0] if raw.get(key) is None else str(raw[key]).strip().lower()
    if choice not in choices:
        raise InputError(
            f"{key} must be {choices[0]} or {choices[1]}, not {format_value(raw[key])}"
        )
    return choice


def _normalize_unicode(label: str) -> str:
    """Return `label` in NFC, so that precomposed and combining accents compare equal."""
    try:
        from unicodedata import normalize
    except ImportError:  # MicroPython: the build has already normalized the labels
        return label
    return normalize("NFC", label)
