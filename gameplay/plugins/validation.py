"""Validates the records of a game or skin when it is registered. No bundle carries this module."""

import json
import re
from collections.abc import Iterable, Iterator
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from gameplay.core import registry
from gameplay.core.errors import InputError
from gameplay.core.game import Game, SkinEntry
from gameplay.design.options import describe_values, get_value_type, parse_value
from gameplay.design.studio import Studio, get_studio
from gameplay.plugins.type_checks import find_type_errors
from gameplay.ui.skin import Skin

_NAME_PATTERN = re.compile("[a-z][a-z0-9_]*")
# The flags, and the argparse destinations, that `playable generate` has for every game.
_GENERATE_KEYS = {
    "count",
    "seed",
    "difficulty",
    "trap",
    "exclude",
    "out",
    "force",
    "help",
    "game",
    "run",
}
_SHARED_LEVEL_KEYS = ("name", "background", "tutorial", "solution", "par", "difficulty", "packed")


def validate_game(game_id: str, module_name: str) -> None:
    """Raise `InputError` unless `module_name.GAME`, with its studio, skins and texts, is valid."""
    _validate_type(game_id, str, "register(): game_id")
    _validate_type(module_name, str, "register(): module")
    _validate_name(game_id, [*registry.GAME_IDS, "both"], "game id")
    game: Game[Any] = _import_record(module_name, "GAME", Game)
    path = f"{module_name}.GAME"
    if game.id != game_id:
        raise InputError(f"{path}.id must be the registered id {game_id!r}, not {game.id!r}")
    for field in ("level_keys", "skins"):
        if not getattr(game, field):
            raise InputError(f"{path}.{field} must not be empty")
    if not game.controller.piece_name:
        raise InputError(f"{path}.controller.piece_name must be a non-empty str, such as 'tube'")
    for index, skin in enumerate(game.skins):
        _validate_skin_entry(skin, game.skins[:index], f"{path}.skins[{index}]")
    package = _import_source_module(game.package)
    if not hasattr(package, "__path__"):
        raise InputError(f"{path}.package must name a package, not the module {game.package!r}")
    _validate_texts(Path(package.__path__[0], "texts.json"), [game_id, f"{game_id}.hook"])
    studio: Studio = _import_record(f"{game.package}.studio", "STUDIO", Studio)
    _raise_errors(_find_option_errors(game, studio, path))
    _raise_errors(_find_key_conflicts(game, studio, path))


def validate_skin(game_id: str, skin: SkinEntry) -> None:
    """Raise `InputError` unless `skin` and its `SKIN` class can be added to game `game_id`."""
    if game_id not in registry.GAME_IDS:
        raise InputError(
            f"register_skin(): game_id must be a registered game "
            f"({', '.join(registry.GAME_IDS)}), not {game_id!r}"
        )
    _validate_type(skin, SkinEntry, "register_skin(): skin")
    # A built-in skin that no level selects by default may be replaced, so that a release can add
    # one without breaking a plug-in that already has its name.
    optional_skins = [other for other in registry.get_game(game_id).skins[1:] if not other.suits]
    other_skins = [other for other in registry.list_skins(game_id) if other not in optional_skins]
    _validate_skin_entry(skin, other_skins, "register_skin(): skin")


def _validate_skin_entry(skin: SkinEntry, other_skins: Iterable[SkinEntry], path: str) -> None:
    _validate_name(skin.name, [other.name for other in other_skins], f"{path}.name")
    _import_record(skin.module, "SKIN", type[Skin[Any]])
    for directory in getattr(import_module(skin.module), "__path__", []):
        for texts_path in Path(directory).glob("texts.json"):
            _validate_texts(texts_path, [])


def _validate_name(name: str, used_names: list[str], path: str) -> None:
    if not _NAME_PATTERN.fullmatch(name):
        raise InputError(f"{path} must match {_NAME_PATTERN.pattern}, not {name!r}")
    if name in used_names:
        raise InputError(f"{path} {name!r} is already in use")


def _import_record(module_name: str, name: str, annotation: Any) -> Any:
    module = _import_source_module(module_name)
    if not hasattr(module, name):
        raise InputError(f"module {module_name} must define {name}")
    _validate_type(getattr(module, name), annotation, f"{module_name}.{name}")
    return getattr(module, name)


def _import_source_module(module_name: str) -> ModuleType:
    """Import a module that the bundler can carry: it and each parent package need a `.py` file."""
    parent_name = module_name.rpartition(".")[0]
    if parent_name:
        _import_source_module(parent_name)
    try:
        module = import_module(module_name)
    except ModuleNotFoundError as error:
        if error.name != module_name:
            raise
        raise InputError(f"module {module_name} does not exist") from None
    if not (getattr(module, "__file__", None) or "").endswith(".py"):
        raise InputError(f"{module_name} must be a .py file, or a directory with an __init__.py")
    return module


def _validate_texts(path: Path, required_keys: list[str]) -> None:
    try:
        texts = json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except ValueError as error:
        raise InputError(f"{path} is not valid JSON: {error}") from None
    _validate_type(texts, dict[str, dict[str, str]], str(path))
    if missing_keys := [key for key in required_keys if "en" not in texts.get(key, {})]:
        raise InputError(f'{path} lacks an "en" text for: {", ".join(missing_keys)}')


def _find_option_errors(game: Game[Any], studio: Studio, game_path: str) -> Iterator[str]:
    for index, option in enumerate(game.options):
        if (value_type := get_value_type(option)) not in ("boolean", "integer"):
            yield f"{game_path}.options[{index}] must be boolean or integer, not {value_type}"
    studio_path = f"{game.package}.studio.STUDIO"
    options_by_path = {f"{game_path}.options": game.options}
    if studio.generator:
        options_by_path[f"{studio_path}.generator.options"] = studio.generator.options
    for index, factory in enumerate(studio.level_factories):
        options_by_path[f"{studio_path}.level_factories[{index}].parameters"] = factory.parameters
    for path, options in options_by_path.items():
        for index, option in enumerate(options):
            try:
                if option.default is not None:
                    parse_value(option, option.default)
            except InputError:
                expected = describe_values(option)
                yield f"{path}[{index}].default must be {expected}, not {option.default!r}"


def _find_key_conflicts(game: Game[Any], studio: Studio, path: str) -> Iterator[str]:
    """A key that is already in use would change the meaning of other games' files.

    Two games may share an option or an art slot if their records are equal.
    """
    from gameplay.variant.model import get_variant_model  # pydantic is slow to import

    model, other_games = get_variant_model(), registry.list_games()
    variant_keys = _get_model_keys(model)
    marker_keys = {key for other in other_games for key in other.level_keys}
    level_keys = {key for other in other_games for key in get_studio(other.id).key_aliases}
    level_keys |= {*marker_keys, *_SHARED_LEVEL_KEYS}
    shared_records = [record for other in other_games for record in other.options + other.art_slots]

    def list_new_keys(records: Iterable[Any]) -> list[str]:
        return [record.key for record in records if record not in shared_records]

    top_level_keys = variant_keys | marker_keys | set(game.level_keys)
    asset_keys = _get_model_keys(model.model_fields["assets"].annotation)
    studio_path = f"{game.package}.studio.STUDIO"
    generator_keys = [option.key for option in studio.generator.options] if studio.generator else []
    for field_path, keys, used_keys in (
        (f"{path}.level_keys", list(game.level_keys), variant_keys | level_keys),
        (f"{path}.options", list_new_keys(game.options), top_level_keys),
        (f"{path}.art_slots", list_new_keys(game.art_slots), asset_keys),
        (f"{studio_path}.level_factories", list_new_keys(studio.level_factories), top_level_keys),
        (f"{studio_path}.generator.options", generator_keys, _GENERATE_KEYS),
    ):
        for index, key in enumerate(keys):
            if key in used_keys or key in keys[:index]:
                yield f"{field_path}: the key {key!r} is already in use"


def _get_model_keys(model: Any) -> set[str]:
    return {key for name, field in model.model_fields.items() for key in (name, field.alias) if key}


def _validate_type(value: object, annotation: Any, path: str) -> None:
    _raise_errors(find_type_errors(value, annotation, path))


def _raise_errors(messages: Iterable[str]) -> None:
    if message := "; ".join(messages):
        raise InputError(message)
