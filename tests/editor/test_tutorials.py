"""After any edit, a tutorial points at the pieces that it was recorded on."""

from random import Random

import pytest

from gameplay.arrow_pick.studio.editing.paths import PathEditor
from gameplay.editor.state import commands
from tests.support.boards import BLUE, RED, TRAY_LEVEL, TUBES, create_lanes_level

EMPTY_TUBE_FIRST = {"tubeCapacity": 2, "tubes": [[], [0, 1], [1, 0], [], []]}


def test_erase_path_renumbers_tutorial(start_editor):
    driver = start_editor(TRAY_LEVEL | {"tutorial": [{"move": 3, "text": "Blue"}, "4", 0]})
    assert driver.apply_stroke("Erase", (0, 4))["notice"] == ""  # path 1
    assert driver.level["tutorial"] == [{"move": 2, "text": "Blue"}, 3, 0]


def test_erase_path_of_tutorial_removes_its_step(start_editor):
    driver = start_editor(TRAY_LEVEL | {"tutorial": [0, 1, 2]})
    assert "lost 1 move" in driver.apply_stroke("Erase", (0, 4))["notice"]
    assert driver.level["tutorial"] == [0, 1]
    driver.run_command("undo")
    assert driver.level["tutorial"] == [0, 1, 2]


def test_erase_drag_renumbers_tutorial_once(start_editor):
    driver = start_editor(TRAY_LEVEL | {"tutorial": [5]})
    for end, is_done in ((4, False), (3, True)):
        driver.apply_stroke("Erase", (0, 5), (0, end), gesture_id="drag", is_done=is_done)
    assert driver.level["tutorial"] == [2]


def test_resize_renumbers_tutorial(start_editor):
    driver = start_editor(TRAY_LEVEL | {"tutorial": [3, 0]})
    driver.set_level_property("Height", 3)
    assert driver.level["tutorial"] == [0]


def test_repair_level_renumbers_tutorial(start_editor):
    level = create_lanes_level(BLUE, RED, RED, RED)
    driver = start_editor(level | {"tutorial": [2]})
    assert driver.run_command("repair_level")["notice"] == "Erased 1 path." and driver.level[
        "tutorial"
    ] == [1]


def test_repair_level_reports_removal_of_illegal_tutorial(start_editor):
    driver = start_editor(TUBES | {"tutorial": [[2, 3]]})
    assert (
        driver.run_command("repair_level")["notice"].startswith("The tutorial lost 1 move")
        and driver.level == TUBES
    )


@pytest.mark.parametrize(
    ("level", "command", "name"),
    [
        (TRAY_LEVEL | {"tutorial": [0]}, "run_level_command", "Clear"),
        (TRAY_LEVEL | {"tutorial": [0]}, "apply_shape", "heart"),
        (TUBES | {"tutorial": [[0, 2]]}, "run_level_command", "Clear"),
    ],
)
def test_replacing_board_removes_tutorial(start_editor, level, command, name):
    driver = start_editor(level)
    assert (
        "lost 1 move" in driver.run_command(command, name=name)["notice"]
        and "tutorial" not in driver.level
    )


@pytest.mark.parametrize("seed", range(4))
def test_random_path_edits_keep_tutorial_on_its_paths(start_editor, seed):
    """Each path has a unique colour, which is also the text of the step that taps it."""
    colors = [f"#0000{index}0" for index in range(8)]
    rng = Random(seed)
    steps = [{"move": index, "text": colors[index]} for index in rng.sample(range(8), 5)]
    driver = start_editor(create_lanes_level(*colors, tray=False, col=6, tutorial=steps))
    for _ in range(20):
        cells = [(rng.randrange(3), rng.randrange(driver.level["row"])) for _ in range(2)]
        tool = rng.choice(["Erase", "Move", "Reverse", "Draw"])
        driver.service.run(
            "apply_stroke", {"tool": tool, "cells": cells[: 1 if tool == "Erase" else 2]}
        )
        if rng.random() < 0.15:
            driver.set_level_property("Height", rng.randint(6, 9))
        path_colors = [path.color for path in PathEditor(driver.level).paths]
        assert driver.level.get("tutorial", []) == [
            step | {"move": path_colors.index(step["text"])}
            for step in steps
            if step["text"] in path_colors
        ]


def test_erase_tube_renumbers_tutorial(start_editor):
    driver = start_editor(EMPTY_TUBE_FIRST | {"tutorial": [{"move": "1>3", "text": "Up"}, [2, 1]]})
    driver.apply_stroke("Erase", (0, 0))
    assert driver.level["tutorial"] == [{"move": [0, 2], "text": "Up"}, [1, 0]]
    assert driver.wait_for_status() == "winnable"


def test_erase_tube_of_tutorial_removes_dependent_steps(start_editor):
    driver = start_editor(EMPTY_TUBE_FIRST | {"tutorial": [[1, 3], [2, 0], [2, 3]]})
    assert "lost 2 moves" in driver.apply_stroke("Erase", (0, 0))["notice"]
    assert driver.level["tutorial"] == [[0, 2]]


def test_add_color_renumbers_tutorial(start_editor):
    tubes = [[0, 0, 1], [1, 1, 0], [2, 2, 3], [3, 3, 2], [], []]
    driver = start_editor({"tubeCapacity": 3, "tubes": tubes, "tutorial": [[0, 4]]})
    driver.set_level_property("Colours", 5)
    assert driver.level["tutorial"] == [[0, 5]] and driver.level["tubes"][5] == []


def test_shuffle_keeps_tutorial_step_only_if_it_moves_same_color(start_editor, monkeypatch):
    driver, outcomes = start_editor(TUBES | {"tutorial": [[0, 2]]}), set()
    for seed in "abcdefgh":
        monkeypatch.setattr(commands, "generate_seed", lambda seed=seed: seed)
        driver.run_command("run_level_command", name="Shuffle")
        outcomes.add((driver.level["tubes"][0][-1], "tutorial" in driver.level))
        driver.run_command("undo")
    assert outcomes == {(1, True), (0, False)}


def test_swap_keeps_tutorial_and_reports_other_color(start_editor):
    driver = start_editor(TUBES | {"tutorial": [[0, 2]]})
    notice = driver.apply_stroke("Swap", (0, 1), (0, 0))["notice"]
    assert notice == "Move 1 of the tutorial now takes another colour."
    assert driver.level["tutorial"] == [[0, 2]]


@pytest.mark.parametrize("level", [TRAY_LEVEL, EMPTY_TUBE_FIRST])
def test_edit_keeps_malformed_tutorial(start_editor, level):
    driver = start_editor(level | {"tutorial": [{"mov": 1}]})
    driver.apply_stroke("Erase", (0, 0))
    assert driver.level["tutorial"] == [{"mov": 1}]
