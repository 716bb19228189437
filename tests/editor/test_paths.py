"""Arrow Pick & Match's tools, settings and commands."""

import pytest

from gameplay.arrow_pick.studio.editing.paths import PathEditor
from tests.editor.editor_driver import ARROW_PICK, BLUE, RED, create_png
from tests.support.boards import TRAY_LEVEL, create_lanes_level

HORIZONTAL_PATH = [(0, 0), (1, 0), (2, 0)]


def get_path_cells(driver):
    return [path.cells for path in PathEditor(driver.level).paths]


def get_path_colors(driver):
    return [path.color for path in PathEditor(driver.level).paths]


@pytest.fixture
def driver(start_editor):
    """A blank board with only `HORIZONTAL_PATH`."""
    driver = start_editor()
    driver.run_command("add_level", game=ARROW_PICK)
    driver.apply_stroke("Draw", (0, 0), (2, 0))
    return driver


@pytest.mark.parametrize(
    ("tool", "cells", "expected"),
    [
        (
            "Draw",
            [(0, 2), (2, 3)],
            [HORIZONTAL_PATH, [(0, 2), (1, 2), (2, 2), (2, 3)]],
        ),  # no diagonal
        ("Draw", [(1, 3), (1, 0)], [HORIZONTAL_PATH, [(1, 3), (1, 2), (1, 1)]]),  # no overlap
        ("Draw", [(2, 0), (2, 1)], [[*HORIZONTAL_PATH, (2, 1)]]),
        ("Draw", [(0, 0), (0, 1)], [[(0, 1), *HORIZONTAL_PATH]]),
        ("Draw", [(2, 0), (1, 0)], [HORIZONTAL_PATH[:2]]),
        ("Move", [(1, 0), (2, 4)], [[(1, 4), (2, 4), (3, 4)]]),
        ("Move", [(0, 0), (6, 0)], [[(4, 0), (5, 0), (6, 0)]]),  # clamped to the board
        ("Reverse", [(1, 0)], [HORIZONTAL_PATH[::-1]]),
        ("Erase", [(1, 3), (1, 0)], []),
    ],
)
def test_apply_stroke_edits_board_with_each_tool(driver, tool, cells, expected):
    driver.apply_stroke(tool, *cells)
    assert get_path_cells(driver) == expected


def test_apply_stroke_error_explains_tool_usage(driver):
    assert "Drag to draw" in driver.assert_rejected("apply_stroke", tool="Draw", cells=[(3, 3)])
    assert "Drag a path" in driver.assert_rejected(
        "apply_stroke", tool="Move", cells=[(3, 3), (4, 4)]
    )
    assert "Pick a colour" in driver.assert_rejected("apply_stroke", tool="Paint", cells=[(0, 0)])


@pytest.mark.parametrize("tool", ["Draw", "Move", "Erase"])
def test_apply_stroke_rejects_out_of_bounds_cell(driver, tool):
    assert "does not match" in driver.assert_rejected(
        "apply_stroke", tool=tool, cells=[(2, 0), (9, 0)]
    )


def test_draw_assigns_colors_in_threes_and_paint_overrides(driver):
    for row in (1, 2, 3):
        driver.apply_stroke("Draw", (0, row), (2, row))
    assert get_path_colors(driver) == [RED, RED, RED, BLUE]
    driver.apply_stroke("Paint", (0, 0), (0, 1), color=BLUE)
    assert get_path_colors(driver) == [BLUE, BLUE, RED, BLUE]


def test_partial_strokes_apply_as_one_undo_step(driver):
    for end, is_done in ((1, False), (4, False), (2, True)):
        driver.apply_stroke("Draw", (0, 2), (end, 2), gesture_id="drag", is_done=is_done)
        assert [len(path) for path in get_path_cells(driver)] == [3, end + 1]
    driver.run_command("undo")
    assert get_path_cells(driver) == [HORIZONTAL_PATH]


def test_resize_anchors_top_left_corner(driver):
    driver.set_level_property("Height", 12)
    assert get_path_cells(driver) == [HORIZONTAL_PATH]
    driver.set_level_property("Width", 2)
    assert get_path_cells(driver) == [HORIZONTAL_PATH[:2]] and (
        driver.level["col"],
        driver.level["row"],
    ) == (2, 12)


def test_level_properties_set_rule_options(driver):
    driver.set_level_property("Tray size", 4)
    driver.run_command("step_level_property", name="Lives", offset=1)
    driver.set_level_property("Seconds", 45)
    assert [driver.level[key] for key in ("trayCapacity", "lives", "levelTime")] == [4, 3, 45]
    assert driver.wait_for_status() == "invalid"
    settings = driver.set_level_property("Tray", False)["level"]["properties"]
    assert (
        "Tray size" not in [setting["name"] for setting in settings]
        and driver.wait_for_status() == "winnable"
    )


def test_fill_keeps_existing_paths_and_is_winnable(driver):
    driver.run_command("run_level_command", name="Fill")
    assert (
        HORIZONTAL_PATH in get_path_cells(driver)
        and len(get_path_cells(driver)) > 5
        and driver.wait_for_status() == "winnable"
    )
    driver.run_command("run_level_command", name="Clear")
    assert "The board is empty" in driver.wait_for_analysis()["annotations"][0]["text"]


def test_fill_rejects_oversized_board(driver):
    driver.set_level_property("Width", 41)
    error_message = driver.assert_rejected("run_level_command", name="Fill")
    assert error_message == "A board to fill may have at most 40 cells a side."


def test_apply_shape_accepts_name_or_image(driver, work_directory):
    driver.run_command("apply_shape", name="heart")
    heart = {cell for path in get_path_cells(driver) for cell in path}
    assert (0, driver.level["row"] - 1) not in heart and driver.wait_for_status() == "winnable"
    assert not driver.service.upload((), "disc.png", create_png())["error"]
    assert {
        cell for path in get_path_cells(driver) for cell in path
    } != heart and driver.wait_for_status() == "winnable"
    assert driver.service.upload((), "notes.png", b"words")["error"].startswith("notes.png")
    assert not list(work_directory.glob("*.png"))


def test_analysis_annotates_dependency_cycle(driver):
    driver.apply_stroke("Draw", (6, 0), (4, 0))
    driver.apply_stroke("Draw", (0, 3), (2, 3))
    analysis = driver.wait_for_analysis()
    (annotation,) = analysis["annotations"]
    assert (analysis["status"], annotation["text"]) == (
        "unwinnable",
        "These paths block each other.",
    )
    assert sorted(annotation["cellGroups"]) == [HORIZONTAL_PATH, [(6, 0), (5, 0), (4, 0)]]
    assert (
        driver.run_command("repair_level")["notice"] == "Reversed 1 path."
        and driver.wait_for_status() == "winnable"
    )


@pytest.mark.parametrize(
    ("level", "notice"),
    [
        (create_lanes_level(RED, RED, BLUE), "Repainted 1 path."),
        (create_lanes_level(RED, RED, RED, BLUE), "Erased 1 path."),
        (TRAY_LEVEL | {"levelTime": 0.5}, "Gave it"),
        (TRAY_LEVEL | {"arrows": [*TRAY_LEVEL["arrows"], [[0, 0, RED], [1, 1]]]}, "Erased 1 path."),
        (TRAY_LEVEL | {"arrows": [], "col": 6}, "Filled the board."),
        (TRAY_LEVEL | {"arrows": [], "levelTime": 0.1}, "Filled the board and gave it"),
        ({"row": 2, "col": 3, "arrows": []}, "Enlarged the board and filled it."),
    ],
)
def test_repair_level_reports_changes(start_editor, level, notice):
    driver = start_editor(level)
    assert driver.wait_for_status() != "winnable"
    assert driver.run_command("repair_level")["notice"].startswith(notice)
    assert driver.wait_for_status() == "winnable"
