"""Reads a translation sheet: a row for each key, and a column for each language.

The table is located by its keys, so its delimiter, title, margins and orientation are inferred.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from gameplay.common.files import read_bytes
from gameplay.common.reporting import LocatedMessage, Message
from gameplay.core.errors import InputError
from gameplay.core.values import format_value
from gameplay.i18n import sheet_formats
from gameplay.i18n.language_tags import expand_tag
from gameplay.i18n.sheet_formats import Grid, Line
from gameplay.i18n.sheet_headings import Column, is_language_heading, resolve_heading

MAX_COLUMNS = 500
# The invisible WORD JOINER. A cell that starts with it is read verbatim, up to an optional second
# one at its end, and no spreadsheet takes it for a formula or a number.
LITERAL_MARK = "\u2060"

_DELIMITERS = ",;\t|"
_MAX_TITLE_LINES = 50
_MAX_REPORTED_ROWS = 10
# Spreadsheets localise their errors: #NAME?, #NOM?, #¡VALOR!, #ИМЯ?, #N/A, #Н/Д, #NV, Fehler:502.
_FORMULA_ERROR = re.compile(
    r"#[¡¿]?[^\W\da-z][^a-z]*[!?]|#\w/\w|#(NV|YOK|GETTING_DATA)|#{3,}|(Err|Fehler) ?:\d{3}"
    r"|Loading\.\.\.|=[A-Z.]+(\(.*\)|\d+)"
)
# A legacy code page replaces each character that it lacks with "?". Question marks that follow a
# word and end it are punctuation.
_LOST_CHARACTERS = re.compile(r"\?[^\W\d]|(^|[^\w\s?!%)]|[^\w]\s)\?\?")


class Cell(NamedTuple):
    location: str  # for messages
    language: str
    key: str
    text: str
    is_literal: bool


class Sheet(NamedTuple):
    cells: tuple[Cell, ...]
    messages: tuple[str, ...]  # the languages read, the columns skipped, and ambiguous rows


class _Table(NamedTuple):
    lines: Grid  # rows, or columns if the table is transposed
    is_transposed: bool
    delimiter: str | None  # None in a workbook
    key_index: int  # of the key within each line
    key_score: int

    @property
    def line_noun(self) -> str:
        return "column" if self.is_transposed else "row"

    def get_key(self, line: Line) -> str:
        return line[self.key_index].text if self.key_index in line else ""


def read_sheet(path: Path, keys: tuple[str, ...]) -> Sheet:
    """Read a CSV or .xlsx file. Raises `InputError` if it has no table with any of `keys`."""
    return _parse_sheet(path, read_bytes(path, sheet_formats.MAX_WORKBOOK_BYTES), keys)


def is_read_unchanged(text: str) -> bool:
    """Whether a cell that holds `text` is certain to be read as `text` without `LITERAL_MARK`."""
    return (
        text == text.strip(sheet_formats.BLANK_CHARACTERS + LITERAL_MARK) != ""
        and not (text.isdigit() or _is_formula_error(text) or _LOST_CHARACTERS.search(text))
        and not any(part in text for part in ("\\n", "??", "\ufffd"))
    )


@lru_cache(32)  # every creative of a matrix reads the same file
def _parse_sheet(path: Path, data: bytes, keys: tuple[str, ...]) -> Sheet:
    known_keys = {key.lower(): key for key in keys}
    parse = _parse_workbook if sheet_formats.is_workbook(data) else _parse_csv
    sheet = parse(path, data, known_keys)
    if sheet is None:
        raise InputError(
            f"{path}: no texts found; it needs a heading such as key,en,de and then a row for"
            " each key, such as cta,Play,Spielen"
        )
    if not sheet.cells:
        raise InputError("\n".join([f"{path}: it has keys, but no texts", *sheet.messages]))
    return sheet


def _parse_csv(path: Path, data: bytes, known_keys: dict[str, str]) -> Sheet | None:
    source = sheet_formats.decode_csv(path, data)
    tables = (
        _locate_table(sheet_formats.parse_csv(path, source, delimiter), delimiter, known_keys)
        for delimiter in _DELIMITERS
        if delimiter in source or delimiter == ","
    )
    table = max(tables, key=lambda table: table.key_score)
    heading_number = _find_heading(table, known_keys)
    if heading_number is None:
        return None
    sheet_formats.validate_csv_quotes(path, source, str(table.delimiter))
    sheet = _read_table(Message("{path}", path=path), table, heading_number, known_keys)
    _validate_encoding(sheet.cells)
    return sheet


def _parse_workbook(path: Path, data: bytes, known_keys: dict[str, str]) -> Sheet | None:
    """Combine every visible worksheet that has keys under a language heading."""
    sheets, skip_messages = [], []
    for worksheet in sheet_formats.parse_workbook(path, data):
        table = _locate_table(worksheet.rows, None, known_keys)
        heading_number = None if worksheet.is_hidden else _find_heading(table, known_keys)
        location = LocatedMessage(path, f"worksheet {format_value(worksheet.name)}")
        if heading_number and _count_languages(table, table.lines[heading_number]):
            sheets.append(_read_table(location, table, heading_number, known_keys))
        elif worksheet.rows:
            cause = "is hidden" if worksheet.is_hidden else "has no keys under a language heading"
            skip_messages.append(LocatedMessage(location, f"skipped, as it {cause}"))
    cells = tuple(cell for sheet in sheets for cell in sheet.cells)
    messages = (*(message for sheet in sheets for message in sheet.messages), *skip_messages)
    return Sheet(cells, messages) if sheets else None


def _locate_table(rows: Grid, delimiter: str | None, known_keys: dict[str, str]) -> _Table:
    """Find the column, or else the row, with the most keys.

    An English text such as "Moves" matches a key too, so an exact match has a higher weight, and
    an orientation that has a language heading takes precedence over one that has none.
    """
    column_scores: Counter[int] = Counter()
    row_scores: Counter[int] = Counter()
    for row_number, row in rows.items():
        for column_number, cell in row.items():
            if key := known_keys.get(cell.text.lower()):
                weight = 3 if key == cell.text else 1
                column_scores[column_number] += weight
                row_scores[row_number] += weight
    if not column_scores:
        return _Table({}, False, delimiter, 0, 0)
    upright = _Table(rows, False, delimiter, *column_scores.most_common(1)[0])
    key_row, row_score = row_scores.most_common(1)[0]
    has_upright_languages = _has_language_heading(upright, known_keys)
    if has_upright_languages and row_score <= upright.key_score:
        return upright
    columns: Grid = {}
    for row_number, row in rows.items():
        for column_number, cell in row.items():
            columns.setdefault(column_number, {})[row_number] = cell
    transposed = _Table(dict(sorted(columns.items())), True, delimiter, key_row, row_score)
    if has_upright_languages != _has_language_heading(transposed, known_keys):
        return upright if has_upright_languages else transposed
    if row_score == upright.key_score:
        return upright if _find_heading(upright, known_keys) else transposed
    return upright if row_score < upright.key_score else transposed


def _has_language_heading(table: _Table, known_keys: dict[str, str]) -> bool:
    heading_number = _find_heading(table, known_keys)
    return heading_number is not None and _count_languages(table, table.lines[heading_number]) > 0


def _find_heading(table: _Table, known_keys: dict[str, str]) -> int | None:
    """Return the line with the most languages before the first key, or else the last such line."""
    language_counts: dict[int, int] = {}
    for number, line in islice(table.lines.items(), _MAX_TITLE_LINES):
        if line.keys() == {table.key_index}:
            continue
        key = table.get_key(line).lower()
        # "keys" is both the key of a text and a common heading for the column of keys.
        is_text_line = key in known_keys
        if is_text_line and (key != "keys" or any(language_counts.values())):
            break
        language_counts[number] = _count_languages(table, line)
        if is_text_line:
            break
    if any(language_counts.values()):
        return max(language_counts, key=language_counts.__getitem__)
    return max(language_counts, default=None)


def _count_languages(table: _Table, line: Line) -> int:
    cells = islice(line.items(), MAX_COLUMNS)
    return sum(is_language_heading(cell.text) for index, cell in cells if index != table.key_index)


def _read_table(
    location: str, table: _Table, heading_number: int, known_keys: dict[str, str]
) -> Sheet:
    heading_line = table.lines[heading_number]
    if len(heading_line) > MAX_COLUMNS:
        raise InputError(f"{location}: there are more headings than the limit of {MAX_COLUMNS}")
    headings = {index: cell.text for index, cell in heading_line.items()}
    body = {
        number: line
        for number, line in table.lines.items()
        if number > heading_number
        and line != heading_line
        and (table.get_key(line).lower() in known_keys or not line[min(line)].text.startswith("#"))
    }
    languages = _resolve_columns(location, table, headings, body)
    cells = []
    for number, line in body.items():
        line_location, key = f"{location}: {table.line_noun} {number}", table.get_key(line)
        for index, cell in line.items():
            if index in languages and index not in headings:
                raise InputError(
                    f"{line_location}: {format_value(cell.text)} is under no language; put quotes"
                    " round a text that has a comma in it"
                )
            if language := languages.get(index):
                if not key:
                    raise InputError(f"{line_location}: {format_value(cell.text)} has no key")
                cell_location = f"{line_location}, {headings[index][:40]}"
                if cell.error or _is_formula_error(cell.text):
                    error = cell.error or "is a spreadsheet's error or formula, not a text"
                    raise InputError(f"{cell_location}: {format_value(cell.text)} {error}")
                is_literal = cell.text.startswith(LITERAL_MARK)
                text = (
                    cell.text[1:].removesuffix(LITERAL_MARK)
                    if is_literal
                    else cell.text.replace("\\n", "\n")
                )
                known_key = known_keys.get(key.lower(), key)
                cells.append(Cell(cell_location, language, known_key, text, is_literal))
    messages = [
        _format_summary(table, headings, body, languages),
        *_format_ambiguous_lines(table, headings, body, languages),
    ]
    return Sheet(tuple(cells), tuple(LocatedMessage(location, message) for message in messages))


def _is_formula_error(text: str) -> bool:
    """An error that starts with # is in upper case, unlike a hashtag such as `#Победа!`."""
    return bool(_FORMULA_ERROR.fullmatch(text)) and (text[0] != "#" or text == text.upper())


def _resolve_columns(
    location: str, table: _Table, headings: dict[int, str], body: Grid
) -> dict[int, str | None]:
    """Map each column that has non-numeric cells to its language, or to None if it has none."""
    texts_by_index: dict[int, list[str]] = {}
    for line in body.values():
        for index, cell in line.items():
            texts_by_index.setdefault(index, []).append(cell.text)
    languages = {}
    for index, texts in sorted(texts_by_index.items()):
        if index != table.key_index and not all(map(str.isdigit, texts)):
            heading = headings.get(index)
            other_headings = [other for other in headings.values() if other != heading]
            column = Column(texts, other_headings, index < table.key_index)
            try:
                languages[index] = resolve_heading(heading, column) if heading else None
            except InputError as error:
                raise InputError(f"{location}: heading {format_value(heading)}: {error}") from None
    return languages


def _format_summary(
    table: _Table, headings: dict[int, str], body: Grid, languages: dict[int, str | None]
) -> str:
    used_indices = {index for line in body.values() for index in line} - {table.key_index}
    language_labels, skipped_labels = [], []
    for index, heading in headings.items():
        if language := languages.get(index):
            is_tag = heading.lower().replace("_", "-") == language.lower()
            language_labels.append(
                language if is_tag else f"{language} from {format_value(heading)}"
            )
        elif index in used_indices:
            skipped_labels.append(format_value(heading))
    summary = f"languages read: {', '.join(language_labels) or 'none'}"
    return f"{summary}; skipped: {', '.join(skipped_labels)}" if skipped_labels else summary


def _format_ambiguous_lines(
    table: _Table, headings: dict[int, str], body: Grid, languages: dict[int, str | None]
) -> Iterator[str]:
    """Show how each line was split if a delimiter in it may be part of an unquoted text.

    That is so where it is followed by a space, or where a note could be the end of a text in a line
    that has no quoted delimiter.
    """
    if table.delimiter in (None, "\t"):
        return
    first_index = min((index for index in languages if languages[index]), default=0)
    note_indices = {index for index in headings if index > first_index and not languages.get(index)}
    note_indices -= {table.key_index}
    split_numbers = [
        number
        for number, line in body.items()
        if any(cell.may_be_split for index, cell in line.items() if index != table.key_index)
    ]
    noted_numbers = [
        number
        for number, line in body.items()
        if any(not line[index].text.isdigit() for index in note_indices & line.keys())
        and not any(table.delimiter in cell.text for cell in line.values())
    ]
    numbers = list(dict.fromkeys(split_numbers + noted_numbers)) if first_index else []
    for number in numbers[:_MAX_REPORTED_ROWS]:
        fields = ", ".join(
            f"{headings.get(index, '?')[:40]}={format_value(cell.text)}"
            for index, cell in body[number].items()
            if index != table.key_index
        )
        yield f"{table.line_noun} {number} was read as {fields}"
    if numbers:
        omitted_count = len(numbers) - _MAX_REPORTED_ROWS
        prefix = f"and {omitted_count} more; " if omitted_count > 0 else ""
        yield f"{prefix}a text that contains {table.delimiter!r} needs quotes round it"


def _validate_encoding(cells: tuple[Cell, ...]) -> None:
    """Raise `InputError` if saving in a legacy code page has replaced characters."""
    english_texts = {cell.text for cell in cells if cell.language.partition("-")[0] == "en"}
    non_ascii_languages = {cell.language for cell in cells if not cell.text.isascii()}
    for location, language, _, text, is_literal in cells:
        is_lost = "\ufffd" in text
        if "?" in text and text not in english_texts and language not in non_ascii_languages:
            is_lost |= bool(_LOST_CHARACTERS.search(text)) and not non_ascii_languages
            is_lost |= "??" in text and expand_tag(language).script != "Latn"
        if is_lost and not is_literal:
            raise InputError(
                f'{location}: {format_value(text)} has lost letters; save it as "CSV UTF-8"'
            )
