"""The variant's form, and file uploads."""

import io
import wave

import pytest

from gameplay.assets import ASSETS
from gameplay.editor.forms import variant_form
from gameplay.variant.schema import build_schema
from tests.ads.ad_tab import ANDROID
from tests.editor.editor_driver import create_png
from tests.support.boards import TRAY_LEVEL, TUBES

LOGO = ("assets", "logo")


def test_form_has_field_for_every_schema_key():
    keys = {
        field.key_path[0]
        for fields in variant_form.get_fields_by_tab().values()
        for field in fields
    }
    assert build_schema()["properties"].keys() - keys == {"$schema", "levels", "scene", "matrix"}


def test_form_generates_field_for_new_schema_key(start_editor, monkeypatch):
    extended_schema = build_schema()
    extended_schema["properties"]["snow"] = {
        "type": "boolean",
        "title": "Snow",
        "description": "It falls.",
    }
    monkeypatch.setattr(variant_form, "_get_schema", lambda: extended_schema)
    driver = start_editor(TUBES)
    field = driver.get_fields()["snow"]
    assert (field["kind"], field["label"], field["description"]) == ("switch", "Snow", "It falls.")
    driver.set_field("snow", True)
    assert driver.variant["snow"] is True


@pytest.mark.parametrize(
    ("key_path", "raw_value", "keys"),
    [
        ("themeId", "ocean", {"themeId": "ocean"}),
        ("autoHint", False, {"autoHint": False}),
        ("endCard.afterSeconds", "12", {"endCard": {"afterSeconds": 12}}),
        ("colors.button", "#123456", {"colors": {"button": "#123456"}}),
        ("skin", ["balls", "water"], {"skin": ["water"]}),
        ("texts.en.cta", "Get", {"texts": {"en": {"cta": "Get"}}}),
    ],
)
def test_set_key_parses_value_and_removes_empty_one(start_editor, key_path, raw_value, keys):
    driver = start_editor(TUBES)
    assert (
        not driver.set_field(key_path, raw_value)["issues"]
        and not driver.get_fields()[key_path]["error"]
    )
    assert driver.variant == {"levels": [TUBES], **keys}
    assert driver.set_field(key_path, "")["isSaved"]


@pytest.mark.parametrize(
    ("key_path", "raw_value"),
    [
        ("storeUrl.ios", "my app"),
        ("colors.button", "blurple"),
        ("endCard.afterSeconds", "soon"),
        ("assets.logo", "gone.png"),
    ],
)
def test_set_key_stores_invalid_value_with_field_error(start_editor, key_path, raw_value):
    driver = start_editor(TUBES)
    assert not driver.set_field(key_path, raw_value)["issues"]
    fields = driver.get_fields()
    assert [name for name, field in fields.items() if field["error"]] == [key_path]
    assert fields[key_path]["value"] == raw_value


def test_form_displays_normalized_values(start_editor):
    fields = start_editor(
        TUBES, themeId=" Ocean", colors={"button": "#F00"}, autoHint="false"
    ).get_fields()
    assert fields["autoHint"]["value"] is False
    assert (fields["themeId"]["value"], fields["colors.button"]["value"]) == ("ocean", "#ff0000")


def test_set_key_merges_typing_into_one_undo_step(start_editor):
    driver = start_editor(TUBES)
    for typed in ("J", "Ja", "Jam"):
        driver.set_field("name", typed, is_typed=True)
    assert driver.run_command("undo")["isSaved"]


def test_set_key_expands_store_url_shorthand(start_editor):
    driver = start_editor(TUBES, storeUrl=ANDROID)
    driver.set_field("storeUrl.ios", "https://example.com/ios")
    assert driver.variant["storeUrl"] == {"ios": "https://example.com/ios", "android": ANDROID}


def test_form_hides_options_of_unused_game(start_editor):
    assert "segmentsMode" not in start_editor(TUBES).get_fields()
    assert "segmentsMode" in start_editor(TRAY_LEVEL).get_fields()


def test_set_language_adds_tag_to_language_list(start_editor):
    view = start_editor(TUBES).run_command("set_language", tag="fi")
    assert view["language"] == "fi" and "fi" in [
        language["value"] for language in view["languages"]
    ]


def test_remove_key_clears_unknown_key_issue(start_editor):
    driver = start_editor(TUBES, mascot="owl")
    (issue,) = driver.service.poll_view()["issues"]
    assert "mascot" in issue["text"]
    assert not driver.run_command("remove_key", key_path=issue["keyPath"])["issues"]


def test_upload_never_overwrites_existing_file(start_editor, work_directory):
    driver, names = start_editor(TUBES), []
    for color in ("red", "blue", "red"):
        driver.service.upload(LOGO, "Logo.PNG", create_png(color))
        names.append(driver.variant["assets"]["logo"])
    assert names == ["Logo.png", "Logo-2.png", "Logo.png"]
    assert (work_directory / "Logo.png").read_bytes() == create_png("red")


def test_upload_of_each_kind_gives_valid_variant(start_editor, playable):
    driver = start_editor(TUBES)
    sound = next(ASSETS.glob("**/*.mp3"))
    for slot, name, data in [
        ("pieces", "a.png", create_png("red")),
        ("pieces", "b.png", create_png("blue")),
        ("images", "badge.png", create_png()),
        ("bgMusic", "tune.mp3", sound.read_bytes()),
        ("font", "face.ttf", (ASSETS / "fonts/display.ttf").read_bytes()),
    ]:
        assert not driver.service.upload(("assets", slot), name, data)["error"]
    assets = driver.variant["assets"]
    assert (assets["pieces"], assets["images"]) == (["a.png", "b.png"], {"badge": "badge.png"})
    driver.run_command("save")
    assert playable("validate", driver.path)[0] == 0


@pytest.mark.parametrize(
    ("key_path", "name", "data"),
    [
        (LOGO, "logo.exe", create_png()),
        (LOGO, "logo.png", b"words"),
        (LOGO, "logo.png", b""),
        (("assets", "bgMusic"), "tune.mp3", b"words"),
        (("assets", "font"), "face.ttf", b"words"),
        (("name",), "logo.png", create_png()),
        ((), "shape.png", create_png()),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else str(value),
)
def test_upload_rejects_wrong_file_type_without_saving(
    start_editor, work_directory, key_path, name, data
):
    view = start_editor(TUBES).service.upload(key_path, name, data)
    assert view["error"] and view["isSaved"]
    assert {file.name for file in work_directory.iterdir()} == {"ad.json", ".ad.json.lock"}


def create_wav(seconds):
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 1, 8000, 0, "NONE", ""))
        writer.writeframes(bytes([128, 200, 128, 56]) * 2000 * seconds)
    return file.getvalue()


@pytest.mark.parametrize("key_path", [("assets", "bgMusic"), ("assets", "sounds", "music")])
@pytest.mark.parametrize("seconds", [6, 70])
def test_upload_accepts_music_longer_than_sound_effect(
    start_editor, work_directory, key_path, seconds
):
    driver = start_editor(TUBES)
    assert driver.service.upload(key_path, "tune.wav", create_wav(seconds))["error"] == ""
    assert driver.get_fields()[".".join(key_path)]["value"] == "tune.wav"
    assert (work_directory / "tune.wav").read_bytes() == create_wav(seconds)


def test_upload_rejects_long_sound_effect(start_editor):
    view = start_editor(TUBES).service.upload(
        ("assets", "sounds", "win"), "tune.wav", create_wav(6)
    )
    assert "limit of 5 seconds" in view["error"]


def test_form_offers_one_field_for_music(start_editor):
    assert [
        name for name in start_editor(TUBES).get_fields() if name.lower().endswith("music")
    ] == [
        "assets.bgMusic",
        "texts.en.music",
    ]


def test_set_key_appends_piece_colors(start_editor):
    driver = start_editor(TUBES)
    for colors in (["#ff0000"], ["#ff0000", "#0000ff"]):
        driver.set_field("colors.pieces", colors, is_typed=True)
        field = driver.get_fields()["colors.pieces"]
        assert (field["value"], field["error"]) == (colors, "")


def test_upload_and_save_keep_combining_marks_in_names(start_editor):
    driver = start_editor(TUBES)
    driver.service.upload(LOGO, "हिन्दी.png", create_png())
    driver.run_command("save", name="हिन्दी")
    assert (driver.variant["assets"]["logo"], driver.path.name) == ("हिन्दी.png", "हिन्दी.json")
