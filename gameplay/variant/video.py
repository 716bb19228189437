"""The model of a variant's `video` key, which only `record` reads."""

from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from gameplay.core.values import format_value, parse_number
from gameplay.variant import field_types
from gameplay.variant.field_types import FieldType, ParseContext, StrictModel, create_field
from gameplay.variant.localized import Localized, create_localized_type

PLAY_MODES = ("win", "fail", "near-miss", "fail-then-win")
DEFAULT_SECONDS, MIN_SECONDS, MAX_SECONDS = 15, 6, 120
MAX_MOVES = 1000
_MAX_CAPTIONS, _MAX_CAPTION_LENGTH = 60, 120
_MIN_SPEED, _MAX_SPEED = 0.25, 100

_Time = Annotated[float, field_types.create_number_type(0, MAX_SECONDS, is_integer=False)]


def _parse_caption_text(value: Any, context: ParseContext) -> str:
    text: str = field_types.TEXT.parse(value, context)
    if not text.strip() or len(text) > _MAX_CAPTION_LENGTH:
        raise ValueError(f"must have 1 to {_MAX_CAPTION_LENGTH} characters")
    return text


_CAPTION_TEXT = FieldType(_parse_caption_text, {"type": "string", "maxLength": _MAX_CAPTION_LENGTH})


class Caption(StrictModel):
    text: Annotated[Localized[str], create_localized_type(_CAPTION_TEXT)] = Field(
        description="A text, or texts by language."
    )
    start: _Time = Field(description="Seconds from the start of the video.")
    end: _Time = Field(description="Seconds from the start of the video.")

    @model_validator(mode="after")
    def _validate_times(self) -> Self:
        if self.end <= self.start:
            raise ValueError(f"must end after its start, {self.start:g}, not at {self.end:g}")
        return self


def _require_caption_list(value: Any) -> list[Any]:
    if not isinstance(value, list):
        raise ValueError(f"must be a list of captions, not {format_value(value)}")
    if len(value) > _MAX_CAPTIONS:
        raise ValueError(f"can have at most {_MAX_CAPTIONS} captions, not {len(value):,}")
    return value


def _validate_no_overlap(captions: tuple[Caption, ...]) -> tuple[Caption, ...]:
    for first, second in pairwise(sorted(captions, key=lambda caption: caption.start)):
        if second.start < first.end:
            raise ValueError(
                f"overlap: one starts at {second.start:g} s, before another ends at {first.end:g} s"
            )
    return captions


def _parse_speed(value: Any, _: ParseContext) -> tuple[float, float]:
    """Parse `[first, last]`, or one number for a constant speed."""
    raw_speeds = value if isinstance(value, list) else [value, value]
    speeds = [parse_number(raw_speed) or 0 for raw_speed in raw_speeds]
    if len(speeds) != 2 or not all(_MIN_SPEED <= speed <= _MAX_SPEED for speed in speeds):
        raise ValueError(
            f"must be [first, last], each from {_MIN_SPEED} to {_MAX_SPEED}, "
            f"not {format_value(value)}"
        )
    return speeds[0], speeds[1]


def _parse_moves(value: Any, _: ParseContext) -> tuple[Any, ...]:
    """The moves stay raw, since their format and legality depend on the level."""
    if not isinstance(value, list) or not 0 < len(value) <= MAX_MOVES:
        raise ValueError(f"must be a list of 1 to {MAX_MOVES:,} moves, not {format_value(value)}")
    return tuple(value)


_SPEED_SCHEMA = {"type": "number", "minimum": _MIN_SPEED, "maximum": _MAX_SPEED}
_SPEED = FieldType(
    _parse_speed,
    _SPEED_SCHEMA
    | {"type": ["array", "number"], "items": _SPEED_SCHEMA, "minItems": 2, "maxItems": 2}
    | {"x-kind": "range"},
)
_MOVES = FieldType(
    _parse_moves, {"type": "array", "minItems": 1, "maxItems": MAX_MOVES, "x-kind": "moves"}
)


class Video(StrictModel):
    play: Annotated[str | None, field_types.create_choice_type(PLAY_MODES)] = create_field(
        None, "How the board ends. Without it, a win, or as your own moves end."
    )
    seconds: Annotated[
        float, field_types.create_number_type(MIN_SECONDS, MAX_SECONDS, is_integer=False)
    ] = create_field(DEFAULT_SECONDS, "The length, with the end card.")
    moves: Annotated[tuple[Any, ...], _MOVES] = create_field(
        (), "Your own moves on the first level, which may lose."
    )
    speed: Annotated[tuple[float, float] | None, _SPEED] = create_field(
        None, "The first and the last pace, where 1 is a person's. Without it, the board just fits."
    )
    safe_zone: Annotated[str | None, field_types.create_choice_type(["social", "none"])] = (
        create_field(None, "With social, the default at 9:16, nothing lies under a feed's buttons.")
    )
    voice_over: Annotated[
        Localized[Path] | None, create_localized_type(field_types.create_path_type("sound"))
    ] = create_field(None, "Plays from the start. The music ducks under it.")
    captions: Annotated[
        tuple[Caption, ...],
        BeforeValidator(_require_caption_list),
        AfterValidator(_validate_no_overlap),
        Field(json_schema_extra={"x-kind": "captions", "maxItems": _MAX_CAPTIONS}),
    ] = create_field((), "Timed texts, each shown in place of the headline.")
