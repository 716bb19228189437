"""The registry of games and skins. Their modules are imported on first use."""

import sys
from collections.abc import Sequence
from typing import Any

from gameplay.core.game import Game, SkinEntry
from gameplay.core.values import Json

type Registrations = tuple[list[tuple[str, str]], list[tuple[str, SkinEntry]]]

# Each game's id, and the module whose `GAME` is its record.
_MODULES = [
    ("ball_sort", "gameplay.ball_sort.game"),
    ("arrow_pick_match", "gameplay.arrow_pick.game"),
]
GAME_IDS = [game_id for game_id, _ in _MODULES]  # extended in place by `register`
_PLUGIN_SKINS: list[tuple[str, SkinEntry]] = []


def register(game_id: str, module: str) -> None:
    """Add the game whose `GAME` record is in `module`. Repeating a registration has no effect.

    Raises `InputError`, and registers nothing, if one of the game's records is invalid.
    """
    if (game_id, module) in _MODULES:
        return
    validation = _import_validation()
    if validation:
        validation.validate_game(game_id, module)
    GAME_IDS.append(game_id)
    _MODULES.append((game_id, module))


def register_skin(game_id: str, skin: SkinEntry) -> None:
    """Add `skin` to a registered game. Otherwise as `register`."""
    if (game_id, skin) in _PLUGIN_SKINS:
        return
    validation = _import_validation()
    if validation:
        validation.validate_skin(game_id, skin)
    _PLUGIN_SKINS.append((game_id, skin))


def _import_validation() -> Any:
    """Return the validation module, or None in a bundle, whose records its build has validated.

    It is imported by name so that the bundler, which follows import statements, leaves it out.
    """
    try:
        return _import_module("gameplay.plugins.validation")
    except ImportError:
        return None


def get_registrations() -> Registrations:
    """Return a picklable copy of the registry, for `restore_registrations`."""
    return list(_MODULES), list(_PLUGIN_SKINS)


def restore_registrations(registrations: Registrations) -> None:
    """Replace the registry's content, without validation. A spawned worker process needs this."""
    _MODULES[:] = registrations[0]
    _PLUGIN_SKINS[:] = registrations[1]
    GAME_IDS[:] = [game_id for game_id, _ in _MODULES]


def list_games() -> list[Game[Any]]:
    return [get_game(game_id) for game_id in GAME_IDS]


def get_game_module(game_id: str) -> str:
    return dict(_MODULES)[game_id]


def get_game(game_id: str) -> Game[Any]:
    return import_attribute(get_game_module(game_id), "GAME", Game)


def detect_game(raw_level: Json) -> str | None:
    """Return the id of the game to which the JSON object `raw_level` belongs, or None."""
    return next((game.id for game in list_games() if game.has_level(raw_level)), None)


def get_top_level_packages() -> set[str]:
    """Return the top-level packages of all registered games and skins, which a bundle may carry."""
    modules = [module for _, module in _MODULES] + [game.package for game in list_games()]
    modules += [skin.module for game_id in GAME_IDS for skin in list_skins(game_id)]
    return {module.split(".")[0] for module in modules}


def list_skins(game_id: str) -> list[SkinEntry]:
    """Return the game's built-in skins, then those from plug-ins, which replace any namesakes."""
    plugin_skins = [skin for skin_game_id, skin in _PLUGIN_SKINS if skin_game_id == game_id]
    plugin_names = [skin.name for skin in plugin_skins]
    return [
        skin for skin in get_game(game_id).skins if skin.name not in plugin_names
    ] + plugin_skins


def list_skin_names(game_ids: Sequence[str]) -> list[str]:
    return [skin.name for game_id in game_ids for skin in list_skins(game_id)]


def select_default_skin(game_id: str, level: Json) -> SkinEntry:
    """Return the skin for the canonical `level` when the variant names none.

    In a skin's `suits`, True matches any value that is not empty.
    """
    skins = list_skins(game_id)
    for skin in skins:
        if skin.suits and all(
            bool(level.get(key)) if value is True else level.get(key) == value
            for key, value in skin.suits.items()
        ):
            return skin
    return skins[0]


def unpack_level(game_id: str, packed: Json) -> Json:
    """Decode a packed campaign level. Only a full-game bundle contains the decoder."""
    level: Json = _import_module(get_game(game_id).package + ".unpacking").unpack(packed)
    return level


def import_attribute[T](module: str, name: str, expected_type: type[T]) -> T:
    """Import `module` and return its attribute `name`, which must be an `expected_type`."""
    value = getattr(_import_module(module), name)
    if not isinstance(value, expected_type):
        raise TypeError(f"{module}.{name} must be a {expected_type.__name__}")
    return value


def _import_module(module: str) -> Any:
    __import__(module)
    return sys.modules[module]
