"""The axes and options of `matrix`, and form edits that are redirected into an option."""

import io
import zipfile

import pytest
from PIL import Image

from gameplay.editor.server.creatives import prepare_thumbnail
from gameplay.editor.server.exports import PackJob, VideoJob
from gameplay.variant.reader import parse_variants
from tests.editor.editor_driver import BALL_SORT, create_png
from tests.editor.test_exports import wait_for_export
from tests.support.boards import TUBES

LOOKS = {"night": {}, "sea": {"themeId": "ocean"}}
BOX = {"color": "#ff0000", "x": 0.5, "y": 0.2, "width": 0.2, "height": 0.1}


@pytest.fixture
def edit_option(start_editor):
    """Return a function that opens a variant, and selects its option `b`, which has `patch`."""

    def start(patch, **keys):
        driver = start_editor(**{"levels": [TUBES]} | keys, matrix={"x": {"a": {}, "b": patch}})
        driver.run_command("select_option", axis="x", option="b")
        return driver

    return start


def get_matrix(driver):
    return driver.editor.document.variant.get("matrix")


def get_patch(driver):
    return get_matrix(driver)["x"]["b"]


def get_overrides(driver):
    return driver.service.poll_view()["matrix"]["axes"][0]["options"][1]["overrides"]


def parse_creatives(driver):
    return parse_variants(driver.editor.document.variant, driver.path)


@pytest.mark.parametrize(
    ("keys", "field", "value", "expected_patch"),
    [
        ({}, "themeId", "ocean", {"themeId": "ocean"}),
        ({"themeId": "ocean"}, "themeId", "", {"themeId": None}),
        ({"autoHint": False}, "autoHint", True, {"autoHint": None}),
        (
            {"endCard": {"afterMoves": 3}},
            "endCard.afterMoves",
            "",
            {"endCard": {"afterMoves": None}},
        ),
        ({"endCard": {"afterMoves": 3}}, "endCard.onLoss", False, {"endCard": {"onLoss": False}}),
        ({}, "texts.en.cta", "Go", {"texts": {"en": {"cta": "Go"}}}),
        (
            {"texts": {"en": {"endTitle": "Hi"}}},
            "texts.en.cta",
            "Go",
            {"texts": {"en": {"cta": "Go"}}},
        ),
        ({"texts": {"en": {"cta": "Go"}}}, "texts.en.cta", "", {"texts": {"en": {"cta": None}}}),
    ],
)
def test_set_key_stores_only_the_difference(edit_option, keys, field, value, expected_patch):
    driver = edit_option({}, **keys)
    original, base_value = driver.editor.document.variant, driver.get_fields()[field]["value"]
    assert not driver.set_field(field, value)["issues"]
    assert driver.editor.document.variant == original | {
        "matrix": {"x": {"a": {}, "b": expected_patch}}
    }
    assert get_overrides(driver) == [tuple(field.split("."))]

    driver.run_command("reset_override", axis="x", option="b", key_paths=[field.split(".")])
    assert driver.editor.document.variant == original
    driver.run_command("undo")
    assert get_patch(driver) == expected_patch
    driver.set_field(field, base_value)
    assert driver.editor.document.variant == original


def test_set_key_keeps_other_entries_of_patch(edit_option):
    patch = {"themeId": "ocean", "intro": None, "mine": [1], "endCard": {"afterMoves": 3}}
    driver = edit_option(patch, themeId="ocean", endCard={"afterMoves": 3})
    driver.set_field("endCard.onLoss", False)
    assert get_patch(driver) == patch | {"endCard": {"afterMoves": 3, "onLoss": False}}


@pytest.mark.parametrize("texts", ["words.csv", ["words.csv"], {"EN": {"endTitle": "Bye"}}])
def test_set_key_keeps_texts_of_patch(edit_option, work_directory, texts):
    (work_directory / "words.csv").write_text("key,en\nendTitle,Bye\n")
    driver = edit_option({"texts": texts}, texts={"en": {"cta": "Base"}})
    assert ("texts", "en", "endTitle") in get_overrides(driver)
    driver.set_field("texts.en.cta", "Go")
    assert [creative.keys.texts["en"] for creative in parse_creatives(driver)] == [
        {"cta": "Base"},
        {"cta": "Go", "endTitle": "Bye"},
    ]


def test_typing_in_two_options_is_two_undo_steps(edit_option):
    driver = edit_option({})
    driver.set_field("name", "B", is_typed=True)
    driver.run_command("select_option", axis="x", option="a")
    driver.set_field("name", "A", is_typed=True)
    driver.run_command("undo")
    assert get_matrix(driver) == {"x": {"a": {}, "b": {"name": "B"}}}


def test_layer_commands_edit_the_option(edit_option):
    driver = edit_option({}, scene={"play": {"box": BOX}})
    arguments = {"screen": "play", "layer_id": "box"}
    driver.run_command(
        "set_layer_key", **arguments, orientation="portrait", key_path=["color"], value="#00ff00"
    )
    assert get_patch(driver) == {"scene": {"play": {"box": {"color": "#00ff00"}}}}
    driver.run_command("remove_layer", **arguments)
    assert get_patch(driver) == {"scene": {"play": {"box": None}}}


def test_level_edit_gives_the_option_its_own_levels(start_editor):
    driver = start_editor(deal={"colorCount": 3}, matrix={"x": {"a": {}, "b": {}}})
    driver.run_command("select_option", axis="x", option="b")
    assert "its own levels" in driver.set_level_property("Move limit", 99)["notice"]
    levels = [creative.entries[0].level for creative in parse_creatives(driver)]
    assert [level.get("maxMoves") == 99 for level in levels] == [False, True]
    assert get_overrides(driver) == [("levels",)]
    driver.run_command("reset_override", axis="x", option="b", key_paths=[["levels"]])
    assert get_patch(driver) == {}


def test_upload_sets_file_of_option(edit_option):
    driver = edit_option({})
    driver.service.upload(("assets", "logo"), "logo.png", create_png())
    assert get_patch(driver) == {"assets": {"logo": "logo.png"}}


@pytest.mark.parametrize(
    ("field", "value"), [("colors.button", "blurple"), ("texts.en.cta", 201 * "x")]
)
def test_view_reports_error_at_field_or_option(edit_option, field, value):
    driver = edit_option({})
    assert not driver.set_field(field, value)["issues"]
    assert "matrix" not in (error := driver.get_fields()[field]["error"]) and error

    view = driver.run_command("select_option")
    (issue,) = view["issues"]
    assert issue["text"].startswith("In x “b”: ") and not driver.get_fields()[field]["error"]
    assert [option["hasError"] for option in view["matrix"]["axes"][0]["options"]] == [False, True]
    driver.run_command("remove_key", key_path=issue["keyPath"])
    assert get_matrix(driver) == {"x": {"a": {}, "b": {}}}


def test_rename_keeps_order_patches_selection_and_file_name(start_editor):
    matrix = {"look": LOOKS | {"old": None}, "z": {"a": {"fileName": "a_{look}"}}}
    driver = start_editor(TUBES, matrix=matrix, fileName="{look}")
    driver.run_command("select_option", axis="look", option="night")
    driver.run_command("rename_option", axis="look", option="night", name=" dark ")
    driver.run_command("rename_axis", axis="look", name="theme")
    driver.set_field("name", "Dark")
    assert [(axis, list(options.items())) for axis, options in get_matrix(driver).items()] == [
        ("theme", [("dark", {"name": "Dark"}), ("sea", LOOKS["sea"]), ("old", None)]),
        ("z", [("a", {"fileName": "a_{theme}"})]),
    ]
    assert driver.editor.document.variant["fileName"] == "{theme}"


def test_undo_reverts_each_matrix_command(start_editor):
    driver = start_editor(TUBES, matrix={"look": LOOKS})
    new_axis = {"hook": {"A": {}, "B": {}}}
    steps = [
        ("add_axis", {"name": "hook"}, {"look": LOOKS} | new_axis),
        (
            "remove_option",
            {"axis": "look", "option": "night"},
            {"look": {"sea": LOOKS["sea"]}} | new_axis,
        ),
        (
            "add_option",
            {"axis": "look", "copied_option": "sea"},
            {"look": dict.fromkeys(("sea", "B"), LOOKS["sea"])} | new_axis,
        ),
        ("remove_axis", {"axis": "look"}, new_axis),
        ("remove_option", {"axis": "hook", "option": "A"}, {"hook": {"B": {}}}),
        ("remove_option", {"axis": "hook", "option": "B"}, None),
    ]
    history = []
    for command, arguments, expected_matrix in steps:
        history.append(get_matrix(driver))
        driver.run_command(command, **arguments)
        assert get_matrix(driver) == expected_matrix
    for expected_matrix in reversed(history):
        driver.run_command("undo")
        assert get_matrix(driver) == expected_matrix


@pytest.mark.parametrize(
    ("command", "arguments", "expected_message"),
    [
        ("add_axis", {"name": " "}, "Enter a name"),
        ("add_axis", {"name": "Look"}, "already exists"),
        ("add_axis", {"name": "Network"}, "Choose another name"),
        ("add_axis", {"name": "a{b}"}, "cannot contain"),
        ("rename_option", {"axis": "look", "option": "night", "name": "Sea!"}, "already exists"),
        ("select_option", {"axis": "look", "option": "gone"}, "no option named"),
        ("add_axis", {"name": "hook"}, "2 × 500 × 2 = 2,000 creatives"),
        ("add_option", {"axis": "n"}, "at most 1,000"),
    ],
)
def test_matrix_command_rejects_bad_input(start_editor, command, arguments, expected_message):
    option_count = 500 if "000" in expected_message else 1
    matrix = {"look": LOOKS, "n": {str(index): {} for index in range(option_count)}}
    assert expected_message in start_editor(TUBES, matrix=matrix).assert_rejected(
        command, **arguments
    )


@pytest.mark.parametrize("matrix", ["text", {"x": 3}, {"x": {"a": 3}}])
def test_add_axis_keeps_malformed_matrix(start_editor, matrix):
    driver = start_editor(TUBES, matrix=matrix)
    assert driver.service.run("add_axis", {"name": "hook"})["issues"]
    is_object = isinstance(matrix, dict)
    assert get_matrix(driver) == (matrix | {"hook": {"A": {}, "B": {}}} if is_object else matrix)


def test_select_creative_follows_order_of_pack(start_editor):
    driver = start_editor(TUBES, matrix={"hook": {"a": {}, "b": {}, "c": {}}, "look": LOOKS})
    for index, creative in enumerate(parse_creatives(driver)):
        matrix = driver.run_command("select_creative", creative_index=index)["matrix"]
        options = [option for axis in matrix["axes"] for option in axis["options"]]
        displayed = {option["axis"]: option["name"] for option in options if option["isDisplayed"]}
        assert (matrix["creativeIndex"], displayed) == (index, creative.axes)
        assert driver.editor.style.keys.get("themeId") == ("ocean" if index % 2 else None)


def test_thumbnail_shows_its_creative_despite_invalid_sibling(start_editor):
    looks = {name: {"canvasBgColor": name} for name in ("#ff0000", "#0000ff", "blurple")}
    driver = start_editor(game=BALL_SORT, matrix={"look": looks})
    *jpegs, invalid_jpeg = [
        prepare_thumbnail(driver.editor, creative["key"])()
        for creative in driver.service.poll_view()["matrix"]["creatives"]
    ]
    pixels = [Image.open(io.BytesIO(jpeg)).getpixel((4, 320)) for jpeg in jpegs]
    assert [pixel.index(max(pixel)) for pixel in pixels] == [0, 2] and invalid_jpeg is None


@pytest.mark.parametrize(
    ("job", "expected_names"),
    [
        (PackJob(networks=["meta"], creatives=[0, 2]), ["ad_a_meta.html", "ad_c_meta.html"]),
        (VideoJob(size="128x224", seconds="6", creatives=[0, 2]), ["ad_a.mp4", "ad_c.mp4"]),
    ],
)
def test_export_has_only_selected_creatives(start_editor, runtime, job, expected_names):
    driver = start_editor(TUBES, matrix={"x": {"a": {}, "b": {}, "c": {}}})
    driver.run_command("select_option", axis="x", option="b")
    driver.service.start_export(job)
    assert wait_for_export(driver)["state"] == "done"
    with zipfile.ZipFile(driver.service.export.output_path) as archive:
        names = [name.removeprefix("meta/") for name in archive.namelist()]
    assert [name for name in names if name.startswith("ad_")] == expected_names
