"""Any list of the library's papers, as a bibliography."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from cruxmap.errors import Invalid
from cruxmap.papers import merging
from cruxmap.papers.bibliography import apa, biblatex, bibtex, csl_json, ris, table
from cruxmap.papers.bibliography.entry import Entry, with_whole_title
from cruxmap.papers.models import PaperQuerySet


class Format(NamedTuple):
    label: str
    suffix: str
    media_type: str
    writer: Callable[[Iterable[Entry]], Iterator[str]]

    def write(self, papers: PaperQuerySet) -> Iterator[str]:
        return self.writer(entries(papers))


FORMATS = {
    "bibtex": Format("BibTeX", "bib", "application/x-bibtex", bibtex.write),
    "biblatex": Format("BibLaTeX", "bib", "application/x-bibtex", biblatex.write),
    "ris": Format("RIS", "ris", "application/x-research-info-systems", ris.write),
    "csl-json": Format(
        "CSL-JSON", "json", "application/vnd.citationstyles.csl+json", csl_json.write
    ),
    "csv": Format("CSV", "csv", "text/csv", table.write),
    "apa": Format("APA, as plain text", "txt", "text/plain", apa.write),
    "html": Format("APA, with italics", "html", "text/html", apa.write_html),
}


def named(name: str) -> Format:
    if name not in FORMATS:
        raise Invalid(f"There is no format {name!r}. Choose from: {', '.join(FORMATS)}.", "format")
    return FORMATS[name]


def entries(papers: PaperQuerySet) -> Iterator[Entry]:
    """A few at a time, so that a large library is never all in memory."""
    # A paper that still waits for its record has nothing to cite, and no lasting key.
    rows = papers.filter(placeholder=False).defer("search_text").iterator(chunk_size=1000)
    former = merging.former_keys()
    return (
        Entry(p.citekey, with_whole_title(p.record), tuple(p.tags), tuple(former.get(p.pk, ())))
        for p in rows
    )
