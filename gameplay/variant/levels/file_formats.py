"""Level file formats: a single level, a list, a pack or a Cocos Creator export."""

import re
from collections.abc import Iterator
from typing import Any

from gameplay.core import registry
from gameplay.core.errors import InputError
from gameplay.core.level_json import find_levels
from gameplay.core.values import Json, format_value
from gameplay.variant.levels.unread_keys import (
    format_unread_container,
    is_container,
    is_effective_override,
    is_metadata_key,
    is_variant_item,
    resolve_level_key,
)

MAX_LEVELS = 10_000
_KEYS_SHARED_WITH_PACKS = ("levels", "name", "game", "$schema")
# A pack's key is metadata if it is in `_METADATA_KEYS` or has a word matching `_METADATA_WORD`.
_METADATA_KEYS = (
    "id",
    "count",
    "levelcount",
    "numlevels",
    "total",
    "totallevels",
    "title",
    "difficulty",
)
_METADATA_WORD = re.compile(
    "authors?|category|chapter|comments?|copyright|created|creator|date|description|exported|format"
    "|generated|generator|licen[cs]e|meta|metadata|modified|notes?|pack|revision|schema|source|tags"
    "|updated|version|world"
)


def describe_level_keys() -> str:
    """Return a hint that lists the keys that identify each game's levels."""
    descriptions = [
        f"{game} has {' or '.join(registry.get_game(game).level_keys)}"
        for game in registry.GAME_IDS
    ]
    return "a level of " + ", and one of ".join(descriptions)


def is_level_file(raw: Any) -> bool:
    """Whether `raw` is the content of a level file, as opposed to a variant."""
    if not isinstance(raw, dict) or registry.detect_game(raw) or _is_cocos_export(raw):
        return True
    other_keys = [key for key in raw if key not in _KEYS_SHARED_WITH_PACKS]
    if (
        not other_keys
        or not find_levels(raw)
        or any(is_variant_item(key, raw[key]) for key in other_keys)
    ):
        return False
    if "levels" not in raw:
        return "game" not in raw
    # An unknown key next to `levels` implies a misspelled variant key, unless it is pack metadata.
    non_metadata_keys = [key for key in other_keys if not _is_pack_metadata_key(key)]
    return non_metadata_keys != other_keys and all(map(is_level_key, non_metadata_keys))


def _is_pack_metadata_key(key: str) -> bool:
    words = [word.lower() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+", key)]
    return "".join(words) in _METADATA_KEYS or any(map(_METADATA_WORD.fullmatch, words))


def is_level_key(raw_key: str) -> bool:
    """Whether `raw_key` is any game's level key, or a misspelling or alias of one."""
    return any(resolve_level_key(game, raw_key) for game in registry.GAME_IDS)


def extract_levels(raw: Any) -> list[Json]:
    """Return the levels in `raw`. Raises `InputError` if it has none, or a non-level among them."""
    levels = find_levels(raw)
    if len(levels) > MAX_LEVELS:
        raise InputError(f"there are more levels than the limit of {MAX_LEVELS:,}")
    if not levels:
        raise _create_no_level_error(raw)
    return list(_iter_levels(raw))


def _iter_levels(raw: Any) -> Iterator[Json]:
    if _is_cocos_export(raw):
        yield from find_levels(raw)
    elif isinstance(raw, list):
        yield from _iter_list_levels(raw)
    elif registry.detect_game(raw):
        yield raw
    else:
        yield from _iter_pack_levels(raw)


def _iter_list_levels(items: list[Any]) -> Iterator[Json]:
    for item in items:
        if find_levels(item):
            yield from _iter_levels(item)
        elif isinstance(item, str) and item.lower().endswith(".json"):
            raise InputError(
                f"{format_value(item)} is a path, which only a variant's own levels may have"
            )
        elif item != [] and isinstance(item, (dict, list)) and not _is_cocos_export(item):
            raise _create_no_level_error(item)


def _iter_numbered_levels(pack: Json) -> Iterator[Json]:
    """Yield the levels under the numeric keys of `pack`, in numeric rather than text order.

    An unnamed level takes its key as its `name`.
    """
    for number in sorted(filter(str.isdecimal, pack), key=float):
        levels = list(_iter_list_levels([pack[number]]))
        if pack[number] and not levels:
            raise _create_no_level_error(pack[number])
        if len(levels) == 1 and levels[0].get("name") is None:
            levels = [levels[0] | {"name": number}]
        yield from levels


def _iter_pack_levels(pack: Json) -> Iterator[Json]:
    """Yield the levels in `pack`. Raises `InputError` if another key would be wrongly ignored."""
    level_keys = [key for key, value in pack.items() if find_levels(value)]
    if all(key.isdecimal() for key in level_keys):
        levels = list(_iter_numbered_levels(pack))
    else:
        levels = [level for key in level_keys for level in _iter_levels(pack[key])]
    numbered_prefixes = {_get_numbered_key_prefix(key) for key in level_keys} - {None}
    # The other keys of `{"id": 1, "board": LEVEL}` describe that level.
    is_level_wrapper = (
        len(level_keys) == 1 and pack[level_keys[0]] is levels[0] and "levels" not in pack
    )
    for other_key in sorted(pack.keys() - level_keys):
        value = pack[other_key]
        is_numbered_sibling = (
            isinstance(value, dict) and _get_numbered_key_prefix(other_key) in numbered_prefixes
        )
        if is_numbered_sibling or _has_misspelled_board_key(value):
            raise _create_no_level_error(value)
        is_game_key = value is not None and is_level_key(other_key)
        if is_game_key and any(is_effective_override(level, other_key, value) for level in levels):
            raise InputError(
                f"{format_value(other_key)} would be ignored here; put it in each level"
            )
        if (
            is_level_wrapper
            and is_container(value)
            and not (is_metadata_key(other_key) or _is_pack_metadata_key(other_key))
        ):
            raise InputError(format_unread_container(other_key))
    yield from levels


def _get_numbered_key_prefix(key: str) -> str | None:
    """Return `key` without its trailing digits (`level` for `level1`), or None if it has none."""
    prefix = key.rstrip("0123456789")
    return None if prefix == key else prefix


def _is_cocos_export(raw: Any) -> bool:
    if isinstance(raw, dict):
        return "__type__" in raw
    return isinstance(raw, list) and bool(raw) and isinstance(raw[0], int)


def _iter_misspelled_level_keys(raw: Any) -> Iterator[tuple[str, Any]]:
    """Yield `(intended key, value)` for each misspelled key that would make `raw` a level."""
    first_item = raw[0] if isinstance(raw, list) and raw else raw
    for raw_key in first_item if isinstance(first_item, dict) else ():
        for game in registry.GAME_IDS:
            intended_key = resolve_level_key(game, raw_key)
            if (
                intended_key
                and intended_key != raw_key
                and intended_key in registry.get_game(game).level_keys
            ):
                yield intended_key, first_item[raw_key]


def _has_misspelled_board_key(raw: Any) -> bool:
    """Whether `raw` has a misspelled level key whose value is a list of lists or objects."""
    lists = (value for _, value in _iter_misspelled_level_keys(raw) if isinstance(value, list))
    return any(isinstance(item, (list, dict)) for items in lists for item in items)


def _create_no_level_error(raw: Any) -> InputError:
    for intended_key, _ in _iter_misspelled_level_keys(raw):
        return InputError(f"{format_value(raw)} contains no level; did you mean {intended_key!r}?")
    return InputError(f"{format_value(raw)} contains no level: {describe_level_keys()}")
