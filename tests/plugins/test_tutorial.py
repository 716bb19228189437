"""The tutorial's plug-in works with every command, in the editor and in a browser."""

import json
import zipfile

import pytest

from gameplay.common import parallel
from gameplay.core import registry
from gameplay.plugins import load_plugins
from gameplay.variant.reader import read_variant
from tests.plugins.tutorial import list_commands, replace_text, run_playable
from tests.preview.preview_client import open_page
from tests.support.boards import TUBES, TUBES_WIN
from tests.support.editor_page import EditorPage

LEVELS = [{"lights": [1, 0, 0, 1]}, {"lights": [1, 1, 1]}]
UNSOLVABLE_LEVEL = {"lights": [1, 0]}


@pytest.fixture
def levels_path(project):
    (project / "levels.json").write_text(json.dumps(LEVELS))
    return project / "levels.json"


def test_tutorial_commands_build_a_winnable_skin_and_game(project, tab):
    install_command, *commands = list_commands()
    assert install_command == ["pip", "install", "-e", "."]  # `project` has done its work
    for program, *arguments in commands:
        result = run_playable(*arguments)
        assert (program, result.returncode) == ("playable", 0), result.stderr
    load_plugins()  # the test's player needs the game's controller
    nuts = tab().open(project / "build/nuts/html/index.html")
    assert nuts.play_by_hints()["skin"] == "nuts"
    lights = tab().open(project / "build/lights/html/index.html")
    lights.play(json.loads((project / "levels.json").read_bytes())[0]["solution"])
    assert lights.wait_until(lambda snapshot: snapshot["screen"] != "play")["state"]["win"]


def test_plugin_game_has_options_undo_hints_and_levels(project, build, tab):
    game = tab().open(
        build(levels=[{"lights": [0, 1, 1, 0]}, {"lights": [0, 0, 0]}], inverted=True)
    )
    game.tap("light:0", "light:3", "undo")
    assert game.snapshot()["state"]["lights"] == [0, 1, 0, 1]
    game.play_by_hints()
    game.tap("next")
    assert (game.snapshot()["level"], game.snapshot()["state"]["lights"]) == (2, [1, 1, 1])


def test_plugin_skin_is_selected_by_suits_in_a_page(project, build, tab):
    replace_text(project / "my_puzzles/__init__.py", '.nuts")', '.nuts", {"hidden": True})')
    game = tab().open(build(levels=[TUBES | {"hidden": True}]))
    game.play(TUBES_WIN)
    assert game.wait_for_screen("won")["skin"] == "nuts"


@pytest.mark.parametrize(
    "command",
    [
        "generate --help",
        "generate ball_sort --colors 3",
        "pack lights.json --network meta --static --out lights.zip",
        "record lights.json --size 128x224 --seconds 6 --out lights.mp4",
        "build lights.json --network pygbag,site",
    ],
)
def test_command_succeeds_with_plugin(levels_path, runtime, command):
    result = run_playable(*command.split())
    assert result.returncode == 0, result.stderr


def test_plugin_game_plays_on_the_pygame_host(project, window):
    load_plugins()
    game = window(levels=LEVELS)
    game.play([1, 2])
    assert game.wait_for_screen("won")["skin"] == "bulbs"


def test_preview_serves_plugin_game(levels_path, preview, ad_tab):
    page = open_page(ad_tab, preview("preview", "lights.json")).page
    frame = page.locator("#ad").element_handle().content_frame()
    frame.wait_for_function("() => window.playable?.snapshot?.().game === 'lights'")


def test_check_plays_plugin_ad(levels_path, build, chromium, playable):
    path = build("meta", **json.loads(levels_path.with_name("lights.json").read_bytes()))
    status, output, _ = playable("check", path, "--network", "meta")
    assert status == 0, output


def test_new_starts_plugin_game_with_a_generated_level(project, playable):
    assert playable("new", "ad", "--game", "lights")[0] == 0
    assert playable("validate", "ad.json")[0] == 0
    assert len(read_variant(project / "ad.json").entries[0].level["lights"]) == 5
    assert "inverted" in json.loads((project / "variant.schema.json").read_bytes())["properties"]


def test_solve_reports_plugin_results(project, playable):
    (project / "levels.json").write_text(json.dumps([LEVELS[0], UNSOLVABLE_LEVEL, {"lights": 3}]))
    _, output, _ = playable("solve", "levels.json", "--json")
    results = [json.loads(line) for line in output.splitlines()]
    assert [result["solvable"] for result in results] == [True, False, None]
    assert results[0]["moves"] == [1, 2]


def test_plugin_game_is_not_added_to_both(project, playable):
    assert playable("new", "ad", "--game", "both")[0] == 0
    assert "lights" not in (project / "ad.json").read_text("utf-8")
    assert read_variant(project / "ad.json").games == ("ball_sort", "arrow_pick_match")


def test_plugin_game_without_levels_is_rejected(project, playable, variant_file):
    status, _, errors = playable("build", variant_file(game="lights"))
    assert status == 2 and "game lights has no built-in levels" in errors


@pytest.mark.parametrize(
    ("command", "field"),
    [
        ("generate lights", "generator"),
        ("new ad --game lights", "generator"),
        ("rate levels.json", "list_moves"),
        ("solve levels.json --picture level.png", "create_diagram"),
        ("record lights.json --play fail --out lights.mp4", "get_weighted_moves"),
    ],
)
def test_command_names_missing_studio_field(levels_path, project, playable, command, field):
    replace_text(project / "my_puzzles/studio.py", "    generator=", "    # generator=")
    replace_text(project / "my_puzzles/studio.py", "    list_moves=", "    # list_moves=")
    status, _, errors = playable(*command.split())
    assert status == 2 and f"my_puzzles.studio.STUDIO.{field}," in errors
    assert playable("generate", "ball_sort", "--colors", "3")[0] == 0


@pytest.mark.parametrize(
    ("flag", "field"), [("--difficulty=0", "create_playout"), ("--trap", "get_weighted_moves")]
)
def test_generate_names_studio_field_that_a_flag_needs(project, playable, flag, field):
    status, output, errors = playable("generate", "lights", flag)
    assert (status, output) == (2, "") and f"my_puzzles.studio.STUDIO.{field}," in errors


def test_spawned_workers_know_plugin_games(project, monkeypatch):
    load_plugins()
    monkeypatch.setattr(parallel, "CAN_FORK", False)
    monkeypatch.setattr(parallel, "count_cpus", lambda: 2)
    assert list(parallel.map_processes(registry.detect_game, LEVELS)) == ["lights", "lights"]


def test_editor_reports_invalid_and_unsolvable_plugin_levels(project, start_editor):
    load_plugins()
    assert start_editor(UNSOLVABLE_LEVEL).wait_for_status() == "unwinnable"
    analysis = start_editor({"lights": 3}).wait_for_analysis()
    assert (
        analysis["status"] == "invalid" and "1 to 12 values" in analysis["annotations"][0]["text"]
    )


def test_editor_validates_plugin_level_without_list_moves(project, start_editor):
    replace_text(project / "my_puzzles/studio.py", "    list_moves=", "    # list_moves=")
    load_plugins()
    analysis = start_editor(LEVELS[0]).wait_for_analysis()
    assert (analysis["status"], analysis["par"]) == ("winnable", 2)


def test_editor_previews_plugin_skin(project, preview, ad_tab, variant_file):
    path = variant_file(levels=[TUBES], skin="nuts")
    editor = EditorPage(ad_tab(size=(1280, 720), touch=False), preview("edit", path))
    editor.wait_for_ad()
    frame = editor.page.locator("#ad").element_handle().content_frame()
    frame.wait_for_function("() => window.playable?.snapshot?.().skin === 'nuts'")


def test_editor_validates_previews_and_exports_plugin_game(project, preview, ad_tab):
    (project / "levels.json").write_text(json.dumps([*LEVELS, UNSOLVABLE_LEVEL]))
    editor = EditorPage(ad_tab(size=(1280, 720), touch=False), preview("edit", "lights.json"))
    assert editor.get_verdict() == "Winnable"
    editor.page.get_by_text("does not define STUDIO.editing").wait_for()
    editor.wait_for_ad()
    with zipfile.ZipFile(editor.download_pack(["meta"])) as archive:
        assert any("meta" in name and name.endswith(".html") for name in archive.namelist())
