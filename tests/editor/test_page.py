"""The editor's page, in a browser."""

import io
import json
import zipfile

import pytest
from PIL import Image

from gameplay.design.studio import get_studio
from gameplay.networks import NETWORKS
from tests.editor.editor_driver import ARROW_PICK, BALL_SORT, create_png
from tests.support.boards import TRAY_LEVEL, TUBES
from tests.support.editor_page import EditorPage


@pytest.fixture
def open_editor(preview, ad_tab, work_directory):
    """Return a function that writes any given levels or keys to `ad.json`, and opens the page."""

    def open_page(*level_list, size=(1280, 720), touch=False, **keys):
        if variant := ({"levels": level_list} if level_list else {}) | keys:
            (work_directory / "ad.json").write_text(json.dumps(variant))
        return EditorPage(
            ad_tab(size=size, touch=touch), preview("edit", work_directory / "ad.json")
        )

    return open_page


def read_variant_file(directory):
    return json.loads((directory / "ad.json").read_bytes())


def save_with_shortcut(editor, directory):
    editor.page.keyboard.press("Control+s")
    editor.wait_until_idle()
    editor.page.get_by_text("Saved", exact=True).wait_for()
    return read_variant_file(directory)


def test_editor_builds_a_winnable_ad_from_an_empty_file(open_editor, work_directory, ad_tab):
    editor = open_editor()
    page = editor.page
    editor.press("Draw", "[aria-label='Ball Sort']")
    for color, height in (("Red", 0), ("Blue", 1), ("Red", 2), ("Blue", 3)):
        editor.press(color)
        editor.drag((0, height), (1, height))
    assert editor.get_verdict() == "Winnable"
    editor.drag((0, 0))
    assert editor.get_verdict() == "Not ready" and "Red has 3 balls" in page.inner_text("#verdict")
    editor.press("Make it winnable")
    assert editor.get_verdict() == "Winnable"

    editor.press("Add level")
    editor.press("Draw", "dialog [aria-label='Arrow Pick & Match']")
    for path in ([(0, 1), (2, 1)], [(4, 1), (6, 1)], [(1, 3), (1, 5), (3, 5)]):
        editor.drag(*path)
    assert editor.get_verdict() == "Winnable"
    editor.press("Reverse")
    editor.drag((5, 1))
    assert (
        editor.get_verdict() == "Cannot be won"
        and page.locator("#overlay .unwinnable .outlines").count() == 1
    )
    page.locator("#placeholder", has_text="as soon as level 2 can be won").wait_for()
    editor.press("Download ads")
    assert "level 2" in page.inner_text("dialog")
    editor.press("Back to editing")
    editor.press("Make it winnable")
    assert editor.get_verdict() == "Winnable"

    editor.drop_file("#stage", "logo.png", create_png("#ff00fe"))
    page.get_by_role("button", name="Remove logo.png").wait_for()
    editor.press("Save")
    editor.press("Save", "dialog")
    variant = json.loads((work_directory / "ad.json").read_bytes())
    assert variant["assets"] == {"logo": "logo.png"}

    editor.press("Download ads")
    with page.expect_download(timeout=120_000) as download:
        editor.press("Save and download")
    with zipfile.ZipFile(download.value.path()) as pack:
        (name,) = [name for name in pack.namelist() if "meta" in name and name.endswith(".html")]
        built = pack.read(name)
    page.close()
    ad = ad_tab().load(built, "meta").wait_until_ready()
    for game, level in zip((BALL_SORT, ARROW_PICK), variant["levels"], strict=True):
        ad.wait_until(
            lambda snapshot, game=game: snapshot["screen"] == "play" and snapshot["game"] == game
        )
        ad.play(get_studio(game).judge(level, {}).moves)
        ad.wait_until(
            lambda snapshot, game=game: snapshot["state"]["win"] or snapshot["game"] != game
        )
    ad.wait_for_screen("end")
    ad.wait_until(lambda snapshot: snapshot["takesTaps"])
    assert ad.snapshot()["state"]["win"] and (255, 0, 254) in get_screen_colors(ad)


def get_screen_colors(tab):
    image = Image.open(io.BytesIO(tab.page.screenshot())).convert("RGB")
    return {color for count, color in image.getcolors(1 << 24) if count > 1000}


def test_board_accepts_touch_on_a_phone(open_editor, work_directory):
    editor = open_editor(TRAY_LEVEL | {"col": 5}, size=(390, 844), touch=True)
    devtools = editor.tab.context.new_cdp_session(editor.page)
    for kind, (x, y) in zip(("touchStart", "touchMove"), editor.get_cell_centers((1, 0), (4, 0))):
        devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    editor.page.get_by_text("Not saved").wait_for()
    assert save_with_shortcut(editor, work_directory)["levels"][0]["arrows"][5][-1] == [4, 5]
    editor.press("Erase")
    editor.tab.tap_at(*editor.get_cell_centers((0, 3))[0])
    editor.page.locator("#verdict", has_text="Not ready").wait_for()
    assert editor.page.evaluate("document.documentElement.scrollWidth") == 390


def test_keyboard_edits_survive_a_reload_and_a_restart(open_editor, work_directory, preview):
    editor = open_editor(TRAY_LEVEL | {"col": 5})
    editor.page.locator("#board").focus()
    for key in ("ArrowRight", "Shift+ArrowRight", "ArrowDown", "ArrowLeft", "5", "Space"):
        editor.page.keyboard.press(key)
        editor.wait_until_idle()
    assert editor.get_verdict() == "Not ready"
    for key, title in (("Control+z", "Winnable"), ("Control+Shift+z", "Not ready")):
        editor.page.keyboard.press(key)
        assert editor.get_verdict() == title
    editor.page.reload()
    assert editor.get_verdict() == "Not ready"
    preview.stop()
    editor.page.get_by_text("The editor has stopped").wait_for()
    editor.page.close()
    editor.tab.errors.clear()  # of the requests that found no server
    arrows = save_with_shortcut(open_editor(), work_directory)["levels"][0]["arrows"]
    assert preview.processes[-1].stderr.readline() == "Your unsaved changes were restored.\n"
    assert [path[-1] for path in arrows] == [[1, 0], [1, 1], [1, 2], [1, 3], [2, 5]]


def test_video_dialog_downloads_an_mp4(open_editor):
    editor = open_editor(TUBES)
    editor.press("Video")
    editor.press("1:1")
    editor.page.fill("dialog #field-seconds", "soon")
    editor.press("Save and record")
    error_text = editor.page.inner_text("dialog [data-field=seconds] .error")
    assert error_text == "Seconds must be a number from 6 to 120."
    editor.page.fill("dialog #field-seconds", "6")
    with editor.page.expect_download(timeout=300_000) as download:
        editor.press("Save and record")
        editor.page.locator("dialog progress").wait_for()
    assert download.value.suggested_filename == "ad.mp4"
    assert download.value.path().read_bytes()[4:8] == b"ftyp"


def test_form_updates_the_preview_and_records_a_tutorial(open_editor, work_directory):
    editor = open_editor(TUBES)
    page = editor.page
    editor.press("Record a tutorial")
    editor.drag((0, 0), (2, 0))
    editor.press("Keep 1 move")
    editor.press("Ad")
    page.get_by_label("App Store").fill("my app")
    page.locator("[data-field='storeUrl.ios'] .error").wait_for()
    page.locator("#placeholder", has_text="App Store").wait_for()
    page.get_by_label("App Store").fill("")
    editor.press("Texts")
    page.select_option("[aria-label=Language]", "de")
    page.fill("#field-texts-de-cta", "Holen")
    page.frame_locator("#ad").get_by_label("Holen").wait_for()
    assert save_with_shortcut(editor, work_directory) == {
        "levels": [TUBES | {"tutorial": [[0, 2]]}],
        "texts": {"de": {"cta": "Holen"}},
    }


def test_level_list_reorders_by_drag(open_editor, work_directory):
    editor = open_editor(TUBES, TRAY_LEVEL)
    editor.page.drag_and_drop("#levels [aria-label='Level 1']", "#levels [aria-label='Level 2']")
    assert save_with_shortcut(editor, work_directory)["levels"] == [TRAY_LEVEL, TUBES]


def test_timeline_steps_through_the_solution(open_editor):
    editor = open_editor(TUBES)
    editor.press("Solution")
    assert editor.page.locator("#overlay .arrow.next").count() == 1
    editor.press("Next move of the solution")
    assert editor.page.inner_text(".timeline output") == "1 / 3"
    editor.page.get_by_role("slider").fill("3")
    assert editor.get_verdict() == "Won in 3 moves"
    editor.page.keyboard.press("Escape")
    assert editor.get_verdict() == "Winnable"


def test_generator_dialog_keeps_a_rejected_value(open_editor, work_directory):
    editor = open_editor(TRAY_LEVEL)
    editor.press("Add level")
    editor.press("Generate", "dialog [aria-label='Ball Sort']")
    color_count = editor.page.locator("dialog #field-colors")
    color_count.fill("999")
    editor.press("Generate", "dialog")
    assert "must be an integer from" in editor.page.inner_text("dialog [data-field=colors] .error")
    assert color_count.input_value() == "999"
    color_count.fill("3")
    editor.press("Generate", "dialog")
    assert (
        len(
            get_studio(BALL_SORT).get_colors(
                save_with_shortcut(editor, work_directory)["levels"][1]
            )
        )
        == 3
    )


def test_pack_dialog_offers_only_ads_when_a_later_level_is_unfinished(open_editor):
    editor = open_editor(TUBES, {"tubeCapacity": 2, "tubes": [[0], []]}, endCard={"afterLevels": 1})
    editor.page.locator("#levels .invalid").wait_for()
    editor.press("Download ads")
    assert "level 2 finished" in editor.page.inner_text("dialog")
    with editor.page.expect_download(timeout=120_000) as download:
        editor.press("Save and download")
    with zipfile.ZipFile(download.value.path()) as pack:
        directories = {name.partition("/")[0] for name in pack.namelist()}
    assert directories & NETWORKS.keys() == {"meta", "google"}
