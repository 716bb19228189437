"""Lists the modules that the game imports dynamically, which import analysis cannot find."""

from collections.abc import Iterable, Mapping
from pathlib import PurePath

from gameplay.core import registry
from gameplay.core.values import Json
from gameplay.packaging.bytecode.modules import INTRO, OVERLAY_CARD, PRAISE, SCENE
from gameplay.session.settings import AD_FLOW, Settings
from gameplay.variant.levels.entries import LevelEntry


def list_entry_modules(settings: Settings, records: Iterable[tuple[LevelEntry, Json]]) -> list[str]:
    """Return the flow and game modules, and the screens, skins and decoders that the build uses."""
    modules = {settings.flow_module, *settings.game_modules.values()}
    if settings.intro_replay:
        modules.add(INTRO)
    if settings.scene:
        modules.add(SCENE)
    if "praise" not in settings.hide:
        modules.add(PRAISE)
    if settings.flow_module == AD_FLOW and settings.end_style == "overlay":
        modules.add(OVERLAY_CARD)
    for entry, level in records:
        game = registry.get_game(entry.game)
        if "packed" in level:
            modules.add(game.package + ".unpacking")
            level = entry.level  # the unpacked form
        modules.update(module for module, is_needed in game.level_modules if is_needed(level))
        named_skin = settings.skins.get(entry.game)
        modules.add(
            named_skin[1] if named_skin else registry.select_default_skin(entry.game, level).module
        )
    return sorted(modules)


def filter_unused_sounds(
    sounds: Mapping[str, bytes], modules: list[str], scene_sounds: set[str]
) -> dict[str, bytes]:
    """Return `sounds` without those used only by skins that are not in `modules`."""
    skins = [skin for game in registry.GAME_IDS for skin in registry.list_skins(game)]
    unused_sounds = {sound for skin in skins for sound in skin.sounds} - scene_sounds
    unused_sounds -= {sound for skin in skins if skin.module in modules for sound in skin.sounds}
    return {name: data for name, data in sounds.items() if PurePath(name).stem not in unused_sounds}
