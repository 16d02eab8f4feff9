"""BibTeX, written for the classic program and read equally by Biber and Pandoc."""

from collections.abc import Iterable, Iterator

from papers.bibliography import bib_fields, latex, writing
from papers.bibliography.entry import MONTHS, Entry
from papers.record import ARXIV

# For each CSL type: the entry's type, and the fields that take its container and its publisher.
_TYPES = {
    "article-journal": ("article", "journal", "publisher"),
    "article-magazine": ("article", "journal", "publisher"),
    "article-newspaper": ("article", "journal", "publisher"),
    "book": ("book", "series", "publisher"),
    "chapter": ("incollection", "booktitle", "publisher"),
    "entry-encyclopedia": ("incollection", "booktitle", "publisher"),
    "paper-conference": ("inproceedings", "booktitle", "publisher"),
    "report": ("techreport", "series", "institution"),
    "thesis": ("phdthesis", "series", "school"),
}
_OTHER = ("misc", "howpublished", "publisher")


def write(entries: Iterable[Entry]) -> Iterator[str]:
    """The text of a .bib file, an entry at a time."""
    return bib_fields.write(entries, _describe)


def _describe(entry: Entry) -> tuple[str, dict[str, str]]:
    record, csl = entry.record, entry.record.csl
    kind, container, publisher = _TYPES.get(writing.text(csl, "type"), _OTHER)
    if kind == "phdthesis" and "master" in writing.text(csl, "genre").lower():
        kind = "mastersthesis"
    date = writing.date(csl)
    fields = bib_fields.opening(entry) | {"year": str(record.year or "")}
    fields |= bib_fields.publication(entry, container) | {
        publisher: latex.escape(writing.text(csl, "publisher")),
        "address": latex.escape(writing.text(csl, "publisher-place")),
    }
    if arxiv_id := record.identifier(ARXIV):
        fields |= {
            "eprint": latex.verbatim(arxiv_id),
            "archivePrefix": "arXiv",
            "primaryClass": latex.escape(writing.custom(csl, "arxiv_category")),
        }
    month = MONTHS[date[1] - 1] if len(date) > 1 else ""
    return kind, fields | bib_fields.closing(entry) | {"month": month}
