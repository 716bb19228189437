"""The Scene tab, in a browser."""

import io
import zipfile

import pytest
from PIL import Image, ImageChops
from playwright.sync_api import expect

from gameplay.design.studio import get_studio
from tests.editor.editor_driver import BALL_SORT, create_png
from tests.editor.test_page import open_editor, save_with_shortcut  # noqa: F401
from tests.support.boards import TUBES

LOGO_COLOR, BUTTON_COLOR, BALL_COLOR = (255, 0, 254), (1, 254, 1), (254, 1, 1)
CAT_COLOR, HAPPY_CAT_COLOR, FLOOD_COLOR = (254, 128, 1), (1, 128, 128), (1, 254, 253)
TIMEOUT_MS = 30_000  # Playwright's default for actions; that of `expect` is too short for a build
SCREEN_SIZE = (360, 760)  # of the editor's default device
LEVEL = {
    "tubes": [["#fe0101", "#0101fe"] * 2, ["#0101fe", "#fe0101"] * 2, [], []],
    "tubeCapacity": 4,
}
BOX = {"color": "#01fefd", "portrait": {"x": 0.3, "y": 0.3, "width": 0.2, "height": 0.1}}


def to_hex(color):
    return f"#{bytes(color).hex()}"


def find_color_bounds(png, color, tolerance=0, min_y=0):
    """Return (left, top, right, bottom) of the pixels of `color`, or None if there are none."""
    image = Image.open(io.BytesIO(png)).convert("RGB")
    red, green, blue = ImageChops.difference(image, Image.new("RGB", image.size, color)).split()
    difference = ImageChops.lighter(ImageChops.lighter(red, green), blue)
    difference.paste(255, (0, 0, image.width, min_y))
    return difference.point(lambda value: 255 * (value <= tolerance)).getbbox()


def wait_for_handles(editor):
    """Wait until the phone runs a build with every edit, and the handles are from that build."""
    editor.wait_until_idle()
    editor.page.locator("#layer-handles[aria-busy=false]").wait_for()


def get_layer_box(editor, layer_id):
    return editor.page.get_by_role("button", name=f"Move {layer_id}", exact=True)


def drag_layer(editor, layer_id, offset, handle=None, before_release=lambda: None):
    """Drag a layer, or its `handle` such as "se", by `offset` in the phone's own pixels."""
    page = editor.page
    wait_for_handles(editor)
    editor.press(layer_id, "#layer-list")
    target = page.locator(f"[data-handle={handle}]") if handle else get_layer_box(editor, layer_id)
    bounds = target.bounding_box()
    scale = page.locator("#screen").evaluate(
        "screen => screen.getBoundingClientRect().width / screen.offsetWidth"
    )
    x, y = bounds["x"] + bounds["width"] / 2, bounds["y"] + bounds["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + offset[0] * scale, y + offset[1] * scale, steps=3)
    before_release()
    page.mouse.up()
    wait_for_handles(editor)


def get_rendered_rect(editor, layer_id):
    wait_for_handles(editor)
    return editor.tab.run("playable.snapshot().layers")[layer_id]["rect"]


def open_scene_tab(open_editor, *levels, **keys):  # noqa: F811
    editor = open_editor(*levels, **keys)
    editor.press("Scene", "#tabs")
    wait_for_handles(editor)
    return editor


def download_ad(editor):
    with zipfile.ZipFile(editor.download_pack(["meta"])) as pack:
        (name,) = [name for name in pack.namelist() if "meta" in name and name.endswith(".html")]
        page = pack.read(name)
    editor.page.keyboard.press("Escape")
    return page


def capture_screen(ad, screen):
    ad.wait_until(
        lambda state: state["screen"] == screen and state["takesTaps"] and not state["busy"]
    )
    return ad.page.screenshot()


def test_scene_tab_meets_five_notes_in_the_built_ad(open_editor, work_directory, ad_tab):  # noqa: F811
    (work_directory / "logo.png").write_bytes(create_png(LOGO_COLOR))
    editor = open_scene_tab(
        open_editor,
        LEVEL,
        assets={"logo": "logo.png"},
        colors={"cta": to_hex(BUTTON_COLOR)},
        autoHint=False,
    )
    page = editor.page
    original_page = download_ad(editor)

    # Move the logo up.
    editor.press("End card")
    drag_layer(editor, "logo", (0, -70))
    # Make the button bigger.
    editor.press("Play screen")
    drag_layer(editor, "cta", (40, 0), "e")
    drag_layer(editor, "cta", (-40, 0), "w")
    # Lower the board.
    drag_layer(editor, "board", (0, 200), "n")
    # Add a character.
    editor.drop_file("#screen", "cat.png", create_png(CAT_COLOR), (0.28, 0.25))
    expect(page.locator("#inspector h2")).to_have_text("cat", timeout=TIMEOUT_MS)
    # Tell a progress story: a flood drains, and the character changes half way.
    editor.press("Events")
    editor.press("50% solved")
    editor.drop_file(
        "[data-field$='on.progress50.image']", "happy.png", create_png(HAPPY_CAT_COLOR)
    )
    page.get_by_role("button", name="Remove happy.png").wait_for()
    editor.press("Add a colour")
    expect(page.locator("#inspector h2")).to_have_text("color", timeout=TIMEOUT_MS)
    editor.press("Appearance")
    page.get_by_role("textbox", name="Colour", exact=True).fill(to_hex(FLOOD_COLOR))
    editor.press("Bindings")
    page.get_by_label("Add a binding").select_option(label="Fill follows progress")
    page.get_by_label("Fill follows progress: to").fill("0.1")
    drag_layer(editor, "color", (92, 0))
    assert page.locator("#layer-list .error").all_inner_texts() == []
    edited_page = download_ad(editor)
    page.close()

    screenshots = []
    moves = get_studio(BALL_SORT).judge(LEVEL, {}).moves
    for built_page in (original_page, edited_page):
        ad = ad_tab(size=SCREEN_SIZE).load(built_page, "meta").wait_until_ready()
        start = capture_screen(ad, "play")
        ad.play(moves[:-1])
        before_win = capture_screen(ad, "play")
        ad.play(moves[-1:])
        screenshots.append((start, before_win, capture_screen(ad, "end")))
        assert not ad.errors
        ad.page.close()
    (old_start, _, old_end), (start, before_win, end) = screenshots

    old_logo, logo = (find_color_bounds(png, LOGO_COLOR) for png in (old_end, end))
    assert old_logo[1] - logo[1] == pytest.approx(70, abs=10)
    # The hint's outlines have the button's colour, so only the bottom of the screen is searched.
    old_button, button = (
        find_color_bounds(png, BUTTON_COLOR, 30, min_y=690) for png in (old_start, start)
    )
    assert (button[2] - button[0]) - (old_button[2] - old_button[0]) == pytest.approx(80, abs=25)
    old_balls, balls = (find_color_bounds(png, BALL_COLOR, 12) for png in (old_start, start))
    assert balls[1] - old_balls[1] > 80
    left, top, right, bottom = find_color_bounds(start, CAT_COLOR)
    assert ((left + right) / 2, (top + bottom) / 2) == pytest.approx((101, 190), abs=4)
    assert not find_color_bounds(start, HAPPY_CAT_COLOR)
    assert find_color_bounds(before_win, HAPPY_CAT_COLOR)
    assert not find_color_bounds(before_win, CAT_COLOR)
    full_flood, flood = (find_color_bounds(png, FLOOD_COLOR) for png in (start, before_win))
    assert flood[1] - full_flood[1] > 40 and flood[3] == pytest.approx(full_flood[3], abs=1)


def test_layer_handles_snap_and_edit_one_orientation(open_editor, work_directory):  # noqa: F811
    editor = open_scene_tab(open_editor, TUBES, scene={"play": {"box": BOX}})
    page = editor.page

    def get_saved_layer():
        return save_with_shortcut(editor, work_directory)["scene"]["play"]["box"]

    # 3 px short of the screen's centre line.
    drag_layer(
        editor, "box", (69, 0), before_release=expect(page.locator(".guide-x")).to_be_attached
    )
    assert get_saved_layer() == BOX | {
        "portrait": BOX["portrait"] | {"x": 0.5},
        "landscape": BOX["portrait"],
    }
    editor.press("Landscape")
    page.get_by_label("Device").select_option(label="Tablet · 768×1024")
    expected_rect = [0.2 * 1024, 0.25 * 768, 0.2 * 1024, 0.1 * 768]
    assert get_rendered_rect(editor, "box") == pytest.approx(expected_rect, abs=0.1)
    page.keyboard.down("Alt")  # disables snapping
    drag_layer(editor, "box", (102.4, 0), "se")
    page.keyboard.up("Alt")
    resized_rect = [*expected_rect[:2], 0.3 * 1024, 0.15 * 768]
    assert get_rendered_rect(editor, "box") == pytest.approx(resized_rect, abs=2)
    assert get_saved_layer()["portrait"] == BOX["portrait"] | {"x": 0.5}
    editor.press("Undo")
    assert get_rendered_rect(editor, "box") == pytest.approx(expected_rect, abs=0.1)

    drag_layer(editor, "box", (90, 90), before_release=lambda: page.keyboard.press("Escape"))
    get_layer_box(editor, "box").focus()
    for key in ("ArrowDown", "ArrowDown", "Shift+ArrowDown"):
        page.keyboard.press(key)
    assert get_rendered_rect(editor, "box")[:2] == pytest.approx([204.8, 192 + 12], abs=0.2)
    for _ in range(2):
        editor.press("Undo")
    assert get_saved_layer() == BOX and not editor.tab.errors


def test_fire_button_shows_the_event_in_the_phone(open_editor):  # noqa: F811
    editor = open_scene_tab(open_editor, TUBES, scene={"play": {"box": BOX}}, size=(1000, 720))
    page = editor.page
    editor.press("box", "#layer-list")
    editor.press("Events")
    editor.press("Mistake")
    page.locator("[data-event=mistake]").get_by_role("textbox", name="Colour", exact=True).fill(
        "#fe8001"
    )
    wait_for_handles(editor)

    def has_color(color):
        return find_color_bounds(page.locator("#screen").screenshot(), color) is not None

    ad = editor.tab
    ad.wait_for("playable.snapshot().takesTaps")
    assert has_color(FLOOD_COLOR) and not has_color(CAT_COLOR)
    editor.press("Fire: Mistake")
    ad.wait_for("!playable.snapshot().busy")
    assert any(has_color(CAT_COLOR) for _ in range(20)) and not has_color(FLOOD_COLOR)


def test_layer_list_shows_layout_error_until_undo(open_editor):  # noqa: F811
    editor = open_scene_tab(open_editor, TUBES)
    drag_layer(editor, "cta", (0, -330))
    error = editor.page.locator("[data-layer=cta] .error").first
    expect(error).to_contain_text("board", timeout=TIMEOUT_MS)
    expect(editor.page.locator("#tabs .has-error")).to_have_text("Scene")
    editor.press("Undo")
    expect(editor.page.locator("#layer-list .error")).to_have_count(0, timeout=TIMEOUT_MS)
