"""Playtesting a level in the editor, and recording a tutorial."""

from tests.support.boards import BLOCKED_LEVEL, TRAY_LEVEL, TUBES


def play_move(driver, source, target):
    return driver.run_command("apply_touch", cells=[(source, 0), (target, 0)])


def test_playtest_steps_through_solution(start_editor):
    driver = start_editor(TUBES)
    driver.wait_for_analysis()
    assert driver.run_command("start_playtest")["level"]["playtest"]["next"]
    titles = [
        driver.run_command("step_playtest", offset=offset)["level"]["analysis"]["title"]
        for offset in (1, 1, 1, -1)
    ]
    winnable_titles = [f"Winnable from here, in {count}" for count in ("2 moves", "1 move")]
    assert titles == [*winnable_titles, "Won in 3 moves", winnable_titles[1]]
    assert driver.run_command("seek_turn", turn=0)["level"]["playtest"]["turn"] == 0
    view = driver.run_command("stop_playtest")
    assert view["level"]["playtest"] is None and view["isSaved"]


def test_playtest_analyzes_each_position(start_editor):
    driver = start_editor(TUBES)
    driver.run_command("start_playtest")
    driver.run_command("apply_touch", cells=[(0, 0)])
    driver.run_command("apply_touch", cells=[(2, 0)])
    assert driver.wait_for_analysis()["title"] == "Winnable from here, in 2 moves"
    play_move(driver, 2, 3)
    play_move(driver, 3, 2)
    assert driver.wait_for_analysis()["title"] == "No win from here"


def test_playtest_rejects_blocked_move(start_editor):
    driver = start_editor(BLOCKED_LEVEL)
    driver.run_command("start_playtest")
    assert driver.assert_rejected("apply_touch", cells=[(0, 1)]) == "That move is blocked."
    assert driver.run_command("apply_touch", cells=[(2, 1)])["level"]["playtest"]["turn"] == 1


def test_undo_reverts_playtest_move_first(start_editor):
    driver = start_editor(TUBES)
    driver.run_command("start_playtest", is_tutorial=True)
    assert play_move(driver, 0, 2)["canUndo"]
    assert driver.run_command("undo")["level"]["playtest"]["turn"] == 0


def test_playtest_ends_when_level_is_edited_or_deselected(start_editor):
    driver = start_editor(TUBES, TRAY_LEVEL)
    driver.run_command("start_playtest")
    assert driver.set_field("themeId", "ocean")["level"]["playtest"]
    assert not driver.set_level_property("Tubes", 5)["level"]["playtest"]
    driver.set_field("name", "Mine")
    driver.run_command("select_level", level_index=1)
    driver.run_command("start_playtest")
    view = driver.run_command("undo")
    assert view["levelIndex"] == 0 and not view["level"]["playtest"]


def test_save_tutorial_stores_playtest_moves(start_editor, playable):
    driver = start_editor(TUBES)
    driver.run_command("start_playtest", is_tutorial=True)
    assert "Play them first" in driver.assert_rejected("save_tutorial")
    play_move(driver, 0, 2)
    driver.run_command("save_tutorial")
    driver.run_command("set_tutorial_text", step=0, text="Tap")
    driver.run_command("set_language", tag="de")
    assert driver.run_command("set_tutorial_text", step=0, text="Tipp")["level"]["tutorial"] == [
        "Tipp"
    ]
    driver.run_command("start_playtest", is_tutorial=True)
    play_move(driver, 0, 2)
    play_move(driver, 1, 0)
    driver.run_command("save_tutorial")
    assert driver.level["tutorial"] == [
        {"move": [0, 2], "text": {"en": "Tap", "de": "Tipp"}},
        [1, 0],
    ]
    driver.run_command("save")
    assert playable("validate", driver.path)[0] == 0
    driver.run_command("remove_tutorial")
    assert driver.level == TUBES


def test_save_tutorial_rejects_losing_moves(start_editor):
    driver = start_editor(TRAY_LEVEL)
    driver.run_command("start_playtest", is_tutorial=True)
    driver.run_command("apply_touch", cells=[(0, 0)])
    driver.run_command("apply_touch", cells=[(0, 5)])
    assert "cannot be won after" in driver.assert_rejected("save_tutorial")
