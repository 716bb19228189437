"""The Creatives tab, in a browser."""

import csv
import io
import zipfile

from PIL import Image
from playwright.sync_api import expect

from tests.editor.test_page import open_editor, save_with_shortcut  # noqa: F401
from tests.editor.test_page_fields import Pack
from tests.support.boards import TUBES
from tests.support.engines import wait_until

HOOKS = {"iq": "Only 1% can solve this", "B": "Unwind in 30 seconds", "C": "Can you sort them?"}
LOOKS = {"A": "ocean", "B": "sunset"}


class CreativePack(Pack):
    """A downloaded pack, whose methods read the page of the upload `file_name`."""

    def __init__(self, path, file_name):
        super().__init__(path, "meta")
        self.file_name = file_name

    def get_upload_name(self, network):
        return self.file_name


def read_creatives(path):
    """Return the headline and the theme of each upload, by its hook and look."""
    with zipfile.ZipFile(path) as archive:
        rows = list(csv.DictReader(io.StringIO(archive.read("creatives.csv").decode("utf-8-sig"))))
    packs = {(row["hook"], row["look"]): CreativePack(path, row["file"]) for row in rows}
    return {
        options: (pack.read_json("catalog.json")["en"]["ball_sort.hook"], pack.settings["theme"])
        for options, pack in packs.items()
    }


def is_phone_blue(page):
    """Return whether the phone's backdrop is the ocean theme's, and not the default or sunset."""
    image = Image.open(io.BytesIO(page.locator("#screen").screenshot())).convert("RGB")
    red, green, blue = image.getpixel((image.width // 50, image.height // 4))
    return blue > green > red + 40


def type_headline(editor, text):
    editor.page.locator("#panel [id='field-texts-en-ball_sort.hook']").click()
    editor.page.keyboard.type(text)


def test_creatives_tab_makes_three_hooks_by_two_looks(open_editor):  # noqa: F811
    editor = open_editor(TUBES)
    page = editor.page
    editor.press("Creatives")
    editor.press("Hooks")
    editor.press("Add option")
    expect(page.locator(".duplicate-note")).to_have_text(["Same as hook A"] * 2)
    editor.press("Rename A")
    page.keyboard.type("iq")
    editor.press("Rename", "dialog")
    editor.press("Edit", "[aria-label='hook · iq']")
    for name, text in HOOKS.items():
        editor.press(f"hook · {name}", "#option-bar")
        type_headline(editor, text)
    editor.press("Done")

    editor.press("Looks")
    for name, theme in LOOKS.items():
        editor.press("Edit", f"[aria-label='look · {name}']")
        editor.press(theme, "#panel")
        editor.press("Done")

    editor.press("Look", "#tabs")
    theme_row = page.locator("[data-field=themeId]")
    expect(theme_row).to_contain_text("Overridden by")
    editor.press("look · B", "[data-field=themeId]")
    editor.press("Reset", "[data-field=themeId]")
    expect(theme_row.get_by_role("radio", name="sunset")).not_to_be_checked()
    editor.press("Undo", "#header")
    expect(theme_row).to_contain_text("Only in look · B")
    editor.press("Done")

    expect(page.locator("#creative-grid li")).to_have_count(6)
    expect(page.locator(".duplicate-note")).to_have_count(0)
    editor.press("Play hook B · look A")
    wait_until(lambda: is_phone_blue(page))
    expect(page.locator("#creative-grid li.is-displayed img")).to_be_visible(timeout=60_000)

    expected = {
        (hook, look): (text, theme) for hook, text in HOOKS.items() for look, theme in LOOKS.items()
    }
    assert read_creatives(editor.download_pack(["meta"], "Download all")) == expected
    editor.press("Done")
    page.get_by_role("checkbox", name="hook C · look B").check()
    assert read_creatives(editor.download_pack(["meta"], "Download 1")) == {
        ("C", "B"): expected["C", "B"]
    }


def test_option_bar_routes_input_by_click_order_while_requests_are_pending(
    open_editor,  # noqa: F811
    work_directory,
):
    editor = open_editor(TUBES, matrix={"hook": {"A": {}, "B": {}}})
    page = editor.page
    editor.press("Texts", "#tabs")
    editor.press("hook · A", "#option-bar")
    page.evaluate("""() => {
      const { promise, resolve } = Promise.withResolvers();
      const originalFetch = fetch;
      window.releaseRequests = resolve;
      window.fetch = (...parameters) => promise.then(() => originalFetch(...parameters));
    }""")
    name_input = page.get_by_role("textbox", name="App name", exact=True)
    name_input.fill("First")
    page.get_by_role("radio", name="hook · B").click()
    name_input.fill("Second")
    page.evaluate("releaseRequests()")
    editor.wait_until_idle()
    assert save_with_shortcut(editor, work_directory)["matrix"] == {
        "hook": {"A": {"name": "First"}, "B": {"name": "Second"}}
    }

    editor.press("Level", "#tabs")
    page.get_by_role("textbox", name="Move limit", exact=True).fill("many")
    editor.press("hook · A", "#option-bar")
    expect(page.locator("dialog")).to_contain_text("A value cannot be saved")
    expect(page.locator("#option-bar .hint")).to_contain_text("hook · B")
    editor.press("Discard and continue")
    expect(page.locator("#option-bar .hint")).to_contain_text("hook · A")
