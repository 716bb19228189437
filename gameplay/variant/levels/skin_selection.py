"""`skin`: selects each game's skin, and applies the skin's defaults to levels."""

from collections.abc import Mapping, Sequence

from gameplay.core import registry
from gameplay.core.game import SkinEntry
from gameplay.variant.levels.entries import LevelEntry
from gameplay.variant.problems import create_key_error

_RULE_DEPENDENT_KEYS = ("solution", "par")  # invalid once a skin's defaults change the rules


def select_skins(names: Sequence[str], games: Sequence[str]) -> dict[str, SkinEntry]:
    """Map each of `games` to its skin in `names`. A list may also name skins of other games."""
    selected_skins = {}
    for game in games:
        matches = [skin for skin in registry.list_skins(game) if skin.name in names]
        if len(matches) > 1:
            skin_names = " and ".join(skin.name for skin in matches)
            raise create_key_error(
                ("skin",), f"names {skin_names} for {game}; give one for each game"
            )
        if matches:
            selected_skins[game] = matches[0]
    if names and not selected_skins:
        valid_names = ", ".join(registry.list_skin_names(games))
        raise create_key_error(
            ("skin",), f"{names[0]!r} is another game's skin; use one of {valid_names}"
        )
    return selected_skins


def apply_skin_defaults(entry: LevelEntry, skins: Mapping[str, SkinEntry]) -> LevelEntry:
    """Return `entry` with its skin's `level_defaults`. If any apply, drop its solution and par."""
    defaults = skins[entry.game].level_defaults if entry.game in skins else {}
    missing_defaults = {
        key: value for key, value in defaults.items() if entry.level.get(key) is None
    }
    if not missing_defaults:
        return entry
    retained_keys = {
        key: value for key, value in entry.level.items() if key not in _RULE_DEPENDENT_KEYS
    }
    return entry._replace(level=retained_keys | missing_defaults, is_proved=False)
