"""Text fields: overrides of a translations CSV, and tutorial texts."""

import json

import pytest

from gameplay.packaging.staging import Stager
from gameplay.packaging.staging.build_kind import AD
from gameplay.variant.reader import read_variant
from tests.editor.editor_driver import create_png
from tests.support.boards import TRAY_LEVEL, TUBES

TEXTS_CSV = "key,en,de\ncta,Get it,Holen\nendTitle,Done,Fertig\n"
TUTORIAL_LEVEL = TUBES | {"tutorial": [[0, 2]]}


@pytest.fixture
def driver(start_editor, work_directory):
    """An editor that shows the German column of `texts.csv`."""
    (work_directory / "texts.csv").write_text(TEXTS_CSV)
    driver = start_editor(TUBES, texts="texts.csv")
    driver.run_command("set_language", tag="de")
    return driver


def get_built_texts(driver):
    driver.run_command("save")
    return Stager(read_variant(driver.path)).stage("pygame", AD, has_sound=False).texts


def get_tutorial_texts(driver):
    """Return the tutorial text, possibly empty, for each language of the built ad."""
    return {
        tag: "".join(text for key, text in texts.items() if key.startswith("tutorial."))
        for tag, texts in get_built_texts(driver).items()
    }


def test_set_text_keeps_csv_attached(driver, work_directory):
    assert driver.get_fields()["texts.de.cta"]["value"] == "Holen"
    driver.set_field("texts.de.cta", "Los")
    assert driver.variant["texts"] == ["texts.csv", {"de": {"cta": "Los"}}]
    assert (work_directory / "texts.csv").read_text() == TEXTS_CSV
    assert "Holen" in driver.get_fields()["texts.de.cta"]["description"]
    (work_directory / "texts.csv").write_text(TEXTS_CSV.replace("Fertig", "Geschafft"))
    german = get_built_texts(driver)["de"]
    assert (german["cta"], german["endTitle"]) == ("Los", "Geschafft")


def test_set_text_equal_to_csv_removes_override(driver):
    driver.set_field("texts.de.cta", "Los")
    assert driver.set_field("texts.de.cta", "Holen")["isSaved"]


def test_set_text_empty_clears_text_of_csv(driver):
    driver.set_field("texts.de.cta", "")
    field = driver.get_fields()["texts.de.cta"]
    assert field["value"] is None and get_built_texts(driver)["de"]["cta"] == field["default"]


def test_set_text_invalid_over_csv_shows_error_at_its_field(driver):
    assert not driver.set_field("texts.de.cta", "x" * 201)["issues"]
    fields = driver.get_fields()
    assert [name for name, field in fields.items() if field["error"]] == ["texts.de.cta"]
    assert fields["texts.de.endTitle"]["value"] == "Fertig"


def test_set_text_does_not_restore_language_removed_from_csv(start_editor, work_directory):
    (work_directory / "texts.csv").write_text(TEXTS_CSV)
    driver = start_editor(TUBES, texts=["texts.csv", {"de": None}])
    driver.set_field("texts.de.cta", "Los")
    driver.run_command("save")
    assert read_variant(driver.path).keys.texts["de"] == {"cta": "Los"}


def test_set_text_reuses_nonstandard_language_tag(start_editor):
    driver = start_editor(TUBES, texts={"pt_br": {"cta": "Jogar"}})
    driver.run_command("set_language", tag="pt-BR")
    driver.set_field("texts.pt-BR.cta", "Vamos", expected="Jogar")
    assert driver.variant["texts"] == {"pt_br": {"cta": "Vamos"}}
    assert driver.assert_rejected("set_language", tag="not a tag")


def test_view_names_languages_of_csv(driver):
    description = driver.get_fields()["texts"]["description"]
    assert " texts.csv: " in description and "de" in description.partition("texts.csv")[2]


def test_view_follows_csv_that_changes_breaks_and_returns(driver, work_directory):
    ad_key = driver.service.poll_view()["adKey"]
    (work_directory / "texts.csv").write_text(TEXTS_CSV.replace("Holen", "Laden!"))
    assert driver.get_fields()["texts.de.cta"]["value"] == "Laden!"
    assert driver.service.poll_view()["adKey"] != ad_key
    (work_directory / "texts.csv").unlink()
    assert "texts.csv" in driver.get_fields()["texts"]["error"]
    (work_directory / "texts.csv").write_text(TEXTS_CSV)
    assert (
        driver.get_fields()["texts.de.cta"]["value"] == "Holen"
        and not driver.get_fields()["texts"]["error"]
    )


@pytest.mark.parametrize(
    ("patch", "name", "contents"),
    [
        ({"texts": "b.csv"}, "b.csv", [TEXTS_CSV.encode(), b"key,en\ncta,Go\n"]),
        ({"assets": {"logo": "b.png"}}, "b.png", [create_png("red"), create_png("blue") + b" "]),
        (
            {"levels": "b.json"},
            "b.json",
            [json.dumps(level).encode() for level in (TUBES, TRAY_LEVEL)],
        ),
    ],
    ids=["sheet", "logo", "levels"],
)
def test_view_follows_file_of_matrix_patch(start_editor, work_directory, patch, name, contents):
    (work_directory / name).write_bytes(contents[0])
    driver = start_editor(TUBES, matrix={"axis": {"a": {}, "b": patch}})
    ad_key = driver.service.poll_view()["adKey"]
    (work_directory / name).write_bytes(contents[1])
    assert driver.service.poll_view()["adKey"] != ad_key


def test_view_follows_file_changed_just_before_an_edit(start_editor, work_directory):
    (work_directory / "logo.png").write_bytes(create_png("red"))
    driver = start_editor(TUBES, assets={"logo": "logo.png"})
    style_key = driver.service.poll_view()["styleKey"]
    (work_directory / "logo.png").write_bytes(create_png("blue") + b" ")
    assert driver.set_level_property("Hidden", True)["styleKey"] != style_key


@pytest.mark.parametrize("is_tutorial_first", [True, False])
def test_tutorial_text_in_german_is_shown_only_to_german_players(start_editor, is_tutorial_first):
    driver = start_editor(TUTORIAL_LEVEL)
    edits = [
        lambda: driver.run_command("set_tutorial_text", step=0, text="Tipp", language="de"),
        lambda: driver.set_field("texts.en.cta", "Get it"),
    ]
    for edit in edits if is_tutorial_first else reversed(edits):
        edit()
    assert get_tutorial_texts(driver) == {"en": "", "de": "Tipp"}


def test_tutorial_text_adds_only_a_language_that_is_not_built_in(start_editor):
    driver = start_editor(TUTORIAL_LEVEL)
    view = driver.run_command("set_tutorial_text", step=0, text="Tipp", language="de")
    assert "texts" not in driver.variant
    assert [language["value"] for language in view["languages"] if language["count"]] == ["de"]
    driver.run_command("set_tutorial_text", step=0, text="Napauta", language="fi")
    assert get_tutorial_texts(driver) == {"en": "", "de": "Tipp", "fi": "Napauta"}


def test_tutorial_text_with_nonstandard_language_tag_is_replaced(start_editor):
    driver = start_editor(TUBES | {"tutorial": [{"move": [0, 2], "text": {"DE": "Tipp"}}]})
    assert driver.run_command("set_language", tag="de")["level"]["tutorial"] == ["Tipp"]
    driver.run_command("set_tutorial_text", step=0, text="Los")
    assert driver.level["tutorial"][0]["text"] == {"de": "Los"}
