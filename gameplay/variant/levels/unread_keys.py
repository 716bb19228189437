"""Finds the keys of a level that the game does not read.

Metadata such as `id` or `author` is allowed. A key that appears intended to change the game, or
whose value is a list or an object, is an error. Any other key is reported with the result.
"""

from collections.abc import Iterator, Mapping
from functools import lru_cache

from gameplay.common.suggestions import is_spelling_variant, is_typo
from gameplay.core import registry
from gameplay.core.errors import InputError
from gameplay.core.values import Json, format_value, parse_number
from gameplay.design.studio import get_studio

# Keys that `playable` writes, and keys that are valid in both a variant and a level.
_SHARED_KEYS = ("name", "game", "$schema", "fileName", "solution", "difficulty")
_METADATA_KEYS = (
    *("id", "level", "title", "author", "description", "comment", "comments", "note", "notes"),
    "remarks",
    *("tags", "meta", "metadata", "source", "licence", "license", "version", "created", "updated"),
    "fillMask",  # written by the editor
)
# These may contain a list, which describes play and cannot change the board.
_ANNOTATION_KEYS = ("moves", "hints", "stars")
_BACKGROUND_KEY_ALIASES = {
    "imageKey": ("image", "key"),
    "dataUrl": ("url", "src"),
    "opacity": ("alpha",),
}


def find_ignored_key_errors(game: str, level: Json) -> list[str]:
    """Return an error message for each part of `level` that `game` would wrongly ignore.

    This runs no search.
    """
    if sum(candidate.has_level(level) for candidate in registry.list_games()) > 1:
        marker_keys = [key for candidate in registry.list_games() for key in candidate.level_keys]
        present_keys = ", ".join(
            format_value(key) for key in marker_keys if level.get(key) is not None
        )
        return [f"it has the keys of two games ({present_keys}); remove those of one"]
    messages = [
        *_find_variant_key_errors(game, level),
        *_find_misspelled_key_errors(game, level),
        *_find_nested_key_errors(game, level),
        *_find_background_errors(level.get("background")),
        *get_studio(game).find_ignored_keys(level),
    ]
    # The checks above name the likely cause, so they take precedence over the general rule.
    return messages or [
        format_unread_container(key)
        for key, value in _iter_unread_items(game, level)
        if is_container(value) and key not in _ANNOTATION_KEYS
    ]


def find_unread_keys(game: str, level: Json) -> list[str]:
    """Return the keys of `level` that are neither read by `game` nor metadata."""
    return [key for key, _ in _iter_unread_items(game, level)]


def format_unread_keys(keys: list[str]) -> str:
    noun = "key" if len(keys) == 1 else "keys"
    suffix = f" and {len(keys) - 12} more" if len(keys) > 12 else ""
    return f"unread {noun} {', '.join(map(format_value, keys[:12]))}{suffix}"


def format_unread_container(key: str) -> str:
    return (
        f"{format_value(key)} would be ignored, as the game has no such rule; remove it, or move"
        ' it under "meta" if it is a note'
    )


def is_container(value: object) -> bool:
    """Whether `value` is a non-empty list or object."""
    return isinstance(value, list | dict) and bool(value)


@lru_cache(1000)
def is_metadata_key(key: str) -> bool:
    return any(
        is_spelling_variant(key, metadata_key) for metadata_key in (*_SHARED_KEYS, *_METADATA_KEYS)
    )


def _iter_unread_items(game: str, level: Json) -> Iterator[tuple[str, object]]:
    for key in _list_non_shared_keys(level):
        if not (is_metadata_key(key) or resolve_level_key(game, key)):
            yield key, level[key]
    if isinstance(background := level.get("background"), dict):
        for key in _list_non_shared_keys(background):
            if not (is_metadata_key(key) or _resolve_key(key, _BACKGROUND_KEY_ALIASES)):
                yield f"background.{key}", background[key]


@lru_cache(1000)
def resolve_level_key(game: str, raw_key: str) -> str | None:
    """Return the level key of `game` that `raw_key` equals, misspells or aliases, or None."""
    shared_keys = dict.fromkeys(("background", "tutorial", *registry.get_game(game).level_keys), ())
    return _resolve_key(raw_key, {**shared_keys, **get_studio(game).key_aliases})


@lru_cache(1000)
def resolve_variant_key(raw_key: str) -> str | None:
    """Return the variant key that `raw_key` equals or misspells, or None."""
    from gameplay.variant.model import (  # a plain level file needs no pydantic
        LOGO,
        get_variant_model,
    )

    model = get_variant_model()
    nested_keys = [*model().assets.get_field_names(), *model().end_card.get_field_names()]
    # A nested key that is a single word, such as `font`, is as likely to be metadata.
    for key in [
        *model.get_field_names(),
        LOGO.key,
        *(key for key in nested_keys if not key.islower()),
    ]:
        # Short keys allow no typo: a level's `level` is its number, not `levels`.
        if is_spelling_variant(raw_key, key) or (len(key) > 6 and is_typo(raw_key, key)):
            return key
    return None


def is_variant_item(raw_key: str, value: object) -> bool:
    """Whether `raw_key` is a variant's key. A `scene` with no screen in `value` is metadata."""
    key = resolve_variant_key(raw_key)
    if key == "scene":
        return isinstance(value, dict) and ("play" in value or "endCard" in value)
    return key is not None


def is_effective_override(level: Json, raw_key: str, value: object) -> bool:
    """Whether `level` would change if the key that `raw_key` resolves to were set to `value`."""
    game = str(registry.detect_game(level))
    intended_key = resolve_level_key(game, raw_key)
    if intended_key is None or level.get(intended_key) is not None:
        return False
    if intended_key == "background":
        return True
    canonical = get_studio(game).canonicalize
    try:
        return canonical(level | {intended_key: value}) != canonical(level)
    except InputError:
        return False  # either `value` is metadata, or validation will report the error


def _resolve_key(raw_key: str, aliases_by_key: Mapping[str, tuple[str, ...]]) -> str | None:
    if raw_key in aliases_by_key:
        return raw_key
    typo_matches = (key for key in aliases_by_key if is_typo(raw_key, key))
    alias_matches = (
        key
        for key, aliases in aliases_by_key.items()
        if any(is_spelling_variant(raw_key, alias) for alias in aliases)
    )
    return next(typo_matches, None) or next(alias_matches, None)


def _list_non_shared_keys(level: Json) -> list[str]:
    return [key for key, value in level.items() if value is not None and key not in _SHARED_KEYS]


def _find_variant_key_errors(game: str, level: Json) -> Iterator[str]:
    """Yield an error if `level` has keys that take effect only in a variant."""
    unknown_keys = [
        raw_key for raw_key in _list_non_shared_keys(level) if not resolve_level_key(game, raw_key)
    ]
    variant_keys = [
        raw_key
        for raw_key in unknown_keys
        if is_variant_item(raw_key, level[raw_key])
        and resolve_variant_key(raw_key) not in _SHARED_KEYS
    ]
    if level.get("game") == game:  # it resembles a variant, so match more loosely
        variant_keys += [raw_key for raw_key in unknown_keys if resolve_variant_key(raw_key + "Id")]
    if "{" in str(level.get("fileName")):  # without a placeholder, it may be metadata
        variant_keys.append("fileName")
    if _has_other_game_id(game, level):
        variant_keys.insert(0, "game")
    if variant_keys:
        factory_keys = "".join(
            f' or "{factory.key}"' for factory in get_studio(game).level_factories
        )
        yield (
            "this is a level, which would ignore "
            f"{', '.join(map(format_value, dict.fromkeys(variant_keys)))}; "
            f'to make a variant, move the level\'s own keys under "levels"{factory_keys}'
        )


def _has_other_game_id(game: str, level: Json) -> bool:
    return level.get("game") != game and level.get("game") in (*registry.GAME_IDS, "both")


def _find_misspelled_key_errors(game: str, level: Json) -> Iterator[str]:
    for raw_key in _list_non_shared_keys(level):
        intended_key = resolve_level_key(game, raw_key)
        if intended_key and level.get(intended_key) != level[raw_key]:
            yield f"{format_value(raw_key)} would be ignored; did you mean {intended_key!r}?"


def _find_nested_key_errors(game: str, level: Json) -> Iterator[str]:
    """Yield an error for each level key that is inside an unread object of `level`."""
    for outer_key in _list_non_shared_keys(level):
        if isinstance(level[outer_key], dict) and not resolve_level_key(game, outer_key):
            for raw_key, value in level[outer_key].items():
                intended_key = resolve_level_key(game, raw_key)
                # A nested `time` or `rule` is usually metadata, so a single word must match
                # exactly.
                if (intended_key == raw_key or not raw_key.islower()) and is_effective_override(
                    level, raw_key, value
                ):
                    name = format_value(f"{outer_key}.{raw_key}")
                    yield f"{name} would be ignored; put {intended_key!r} in the level itself"


def _find_background_errors(background: object) -> Iterator[str]:
    if not isinstance(background, dict):
        if background:
            actual = format_value(background)
            yield f"background must be an object with imageKey or dataUrl, not {actual}"
        return
    if (raw_opacity := background.get("opacity")) is not None:
        opacity = parse_number(raw_opacity)
        if opacity is None or not 0 <= opacity <= 1:
            actual = format_value(raw_opacity)
            yield f"the background's opacity must be a number from 0 to 1, not {actual}"
    for raw_key in _list_non_shared_keys(background):
        intended_key = _resolve_key(raw_key, _BACKGROUND_KEY_ALIASES)
        if intended_key and background.get(intended_key) != background[raw_key]:
            name = format_value(f"background.{raw_key}")
            yield f"{name} would be ignored; did you mean {intended_key!r}?"
