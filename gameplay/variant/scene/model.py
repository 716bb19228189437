"""The pydantic model of `scene`: each key of a layer with its type, limits and description."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from gameplay.common.suggestions import format_suggestion
from gameplay.core.game import Option
from gameplay.core.values import Json, format_value
from gameplay.variant import field_types
from gameplay.variant.field_types import (
    Boolean,
    FieldType,
    ParseContext,
    StrictModel,
    create_field,
)
from gameplay.variant.localized import create_localized_type
from gameplay.variant.problems import KeyPath
from gameplay.variant.texts import MAX_TEXT_LENGTH, read_text

SCREENS = ("play", "endCard")
ORIENTATIONS = ("portrait", "landscape")
EVENTS = (
    *("start", "idle", "move", "mistake", "complete"),
    *("progress25", "progress50", "progress75", "win", "lose"),
)
ANIMATIONS = ("pulse", "bob", "shake", "spin", "pop", "fade")
FITS = ("contain", "cover", "slice")
MAX_LAYERS = 100  # on each screen
MAX_ID_LENGTH = 40

_COLOR_WITH_ALPHA = re.compile(r"#([0-9a-f]{4}|[0-9a-f]{8})")
_SOUND_PATH = field_types.create_path_type("sound")


def _create_float_type(minimum: Any, maximum: Any) -> FieldType:
    return field_types.create_option_type(
        Option("", None, "", minimum, maximum, value_type="number")
    )


def _create_range_type(value_type: FieldType) -> FieldType:
    """Create the type of a binding's `[from, to]`."""

    def parse(value: Any, context: ParseContext) -> list[float]:
        if not isinstance(value, list) or len(value) != 2:
            raise ValueError(f"must be [from, to], as in [0, 1], not {format_value(value)}")
        return [value_type.parse(item, context) for item in value]

    schema = {"type": "array", "items": value_type.get_json_schema(), "minItems": 2, "maxItems": 2}
    return FieldType(parse, schema)


def _parse_color(value: Any, context: ParseContext) -> str:
    """Return `#rrggbb`, or `#rrggbbaa` for a colour with an alpha channel."""
    if match := _COLOR_WITH_ALPHA.fullmatch(str(value).strip().lower()):
        return "#" + "".join(digit * (8 // len(match[1])) for digit in match[1])
    return str(field_types.COLOR.parse(value, context))


def _parse_sound(value: Any, context: ParseContext) -> Path | str:
    """Return the path of a file or, if `value` has no extension, a built-in sound's name."""
    if not isinstance(value, str) or not value or "." in value:
        return Path(_SOUND_PATH.parse(value, context))
    names = [name for name in field_types.SOUND_NAMES if name != "music"]
    if value not in names:
        hint = format_suggestion(value, names)
        raise ValueError(f"must be a file or a built-in sound, not {format_value(value)}{hint}")
    return value


def _validate_event_names(value: Any) -> Any:
    for name in value if isinstance(value, dict) else ():
        if name not in EVENTS:
            raise ValueError(f"has no event {format_value(name)}{format_suggestion(name, EVENTS)}")
    return field_types.drop_nulls(value)


def _validate_layer_ids(value: Any) -> Any:
    layers = field_types.drop_nulls(value)
    if not isinstance(layers, dict):
        return layers
    if len(layers) > MAX_LAYERS:
        raise ValueError(f"has {len(layers):,} layers, past the limit of {MAX_LAYERS}")
    for layer_id in layers:
        if not (layer_id.strip() and layer_id.isprintable() and len(layer_id) <= MAX_ID_LENGTH):
            raise ValueError(
                f"has the id {format_value(layer_id)}; an id has 1 to {MAX_ID_LENGTH} printable"
                " characters"
            )
    return layers


_POSITION, _FRACTION = _create_float_type(-1, 2), _create_float_type(0, 1)
_TEXT = FieldType(
    lambda value, _: read_text(None, value), {"type": "string", "maxLength": MAX_TEXT_LENGTH}
)

# Not `type` statements, which the schema would refer to by name.
Position = Annotated[float, _POSITION]
Extent = Annotated[float, _create_float_type(0.001, 3)]
PositionRange = Annotated[list[float], _create_range_type(_POSITION)]
FractionRange = Annotated[list[float], _create_range_type(_FRACTION)]


class Appearance(StrictModel):
    """The keys that an event can change."""

    x: Position | None = create_field(None, "The centre, as a fraction of the safe area's width.")
    y: Position | None = create_field(None, "The centre, as a fraction of the safe area's height.")
    width: Extent | None = create_field(None, "As a fraction of the safe area's width.")
    height: Extent | None = create_field(None, "As a fraction of the safe area's height.")
    image: Annotated[Any, create_localized_type(field_types.IMAGE_PATH)] = create_field(
        None, "A file, or files by language. An animated GIF, WebP or PNG plays."
    )
    text: Annotated[Any, create_localized_type(_TEXT)] = create_field(
        None, "A string, or strings by language."
    )
    color: Annotated[str, FieldType(_parse_color, field_types.COLOR.schema)] | None = create_field(
        None, "The colour of the text or the shape. #rrggbbaa is translucent."
    )
    opacity: Annotated[float, _FRACTION] | None = create_field(None, "0 is transparent.")
    angle: Annotated[float, _create_float_type(-360, 360)] | None = create_field(
        None, "Degrees, clockwise."
    )
    visible: Boolean | None = create_field(None, "False hides the layer.")
    fit: Annotated[str, field_types.create_choice_type(FITS)] | None = create_field(
        None, "How the image fills the layer. With slice, only its middle stretches."
    )
    z: Annotated[float, _create_float_type(-100, 100)] | None = create_field(
        None, "The stacking order. The board is 0, and a custom layer is 1 by default."
    )
    animation: Annotated[str, field_types.create_choice_type(ANIMATIONS)] | None = create_field(
        None, "A built-in motion."
    )


class Reaction(Appearance):
    """What one event changes."""

    sound: Annotated[Any, FieldType(_parse_sound, _SOUND_PATH.schema)] = create_field(
        None, "A file, or the name of a built-in sound."
    )
    seconds: Annotated[float, _create_float_type(0.05, 60)] | None = create_field(
        None, "The keys change back after this time. By default they last until the board restarts."
    )


class Binding(StrictModel):
    """The `[from, to]` of each key that follows one signal."""

    x: PositionRange | None = create_field(None, "The centre's x.")
    y: PositionRange | None = create_field(None, "The centre's y.")
    scale: Annotated[list[float], _create_range_type(_create_float_type(0, 4))] | None = (
        create_field(None, "A factor of the layer's size.")
    )
    opacity: FractionRange | None = create_field(None, "0 is transparent.")
    fill: FractionRange | None = create_field(None, "The fraction shown, from the bottom up.")


class Bindings(StrictModel):
    progress: Binding | None = create_field(None, "The solved fraction of the board.")
    time: Binding | None = create_field(
        None, "The spent fraction of the level's clock, or else of endCard.afterSeconds."
    )


class Properties(Appearance):
    """The keys of a layer, for one orientation or for both."""

    on: Annotated[dict[str, Reaction], BeforeValidator(_validate_event_names)] = Field(
        {},
        description="By event, the keys that change.",
        json_schema_extra={"propertyNames": {"enum": list(EVENTS)}},
    )
    bind: Bindings | None = create_field(None, "By signal, the keys that follow it.")


class Layer(Properties):
    portrait: Properties | None = create_field(None, "Keys for an upright screen.")
    landscape: Properties | None = create_field(None, "Keys for a wide screen.")


Screen = Annotated[dict[str, Layer], BeforeValidator(_validate_layer_ids)]


class Scene(StrictModel):
    play: Screen = create_field({}, "The play screen's layers, by id.")
    end_card: Screen = create_field({}, "The end card's layers, by id.")

    def iter_values(self, *keys: str) -> Iterator[tuple[KeyPath, Any]]:
        """Yield the key path and value of each of `keys`, such as `image`, at any depth."""
        for screen in SCREENS:
            for layer_id, layer in self[screen].items():
                for key_path, value in iter_keys(
                    get_explicit_keys(layer), ("scene", screen, layer_id)
                ):
                    if key_path[-1] in keys:
                        yield key_path, value


def get_explicit_keys(value: Any) -> Any:
    """Convert the models in `value` to dicts of only the keys that the variant gave."""
    if isinstance(value, StrictModel):
        value = {key: item for key, item in value if key in value.model_fields_set}
    if type(value) is dict:
        return {key: get_explicit_keys(item) for key, item in value.items()}
    return value


def iter_keys(keys: Json, key_path: KeyPath = ()) -> Iterator[tuple[KeyPath, Any]]:
    """Yield the key path and value of each leaf of `keys`. A `Localized` is a leaf."""
    for key, value in keys.items():
        if type(value) is dict:
            yield from iter_keys(value, (*key_path, key))
        else:
            yield (*key_path, key), value


def resolve_orientations(layer: Layer, is_built_in: bool) -> dict[str, Json]:
    """Return the given keys of `layer` for each orientation, merged over its common keys.

    A custom layer with keys for only one orientation uses them for both.
    """
    common = get_explicit_keys(layer)
    portrait, landscape = (common.pop(orientation, {}) for orientation in ORIENTATIONS)
    if not is_built_in:
        portrait, landscape = portrait or landscape, landscape or portrait
    return {"portrait": _merge_keys(common, portrait), "landscape": _merge_keys(common, landscape)}


def _merge_keys(base: Json, override: Json) -> Json:
    return base | {
        key: _merge_keys(base.get(key, {}), value) if type(value) is dict else value
        for key, value in override.items()
    }
