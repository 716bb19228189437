"""A broken plug-in is rejected when it is loaded, with a message that names the cause."""

import pytest

from gameplay.core import registry
from gameplay.core.errors import InputError
from gameplay.core.game import Game, SkinEntry
from gameplay.design.studio import Studio, get_studio
from gameplay.packaging.bytecode.modules import (
    CANVAS_ENTRY,
    PYGAME_ENTRIES,
    collect_bytecode,
    collect_sources,
)
from gameplay.plugins import load_plugins
from gameplay.plugins.type_checks import find_type_errors
from gameplay.ui.skin import Skin, load_skin
from tests.plugins.tutorial import get_block, install_package, replace_text, run_playable

# A file of the tutorial's package, the text to replace, its replacement and the expected error.
DEFECTS = [
    ("__init__.py", "def register():", "def register(:", "__init__.py:5: SyntaxError"),
    ("__init__.py", "def register():", "def setup():", "has no attribute 'register'"),
    ("__init__.py", "def register():", "raise SystemExit(0)\ndef register():", ":5: SystemExit"),
    ("__init__.py", '"ball_sort"', '"balls"', "game_id must be a registered game (ball_sort, "),
    ("__init__.py", '"nuts"', '"water"', "skin.name 'water' is already in use"),
    ("__init__.py", '"nuts"', '"My nuts"', "skin.name must match [a-z][a-z0-9_]*, not 'My nuts'"),
    ("__init__.py", 'SkinEntry("nuts"', '("nuts"', "skin must be SkinEntry, not tuple"),
    ("__init__.py", "puzzles.nuts", "puzzles.nut", "module my_puzzles.nut does not exist"),
    ("__init__.py", '"lights"', '"ball_sort"', "game id 'ball_sort' is already in use"),
    ("__init__.py", '"lights"', '"lamps"', "GAME.id must be the registered id 'lamps', not 'l"),
    ("nuts.py", "SKIN = Nuts", "", "module my_puzzles.nuts must define SKIN"),
    ("nuts.py", "Nuts(Skin)", "Nuts", "SKIN must be a subclass of Skin, not class Nuts"),
    ("nuts.py", "STEEL =", "import not_installed\nSTEEL =", "nuts.py:7: ModuleNotFoundError"),
    ("bulbs.py", ", event)", ")", "must be a function of (self, event), not of (self)"),
    ("bulbs.py", "    @staticmethod\n", "", "SKIN.draw_thumbnail must be a static method"),
    ("game.py", '("lights",)', '"lights"', "GAME.level_keys must be tuple[str, ...], not str"),
    ("game.py", '("lights",)', "()", "GAME.level_keys must not be empty"),
    ("game.py", '("lights",)', '("tubes",)', "GAME.level_keys: the key 'tubes' is already in use"),
    ("game.py", "(INVERTED,)", "(INVERTED)", "GAME.options must be tuple[Option, ...], not Option"),
    ("game.py", '"inverted"', '"themeId"', "GAME.options: the key 'themeId' is already in use"),
    ("game.py", '"inverted", False', '"inverted", 3', "must be an integer from 0 to 0, not 3"),
    ("game.py", '"inverted"', "7", "GAME.options[0].key must be str, not int"),
    ("game.py", 'toggled.")', 'toggled.", choices=("a",))', "boolean or integer, not choice"),
    ("game.py", "def tick(", "def tock(", "GAME.puzzle lacks these functions of Puzzle: tick"),
    ("game.py", ", max_moves=None", "", "GAME.puzzle.search must be a function of (state, max_"),
    ("game.py", "=LightController", "=LightController()", "subclass of Controller, not LightContr"),
    ("game.py", "def get_pieces_to_tap", "def get_taps", "Controller: get_pieces_to_tap"),
    ("game.py", 'piece_name = "light"', "", "GAME.controller.piece_name must be a non-empty str"),
    ("game.py", '"my_puzzles",', '"my_puzzles.game",', "GAME.package must name a package"),
    ("studio.py", "judge=solve_level", "judge=None", "STUDIO.judge must be a function, not None"),
    ("studio.py", "=normalize_level", "=solve_level", "STUDIO.canonicalize must be a function of"),
    ("studio.py", '"Lights in the row."', "3", "generator.options[0].description must be str"),
    ("studio.py", 'n("length"', 'n("count"', "options: the key 'count' is already in use"),
    ("texts.json", '"lights.hook"', '"hook"', 'lacks an "en" text for: lights.hook'),
    ("texts.json", '{"en": "Lights Out"}', '"Out"', "['lights'] must be dict[str, str], not str"),
    ("texts.json", "}\n}", "},\n}", "texts.json is not valid JSON"),
]  # fmt: skip


@pytest.mark.parametrize(("name", "old_text", "new_text", "expected_message"), DEFECTS)
def test_load_plugins_rejects_defect(project, name, old_text, new_text, expected_message):
    replace_text(project / "my_puzzles" / name, old_text, new_text)
    registrations = registry.get_registrations()
    with pytest.raises(InputError, match="^plug-in 'my_puzzles': ") as error:
        load_plugins()
    assert expected_message in str(error.value)
    assert registry.get_registrations() == registrations


def test_empty_skin_stops_commands_with_the_documented_error(project):
    replace_text(project / "my_puzzles/nuts.py", "SKIN =", "class Nuts(Skin): pass\nSKIN =")
    result = run_playable("build", "nuts.json")
    assert (result.returncode, result.stderr) == (2, get_block("text"))
    assert run_playable("--help").returncode == 0  # it loads no plug-in


def test_load_plugins_rejects_entry_point_without_function(project):
    replace_text(project / "pyproject.toml", ":register", "")
    install_package(project)
    with pytest.raises(InputError, match="must name a function.*not module"):
        load_plugins()


def test_register_rejects_namespace_package(project):
    (project / "my_puzzles/__init__.py").unlink()
    with pytest.raises(InputError, match="my_puzzles must be .* with an __init__.py"):
        registry.register("lights", "my_puzzles.game")


def test_register_twice_has_no_effect(project):
    load_plugins()
    registrations = registry.get_registrations()
    registry.register("lights", "my_puzzles.game")
    registry.register_skin("ball_sort", SkinEntry("nuts", "my_puzzles.nuts"))
    assert registry.get_registrations() == registrations


@pytest.mark.parametrize("game_id", ["ball_sort", "arrow_pick_match"])
def test_built_in_records_match_their_annotations(game_id):
    records = [(registry.get_game(game_id), Game), (get_studio(game_id), Studio)]
    records += [(load_skin(skin), type[Skin]) for skin in registry.list_skins(game_id)]
    assert [error for record in records for error in find_type_errors(*record, game_id)] == []


def test_bundles_carry_no_plugin_loader_or_validation():
    paths = collect_bytecode([CANVAS_ENTRY]) | collect_sources(PYGAME_ENTRIES)
    assert {"gameplay/core/registry.mpy", "gameplay/core/registry.py"} <= paths.keys()
    assert [path for path in paths if "plugins" in path] == []
