"""Level ids for saves. An id identifies a board and its rules, independently of the variant.

Released saves contain these ids, so the checksums' inputs must never change.
"""

import json
import zlib
from collections.abc import Iterable, Sequence

from gameplay.core import registry
from gameplay.core.values import Json
from gameplay.design.studio import get_studio
from gameplay.session.levels import BUILT_IN_RULES, LevelIds, get_default_ids
from gameplay.variant.levels.entries import LevelEntry


def create_level_ids(game: str, entries: Sequence[LevelEntry], options: Json) -> list[LevelIds]:
    """Return the ids of each entry, or `[]` if `get_default_ids` gives all of them."""
    rule_options = {
        option.key: option.get_value(options)
        for option in registry.get_game(game).options
        if option.is_rule and option.get_value(options) != option.default
    }
    if any(entry.origin for entry in entries):
        return _create_custom_ids(game, [entry.level for entry in entries], rule_options)
    level_ids = [_create_built_in_ids(entry, rule_options) for entry in entries]
    is_default = all(ids == get_default_ids(index) for index, ids in enumerate(level_ids))
    return [] if is_default else level_ids


def _create_built_in_ids(entry: LevelEntry, rule_options: Json) -> LevelIds:
    """Identify a built-in level by its number. `is_proved` is false if a skin changed it."""
    number, rules = str(entry.level["name"]), rule_options
    if not entry.is_proved:
        rules = _get_rules(entry.game, get_studio(entry.game).canonicalize(entry.level)) | rules
    return [f"{number}-{_compute_checksum(rules) if rules else BUILT_IN_RULES}", number]


def _create_custom_ids(game: str, levels: Sequence[Json], rule_options: Json) -> list[LevelIds]:
    """Identify custom levels by canonical board. Save version 1 hashed the file's raw values."""
    board_keys, get_identity = (
        registry.get_game(game).level_keys,
        registry.get_game(game).get_identity,
    )
    canonical_levels = [get_identity(get_studio(game).canonicalize(level)) for level in levels]
    board_ids = [_compute_checksum([*map(level.get, board_keys)]) for level in canonical_levels]
    current_ids = (
        f"{board_id}-{_compute_checksum(_get_rules(game, level) | rule_options)}"
        for board_id, level in zip(board_ids, canonical_levels)
    )
    version_1_ids = (
        _compute_checksum([*map(level.get, (*board_keys, "seed"))]) for level in levels
    )
    return [list(ids) for ids in zip(*map(_make_unique, (current_ids, board_ids, version_1_ids)))]


def _get_rules(game: str, canonical_level: Json) -> Json:
    excluded_keys = (*registry.get_game(game).level_keys, *get_studio(game).layout_keys)
    return {key: value for key, value in canonical_level.items() if key not in excluded_keys}


def _compute_checksum(value: object) -> str:
    return f"{zlib.crc32(json.dumps(value, sort_keys=True).encode()):08x}"


def _make_unique(ids: Iterable[str]) -> list[str]:
    """Replace each repeated id with a derived one, since a repeated level is won separately."""
    unique_ids: dict[str, None] = {}
    last_derived_ids: dict[str, str] = {}
    for original_id in ids:
        level_id = last_derived_ids.get(original_id, original_id)
        while level_id in unique_ids:
            level_id = f"{zlib.crc32(level_id.encode()):08x}"
        unique_ids[level_id], last_derived_ids[original_id] = None, level_id
    return list(unique_ids)
