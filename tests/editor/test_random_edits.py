"""Seeded random sequences of edits, repairs, undo and redo."""

from copy import deepcopy
from random import Random

import pytest

from gameplay.design.studio import get_studio
from gameplay.editor.analysis.board_renderer import ImageSize
from gameplay.editor.server import images
from gameplay.editor.state import commands
from tests.editor.editor_driver import ARROW_PICK, BALL_SORT


def list_cells(driver):
    values = {
        setting["name"]: setting["value"]
        for setting in driver.service.poll_view()["level"]["properties"]
    }
    dimensions = ("Tubes", "Tube height") if "Tubes" in values else ("Width", "Height")
    return [
        (column, row)
        for column in range(values[dimensions[0]])
        for row in range(values[dimensions[1]])
    ]


def apply_random_edit(driver, rng):
    level, roll = driver.service.poll_view()["level"], rng.random()
    if roll < 0.7:
        tools = [tool for tool in level["tools"] if "selectsPiece" not in tool]
        tool = rng.choice(tools[:1] * 3 + tools)["name"]
        color = rng.choice(level["swatches"][:4])["color"]
        cells = rng.choices(list_cells(driver), k=rng.randint(1, 3))
        view = driver.service.run("apply_stroke", {"tool": tool, "cells": cells, "color": color})
    elif roll < 0.92:
        setting = rng.choice(level["properties"])
        value = min(setting["maximum"], setting["minimum"] + rng.randrange(6))
        view = driver.service.run("set_level_property", {"name": setting["name"], "value": value})
    else:
        view = driver.service.run(
            "run_level_command", {"name": rng.choice(level["commands"])["name"]}
        )
    assert "does not match" not in view["error"]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("game", [BALL_SORT, ARROW_PICK])
def test_random_edits_are_repairable_and_undoable(start_editor, monkeypatch, capsys, game, seed):
    rng, driver = Random(seed), start_editor()
    monkeypatch.setattr(commands, "generate_seed", lambda: str(rng.random()))
    driver.run_command("add_level", game=game)
    versions = [{}, deepcopy(driver.variant)]
    for turn in range(1, 37):
        if turn % 12:
            apply_random_edit(driver, rng)
        elif driver.wait_for_status() != "winnable":
            assert images.prepare_board(driver.editor, ImageSize(200, 200, 1))()["cellRects"]
            driver.run_command("repair_level")
            validation = get_studio(game).judge(driver.level, {})
            assert (
                driver.wait_for_status() == "winnable" and validation.moves and not validation.flaws
            )
        versions += [deepcopy(driver.variant)] * (driver.variant != versions[-1])
    for command, expected in (("undo", versions[-2::-1]), ("redo", versions[1:])):
        for version in expected:
            commands.run_command(driver.editor, command, {})
            assert driver.variant == version
    assert capsys.readouterr().err == ""
