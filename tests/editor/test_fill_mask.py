"""Fill stays inside a board's shape."""

import pytest

from gameplay.arrow_pick.studio.editing.paths import PathEditor
from tests.editor.editor_driver import ARROW_PICK, create_png
from tests.support.boards import TRAY_LEVEL


def get_cell_colors(driver):
    return {cell: path.color for path in PathEditor(driver.level).paths for cell in path.cells}


def erase_paths(driver, count):
    for path in PathEditor(driver.level).paths[:count]:
        driver.apply_stroke("Erase", path.cells[0])


@pytest.fixture(autouse=True)
def fixed_seed(monkeypatch):
    monkeypatch.setattr("gameplay.editor.state.commands.generate_seed", lambda: "1")


@pytest.fixture
def driver(start_editor):
    driver = start_editor()
    driver.run_command("add_level", game=ARROW_PICK)
    return driver


@pytest.mark.parametrize(
    "apply_shape",
    [
        lambda driver: driver.service.upload((), "disc.png", create_png()),
        lambda driver: driver.run_command("apply_shape", name="heart"),
        lambda driver: driver.run_command("add_level", game=ARROW_PICK, options={"shape": "heart"}),
    ],
    ids=["dropped", "built-in", "generated"],
)
def test_fill_stays_inside_shape_after_save_and_restart(driver, start_editor, apply_shape):
    apply_shape(driver)
    level_index, shape = driver.editor.level_index, get_cell_colors(driver).keys()
    assert "Keep shape" in driver.assert_rejected("run_level_command", name="Fill")
    erase_paths(driver, 6)
    remaining = get_cell_colors(driver).keys()
    driver.run_command("save")
    driver = start_editor()
    driver.run_command("select_level", level_index=level_index)
    driver.run_command("run_level_command", name="Fill")
    assert remaining < get_cell_colors(driver).keys() <= shape
    assert (
        driver.wait_for_analysis()["annotations"] == [] and driver.wait_for_status() == "winnable"
    )


def test_fill_repaints_shape_in_its_colors(driver):
    driver.set_level_property("Tray", False)
    driver.run_command("apply_shape", name="rocket")
    painted = get_cell_colors(driver)
    driver.run_command("run_level_command", name="Clear")
    driver.run_command("run_level_command", name="Fill")
    refilled = get_cell_colors(driver)
    assert refilled.items() <= painted.items() and len(set(refilled.values())) > 1
    assert len(refilled) > 0.95 * len(painted)


def test_fill_ignores_shape_once_keep_shape_is_off(driver):
    driver.run_command("apply_shape", name="heart")
    shape = get_cell_colors(driver).keys()
    driver.set_level_property("Keep shape", False)
    driver.run_command("run_level_command", name="Fill")
    assert get_cell_colors(driver).keys() > shape and "fillMask" not in driver.level


def test_keep_shape_records_outline_of_any_level(start_editor):
    driver = start_editor(TRAY_LEVEL)
    driver.set_level_property("Keep shape", True)
    assert driver.level["fillMask"] == {"cells": ["##."] * 6}
    driver.set_level_property("Keep shape", False)
    driver.run_command("run_level_command", name="Clear")
    assert "no shape to keep" in driver.assert_rejected(
        "set_level_property", name="Keep shape", value=True
    )


def test_fill_mask_follows_resized_board(driver):
    driver.run_command("apply_shape", name="heart")
    shape = get_cell_colors(driver).keys()
    driver.set_level_property("Width", 9)
    driver.set_level_property("Height", 20)
    driver.run_command("run_level_command", name="Clear")
    assert driver.run_command("repair_level")["notice"] == "Filled the shape."
    assert get_cell_colors(driver).keys() <= shape and driver.wait_for_status() == "winnable"


@pytest.mark.parametrize("mask", ["heart", {"cells": 3}, {"cells": ["#?"]}, {"cells": []}])
def test_fill_rejects_unusable_mask_and_repair_level_removes_it(start_editor, mask):
    driver = start_editor({"row": 5, "col": 5, "arrows": [], "fillMask": mask})
    assert "Keep shape" in driver.assert_rejected("run_level_command", name="Fill")
    driver.run_command("repair_level")
    assert driver.wait_for_status() == "winnable" and "fillMask" not in driver.level
