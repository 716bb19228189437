"""Collects the modules of a bundle by following imports, as source or as bytecode."""

from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from pathlib import Path

from gameplay.core import registry
from gameplay.packaging.bytecode.compiler import (
    Imports,
    compile_file,
    get_source_imports,
    save_cache,
)
from gameplay.packaging.bytecode.micropython_checks import check_bundle
from gameplay.session.settings import AD_FLOW, CAMPAIGN_FLOW

CANVAS_ENTRY = "gameplay.hosts.canvas.boot"
# Imported inside functions. Each is bundled only if it is an entry module.
INTRO = "gameplay.ui.ad.intro"
OVERLAY_CARD = "gameplay.ui.ad.overlay_card"
PRAISE = "gameplay.ui.screens.praise"
SCENE = "gameplay.ui.scene"
OPTIONAL_MODULES = (INTRO, OVERLAY_CARD, PRAISE, SCENE)
PYGAME_ENTRIES = (
    "gameplay.ui.app",
    "gameplay.hosts.pygame_host.browser",
    "gameplay.hosts.pygame_host.desktop",
)


def list_game_modules(games: Iterable[str]) -> list[str]:
    """Return every module that a variant of `games` may import by name."""
    modules = []
    for game in games:
        modules += [registry.get_game_module(game), registry.get_game(game).package + ".unpacking"]
        modules += [skin.module for skin in registry.list_skins(game)]
    return modules


def list_optional_modules() -> list[str]:
    """Return `OPTIONAL_MODULES` and every game's `level_modules`."""
    games = registry.list_games()
    return [*OPTIONAL_MODULES, *(module for game in games for module, _ in game.level_modules)]


def collect_sources(
    entries: Iterable[str], excluded_modules: Iterable[str] = ()
) -> dict[str, bytes]:
    """Return the source of `entries` and their transitive first-party imports, by bundle path.

    A module in `excluded_modules` is omitted unless it is imported outside any function.
    """
    files = _find_reachable_modules(entries, get_source_imports, set(excluded_modules))
    return {
        _get_bundle_path(name, file).as_posix(): file.read_bytes() for name, file in files.items()
    }


def collect_bytecode(
    entries: Iterable[str], excluded_modules: Iterable[str] = ()
) -> dict[str, bytes]:
    """Like `collect_sources`, but return MicroPython bytecode under `.mpy` paths."""
    files = _find_reachable_modules(
        entries, lambda file: compile_file(file).imports, set(excluded_modules)
    )
    modules = {name: (file, compile_file(file)) for name, file in files.items()}
    check_bundle({name: (file, module.links) for name, (file, module) in modules.items()})
    return {
        _get_bundle_path(name, file).with_suffix(".mpy").as_posix(): module.code
        for name, (file, module) in modules.items()
    }


def _find_reachable_modules(
    entries: Iterable[str], get_imports: Callable[[Path], Imports], excluded_modules: set[str]
) -> dict[str, Path]:
    visited, pending, files = set(), list(entries), {}
    bundled_packages = registry.get_top_level_packages()
    while pending:
        name = pending.pop()
        file = (
            _find_module_file(name)
            if name not in visited and name.split(".")[0] in bundled_packages
            else None
        )
        visited.add(name)
        if file:
            files[name], imports = file, get_imports(file)
            pending += [
                name.rpartition(".")[0],
                *imports.top_level,
                *set(imports.all) - excluded_modules,
            ]
    return dict(sorted(files.items()))


def _get_bundle_path(name: str, file: Path) -> Path:
    return file.relative_to(_get_import_root(name))


def _get_import_root(name: str) -> Path:
    """Return the directory that contains the top-level package of module `name`."""
    top = Path(str(import_module(name.split(".")[0]).__file__))
    return top.parent.parent if top.name == "__init__.py" else top.parent


def _find_module_file(name: str) -> Path | None:
    base = _get_import_root(name).joinpath(*name.split("."))
    # List the directory, since `exists()` on a case-insensitive file system would match camera.py
    # for the class Camera.
    if f"{base.name}.py" in _list_directory(base.parent):
        return base.with_suffix(".py")
    return base / "__init__.py" if base.name in _list_directory(base.parent) else None


@cache
def _list_directory(directory: Path) -> frozenset[str]:
    return (
        frozenset(entry.name for entry in directory.iterdir())
        if directory.is_dir()
        else frozenset()
    )


def precompile() -> None:
    """Populate and save the compiler cache for every module that a page or pygbag site uses."""
    entries = [AD_FLOW, CAMPAIGN_FLOW, *list_game_modules(registry.GAME_IDS)]
    entries += list_optional_modules()
    collect_bytecode([CANVAS_ENTRY, *entries])
    collect_sources([*PYGAME_ENTRIES, *entries])
    save_cache()
