"""Any list of the library's papers, as a bibliography."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from cruxmap.errors import Invalid
from cruxmap.papers import merging
from cruxmap.papers.bibliography import bibtex
from cruxmap.papers.bibliography.entry import Entry
from cruxmap.papers.models import PaperQuerySet


class Format(NamedTuple):
    label: str
    suffix: str
    media_type: str
    writer: Callable[[Iterable[Entry]], Iterator[str]]

    def write(self, papers: PaperQuerySet) -> Iterator[str]:
        """In pieces, so that a large library is never all in memory."""
        # A paper that still waits for its record has nothing to cite, and no lasting key.
        rows = papers.filter(placeholder=False).defer("search_text").iterator(chunk_size=1000)
        former = merging.former_keys()
        return self.writer(
            Entry(p.citekey, p.record, tuple(p.tags), tuple(former.get(p.pk, ()))) for p in rows
        )


FORMATS = {"bibtex": Format("BibTeX", "bib", "application/x-bibtex", bibtex.write)}


def named(name: str) -> Format:
    if name not in FORMATS:
        raise Invalid(f"There is no format {name!r}. Choose from: {', '.join(FORMATS)}.", "format")
    return FORMATS[name]
