"""Any list of the library's papers, as a bibliography."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from cruxmap.batches import batched
from cruxmap.errors import Invalid
from cruxmap.papers import library, merging
from cruxmap.papers.bibliography import apa, biblatex, bibtex, csl_json, ris, table
from cruxmap.papers.bibliography.entry import Entry, with_whole_title
from cruxmap.papers.models import PaperQuerySet
from cruxmap.papers.record import FORMER_KEY, Record, WorkId

_AT_ONCE = 500
# No manuscript cites the key that a paper had while it waited for its record.
_WAITING_KEY = re.compile(r"(?:arxiv-(?:[a-z-]+-)?\d{4}|doi-10-)[a-z0-9-]+")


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
    cited = papers.filter(placeholder=False).prefetch_related(None)
    rows = cited.values_list("pk", "citekey", "csl", "retracted", "tags").iterator(_AT_ONCE)
    absorbed = merging.absorbed_keys()
    for batch in batched(rows, _AT_ONCE):
        works = library.works_of(row[0] for row in batch)
        for pk, citekey, csl, retracted, tags in batch:
            record = with_whole_title(Record(csl, tuple(works[pk]), retracted=retracted))
            former = (*absorbed.get(pk, ()), *_further_keys(works[pk]))
            yield Entry(citekey, record, tuple(tags), former)


def _further_keys(works: list[WorkId]) -> list[str]:
    keys = (work.value for work in works if work.scheme == FORMER_KEY)
    return [key for key in keys if not _WAITING_KEY.fullmatch(key)]
