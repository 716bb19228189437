"""The list of levels, and undo."""

import json

import pytest

from tests.editor.editor_driver import ARROW_PICK, BALL_SORT, RED
from tests.support.boards import BLOCKED_LEVEL, TRAY_LEVEL, TUBES


def test_level_commands_copy_move_and_remove(start_editor):
    driver = start_editor(TUBES | {"name": "first"}, TRAY_LEVEL)
    assert driver.run_command("copy_level")["levelIndex"] == 1
    assert driver.run_command("move_level", source_index=1, target_index=9)["levelIndex"] == 2
    assert driver.variant["levels"] == [TUBES | {"name": "first"}, TRAY_LEVEL, TUBES]
    driver.run_command("select_level", level_index=0)
    driver.run_command("remove_level")
    assert driver.variant["levels"] == [TRAY_LEVEL, TUBES]


@pytest.mark.parametrize(
    ("game", "options", "key", "value"),
    [
        (BALL_SORT, {"colors": "3", "capacity": "3", "difficulty": "easy"}, "tubeCapacity", 3),
        (ARROW_PICK, {"size": "6×7", "lives": "2"}, "row", 7),
    ],
)
def test_add_level_generates_winnable_level_from_options(start_editor, game, options, key, value):
    driver = start_editor()
    driver.run_command("add_level", game=game, options=options)
    assert driver.level[key] == value and driver.wait_for_status() == "winnable"


def test_add_level_errors_use_form_labels(start_editor):
    driver = start_editor()
    assert "Colours must be an integer from 2" in driver.assert_rejected(
        "add_level", game=BALL_SORT, options={"colors": "1"}
    )
    assert "--" not in driver.assert_rejected("add_level", game=ARROW_PICK, options={"paint": True})


def test_add_level_of_other_game_removes_game_key(start_editor):
    driver = start_editor(TUBES, game=BALL_SORT)
    assert (
        not driver.run_command("add_level", game=ARROW_PICK)["issues"]
        and "game" not in driver.variant
    )


def test_edit_inlines_level_file_without_modifying_it(start_editor, work_directory):
    (work_directory / "pack.json").write_text(text := json.dumps([TUBES, TRAY_LEVEL]))
    driver = start_editor("pack.json")
    driver.run_command("add_level", game=BALL_SORT)
    assert driver.variant["levels"][0] == "pack.json"
    driver.run_command("select_level", level_index=1)
    assert "pack.json" in driver.set_level_property("Lives", 2)["notice"]
    driver.run_command("save")
    assert driver.read_saved_file()["levels"][:2] == [TUBES, TRAY_LEVEL | {"lives": 2}]
    assert (work_directory / "pack.json").read_text() == text


def test_edit_removes_derived_keys(start_editor):
    driver = start_editor(TUBES | {"par": 3, "solution": [[0, 2], [1, 0], [1, 2]], "name": "kept"})
    driver.apply_stroke("Erase", (3, 0))
    assert driver.level.keys() == {*TUBES, "name"}


def test_undo_and_redo_select_changed_level(start_editor):
    driver = start_editor(TUBES, TRAY_LEVEL, BLOCKED_LEVEL)
    driver.run_command("select_level", level_index=1)
    assert driver.run_command("undo")["levelIndex"] == 1  # there is nothing to undo
    driver.set_level_property("Lives", 2)
    driver.run_command("select_level", level_index=2)
    view = driver.run_command("undo")
    assert (view["levelIndex"], view["isSaved"], view["canUndo"]) == (1, True, False)
    assert not driver.run_command("redo")["canRedo"] and driver.level["lives"] == 2


def test_edit_clears_redo_stack_unless_no_op(start_editor):
    driver = start_editor(TUBES)
    driver.set_level_property("Hidden", True)
    driver.run_command("undo")
    assert driver.apply_stroke("Paint", (0, 0), color=RED)["canRedo"]
    assert not driver.set_level_property("Pour", True)["canRedo"]


@pytest.mark.parametrize(
    ("command", "arguments"),
    [
        ("fly", {}),
        ("apply_stroke", {"tool": "Lasso", "cells": [(0, 0)]}),
        ("apply_stroke", {"tool": "Paint", "cells": [(9, 0)]}),
        ("apply_stroke", {"tool": "Paint", "cells": []}),
        ("move_level", {"source_index": 5, "target_index": 0}),
        ("add_level", {"game": "chess"}),
        ("apply_shape", {"name": "heart"}),
        ("apply_touch", {"cells": [(0, 0)]}),
        ("set_key", {"key_path": ["nothing"], "value": 1}),
        ("set_tutorial_text", {"step": 3, "text": "Go"}),
    ],
)
def test_run_command_rejects_invalid_arguments(start_editor, command, arguments):
    assert start_editor(TUBES).assert_rejected(command, **arguments).endswith(".")
