"""The editor's tools for the keys of a Ball Sort tube."""

from collections import Counter
from itertools import combinations
from random import Random

import pytest

from gameplay.ball_sort.rules import init
from gameplay.ball_sort.studio.editing import EDITING
from gameplay.core.errors import InputError
from gameplay.core.puzzle import finish
from gameplay.design.studio import get_studio
from gameplay.editor.analysis.board_renderer import ImageSize
from gameplay.editor.server import images
from tests.editor.editor_driver import BLUE, RED, YELLOW
from tests.editor.test_page import open_editor, save_with_shortcut  # noqa: F401

BOARD_SIZE = (700, 500)
PLAIN = {"tubeCapacity": 3, "tubes": [[0, 1, 2], [1, 2, 0], [2, 0, 1], [], []]}
KEYED = {
    "tubeCapacity": 2,
    "levelTime": 90,
    "tubes": [
        {"balls": [0, 1], "hidden": 1, "position": [0, 0]},
        {"balls": [1, 0], "lock": {"color": 2}, "position": [1, 0]},
        {"balls": [0, 2], "position": [2, 0]},
        {"balls": [2, 0], "position": [0, 1]},
        {"balls": [], "capacity": 4, "onlyColor": 0, "receiveOnly": True, "position": [3, 1]},
        {"balls": [], "capacity": 1, "buffer": True, "position": [1, 1]},
        {"balls": [], "lock": {"tubes": 1}, "position": [2, 1]},
    ],
}


def set_tube_property(driver, piece, name, value):
    return driver.run_command("set_piece_property", piece=piece, name=name, value=value)


def render_board(driver):
    return images.prepare_board(driver.editor, ImageSize(*BOARD_SIZE, 1))()


def get_bottom_slots(driver):
    return [(x, y) for _, slot, x, y, *_ in render_board(driver)["cellRects"] if slot == 0]


def drag_tube(driver, index, dx, dy):
    driver.run_command("drag_piece", cell=(index, 0), offset=(dx, dy), board_size=BOARD_SIZE)


def get_positions(driver):
    return [tube["position"] for tube in driver.level["tubes"]]


def list_tube_keys(level):
    """Return the keys, but for balls and position, of each tube that has any."""
    tubes = [tube for tube in level["tubes"] if isinstance(tube, dict)]
    keys = [{key: tube[key] for key in tube.keys() - {"balls", "position"}} for tube in tubes]
    return list(filter(None, keys))


@pytest.mark.parametrize(
    ("name", "value", "expected", "default"),
    [
        ("Capacity", 6, {"capacity": 6}, 3),
        ("Buffer", True, {"buffer": True}, False),
        ("Receive only", True, {"receiveOnly": True}, False),
        ("Hidden balls", 2, {"hidden": 2}, 0),
        ("Only colour", RED, {"onlyColor": 0}, ""),
        ("Ice", 2, {"lock": {"tubes": 2}}, 0),
        ("Curtain", RED, {"lock": {"color": 0}}, ""),
    ],
)
def test_set_piece_property_writes_draws_and_removes_key(
    start_editor, name, value, expected, default
):
    driver = start_editor(PLAIN)
    plain_image = render_board(driver)["imageUrl"]
    driver.run_command("select_piece", cell=(1, 0))
    piece = set_tube_property(driver, 1, name, value)["level"]["piece"]
    assert driver.level["tubes"][1] == {"balls": [1, 2, 0]} | expected
    assert piece["title"] == "Tube 2"
    assert {field["name"]: field["value"] for field in piece["properties"]}[name] == value
    assert render_board(driver)["imageUrl"] != plain_image
    set_tube_property(driver, 1, name, default)
    assert driver.level == PLAIN
    driver.run_command("undo")
    assert driver.level["tubes"][1] == {"balls": [1, 2, 0]} | expected


def test_one_lock_replaces_the_other(start_editor):
    driver = start_editor(KEYED)
    set_tube_property(driver, 1, "Ice", 0)
    assert driver.level == KEYED
    driver.run_command("step_piece_property", piece=1, name="Ice", offset=1)
    assert driver.level["tubes"][1]["lock"] == {"tubes": 1}


def test_color_property_uses_the_level_spelling(start_editor):
    driver = start_editor({"tubeCapacity": 2, "tubes": [["fig", "teal"], ["teal", "fig"], []]})
    set_tube_property(driver, 2, "Only colour", "label fig")
    set_tube_property(driver, 0, "Curtain", "#008080")
    assert list_tube_keys(driver.level) == [{"lock": {"color": "teal"}}, {"onlyColor": "fig"}]


@pytest.mark.parametrize(
    ("piece", "name", "value", "message"),
    [
        (0, "Capacity", 33, "Capacity must be an integer from 1 to 32"),
        (0, "Curtain", "label none", "must be a colour of the palette or of the level"),
        (9, "Buffer", True, "does not match the current document"),
    ],
)
def test_set_piece_property_rejects_bad_input(start_editor, piece, name, value, message):
    driver = start_editor(PLAIN)
    assert message in driver.assert_rejected(
        "set_piece_property", piece=piece, name=name, value=value
    )


def test_capacity_limits_painting_and_moves_overflow(start_editor):
    driver = start_editor(PLAIN)
    set_tube_property(driver, 0, "Capacity", 1)
    set_tube_property(driver, 4, "Capacity", 5)
    driver.apply_stroke("Paint", (0, 1), *[(4, slot) for slot in range(6)], color=YELLOW)
    assert list(map(len, init(driver.level).board)) == [1, 3, 3, 2, 5]
    assert Counter(cell[0] for cell in render_board(driver)["cellRects"]) == dict(
        enumerate([1, 3, 3, 3, 5])
    )


def test_board_marks_colors_of_hidden_and_curtained_balls(start_editor):
    assert render_board(start_editor(KEYED))["concealedColors"] == [
        [(0, 0), RED],
        [(1, 0), BLUE],
        [(1, 1), RED],
    ]


def test_drag_positions_every_tube_and_swaps_on_overlap(start_editor):
    driver = start_editor(PLAIN)
    drag_tube(driver, 4, 9, 9)
    assert driver.level == PLAIN
    slots = get_bottom_slots(driver)
    drag_tube(driver, 4, (slots[0][0] + slots[1][0]) / 2 - slots[4][0], 300)
    assert get_positions(driver) == [[0, 0], [1, 0], [2, 0], [3, 0], [0.5, 1]]
    slots = get_bottom_slots(driver)
    drag_tube(driver, 0, slots[2][0] - slots[0][0], 0)
    assert get_positions(driver) == [[2, 0], [1, 0], [0, 0], [3, 0], [0.5, 1]]
    driver.set_level_property("Tubes", 6)
    assert get_positions(driver)[5] == [1.5, 1]
    driver.set_level_property("Fixed layout", False)
    assert driver.level["tubes"] == PLAIN["tubes"] + [[]]


@pytest.mark.parametrize("skin", ["balls", "water", "nuts"])
@pytest.mark.parametrize("giant_capacity", [4, 16])
def test_random_drags_never_overlap_tubes(start_editor, skin, giant_capacity):
    tubes = [[0, 1], [1, 0], {"balls": [], "capacity": giant_capacity}, *[[]] * 10]
    driver, rng = start_editor({"tubes": tubes}, skin=skin), Random(giant_capacity)
    for _ in range(8):
        drag_tube(driver, rng.randrange(13), rng.uniform(-300, 300), rng.uniform(-300, 300))
    for (x0, y0), (x1, y1) in combinations(get_positions(driver), 2):
        assert abs(x0 - x1) >= 1 or abs(y0 - y1) >= 1


@pytest.mark.parametrize(
    ("command", "arguments"),
    [
        *(("run_level_command", {"name": name}) for name in ("Shuffle", "Clear")),
        *(
            ("set_level_property", {"name": name, "value": value})
            for name, values in (("Colours", (0, 2, 5)), ("Tubes", (6, 9)), ("Tube height", (3, 4)))
            for value in values
        ),
        *(
            ("apply_stroke", {"tool": tool, "cells": [(0, 0), (1, 0), (1, 1), (0, 1)]})
            for tool in ("Paint", "Swap", "Erase")
        ),
    ],
)
def test_operation_keeps_every_key(start_editor, command, arguments):
    driver = start_editor(KEYED)
    driver.run_command(command, **arguments)
    assert list_tube_keys(driver.level) == list_tube_keys(KEYED)
    assert driver.level["levelTime"] == 90
    assert len(set(map(tuple, get_positions(driver)))) == len(driver.level["tubes"])


def test_tube_count_never_removes_a_tube_with_keys(start_editor):
    level = {"tubeCapacity": 2, "tubes": [{"balls": [], "buffer": True}] * 2 + [[]]}
    driver = start_editor(level)
    assert "own settings" in driver.assert_rejected("set_level_property", name="Tubes", value=1)


def test_tube_height_keeps_the_count_of_a_color_with_its_own_tube(start_editor):
    driver = start_editor(KEYED)
    driver.set_level_property("Tube height", 3)
    balls = Counter(ball for tube in driver.level["tubes"] for ball in tube["balls"])
    assert balls == {0: 4, 1: 3, 2: 3}


@pytest.mark.parametrize(
    ("piece", "name", "value", "text", "tube_indices"),
    [
        (
            0,
            "Receive only",
            True,
            "No ball can leave tube 1, and it holds more than one colour.",
            {0},
        ),
        (
            1,
            "Curtain",
            BLUE,
            f"Tube 2 never unlocks: no tube of {BLUE} can be completed first.",
            {1},
        ),
        (1, "Ice", 9, "Tube 2 never unlocks: it needs 9 complete tubes", {1}),
    ],
)
def test_verdict_states_and_outlines_cause(start_editor, piece, name, value, text, tube_indices):
    driver = start_editor(KEYED)
    set_tube_property(driver, piece, name, value)
    analysis = driver.wait_for_analysis()
    (annotation,) = analysis["annotations"]
    assert analysis["status"] == "unwinnable" and text in annotation["text"]
    assert {cell[0] for group in annotation["cellGroups"] for cell in group} == tube_indices


def test_verdict_accepts_color_that_fills_two_tubes(start_editor):
    driver = start_editor({"tubeCapacity": 2, "tubes": [[0, 1], [1, 0], [0, 0], []]})
    assert driver.wait_for_status() == "winnable"
    swatches = driver.service.poll_view()["level"]["swatches"]
    assert not any(swatch["hasInvalidCount"] for swatch in swatches)


@pytest.mark.parametrize(
    ("cells", "notice"), [([(2, 1)], "Added 1 ball."), ([(0, 0), (0, 1)], "Repainted 1 ball.")]
)
def test_repair_restores_counts_and_keeps_every_key(start_editor, cells, notice):
    driver = start_editor(KEYED)
    driver.apply_stroke("Erase", *cells)
    assert driver.wait_for_status() == "unwinnable"
    assert driver.run_command("repair_level")["notice"] == notice
    assert driver.wait_for_status() == "winnable"
    assert list_tube_keys(driver.level) == list_tube_keys(KEYED)


def test_repair_refuses_to_remove_a_lock_that_never_opens(start_editor):
    driver = start_editor(KEYED)
    set_tube_property(driver, 1, "Ice", 9)
    assert "with Select" in driver.assert_rejected("repair_level")


def test_warning_numbers_tubes_from_one(start_editor):
    driver = start_editor(PLAIN | {"tubes": [*PLAIN["tubes"], {"balls": [], "onlyColor": 7}]})
    assert driver.wait_for_analysis()["annotations"][0]["text"].startswith("Tube 6")


def test_repair_of_random_keyed_levels_wins_or_refuses():
    rng, repaired_count = Random(5), 0
    for _ in range(40):
        level = PLAIN
        for setting in rng.choices(EDITING.piece_properties, k=3):
            values = (
                [RED, BLUE, YELLOW]
                if setting.is_color
                else [True]
                if setting.option.default is False
                else [1, 2, 4]
            )
            level = setting.write(level, rng.randrange(5), rng.choice(values))
        try:
            repaired = finish(EDITING.repair_level(level, {})).level
        except InputError as error:
            assert "with Select" in str(error)
            continue
        validation = get_studio("ball_sort").judge(repaired, {})
        assert validation.moves and not validation.flaws, level
        assert list_tube_keys(repaired) == list_tube_keys(level)
        repaired_count += repaired != level
    assert repaired_count > 3


def test_selection_ends_when_its_tube_or_level_goes(start_editor):
    driver = start_editor(PLAIN, KEYED)
    assert driver.run_command("select_piece", cell=(4, 0))["level"]["piece"]["index"] == 4
    assert driver.set_level_property("Tubes", 4)["level"]["piece"] is None
    driver.run_command("select_piece", cell=(0, 0))
    assert driver.run_command("select_level", level_index=1)["level"]["piece"] is None


def test_page_sets_every_key_by_clicks(open_editor, work_directory):  # noqa: F811
    editor = open_editor(PLAIN | {"tubes": PLAIN["tubes"] + [[], []]})
    page = editor.page

    def toggle(label):
        page.locator("#piece").get_by_role("switch", name=label).click()
        editor.wait_until_idle()

    editor.press("Seconds: more")
    editor.press("Select")
    editor.drag((0, 0))
    editor.press("Hidden balls: more")
    assert page.locator("#overlay .concealed-color").count() == 1
    editor.drag((1, 0))
    editor.press("Red", "#piece [aria-label=Curtain]")
    editor.drag((3, 0))
    editor.press("Blue", "#piece [aria-label='Only colour']")
    toggle("Receive only")
    editor.drag((4, 0))
    editor.press("Capacity: less")
    toggle("Buffer")
    editor.drag((5, 0))
    editor.press("Ice: more")
    assert editor.get_verdict() == "Cannot be won"
    assert "Tube 2 never unlocks" in page.inner_text("#verdict")
    editor.drag((1, 0))
    editor.press("None", "#piece [aria-label=Curtain]")
    editor.press("Undo")
    editor.drag((6, 0), (2, 0))
    assert save_with_shortcut(editor, work_directory)["levels"] == [
        {
            "tubeCapacity": 3,
            "levelTime": 60,
            "tubes": [
                {"balls": [0, 1, 2], "hidden": 1, "position": [0, 0]},
                {"balls": [1, 2, 0], "lock": {"color": 0}, "position": [1, 0]},
                {"balls": [2, 0, 1], "position": [2.5, 1]},
                {"balls": [], "onlyColor": 1, "receiveOnly": True, "position": [3, 0]},
                {"balls": [], "capacity": 2, "buffer": True, "position": [0.5, 1]},
                {"balls": [], "lock": {"tubes": 1}, "position": [1.5, 1]},
                {"balls": [], "position": [2, 0]},
            ],
        }
    ]
