"""Editing `frozen`, `hidden`, `seats` and `passengers`, by command and in a browser."""

from random import Random

import pytest

from gameplay.arrow_pick import parse_level_json
from gameplay.arrow_pick.studio.editing import board
from gameplay.arrow_pick.studio.editing.passengers import generate_passengers
from gameplay.arrow_pick.studio.editing.repair import repair_level
from gameplay.arrow_pick.studio.generator.level_generator import generate_level
from gameplay.core.colors import PALETTE
from gameplay.core.puzzle import finish
from gameplay.design.studio import get_studio
from gameplay.editor.analysis.board_renderer import ImageSize
from gameplay.editor.server import images
from tests.editor.editor_driver import ARROW_PICK, BLUE, RED, YELLOW
from tests.editor.test_page import open_editor, save_with_shortcut  # noqa: F401
from tests.support.boards import create_lanes_level

KEYS = {"frozen": 1, "hidden": True, "seats": 6, "note": "the boss"}
# Path 0 covers the cells (0, 1) to (2, 1), and faces path 1.
LEVEL = {
    "row": 4,
    "col": 5,
    "passengers": [[BLUE, 4], [RED, 6]],
    "arrows": [{"points": [[0, 2], [2, 2]], "color": RED, **KEYS}, [[4, 2, BLUE], [4, 3]]],
}


def assert_winnable(level):
    result = get_studio(ARROW_PICK).judge(level, {})
    assert result.moves and not result.flaws, (result.flaws, level)


def add_random_keys(level, rng, max_frozen):
    arrows = [
        {"points": points, "frozen": rng.choice([0, 0, rng.randint(0, max_frozen)])}
        | ({"seats": rng.randint(1, 9)} if "passengers" in level else {})
        for points in level["arrows"]
    ]
    return level | {"arrows": arrows}


@pytest.mark.parametrize(
    ("command", "arguments"),
    [
        ("apply_stroke", {"tool": "Draw", "cells": [(2, 1), (2, 2)]}),
        ("apply_stroke", {"tool": "Move", "cells": [(1, 1), (1, 3)]}),
        ("apply_stroke", {"tool": "Reverse", "cells": [(1, 1)]}),
        ("apply_stroke", {"tool": "Paint", "cells": [(1, 1)], "color": YELLOW}),
        ("apply_stroke", {"tool": "Erase", "cells": [(4, 1)]}),
        ("set_level_property", {"name": "Height", "value": 6}),
        ("set_level_property", {"name": "Width", "value": 2}),
        ("set_level_property", {"name": "Keep shape", "value": True}),
    ],
    ids=str,
)
def test_edit_keeps_path_keys_and_queue(start_editor, command, arguments):
    driver = start_editor(LEVEL)
    driver.run_command(command, **arguments)
    assert driver.level != LEVEL and driver.level["passengers"] == LEVEL["passengers"]
    assert driver.level["arrows"][0].items() >= KEYS.items()


def test_passengers_switch_generates_and_removes_queue(start_editor):
    level = create_lanes_level(RED, RED, BLUE)
    driver = start_editor(level)
    driver.set_level_property("Passengers", True)
    assert driver.wait_for_status() == "winnable"
    assert "Passengers off first" in driver.assert_rejected(
        "set_level_property", name="Tray", value=False
    )
    driver.run_command("set_piece_property", piece=2, name="Seats", value=2)
    (annotation,) = driver.wait_for_analysis()["annotations"]
    assert annotation["text"] == f"{BLUE} has 2 seats for 4 passengers."
    swatches = driver.service.poll_view()["level"]["swatches"]
    assert [swatch["color"] for swatch in swatches if swatch["hasInvalidCount"]] == [BLUE]
    driver.set_level_property("Passengers", False)
    assert driver.level == level


def test_queue_commands_edit_runs_and_reject_bad_values(start_editor):
    driver = start_editor(LEVEL | {"passengers": ["blue", [RED, "2"], [RED, 3]]})
    driver.run_command("remove_queue_run", run_index=0)
    driver.run_command("add_queue_run", run_index=1)
    driver.run_command("add_queue_run", run_index=3)
    assert driver.level["passengers"] == [[RED, 2], [BLUE, 4], [RED, 3], [RED, 1]]
    driver.run_command("step_queue_run", run_index=3, offset=-1)
    driver.run_command("move_queue_run", source_index=3, target_index=0)
    assert driver.level["passengers"] == [[RED, 1], [RED, 2], [BLUE, 4], [RED, 3]]
    for arguments in (
        {"name": "length", "value": 0},
        {"name": "length", "value": "many"},
        {"name": "length", "value": 40_000},
        {"name": "length", "value": 5, "expected": 2},
        {"name": "color", "value": ""},
        {"name": "color", "value": "plaid"},
    ):
        driver.assert_rejected("set_queue_run", run_index=0, **arguments)
    driver.assert_rejected("remove_queue_run", run_index=4)
    driver.set_level_property("Passengers", False)
    assert driver.assert_rejected("generate_queue") == "This level has no queue."


def test_board_shows_seats_and_hidden_colors(start_editor):
    free_path = {"points": [[0, 0], [1, 0]], "color": BLUE, "hidden": True}
    driver = start_editor(LEVEL | {"arrows": [*LEVEL["arrows"], free_path]})
    labels = driver.service.poll_view()["level"]["labels"]
    assert dict(labels) == {(0, 1): "6", (4, 1): "4", (0, 3): "4 ?"}
    rendered = images.prepare_board(driver.editor, ImageSize(300, 400, 1))()
    assert rendered["concealedColors"] == [[(0, 1), RED]]


def test_swatches_show_the_substitutes_of_extra_greens(start_editor):
    driver = start_editor(create_lanes_level(*PALETTE[:12] * 3))
    swatches = driver.service.poll_view()["level"]["swatches"]
    names = {swatch["color"]: swatch["name"] for swatch in swatches}
    assert [names[PALETTE[index]] for index in (3, 10, 11)] == ["Green", "Wine", "Charcoal"]


def test_unreachable_frozen_count_is_outlined_and_repaired(start_editor):
    driver = start_editor(LEVEL)
    driver.run_command("set_piece_property", piece=0, name="Frozen", value=5)
    (annotation,) = driver.wait_for_analysis()["annotations"]
    assert "never thaws" in annotation["text"] and len(annotation["cellGroups"][0]) == 3
    assert driver.run_command("repair_level")["notice"] == "Lowered the frozen count of 1 path."
    assert driver.level == LEVEL


@pytest.mark.parametrize("seed", range(20))
def test_generated_queue_is_winnable(seed):
    rng = Random(seed)
    level = generate_level({"colors": 4}, None, str(seed))
    level = add_random_keys(level | {"passengers": [], "trayCapacity": rng.randint(1, 5)}, rng, 0)
    for index, path in enumerate(level["arrows"]):  # they are listed in exit order
        path["frozen"] = rng.randint(0, index)
    assert_winnable(generate_passengers(level, str(seed)))


@pytest.mark.parametrize("has_passengers", [False, True])
@pytest.mark.parametrize("seed", range(10))
def test_repair_makes_random_keys_winnable(seed, has_passengers):
    rng = Random(seed)
    level = generate_level({"colors": 4}, None, str(seed)) | {"trayCapacity": 3}
    level |= {"passengers": [[rng.randrange(6), 5] for _ in range(9)]} if has_passengers else {}
    level = add_random_keys(level, rng, 14)
    del level["solution"], level["arrows"][rng.randrange(12)]
    assert_winnable(finish(repair_level(level, {})).level)


@pytest.mark.parametrize("seed", range(10))
def test_fill_adds_straight_vehicles_around_the_queue(seed):
    level = board.resize_board(LEVEL, 8, 9)
    filled_level = board.fill_board(level, str(seed))
    assert_winnable(filled_level)
    paths, runs = parse_level_json(filled_level).paths, filled_level["passengers"]
    assert filled_level["arrows"][:2] == level["arrows"]
    assert level["passengers"] in [runs[index : index + 2] for index in range(len(runs))]
    assert all(len(path.points) == 2 for path in paths)
    assert sum(len(path.indices) for path in paths) > 0.8 * 8 * 9


@pytest.mark.parametrize("seed", range(5))
def test_fill_without_passengers_respects_frozen_paths(seed):
    frozen_path = {"points": [[0, 0], [2, 0]], "color": RED, "frozen": 4}
    filled_level = board.fill_board({"row": 8, "col": 7, "arrows": [frozen_path]}, str(seed))
    assert_winnable(filled_level)
    assert filled_level["arrows"][0] == frozen_path


def test_empty_board_takes_passengers_through_shape_and_clear(start_editor):
    driver = start_editor()
    driver.run_command("add_level", game=ARROW_PICK)
    driver.set_level_property("Passengers", True)
    assert images.prepare_board(driver.editor, ImageSize(300, 400, 1))()["cellRects"]
    assert "Draw a path first" in driver.assert_rejected("add_queue_run", run_index=0)
    driver.run_command("apply_shape", name="heart")
    assert driver.wait_for_status() == "winnable" and driver.level["passengers"]
    driver.run_command("run_level_command", name="Clear")
    assert (driver.level["arrows"], driver.level["passengers"]) == ([], [])


def test_page_sets_each_key_and_saves_it(open_editor, work_directory):  # noqa: F811
    editor = open_editor(LEVEL | {"passengers": None, "arrows": []})
    page = editor.page

    def toggle(name):
        page.get_by_role("switch", name=name).click()
        editor.wait_until_idle()

    def read_queue():
        return [run.get_attribute("aria-label") for run in page.locator(".queue-run").all()]

    for color, cells in (("Red", [(0, 1), (2, 1)]), ("Blue", [(4, 1), (4, 0)])):
        editor.press(color, ".palette")
        editor.drag(*cells)
    toggle("Passengers")
    editor.press("Select")
    editor.drag((1, 1))
    toggle("Hidden")
    for label in ("Frozen: more", "Seats: more", "Seats: more"):
        editor.press(label)
    assert page.locator(".cell-label").all_text_contents() == ["6", "4"]
    assert editor.get_verdict() == "Not ready"
    editor.press("Auto-fill")
    assert editor.get_verdict() == "Winnable"

    while read_queue():
        page.locator(".queue-run").first.click()
        editor.press("Delete group")
    for _ in range(3):
        editor.press("Add group")
    assert read_queue() == ["Group 1: 4 Red", "Group 2: 4 Blue", "Group 3: 2 Red"]
    editor.press("Move group earlier")
    editor.press("Blue", "#queue")
    page.locator("#queue").get_by_label("Count", exact=True).fill("3")
    page.keyboard.press("Enter")
    editor.press("Count: less")
    page.locator(".queue-run").first.drag_to(page.locator(".queue-run").last)
    editor.wait_until_idle()
    assert read_queue() == ["Group 1: 2 Blue", "Group 2: 4 Blue", "Group 3: 4 Red"]
    editor.press("Group 1: 2 Blue")
    editor.press("Red", "#queue")
    editor.press("Delete group")
    editor.press("Undo")
    assert editor.get_verdict() == "Winnable"

    (level,) = save_with_shortcut(editor, work_directory)["levels"]
    assert level["passengers"] == [[RED, 2], [BLUE, 4], [RED, 4]]
    assert level["arrows"] == [
        {"points": [[0, 2], [2, 2]], "color": RED, "frozen": 1, "hidden": True, "seats": 6},
        LEVEL["arrows"][1],
    ]


def test_toolbar_with_select_tool_fits_every_width(open_editor):  # noqa: F811
    page = open_editor(LEVEL).page
    overflows = {}
    for width in range(320, 1700, 23):
        page.set_viewport_size({"width": width, "height": 720})
        overflows[width] = page.locator("#toolbar").evaluate(
            "(toolbar) => toolbar.scrollWidth - toolbar.clientWidth"
        )
    assert [(width, overflow) for width, overflow in overflows.items() if overflow > 0] == []
