"""Ball Sort's tools, settings and commands."""

from collections import Counter

import pytest

from tests.editor.editor_driver import BALL_SORT, BLUE, RED, YELLOW
from tests.support.boards import TUBES


def create_level(*balls, capacity=2, **keys):
    return {"tubeCapacity": capacity, "tubes": list(balls), **keys}


def count_balls(level):
    return Counter(ball for tube in level["tubes"] for ball in tube)


@pytest.mark.parametrize(
    ("tool", "cells", "expected"),
    [
        ("Paint", [(0, 0)], [[2, 1], [1, 0], [], []]),
        ("Paint", [(2, 1), (3, 1), (2, 1)], [[0, 1], [1, 0], [2], [2]]),
        ("Swap", [(0, 0), (0, 1), (1, 0)], [[1, 1], [0, 0], [], []]),
        ("Swap", [(0, 0), (3, 1)], [[1], [1, 0], [], [0]]),
        ("Erase", [(0, 0), (0, 1), (1, 0)], [[], [0], [], []]),
        ("Erase", [(2, 0)], [[0, 1], [1, 0], []]),
    ],
)
def test_apply_stroke_edits_board_with_each_tool(start_editor, tool, cells, expected):
    driver = start_editor(TUBES)
    driver.apply_stroke(tool, *cells, color=YELLOW)
    assert driver.level["tubes"] == expected


def test_swap_accepts_two_taps(start_editor):
    driver = start_editor(TUBES)
    assert "Start on a ball" in driver.assert_rejected("apply_stroke", tool="Swap", cells=[(2, 0)])
    assert driver.apply_stroke("Swap", (0, 0))["level"]["anchorCell"] == (0, 0)
    assert driver.apply_stroke("Swap", (1, 0))["level"]["anchorCell"] is None
    assert driver.level["tubes"][:2] == [[1, 1], [0, 0]]


def test_swap_preserves_color_names_and_tube_keys(start_editor):
    driver = start_editor(create_level({"balls": ["red", "blue"], "id": 7}, ["blue", "red"], []))
    driver.apply_stroke("Swap", (0, 0), (1, 0))
    assert driver.level["tubes"] == [{"balls": ["blue", "blue"], "id": 7}, ["red", "red"], []]


def test_size_properties_keep_ball_counts_valid(start_editor):
    driver = start_editor()
    driver.run_command("add_level", game=BALL_SORT)
    driver.set_level_property("Colours", 4)
    assert (
        count_balls(driver.level) == dict.fromkeys(range(4), 4) and len(driver.level["tubes"]) == 6
    )
    assert driver.wait_for_status() == "winnable"
    driver.set_level_property("Tube height", "5")
    driver.set_level_property("Colours", 3)
    assert (
        count_balls(driver.level) == dict.fromkeys(range(3), 5) and len(driver.level["tubes"]) == 5
    )
    driver.run_command("step_level_property", name="Tubes", offset=1)
    assert len(driver.level["tubes"]) == 6
    assert "would not fit" in driver.assert_rejected("set_level_property", name="Tubes", value=2)


def test_level_properties_set_rule_options(start_editor):
    driver = start_editor(create_level([0, 1], [1, 0], []))
    driver.set_level_property("Pour", True)
    driver.set_level_property("Hidden", True)
    driver.run_command("step_level_property", name="Move limit", offset=1)
    assert [driver.level[key] for key in ("moveRule", "hidden", "maxMoves")] == ["pour", True, 20]
    driver.set_level_property("Move limit", "")
    driver.set_level_property("Hidden", False)
    assert not {"hidden", "maxMoves"} & driver.level.keys()


@pytest.mark.parametrize("value", ["many", "2.5", -1, 10**9])
def test_set_level_property_error_states_range(start_editor, value):
    assert "Tubes must be an integer from 1 to" in start_editor(TUBES).assert_rejected(
        "set_level_property", name="Tubes", value=value
    )


def test_shuffle_preserves_balls_and_clear_removes_them(start_editor):
    driver = start_editor(create_level([0] * 4, [1] * 4, [2] * 4, [], [], capacity=4))
    assert "sorted already" in driver.wait_for_analysis()["annotations"][0]["text"]
    driver.run_command("run_level_command", name="Shuffle")
    assert (
        count_balls(driver.level) == dict.fromkeys(range(3), 4)
        and driver.wait_for_status() == "winnable"
    )
    driver.run_command("run_level_command", name="Clear")
    assert driver.level["tubes"] == [[]] * 5
    assert "nothing to shuffle" in driver.assert_rejected("run_level_command", name="Shuffle")


def test_edit_expands_seeded_level_to_tubes(start_editor):
    driver = start_editor({"colorCount": 3, "emptyTubeCount": 2, "seed": 1})
    driver.apply_stroke("Erase", (0, 3))
    assert count_balls(driver.level).total() == 11 and "colorCount" not in driver.level


def test_analysis_annotates_balls_with_invalid_count(start_editor):
    driver = start_editor(TUBES)
    driver.apply_stroke("Paint", (0, 0), color=BLUE)
    annotations = {
        annotation["text"]: annotation["cellGroups"]
        for annotation in driver.wait_for_analysis()["annotations"]
    }
    assert annotations[f"{RED} has 1 ball, and needs 2."] == [[(1, 1)]]
    assert len(annotations[f"{BLUE} has 3 balls, and needs 2 or 4."]) == 3


@pytest.mark.parametrize(
    ("level", "notice"),
    [
        (create_level([1, 1], [1, 0], []), "Repainted 1 ball and shuffled the balls."),
        (create_level([0, 1], [1, 2], [2, 3], [], []), "Repainted 1 ball."),
        (create_level([0, 1], [1, 0]), "Added an empty tube."),
        (TUBES | {"maxMoves": 1}, "Raised the move limit to 3."),
        (TUBES | {"levelTime": 0.5}, "Raised the time limit to 6 seconds."),
        (TUBES | {"par": 2}, "Removed the stated par."),
        (
            TUBES | {"tutorial": [[2, 3]]},
            "The tutorial lost 1 move, which no longer fitted the board.",
        ),
        (create_level([], [], []), "Added 3 colours."),
        # A colour that has most of its balls is completed, not repainted.
        (create_level(*[[0, 1, 2]] * 3, [], [], capacity=4), "Added 3 balls."),
    ],
)
def test_repair_level_reports_changes(start_editor, level, notice):
    driver = start_editor(level)
    assert driver.wait_for_status() != "winnable"
    assert driver.run_command("repair_level")["notice"] == notice
    assert driver.wait_for_status() == "winnable"
