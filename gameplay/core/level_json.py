"""Game-independent level JSON: the `background` key, and finding levels in nested data."""

from collections.abc import Callable
from typing import NamedTuple

from gameplay.core.errors import InputError
from gameplay.core.registry import detect_game
from gameplay.core.values import Json, parse_number


class Background(NamedTuple):
    image_key: str | None
    data_url: str | None
    opacity: float


def read_background(raw: object) -> Background | None:
    """Parse a level's `background` value. Return None if it is not an object."""
    if not isinstance(raw, dict):
        return None
    opacity = parse_number(raw.get("opacity"))
    clamped_opacity = 1 if opacity is None else min(1, max(0, opacity))
    return Background(raw.get("imageKey"), raw.get("dataUrl"), clamped_opacity)


MAX_NESTING = 32


def find_levels(
    raw: object, is_level: Callable[[Json], object] = detect_game, depth: int = 0
) -> list[Json]:
    """Return every level object in the JSON value `raw`, in document order."""
    if depth > MAX_NESTING:
        raise InputError(f"it is nested more than {MAX_NESTING} deep")
    if isinstance(raw, dict):
        if is_level(raw):
            return [raw]
        raw = list(raw.values())
    if not isinstance(raw, (list, tuple)):
        return []
    return [level for item in raw for level in find_levels(item, is_level, depth + 1)]
