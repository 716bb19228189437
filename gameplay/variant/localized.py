"""Field types for a value that is given once, or by language as in `{"en": ..., "ja": ...}`."""

from typing import Any

from gameplay.core.errors import InputError
from gameplay.core.values import format_value
from gameplay.i18n.language_tags import find_matching_tag
from gameplay.variant.field_types import FieldType, ParseContext, drop_nulls
from gameplay.variant.texts import MAX_LANGUAGES, parse_language_tag


class Localized[Value](dict[str, Value]):
    """Values by standard language tag; never empty. A value with no language is under `en`."""

    @property
    def default(self) -> Value:
        """The value for a language that has none: the English one, or else the first."""
        return self["en"] if "en" in self else next(iter(self.values()))

    def get_value(self, tag: str) -> Value:
        """Return the value for the available form of `tag`'s language, or else `default`."""
        return self.get(find_matching_tag(tag, list(self)) or "", self.default)


def create_localized_type(value_type: FieldType) -> FieldType:
    """Create a type that parses one `value_type`, or an object of them, to a `Localized`."""

    def parse(value: Any, context: ParseContext) -> Localized[Any]:
        if not isinstance(value, dict):
            return Localized(en=value_type.parse(value, context))
        raw_values = drop_nulls(value)
        if not 1 <= len(raw_values) <= MAX_LANGUAGES:
            raise ValueError(f"must have 1 to {MAX_LANGUAGES} languages, not {len(raw_values):,}")
        localized: Localized[Any] = Localized()
        for raw_tag, raw_value in raw_values.items():
            tag = parse_language_tag(raw_tag)
            if tag in localized:
                raise ValueError(f"has the language {tag} twice")
            try:
                localized[tag] = value_type.parse(raw_value, context)
            except InputError:
                raise
            except ValueError as error:
                raise ValueError(f"in {format_value(raw_tag)} {error}") from None
        return localized

    value_schema = value_type.get_json_schema()
    by_language = {
        "type": "object",
        "additionalProperties": value_schema | {"type": ["string", "null"]},
    }
    return FieldType(parse, {"anyOf": [value_schema, by_language]})
