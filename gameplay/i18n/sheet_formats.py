"""Parses a CSV file or an .xlsx workbook into sparse grids of strings."""

import csv
import io
import json
import re
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from gameplay.core.errors import InputError

MAX_CSV_BYTES = 1_000_000
MAX_WORKBOOK_BYTES = 20_000_000  # applies to the file, and to its XML parts once decompressed
MAX_WORKBOOK_CELLS = 2_000_000  # includes the empty cells before the last cell of each row

_ZIP_SIGNATURE = b"PK\x03\x04"
_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
BLANK_CHARACTERS = " \t\r\n\u00a0\u3000\u200b\ufeff\x1a"
_SAVE_HINT = 'save it as .xlsx or as "CSV UTF-8"'


class GridCell(NamedTuple):
    text: str
    may_be_split: bool = False  # the CSV delimiter after it looks like punctuation
    error: str | None = None  # why a workbook cell cannot be used as a text


type Line = dict[int, GridCell]  # the non-blank cells of a row or column, by 1-based index
type Grid = dict[int, Line]


class Worksheet(NamedTuple):
    name: str
    rows: Grid
    is_hidden: bool


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP_SIGNATURE, _OLE_SIGNATURE))


def decode_csv(path: Path, data: bytes) -> str:
    if len(data) > MAX_CSV_BYTES:
        raise InputError(f"{path}: the file is larger than the limit of {MAX_CSV_BYTES:,} bytes")
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        raise InputError(f"{path}: the file is not Unicode text; {_SAVE_HINT}") from None


def parse_csv(path: Path, source: str, delimiter: str) -> Grid:
    """Parse leniently, because `delimiter` is only a candidate. See `validate_csv_quotes`."""
    source_lines = io.StringIO(source, None).readlines()
    reader = csv.reader(source_lines, delimiter=delimiter, skipinitialspace=True)
    rows: Grid = {}
    line_count = 0
    try:
        for row_number, values in enumerate(reader, 1):
            record = "".join(source_lines[line_count : reader.line_num])
            line_count = reader.line_num
            if row := dict(_iter_csv_cells(values, record, delimiter)):
                rows[row_number] = row
    except csv.Error as error:
        raise InputError(f"{path}: line {reader.line_num}: {error}") from None
    return rows


def _iter_csv_cells(
    values: list[str], record: str, delimiter: str
) -> Iterator[tuple[int, GridCell]]:
    """Flag each unquoted value whose delimiter reads as prose: `win, can` or `1,000`."""
    boundaries = set(re.findall(f"(?=(.{re.escape(delimiter)}.))", record))
    for column_number, (value, next_value) in enumerate(zip(values, [*values[1:], ""]), 1):
        if text := value.strip(BLANK_CHARACTERS):
            prefix = value[-1] + delimiter
            is_number = value[-1].isdigit() and next_value[:3].isdigit()
            may_be_split = bool(next_value) and (
                f"{prefix} " in boundaries or (is_number and prefix + next_value[0] in boundaries)
            )
            yield column_number, GridCell(text, may_be_split)


def validate_csv_quotes(path: Path, source: str, delimiter: str) -> None:
    """A lenient parse drops the quotes of `"Free" play`, and lets an open quote consume rows."""
    source_lines = io.StringIO(re.sub('" +', '"', source), None)
    row_count = 0
    try:
        for _ in csv.reader(source_lines, delimiter=delimiter, skipinitialspace=True, strict=True):
            row_count += 1
    except csv.Error:
        raise InputError(
            f"{path}: row {row_count + 1}: a quote is not closed, or closes before the cell ends;"
            ' write "Free" play as """Free"" play"'
        ) from None


def parse_workbook(path: Path, data: bytes) -> list[Worksheet]:
    """Formulas are not evaluated: each gives the value that was saved with it."""
    if data.startswith(_OLE_SIGNATURE):
        raise InputError(f"{path}: this is an .xls or password-protected workbook; {_SAVE_HINT}")
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            return list(_iter_worksheets(data))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except Exception:  # openpyxl has no common base class for the errors of a malformed file
        raise InputError(f"{path}: this is not a valid .xlsx workbook; {_SAVE_HINT}") from None


def _iter_worksheets(data: bytes) -> Iterator[Worksheet]:
    from openpyxl import load_workbook

    parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
    if sum(part.file_size for part in parts if "/media/" not in part.filename) > MAX_WORKBOOK_BYTES:
        raise InputError(f"the workbook expands past the limit of {MAX_WORKBOOK_BYTES:,} bytes")
    value_book, formula_book = (
        load_workbook(io.BytesIO(data), read_only=True, data_only=data_only, keep_links=False)
        for data_only in (True, False)
    )
    cell_count = 0
    sheet_pairs: Iterator[tuple[Any, Any]] = zip(value_book.worksheets, formula_book.worksheets)
    for value_sheet, formula_sheet in sheet_pairs:
        value_sheet.reset_dimensions()  # some exporters declare A1:A1 whatever the real size
        formula_sheet.reset_dimensions()
        rows: Grid = {}
        for value_row, formula_row in zip(value_sheet.rows, formula_sheet.rows):
            cell_count += max(1, len(value_row))
            if cell_count > MAX_WORKBOOK_CELLS:
                raise InputError(f"the workbook is past the limit of {MAX_WORKBOOK_CELLS:,} cells")
            for value_cell, formula_cell in zip(value_row, formula_row):
                if cell := _convert_workbook_cell(value_cell, formula_cell):
                    rows.setdefault(value_cell.row, {})[value_cell.column] = cell
        yield Worksheet(value_sheet.title, rows, value_sheet.sheet_state != "visible")


def _convert_workbook_cell(value_cell: Any, formula_cell: Any) -> GridCell | None:
    value = value_cell.value
    if value is None:
        # A formula whose saved result is the empty string has the data type "str".
        if formula_cell.data_type == "f" and value_cell.data_type != "str":
            error = "is a formula with no saved value; open the workbook and save it again"
            return GridCell(str(formula_cell.value), error=error)
        return None
    if isinstance(value, str):
        text = re.sub("_x000[dD]_", "\r", value).strip(BLANK_CHARACTERS)
        return GridCell(text) if text else None
    is_integer = type(value) in (int, float) and value % 1 == 0
    if is_integer and value_cell.number_format in ("General", "0", "@"):
        return GridCell(str(int(value)))
    error = "is stored as a number, date or boolean; format the cell as text and type it again"
    return GridCell(str(value), error=error)
