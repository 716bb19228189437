"""The options of a recording, which override each variant's `video` keys."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from gameplay.common.reporting import create_parameter_error
from gameplay.core.values import parse_number
from gameplay.variant.texts import parse_language_tag
from gameplay.variant.video import MAX_SECONDS, MIN_SECONDS, PLAY_MODES

APP_STORE = "app-store"
PRESETS = (APP_STORE,)
DEFAULT_SIZE = (1080, 1920)
_APP_STORE_SIZE = (886, 1920)  # of a preview for current iPhones
_MIN_SIDE, _MAX_SIDE = 128, 3840  # pixels


class VideoOptions(NamedTuple):
    """An empty field selects the variant's value, or else the default."""

    play_mode: str | None = None
    seconds: float | None = None
    sizes: Sequence[tuple[int, int]] = ()
    languages: Sequence[str] = ()
    preset: str | None = None

    def validate(self) -> None:
        for size in self.sizes:
            _validate_size(size)
        if self.seconds is not None:
            _validate_seconds(self.seconds)
        for name, value, choices in (
            ("play", self.play_mode, PLAY_MODES),
            ("preset", self.preset, PRESETS),
        ):
            if value not in (None, *choices):
                raise create_parameter_error(name, f"must be one of {', '.join(choices)}")

    def list_sizes(self) -> list[tuple[int, int]]:
        default_size = _APP_STORE_SIZE if self.preset == APP_STORE else DEFAULT_SIZE
        return list(dict.fromkeys(self.sizes)) or [default_size]

    def list_languages(self) -> Sequence[str | None]:
        """Return the distinct standard tags, or None alone for each variant's own language."""
        return list(dict.fromkeys(map(parse_language_tag, self.languages))) or [None]


def parse_size(text: str) -> tuple[int, int]:
    """Parse `WxH`. Raises `InputError` unless it is a supported size."""
    match = re.fullmatch(r"\s*([0-9]{1,5})\s*[x×]\s*([0-9]{1,5})\s*", text.lower())
    return _validate_size((int(match[1]), int(match[2])) if match else None)


def parse_seconds(text: str) -> float:
    """Parse a duration in seconds. Raises `InputError` unless it is in the supported range."""
    return _validate_seconds(parse_number(text))


def _validate_size(size: tuple[int, int] | None) -> tuple[int, int]:
    if size is None or not all(_MIN_SIDE <= side <= _MAX_SIDE and side % 2 == 0 for side in size):
        raise create_parameter_error(
            "size",
            f"must be two even numbers from {_MIN_SIDE} to {_MAX_SIDE}, such as 1080x1920 (9:16), "
            "1080x1080 (1:1), 1080x1350 (4:5) or 1920x1080 (16:9)",
        )
    if max(size) > 3 * min(size):
        raise create_parameter_error("size", "must have one side at most three times the other")
    return size


def _validate_seconds(seconds: float | None) -> float:
    if seconds is None or not MIN_SECONDS <= seconds <= MAX_SECONDS:
        requirement = f"must be a number from {MIN_SECONDS} to {MAX_SECONDS}"
        raise create_parameter_error("seconds", requirement)
    return seconds
