"""Writes a translation sheet, as CSV or .xlsx, that `translation_sheet` reads back unchanged."""

import csv
import io
import re
from collections.abc import Callable, Mapping
from typing import Literal

from gameplay.core.errors import InputError
from gameplay.core.values import format_value
from gameplay.i18n.sheet_formats import BLANK_CHARACTERS
from gameplay.i18n.sheet_headings import format_heading
from gameplay.i18n.translation_sheet import LITERAL_MARK, is_read_unchanged

type SheetFormat = Literal["csv", "xlsx"]

# What a spreadsheet converts on opening a CSV file: a formula, a number, a date or a boolean.
_CONVERTED_TEXT = re.compile(
    r"""[^\w¡¿「«“]|\d|(true|false)$|\w{3,9}[ ./-]\d+([ ,./-]+\d+)?$""", re.IGNORECASE
)
_UNSTORABLE_CHARACTER = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_KEY_COLUMN_WIDTH, _TEXT_COLUMN_WIDTH = 32, 40


def write_sheet(
    sheet_format: SheetFormat,
    texts_by_language: Mapping[str, Mapping[str, str]],
    notes_by_key: Mapping[str, str],
    has_markup: Callable[[str], object],
) -> bytes:
    """Return a sheet with a row for each key of `notes_by_key`, and a column for each language.

    Raises `InputError` if a text has a character that a spreadsheet cannot store.
    """

    def escape_text(text: str | None) -> str:
        if text is None:
            return ""
        if match := _UNSTORABLE_CHARACTER.search(text):
            raise InputError(
                f"{format_value(text)} has the control character U+{ord(match[0]):04X},"
                " which a spreadsheet cannot store"
            )
        is_converted = sheet_format == "csv" and _CONVERTED_TEXT.match(text)
        if is_read_unchanged(text) and not (is_converted or has_markup(text)):
            return text
        needs_end_mark = text.endswith((*BLANK_CHARACTERS, LITERAL_MARK))
        return LITERAL_MARK + text + LITERAL_MARK * needs_end_mark

    rows = [["key", "# Note", *map(format_heading, texts_by_language)]]
    rows += (
        [key, note, *(escape_text(texts.get(key)) for texts in texts_by_language.values())]
        for key, note in notes_by_key.items()
    )
    return _write_csv(rows) if sheet_format == "csv" else _write_workbook(rows)


def _write_csv(rows: list[list[str]]) -> bytes:
    output = io.StringIO()
    # Full quoting keeps a cell whole in a spreadsheet whose locale splits at semicolons.
    csv.writer(output, quoting=csv.QUOTE_ALL).writerows(rows)
    return output.getvalue().encode("utf-8-sig")  # Excel needs the BOM to detect UTF-8


def _write_workbook(rows: list[list[str]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    workbook, output = Workbook(), io.BytesIO()
    worksheet = workbook.worksheets[0]
    worksheet.title, worksheet.freeze_panes = "Texts", "C2"
    alignment = Alignment(wrap_text=True, vertical="top")
    for row_number, row in enumerate(rows, 1):
        for column_number, text in enumerate(row, 1):
            cell = worksheet.cell(row_number, column_number, text or None)
            # The text format also keeps what a translator types from becoming a date or a formula.
            cell.data_type, cell.number_format, cell.alignment = "s", "@", alignment
    for column_number in range(1, len(rows[0]) + 1):
        worksheet.cell(1, column_number).font = Font(bold=True)
        width = _KEY_COLUMN_WIDTH if column_number == 1 else _TEXT_COLUMN_WIDTH
        worksheet.column_dimensions[get_column_letter(column_number)].width = width
    workbook.save(output)
    return output.getvalue()
