"""The table of texts, sounds, piece colours, upload errors and the Open dialog, in a browser."""

import json

from playwright.sync_api import expect

from gameplay.variant.texts import read_texts
from tests.editor.test_page import open_editor, save_with_shortcut  # noqa: F401
from tests.media.samples import encode_wav, make_tone
from tests.support.boards import TRAY_LEVEL, TUBES

RECORD_AUDIO_SCRIPT = """() => {
  const { play } = Audio.prototype;
  Audio.prototype.play = function () {
    window.lastAudio = this;
    return play.call(this);
  };
}"""


def choose_file(editor, button, path):
    with editor.page.expect_file_chooser() as chooser:
        button.click()
    chooser.value.set_files(path)


def play_sound(page, row):
    """Click the row's play button, and return the duration once the playback has advanced."""
    row.locator(".sound-button").click()
    page.evaluate("() => new Promise((resolve) => lastAudio.ontimeupdate = () => resolve())")
    return page.evaluate("lastAudio.duration")


def test_text_table_fills_gaps_and_exchanges_sheets(open_editor, work_directory, tmp_path):  # noqa: F811
    (work_directory / "words.csv").write_text("key,en,de\ncta,Get it,Holen\nendTitle,Done,\n")
    editor = open_editor(TUBES, texts="words.csv")
    page = editor.page
    editor.press("Texts")
    page.click("#open-text-table")
    expect(page.locator("td.gap textarea")).to_have_id("cell-texts-de-endTitle")
    editor.press("Gaps")
    page.click("#cell-texts-de-endTitle")
    page.keyboard.type("{n}")
    expect(page.locator("td:has(#cell-texts-de-endTitle) .error")).to_contain_text("left blank")
    page.fill("#cell-texts-de-endTitle", "=Fertig")
    expect(page.locator("td.gap, td .error")).to_have_count(0)
    editor.press("Main texts")
    page.get_by_label("Language to add").fill("French")
    editor.press("Add language")
    expect(page.locator("td.gap #cell-texts-fr-cta")).to_be_visible()

    (tmp_path / "french.csv").write_text("key,fr\ncta,Jouer\n")
    choose_file(
        editor, page.get_by_role("button", name="Import", exact=True), tmp_path / "french.csv"
    )
    expect(page.locator("#cell-texts-fr-cta")).to_have_value("Jouer")
    expect(page.locator(".sheet-result")).to_contain_text("1 text changed")
    for label, name in (("Export Excel", "ad-texts.xlsx"), ("Export CSV", "ad-texts.csv")):
        with page.expect_download() as download:
            editor.press(label)
        assert download.value.suggested_filename == name
        assert read_texts(str(download.value.path()), tmp_path) == {
            "en": {"cta": "Get it", "endTitle": "Done"},
            "de": {"cta": "Holen", "endTitle": "=Fertig"},
            "fr": {"cta": "Jouer"},
        }
    editor.press("Close")
    overrides = {"de": {"endTitle": "=Fertig"}, "fr": {"cta": "Jouer"}}
    assert save_with_shortcut(editor, work_directory)["texts"] == ["words.csv", overrides]


def test_page_plays_sounds_orders_colors_and_opens_files(open_editor, work_directory, tmp_path):  # noqa: F811
    (work_directory / "sets").mkdir()
    (work_directory / "sets/levels.json").write_text(json.dumps([TRAY_LEVEL]))
    (tmp_path / "broken.wav").write_text("not audio")
    (tmp_path / "tone.wav").write_bytes(encode_wav(make_tone(440, 3)))
    editor = open_editor(TUBES)
    page = editor.page

    editor.press("Files")
    page.evaluate(RECORD_AUDIO_SCRIPT)
    row = page.locator("[data-field='assets.bgMusic']")
    assert play_sound(page, row) > 4
    choose_file(editor, row.locator(".file-button"), tmp_path / "broken.wav")
    expect(row.locator(".error")).to_contain_text("broken.wav")
    choose_file(editor, row.locator(".file-button"), tmp_path / "tone.wav")
    row.get_by_role("button", name="Remove tone.wav").wait_for()
    expect(row.locator(".error")).to_have_count(0)
    page.wait_for_function("() => lastAudio.paused")
    assert round(play_sound(page, row)) == 3

    editor.press("Look")
    rows = page.locator(".color-list li")
    for index, text in enumerate(["#EE1188", "11ddcc", "#ffe000"]):
        rows.nth(index).get_by_role("textbox").last.click()
        page.keyboard.type(text)
        editor.wait_until_idle()
    editor.press("Move up: Pieces 2")
    rows.nth(2).locator(".grip").drag_to(rows.nth(0))

    editor.press("Open")
    editor.press("sets")
    editor.press("levels.json")
    expect(page.locator(".file-name span")).to_have_text("levels.json")
    expect(page.locator(".level-title")).to_contain_text("Arrow")
    editor.press("Open")
    expect(page.get_by_role("button", name="ad.json", exact=True)).to_contain_text("Not saved")
    editor.press("ad.json")
    variant = save_with_shortcut(editor, work_directory)
    assert variant["colors"] == {"pieces": ["#ffe000", "#11ddcc", "#ee1188"]}
    assert variant["assets"] == {"bgMusic": "tone.wav"}

    editor.press("Ad")
    editor.press("fail", "[data-field=intro]")  # no move loses `TUBES`, so the build fails
    expect(page.locator("[data-field=intro] .error")).to_contain_text("with Trap", timeout=60_000)


def test_level_tab_leads_to_the_settings_of_a_tube(open_editor):  # noqa: F811
    editor = open_editor(TUBES)
    expect(editor.page.locator("#piece-hint")).to_contain_text("ice, curtain")
    editor.press("Choose a tube")
    editor.drag((0, 0))
    expect(editor.page.locator("#piece")).to_contain_text("Ice")
    expect(editor.page.locator("#piece-hint")).to_have_count(0)
