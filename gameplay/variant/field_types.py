"""Field types of the variant model. Each has a parser and a JSON Schema.

Booleans, numbers and choices take both from an `Option`.

A schema's `x-kind` selects the editor control: `color`, `link`, `levels`, `texts`, `matrix`,
`scene`, or for a file `picture`, `sound`, `font` or `path`.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel
from pydantic_core import CoreSchema, core_schema

from gameplay.assets import ASSETS
from gameplay.common.suggestions import format_suggestion
from gameplay.core.colors import parse_color
from gameplay.core.errors import InputError
from gameplay.core.game import Option
from gameplay.core.values import Json, format_value
from gameplay.design.options import create_schema, describe_values, get_value_type, parse_value
from gameplay.variant.paths import resolve_path
from gameplay.variant.texts import MAX_TEXT_LENGTH

SOUND_NAMES = sorted(file.stem for file in (ASSETS / "sounds").glob("*.ogg"))
_STORE_SCHEMES = ("https", "http", "market", "itms-apps")


@dataclass
class ParseContext:
    """The context in which a variant's keys are validated."""

    directory: Path = Path()
    files: list[Path] = field(default_factory=list)  # every file that a key references
    messages: list[str] = field(default_factory=list)  # how those files were interpreted

    def resolve_file(self, name: str) -> Path:
        """Return the path of `name` relative to `directory`, and record it in `files`."""
        self.files.append(resolve_path(self.directory, name))
        return self.files[-1]


@dataclass(frozen=True, eq=False)
class FieldType:
    """A pydantic annotation. `parse` raises `ValueError`, whose text follows the key in errors."""

    parse: Callable[[Any, ParseContext], Any]
    schema: Json | Callable[[], Json]

    def __get_pydantic_core_schema__(self, *_: object) -> CoreSchema:
        return core_schema.with_info_plain_validator_function(
            lambda value, info: self.parse(value, info.context or ParseContext())
        )

    def __get_pydantic_json_schema__(self, *_: object) -> Json:
        return self.get_json_schema()

    def get_json_schema(self) -> Json:
        return self.schema() if callable(self.schema) else dict(self.schema)


class StrictModel(BaseModel):
    """A model that rejects unknown keys and treats null as absent."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, defer_build=True, alias_generator=to_camel
    )

    @model_validator(mode="before")
    @classmethod
    def _drop_null_fields(cls, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        field_names = cls.get_field_names()
        return {
            key: item for key, item in value.items() if item is not None or key not in field_names
        }

    @classmethod
    @cache
    def get_field_names(cls) -> dict[str, str]:
        """Map each JSON key to its field name."""
        return {
            field_info.alias or to_camel(name): name
            for name, field_info in cls.model_fields.items()
        }

    def __getitem__(self, key: str) -> Any:
        """Return a field's value by its JSON key, as is needed for game-specific keys."""
        return getattr(self, self.get_field_names()[key])


def create_field(default: Any, description: str, alias: str | None = None) -> Any:
    """Declare a `StrictModel` field. Its JSON key is `alias`, or else its name in camel case."""
    return Field(default, description=description, alias=alias)


def _create_converted_type(convert: Callable[[Any], Any], expected: str, schema: Json) -> FieldType:
    """Create a type from `convert`, which returns None for a value that is not `expected`."""

    def parse(value: Any, _: ParseContext) -> Any:
        converted = convert(value)
        if converted is None:
            raise ValueError(f"must be {expected}, not {format_value(value)}")
        return converted

    return FieldType(parse, schema)


def create_option_type(option: Option) -> FieldType:
    """Adapt the parser and schema of `option` to pydantic, which supplies the key in errors."""

    def parse(value: Any, _: ParseContext) -> Any:
        try:
            return parse_value(option, value)
        except InputError:
            if get_value_type(option) == "choice":
                hint = format_suggestion(str(value).strip().lower(), option.choices)
                raise ValueError(f"cannot be {format_value(value)}{hint}") from None
            raise ValueError(
                f"must be {describe_values(option)}, not {format_value(value)}"
            ) from None

    return FieldType(parse, create_schema(option))


def create_number_type(minimum: int, maximum: int, is_integer: bool = True) -> FieldType:
    return create_option_type(
        Option("", None, "", minimum, maximum, value_type="" if is_integer else "number")
    )


def create_choice_type(names: Iterable[str]) -> FieldType:
    return create_option_type(Option("", None, "", choices=tuple(dict.fromkeys(names))))


def create_path_type(kind: str) -> FieldType:
    """Create a type for a file path, whose schema has `kind` as its `x-kind`."""

    def parse(value: Any, context: ParseContext) -> Path:
        if not value or not isinstance(value, str):
            raise ValueError(f"must be a file's path, not {format_value(value)}")
        return context.resolve_file(value)

    return FieldType(parse, {"type": "string", "x-kind": kind})


def create_list_type(item_type: FieldType) -> FieldType:
    """Create a list type that parses to a tuple. A single value is treated as a one-item list."""

    def parse(value: Any, context: ParseContext) -> tuple[Any, ...]:
        items = value if isinstance(value, list) else [value]
        return tuple(item_type.parse(item, context) for item in items if item is not None)

    item_schema = item_type.get_json_schema()
    return FieldType(parse, {"anyOf": [item_schema, {"type": "array", "items": item_schema}]})


def create_raw_type(schema: Json) -> FieldType:
    """Create a type that passes its value through unchanged, for another module to parse."""
    return FieldType(lambda value, _: value, schema)


def drop_nulls(value: Any) -> Any:
    """Remove the null entries of `value` if it is a dict. For use as a `BeforeValidator`."""
    return (
        {key: item for key, item in value.items() if item is not None}
        if isinstance(value, dict)
        else value
    )


def _parse_text(value: Any) -> str | None:
    text = str(value) if type(value) in (str, int) else None
    return text if text is not None and len(text) <= MAX_TEXT_LENGTH else None


def _parse_store_url(value: Any) -> str | None:
    url = value.strip() if isinstance(value, str) else ""
    try:
        parts = urlsplit(url)
    except ValueError:
        return None
    return url if parts.scheme in _STORE_SCHEMES and parts.netloc and url.isprintable() else None


def _parse_web_url(value: Any) -> str | None:
    url = _parse_store_url(value)
    return url if url and urlsplit(url).scheme in ("https", "http") else None


TEXT = _create_converted_type(
    _parse_text,
    f"text of at most {MAX_TEXT_LENGTH} characters",
    {"type": "string", "maxLength": MAX_TEXT_LENGTH},
)
COLOR = _create_converted_type(
    parse_color, 'a colour such as "#2b6cb0"', {"type": ["integer", "string"], "x-kind": "color"}
)
STORE_URL = _create_converted_type(
    _parse_store_url,
    "a link that starts with https://, market:// or itms-apps://",
    {"type": "string", "pattern": f"^({'|'.join(_STORE_SCHEMES)})://", "x-kind": "link"},
)
WEB_URL = _create_converted_type(
    _parse_web_url,
    "an address that starts with https://",
    {"type": "string", "pattern": "^https?://"},
)
IMAGE_PATH = create_path_type("picture")

# Not `type` statements, which the schema would refer to by name.
Text = Annotated[str, TEXT]
Boolean = Annotated[bool, create_option_type(Option("", False, ""))]
Color = Annotated[str, COLOR]
StoreUrl = Annotated[str, STORE_URL]
ImagePath = Annotated[Path, IMAGE_PATH]
SoundPath = Annotated[Path, create_path_type("sound")]
