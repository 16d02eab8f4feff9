"""BibLaTeX, for Biber: whole dates, and types for web pages, data and software."""

from collections.abc import Iterable, Iterator

from papers.bibliography import bib_fields, latex, writing
from papers.bibliography.entry import Entry
from papers.record import ARXIV

# For each CSL type: the entry's type, and the fields that take its container and its publisher.
_ONLINE = ("online", "organization", "publisher")
_TYPES = {
    "article": _ONLINE,
    "article-journal": ("article", "journaltitle", "publisher"),
    "article-magazine": ("article", "journaltitle", "publisher"),
    "article-newspaper": ("article", "journaltitle", "publisher"),
    "book": ("book", "series", "publisher"),
    "chapter": ("incollection", "booktitle", "publisher"),
    "dataset": ("dataset", "howpublished", "publisher"),
    "entry-encyclopedia": ("inreference", "booktitle", "publisher"),
    "manuscript": ("unpublished", "howpublished", "publisher"),
    "paper-conference": ("inproceedings", "booktitle", "publisher"),
    "patent": ("patent", "howpublished", "publisher"),
    "post": _ONLINE,
    "post-weblog": _ONLINE,
    "report": ("report", "series", "institution"),
    "software": ("software", "howpublished", "publisher"),
    "thesis": ("thesis", "series", "institution"),
    "webpage": _ONLINE,
}
_OTHER = ("misc", "howpublished", "publisher")
_SUBTYPES = {"article-magazine": "magazine", "article-newspaper": "newspaper"}


def write(entries: Iterable[Entry]) -> Iterator[str]:
    """The text of a .bib file, an entry at a time."""
    return bib_fields.write(entries, _describe)


def _describe(entry: Entry) -> tuple[str, dict[str, str]]:
    record, csl = entry.record, entry.record.csl
    csl_type = writing.text(csl, "type")
    kind, container, publisher = _TYPES.get(csl_type, _OTHER)
    fields = bib_fields.opening(entry) | {"date": writing.iso_date(csl)}
    fields |= bib_fields.publication(entry, container) | {
        # To Biber these are lists, which "and" would split.
        publisher: _one(writing.text(csl, "publisher")),
        "location": _one(writing.text(csl, "publisher-place")),
        "organization": _one(writing.text(csl, "container-title")) if kind == "online" else "",
        "type": latex.escape(writing.text(csl, "genre")),
        "entrysubtype": _SUBTYPES.get(csl_type, ""),
    }
    if arxiv_id := record.identifier(ARXIV):
        fields |= {
            "eprint": latex.verbatim(arxiv_id),
            "eprinttype": "arxiv",
            "eprintclass": latex.escape(writing.custom(csl, "arxiv_category")),
        }
    return kind, fields | bib_fields.closing(entry)


def _one(text: str) -> str:
    return bib_fields.whole(text) if " and " in text.lower() else latex.escape(text)
