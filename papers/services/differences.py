"""Where two records of one work differ, in the words of the form that edits them."""

from textwrap import shorten
from typing import NamedTuple

from papers import name_editing
from papers.bibliography import writing
from papers.bibliography.entry import whole_title
from papers.catalogues import markup
from papers.record import ARXIV, DOI, Record

_LABELS = {
    "author": "authors",
    "editor": "editors",
    "translator": "translators",
    "issued": "date",
    "container-title": "venue",
    "collection-title": "series",
    "publisher-place": "place",
    "title-short": "short title",
    "page": "pages",
    ARXIV: "arXiv id",
}
_LONGEST = 120


class Difference(NamedTuple):
    field: str
    ours: str
    theirs: str

    @property
    def label(self) -> str:
        return label(self.field)


def label(field: str) -> str:
    return _LABELS.get(field, field)


def said(record: Record) -> dict[str, str]:
    """Each field that the record fills, as a line of text. The arXiv id counts as a field."""
    csl, values = record.csl, {}
    for field, value in csl.items():
        if isinstance(value, list) and all(isinstance(name, dict) for name in value):
            values[field] = "; ".join(map(name_editing.written, value))
        elif not isinstance(value, dict):
            values[field] = writing.text(csl, field)
    values |= {
        "title": whole_title(record),
        "issued": writing.iso_date(csl),
        "page": values.get("page", "").replace("–", "-"),
        # What a reader gives an entry of no known type.
        "type": "" if csl.get("type") == "document" else values.get("type", ""),
        "DOI": (values.get("DOI") or record.identifier(DOI) or "").lower(),
        ARXIV: record.identifier(ARXIV) or "",
    }
    return {field: value for field, value in values.items() if value}


def between(ours: Record, theirs: Record) -> list[Difference]:
    """What `theirs` says and `ours` does not. To say less, such as only the year, is to agree."""
    held = said(ours)
    found = (Difference(field, held.get(field, ""), v) for field, v in said(theirs).items())
    return [one for one in found if not _agrees(one, ours)]


def contrasted(ours: str, theirs: str) -> tuple[str, str]:
    """Both in quotation marks. Long texts are cut to where they part."""
    words = ours.split(), theirs.split()
    if max(len(ours), len(theirs)) > _LONGEST:
        pairs = enumerate(zip(*words, strict=False))
        parting = next((n for n, (a, b) in pairs if a != b), min(map(len, words)))
        if (start := parting - 3) > 0:
            ours, theirs = ("… " + " ".join(one[start:]) for one in words)
    return quoted(ours), quoted(theirs)


def quoted(text: str) -> str:
    if len(text) > _LONGEST:
        text = shorten(text, _LONGEST, placeholder=" …") if " " in text[:_LONGEST] else text
    return f"“{text[: 2 * _LONGEST]}”" if text else "nothing"


def _agrees(one: Difference, ours: Record) -> bool:
    if one.field == "issued":
        return one.ours.startswith(one.theirs)
    if one.field in ("DOI", ARXIV) and (one.field.lower(), one.theirs) in ours.identifiers:
        return True
    return one.theirs in (one.ours, markup.plain(one.ours))
