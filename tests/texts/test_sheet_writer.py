"""An exported sheet reads back to the same texts, and a spreadsheet treats them as text."""

import csv
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from gameplay.core.errors import InputError
from gameplay.editor.forms.text_table import export_texts
from gameplay.i18n.translation_sheet import LITERAL_MARK
from gameplay.variant.texts import read_texts

CONVERTIBLE_TEXTS = ["=1+1", "+1 life", "-50%", "@you", "＝A1", "007", "1/2", "TRUE", "May 5", "'a"]
AMBIGUOUS_TEXTS = [" a ", "", "a\\nb", "a\nb", "<b>a</b>", "Loading...", "#WIN!", "a ??", 'a, "b";']
TAGS = ["en", "de", "id", "no", "uk", "br", "pt-BR", "zh-Hant", "es-419", "ar", "fil", "ceb", "tlh"]
FORMATS = pytest.mark.parametrize("sheet_format", ["csv", "xlsx"])


def assert_round_trip(texts, directory, sheet_format):
    (directory / "sheet").write_bytes(export_texts({"texts": texts}, directory, sheet_format))
    assert read_texts("sheet", directory) == read_texts(texts, directory)


@FORMATS
def test_export_texts_round_trips_ambiguous_texts_and_tags(tmp_path, sheet_format):
    for text in CONVERTIBLE_TEXTS + AMBIGUOUS_TEXTS:
        assert_round_trip({"ja": {"cta": text}}, tmp_path, sheet_format)
    assert_round_trip({tag: {"keys": "Keys", "cta": tag} for tag in TAGS}, tmp_path, sheet_format)


@FORMATS
@settings(max_examples=30, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(text=st.text(f"a1я ,;|\"'=#?\\n\n\u200b\ufeff{LITERAL_MARK}<>", max_size=8))
def test_export_texts_round_trips_any_text(tmp_path, sheet_format, text):
    assert_round_trip({"de": {"cta": text, "replay": "Nochmal"}}, tmp_path, sheet_format)


@pytest.mark.parametrize("text", CONVERTIBLE_TEXTS)
def test_export_texts_keeps_a_spreadsheet_from_converting_text(tmp_path, text):
    variant = {"texts": {"en": {"cta": text}, "de": {"cta": "Los!"}}}
    rows = csv.reader(io.StringIO(export_texts(variant, tmp_path, "csv").decode("utf-8-sig")))
    assert next(row for row in rows if row[0] == "cta")[2:] == [LITERAL_MARK + text, "Los!"]
    worksheet = load_workbook(io.BytesIO(export_texts(variant, tmp_path, "xlsx"))).active
    cell = next(row for row in worksheet.rows if row[0].value == "cta")[2]
    assert (cell.data_type, cell.number_format) == ("s", "@")
    assert cell.value.removeprefix(LITERAL_MARK) == text


@FORMATS
def test_export_texts_rejects_a_control_character(tmp_path, sheet_format):
    with pytest.raises(InputError, match=r"U\+0007"):
        export_texts({"texts": {"en": {"cta": "a\x07"}}}, tmp_path, sheet_format)
