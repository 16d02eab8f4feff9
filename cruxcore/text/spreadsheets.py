"""Cells of CSV files that are safe to open in a spreadsheet.

A title or a claim is text from a stranger, and a spreadsheet runs a cell that starts like a
formula. Such a cell gets a leading apostrophe, which spreadsheets take to mean text.
"""

import re

# With the full-width signs, which East Asian spreadsheets run too.
_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_NEGATIVE_NUMBER = re.compile(r"-(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")


def cell(value: object) -> str:
    """The value as a cell's text; None is an empty cell."""
    text = "" if value is None else str(value)
    if _FORMULA.match(text) and not _NEGATIVE_NUMBER.fullmatch(text):
        return f"'{text}"
    return text
