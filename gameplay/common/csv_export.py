"""Writes CSV that a spreadsheet opens without running any of its text as a formula."""

import csv
import io
from collections.abc import Iterable

_FORMULA_PREFIXES = tuple("=+-@＝＋－＠")


def encode_csv(rows: Iterable[Iterable[object]]) -> bytes:
    """Return `rows` as CSV, with each formula-like string escaped. None is an empty cell."""
    buffer = io.StringIO()
    csv.writer(buffer).writerows(map(_escape_formula, row) for row in rows)
    text = buffer.getvalue()
    # Excel needs a byte order mark to read UTF-8. It is omitted for ASCII, since scripts may not
    # expect it.
    return text.encode("ascii" if text.isascii() else "utf-8-sig", "replace")


def _escape_formula(cell: object) -> object:
    """Prefix a formula-like `cell` with an apostrophe, which makes spreadsheets read it as text."""
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_PREFIXES)
    return f"'{cell}" if is_formula else cell
