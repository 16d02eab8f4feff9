"""Reading Zotero's CSV, also after a spreadsheet has saved it in its own way."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cruxcore.text.normalize import letters, one_line, storable
from papers import names
from papers.bibliography import zotero_csv
from papers.bibliography.entry import Entry, Parsed, Problem
from papers.bibliography.readers import field_values
from papers.record import Csl

_TYPES = {letters(kind): csl_type for csl_type, kind in zotero_csv.TYPES.items()}
# For each CSL field, the columns that may hold it, best first, as `letters` spells them.
_PLAIN = {
    "title": ("title",),
    "container-title": ("publicationtitle", "journal", "conferencename"),
    "collection-title": ("series",),
    "publisher": ("publisher",),
    "publisher-place": ("place",),
    "volume": ("volume",),
    "issue": ("issue",),
    "number": ("number",),
    "page": ("pages",),
    "edition": ("edition",),
    "genre": ("type",),
    "ISBN": ("isbn",),
    "ISSN": ("issn",),
    "DOI": ("doi",),
    "URL": ("url",),
}
_TELLING = {"key", "itemtype", "publicationyear", "year", "author", "authors", "doi"}
_LINES_ABOVE = 30
# The apostrophe that keeps a spreadsheet from running a cell as a formula.
_GUARD = re.compile(r"^'(?='*\s*[-=+@＝＋－＠])")
_KEY = re.compile(r"(?im)\bCitation Key: *(\S+)")

# An abstract or a note can be longer than the default allows.
csv.field_size_limit(2**30)


class Header(NamedTuple):
    line: int
    separator: str
    columns: list[str]


def header(text: str) -> Header | None:
    """The row that names the columns, which may have a title or empty rows above it."""
    for number, line in enumerate(re.split(r"\r\n?|\n", text[:50_000])[:_LINES_ABOVE], 1):
        for separator in ",;\t|" if "title" in line.lower() else "":
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            columns = [letters(cell) for cell in cells]
            if "title" in columns and _TELLING.intersection(columns):
                return Header(number, separator, columns)
    return None


def read(text: str) -> Parsed:
    head = header(text)
    if not head:
        wanted = "There is no header row with Zotero’s columns, such as Title and Author."
        return Parsed(problems=(Problem(1, wanted),))
    problems: list[Problem] = []
    entries = tuple(_entry(line, row) for line, row in _rows(text, head, problems))
    return Parsed(entries, tuple(problems))


def find(text: str) -> Iterable[object]:
    head = header(text)
    return _rows(text, head, []) if head else ()


def _rows(text: str, head: Header, problems: list[Problem]) -> Iterator[tuple[int, dict[str, str]]]:
    lines, at = io.StringIO(text, newline=None).readlines(), head.line
    while at < len(lines):
        rest = (lines[n] for n in range(at, len(lines)))
        reader = csv.reader(rest, delimiter=head.separator, skipinitialspace=True)
        cells, line = next(reader), at + 1
        if reader.line_num > 1 and not _is_sound(lines[at : at + reader.line_num], head):
            problems.append(Problem(line, "A quotation mark in this row is never closed."))
            at += 1
            continue
        at += reader.line_num
        if not any(map(str.strip, cells)) or _repeats(cells, head):
            continue
        if any(map(str.strip, cells[len(head.columns) :])) or len(cells) < _last(head):
            counts = f"{len(cells)} cells, but the header has {len(head.columns)}"
            problems.append(Problem(line, f"This row has {counts}. Check its quotation marks."))
        else:
            pairs = zip(head.columns, cells, strict=False)
            yield line, {n: _GUARD.sub("", cell.strip()) for n, cell in pairs}


def _last(head: Header) -> int:
    """Spreadsheets may leave off a row's empty cells, but every row reaches its title."""
    return head.columns.index("title") + 1


def _repeats(cells: list[str], head: Header) -> bool:
    """Whether this is the header again, as in two exports that were joined."""
    return letters(cells[0]) == head.columns[0] and list(map(letters, cells)) == head.columns


def _is_sound(lines: list[str], head: Header) -> bool:
    """Whether these lines are one row, and not several that an open quotation has run together."""
    try:
        list(csv.reader(lines, delimiter=head.separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return False
    return True


def _entry(line: int, row: dict[str, str]) -> Entry:
    def first(*columns: str) -> str:
        return one_line(next(filter(None, map(row.get, columns)), ""))

    csl: Csl = {name: first(*columns) for name, columns in _PLAIN.items()}
    # A data frame turns a column of whole numbers that has gaps into decimals.
    csl |= {name: re.sub(r"^(\d+)\.0$", r"\1", csl[name]) for name in ("volume", "issue", "page")}
    csl |= {
        "type": _TYPES.get(letters(first("itemtype")), "document"),
        "author": _names(first("author", "authors")),
        "editor": _names(first("editor")),
        "issued": field_values.best_date(first("publicationyear", "year"), first("date")),
        "abstract": storable(row.get("abstractnote") or row.get("abstract", "")),
    }
    # Zotero's export puts the lines of Extra on one.
    extra = re.sub(r"(?i)\s+(?=(?:arxiv|doi): )", "\n", row.get("extra", ""))
    cited_as = _KEY.search(extra)
    return Entry(
        first("citationkey") or (cited_as[1] if cited_as else first("key")),
        field_values.record(csl, [extra, first("archiveid")]),
        field_values.tags(f"{first('manualtags', 'tags')};{first('automatictags')}".split(";")),
        files=field_values.pdfs(row.get("fileattachments", "")),
        line=line,
    )


def _names(written: str) -> list[names.Name]:
    return list(filter(None, map(_name, written.split(";"))))


def _name(written: str) -> names.Name:
    """Zotero writes a person as "Family, Given", and a name of one field as it stands."""
    whole = written.strip()
    return field_values.person(whole) if "," in whole or not whole else {"literal": whole}
