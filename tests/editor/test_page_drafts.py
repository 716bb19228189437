"""A value that is being typed is saved, or stays in its field with its error."""

import json
import zipfile

import pytest
from playwright.sync_api import expect

from tests.editor.test_page import open_editor, read_variant_file, save_with_shortcut  # noqa: F401
from tests.support.boards import TRAY_LEVEL, TUBES
from tests.support.editor_page import EditorPage


@pytest.fixture
def editor(open_editor):  # noqa: F811
    return open_editor(TUBES | {"tutorial": [[0, 2]]}, TRAY_LEVEL)


@pytest.fixture
def second_editor(editor, ad_tab):
    return EditorPage(ad_tab(size=(1280, 720), touch=False), editor.page.url)


def enter_text(editor, tab, label, text):
    """Replace the field's text, and leave the focus in it."""
    editor.press(tab, "#tabs")
    text_input = editor.page.get_by_role("textbox", name=label, exact=True)
    text_input.select_text()
    text_input.press_sequentially(text)
    return text_input


@pytest.mark.parametrize("trigger", ["shortcut", "button"])
def test_save_includes_the_value_being_typed(editor, work_directory, trigger):
    cases = [
        ("Level", "Move limit", "9", lambda variant: variant["levels"][0]["maxMoves"], 9),
        ("Texts", "App name", "Tidy Up", lambda variant: variant["name"], "Tidy Up"),
    ]
    for tab, label, text, read_value, expected in cases:
        enter_text(editor, tab, label, text)
        expect(editor.page.locator(".file-name small")).to_have_text("Not saved")
        if trigger == "shortcut":
            editor.page.keyboard.press("Control+s")
        else:  # without moving the focus, as in Safari
            editor.page.get_by_role("button", name="Save", exact=True).dispatch_event("click")
        editor.page.get_by_text("Saved", exact=True).wait_for()
        assert read_value(read_variant_file(work_directory)) == expected


def test_download_includes_the_value_being_typed(editor):
    enter_text(editor, "More", "File name", "dusk")
    with zipfile.ZipFile(editor.download_pack(["meta"])) as pack:
        (name,) = [name for name in pack.namelist() if name.startswith("meta/")]
    assert "dusk" in name


def test_rejected_value_stays_in_its_field(editor, work_directory):
    tab, label, text, error = "Level", "Move limit", "many", "must be an integer from"
    original = read_variant_file(work_directory)
    text_input = enter_text(editor, tab, label, text)
    for other_tab in ("Look", tab):
        editor.press(other_tab, "#tabs")
    expect(text_input).to_have_value(text)
    expect(editor.page.locator(".row", has=text_input).get_by_role("alert")).to_contain_text(error)
    expect(editor.page.locator("#tabs .has-error")).to_have_text(tab)

    for button in ("Save", "Download ads", "Video"):
        editor.press(button)
        expect(editor.page.locator("dialog")).to_contain_text(f"{label}: ")
        editor.press("Back to editing")
    expect(editor.page.locator(".file-name small")).to_have_text("Not saved")
    expect(text_input).to_have_value(text)
    assert read_variant_file(work_directory) == original

    enter_text(editor, tab, label, "9")
    assert save_with_shortcut(editor, work_directory) != original
    expect(editor.page.locator(".error")).to_have_count(0)


def test_rejected_value_is_dropped_only_on_request(editor, work_directory):
    enter_text(editor, "Texts", "App name", "Tidy Up")
    text_input = enter_text(editor, "Level", "Move limit", "many")
    text_input.blur()
    editor.press("Discard")
    expect(text_input).to_have_value("4")

    enter_text(editor, "Level", "Move limit", "many")
    editor.page.keyboard.press("Control+s")
    editor.press("Discard and continue")
    variant = read_variant_file(work_directory)
    assert variant["name"] == "Tidy Up" and variant["levels"][0]["maxMoves"] == 4


def test_rejected_level_value_stays_with_its_level(editor):
    text_input = enter_text(editor, "Level", "Move limit", "many")
    editor.press("Level 2", "#levels")
    expect(editor.page.locator(".draft-error")).to_have_count(0)
    editor.press("Level 1", "#levels")
    expect(text_input).to_have_value("many")


def test_reload_asks_before_dropping_a_rejected_value(editor):
    enter_text(editor, "Level", "Move limit", "many").blur()
    with editor.page.expect_event("dialog") as prompt:
        editor.page.close(run_before_unload=True)
    assert prompt.value.type == "beforeunload"
    prompt.value.dismiss()


def test_typed_text_is_normalized_only_after_blur(editor):
    text_input = enter_text(editor, "Look", "Backdrop", "#f00")
    editor.wait_until_idle()
    expect(text_input).to_have_value("#f00")
    text_input.blur()
    expect(text_input).to_have_value("#ff0000")


@pytest.mark.parametrize("tab, label", [("Texts", "Install button"), ("Level", "Move 1")])
def test_focused_field_follows_another_tab(editor, second_editor, work_directory, tab, label):
    first_input = enter_text(editor, tab, label, "First")
    editor.wait_until_idle()
    second_input = enter_text(second_editor, tab, label, "Second")
    expect(first_input).to_have_value("Second")
    editor.page.keyboard.type("!")
    expect(second_input).to_have_value("Second!")
    assert "Second!" in json.dumps(save_with_shortcut(editor, work_directory))


@pytest.mark.parametrize("button, expected", [("Keep mine", 17), ("Discard mine", 29)])
def test_conflicting_edit_overwrites_neither_tab(
    editor, second_editor, work_directory, button, expected
):
    text_input = enter_text(editor, "Level", "Move limit", "17")
    enter_text(second_editor, "Level", "Move limit", "29")
    save_with_shortcut(second_editor, work_directory)

    text_input.blur()
    expect(editor.page.locator(".draft-error")).to_contain_text("29")
    expect(text_input).to_have_value("17")
    assert save_with_shortcut(second_editor, work_directory)["levels"][0]["maxMoves"] == 29
    editor.press(button)
    assert save_with_shortcut(editor, work_directory)["levels"][0]["maxMoves"] == expected


def test_edits_made_before_a_response_are_all_applied(editor, work_directory):
    held_routes = []
    editor.press("Look")
    editor.page.route("**/do/set_key", lambda route: held_routes.append(route), times=1)
    for name in ("undo", "mute", "frame"):
        editor.page.get_by_role("checkbox", name=name).check()
    (route,) = held_routes
    route.continue_()
    assert save_with_shortcut(editor, work_directory)["hide"] == ["undo", "mute", "frame"]
