"""Two tabs share one editor. An edit that is based on an outdated view must overwrite nothing."""

import pytest

from tests.support.boards import TRAY_LEVEL, TUBES

TUTORIAL_LEVEL = TUBES | {"tutorial": [[0, 2]]}


@pytest.mark.parametrize(
    ("key_path", "first_value", "second_value"),
    [
        ("name", "From A", "From B"),
        ("texts.en.cta", "Get it", "Play"),
        ("endCard.afterMoves", "3", "4"),
        ("storeUrl.ios", "https://example.com/a", "https://example.com/b"),
        ("hide", ["undo"], ["hint"]),
        ("colors.pieces", ["#ff0000"], ["#0000ff"]),
    ],
)
def test_set_key_rejects_edit_of_outdated_value(start_editor, key_path, first_value, second_value):
    driver = start_editor(TUBES)
    outdated_value = driver.get_fields()[key_path]["value"]
    driver.set_field(key_path, first_value, expected=outdated_value)
    error_message = driver.assert_rejected(
        "set_key", key_path=key_path.split("."), value=second_value, expected=outdated_value
    )
    assert "changed in another tab" in error_message
    for value in (second_value, ""):
        driver.set_field(key_path, value, expected=driver.get_fields()[key_path]["value"])
    assert driver.variant == {"levels": [TUBES]}


def test_set_level_rejects_outdated_value_or_level(start_editor):
    driver = start_editor(TUBES, TUBES)
    arguments = {"name": "Move limit", "level_index": 0, "expected": 4, "tab_id": "a"}
    driver.run_command("set_level_property", value=9, **arguments)
    assert "another tab" in driver.assert_rejected("set_level_property", value=7, **arguments)
    driver.run_command("select_level", level_index=1)
    assert "different level" in driver.assert_rejected("set_level_property", value=7, **arguments)
    driver.run_command(
        "set_level_property", name="Hidden", value=True, level_index=1, expected=False
    )


def test_undo_restores_text_of_other_tab(start_editor):
    driver = start_editor(TUBES)
    driver.set_field("name", "From A", is_typed=True, tab_id="a")
    driver.set_field("name", "From B", is_typed=True, tab_id="b")
    driver.run_command("undo")
    assert driver.variant["name"] == "From A"


def test_set_tutorial_text_rejects_edit_of_outdated_text(start_editor):
    driver = start_editor(TUTORIAL_LEVEL)
    driver.run_command("set_tutorial_text", step=0, text="From A", expected="")
    assert "another tab" in driver.assert_rejected(
        "set_tutorial_text", step=0, text="From B", expected=""
    )


def test_set_tutorial_text_ignores_level_and_language_selected_by_other_tab(start_editor):
    other_level = TRAY_LEVEL | {"tutorial": [{"move": 0, "text": {"de": "Tipp"}}]}
    driver = start_editor(TUTORIAL_LEVEL, other_level)
    driver.run_command("select_level", level_index=1)
    driver.run_command("set_language", tag="de")
    driver.run_command("set_tutorial_text", step=0, text="Tap", level_index=0, language="en")
    first_level = TUBES | {"tutorial": [{"move": [0, 2], "text": "Tap"}]}
    assert driver.variant["levels"] == [first_level, other_level]
