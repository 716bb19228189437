"""The table of texts: its gaps, its languages, and the import of a sheet."""

import pytest

from gameplay.editor.forms.text_table import export_texts
from gameplay.variant.texts import read_texts
from tests.support.boards import TUBES

SHEET = "key,en,de\ncta,Get it,Holen\nendTitle,Done,Fertig\n"


@pytest.fixture
def driver(start_editor, work_directory):
    (work_directory / "texts.csv").write_text(SHEET)
    return start_editor(TUBES, texts="texts.csv")


def get_columns(driver):
    languages = driver.service.poll_view()["textTable"]["languages"]
    return {language["tag"]: language for language in languages}


def test_text_table_marks_untranslated_texts_as_gaps(start_editor):
    texts = {"en": {"cta": "Go"}, "pt": {"cta": "Vai"}, "pt-BR": {}, "fr": {}, "it": {"cta": "Via"}}
    columns = get_columns(start_editor(TUBES, texts=texts | {"en-GB": {}}))
    gaps = {tag: column["gaps"] for tag, column in columns.items()}
    assert [gaps[tag] for tag in ("en", "en-GB", "pt", "pt-BR", "fr")] == [[], [], [], [], ["cta"]]
    assert "replay" in gaps["it"] and "cta" not in gaps["it"]
    assert columns["pt-BR"]["fallbackTexts"]["cta"] == "Vai"


def test_text_table_lists_an_invalid_language_so_that_it_can_be_removed(start_editor):
    driver = start_editor(TUBES, texts={"not a tag": {"cta": "Go"}})
    assert get_columns(driver)["not a tag"]["texts"] == {"cta": "Go"}
    driver.run_command("remove_language", tag="not a tag")
    assert "texts" not in driver.variant


def test_set_text_cell_keeps_a_language_whose_last_text_is_cleared(start_editor):
    driver = start_editor(TUBES, texts={"fr": {"cta": "Jouer"}})
    driver.run_command("set_text_cell", tag="fr", key="cta", value="", expected="Jouer")
    assert driver.variant["texts"] == {"fr": {}}
    assert driver.run_command("undo")["isSaved"]


def test_import_sheet_overrides_an_attached_sheet_in_one_undo_step(driver, work_directory):
    sheet = b"key;English;German;it\ncta;Get it;Los;Vai\nendTitle;;;\n"
    summary = driver.service.import_sheet("new.csv", sheet)["summary"]
    assert summary.startswith("2 texts changed. new.csv: languages read: en from")
    assert driver.variant["texts"] == ["texts.csv", {"de": {"cta": "Los"}, "it": {"cta": "Vai"}}]
    assert (work_directory / "texts.csv").read_text() == SHEET
    assert driver.run_command("undo")["isSaved"]


@pytest.mark.parametrize("sheet_format", ["csv", "xlsx"])
def test_import_sheet_of_an_export_changes_nothing(driver, work_directory, sheet_format):
    data = export_texts(driver.variant, work_directory, sheet_format)
    response = driver.service.import_sheet(f"ad.{sheet_format}", data)
    assert response["isSaved"] and response["summary"].startswith("0 texts changed.")


def test_import_sheet_names_the_invalid_row_and_changes_nothing(driver):
    response = driver.service.import_sheet("new.csv", b"key,de\ncta,Los\nctaa,Los\n")
    assert response["isSaved"] and response["error"].startswith("new.csv: row 3, de: unknown key")


def test_language_commands_keep_the_sheet_attached(driver, work_directory):
    driver.run_command("add_language", name="Portuguese (Brazil)")
    driver.run_command("remove_language", tag="de")
    assert driver.variant["texts"] == ["texts.csv", {"pt-BR": {}, "de": None}]
    assert read_texts(driver.variant["texts"], work_directory).keys() == {"en", "pt-BR"}
    assert "is not a language" in driver.assert_rejected("add_language", name="Elvish words")
    assert "already has" in driver.assert_rejected("add_language", name="pt_br")


def test_text_table_marks_an_option_that_changes_only_the_english_text(start_editor):
    options = {
        "A": {},
        "B": {"texts": {"en": {"cta": "Play"}}},
        "C": {"texts": {"en": {"cta": "Try"}, "pt": {"cta": "Tenta"}}},
    }
    texts = {"en": {"cta": "Go"}, "en-GB": {}, "de": {"cta": "Los"}, "pt-BR": {}}
    driver = start_editor(TUBES, texts=texts, matrix={"hook": options})

    def get_option_names():
        columns = get_columns(driver).items()
        return {tag: [gap["name"] for gap in column["optionGaps"]] for tag, column in columns}

    assert get_option_names() == {"en": [], "en-GB": [], "de": ["B", "C"], "pt-BR": ["B"]}
    driver.run_command("select_option", axis="hook", option="B")
    driver.run_command("set_text_cell", tag="de", key="cta", value="Spielen", expected="Los")
    assert get_option_names() == {"en": [], "en-GB": [], "de": ["C"], "pt-BR": []}
    assert get_columns(driver)["pt-BR"]["gaps"] == ["cta"]
