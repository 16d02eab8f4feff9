"""Any list of the library's papers, as a bibliography.

A paper can have several keys. Biber finds the further ones in `ids`, but Pandoc and classic BibTeX
need an entry for each, so a paper is written once for every key that is wanted.
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from cruxcore.batches import batched
from cruxcore.errors import Invalid
from papers.bibliography import apa, biblatex, bibtex, csl_json, ris, zotero_csv
from papers.bibliography.entry import Entry, with_whole_title
from papers.models import Identifier, Paper, PaperQuerySet
from papers.record import FORMER_KEY, Record, WorkId
from papers.services import library, merging

_AT_ONCE = 500
# No manuscript cites the key that a paper had while it waited for its record.
_WAITING_KEY = re.compile(r"(?:arxiv-(?:[a-z-]+-)?\d{4}|doi-10-)[a-z0-9-]+")


class Keys(NamedTuple):
    """The keys to write each paper under. By default, its main one."""

    # For papers that were asked for by key: those keys.
    asked: Mapping[int, Sequence[str]] = {}
    every: bool = False
    # The merged papers that a passage is quoted from. Such a key stands for that version's record.
    quoted: Collection[int] = ()


_MAIN = Keys()


class Format(NamedTuple):
    """`is_keyed` is false of a list for people to read, which has each work once."""

    label: str
    suffix: str
    media_type: str
    writer: Callable[[Iterable[Entry]], Iterator[str]]
    is_keyed: bool = True

    def write(self, papers: PaperQuerySet, keys: Keys = _MAIN) -> Iterator[str]:
        return self.writer(entries(papers, keys, repeat=self.is_keyed))


FORMATS = {
    "bibtex": Format("BibTeX", "bib", "application/x-bibtex", bibtex.write),
    "biblatex": Format("BibLaTeX", "bib", "application/x-bibtex", biblatex.write),
    "ris": Format("RIS", "ris", "application/x-research-info-systems", ris.write),
    "csl-json": Format(
        "CSL-JSON", "json", "application/vnd.citationstyles.csl+json", csl_json.write
    ),
    "csv": Format("CSV", "csv", "text/csv", zotero_csv.write),
    "apa": Format("APA, as plain text", "txt", "text/plain", apa.write, is_keyed=False),
    "html": Format("APA, with italics", "html", "text/html", apa.write_html, is_keyed=False),
}


def named(name: str) -> Format:
    if name not in FORMATS:
        raise Invalid(f"There is no format {name!r}. Choose from: {', '.join(FORMATS)}.", "format")
    return FORMATS[name]


def entries(papers: PaperQuerySet, keys: Keys = _MAIN, repeat: bool = False) -> Iterator[Entry]:
    """A few at a time, so that a large library is never all in memory."""
    # A paper that still waits for its record has nothing to cite, and no lasting key.
    cited = papers.filter(placeholder=False).prefetch_related(None)
    rows = cited.values_list("pk", "citekey", "csl", "retracted", "tags").iterator(_AT_ONCE)
    absorbed = merging.absorbed_keys()
    for batch in batched(rows, _AT_ONCE):
        works = library.works_of(row[0] for row in batch)
        for pk, citekey, csl, retracted, tags in batch:
            record = with_whole_title(Record(csl, tuple(works[pk]), retracted=retracted))
            merged = absorbed.get(pk, {})
            versions = {key: one for key, one in merged.items() if one in keys.quoted}
            known = dict.fromkeys((citekey, *merged, *_further_keys(works[pk])))
            wanted = [*keys.asked.get(pk, (citekey, *versions)), *(known if keys.every else ())]
            own = [key for key in dict.fromkeys(wanted) if key not in versions]
            # Biber warns of an alias that is also an entry, or that two entries have.
            former = tuple(key for key in known if key not in own and key not in versions)
            for key in own if repeat else own[:1]:
                yield Entry(key, record, tuple(tags), former if key == own[0] else ())
            for key in (key for key in versions if key in wanted):
                version = Paper.objects.get(pk=versions[key])
                yield Entry(key, with_whole_title(version_record(version)), tuple(version.tags))


def version_record(absorbed: Paper) -> Record:
    """The record of a merged paper, with the identifiers that it had."""
    works = Identifier.objects.filter(merged_from=absorbed).values_list("scheme", "value")
    return Record(absorbed.csl, tuple(WorkId(*w) for w in works), retracted=absorbed.retracted)


def further_keys(paper: Paper, absorbed: Mapping[int, Iterable[str]] | None = None) -> list[str]:
    """The keys besides its main one. For many papers, give `merging.absorbed_keys()` once."""
    merged = (merging.absorbed_keys() if absorbed is None else absorbed).get(paper.pk, ())
    keys = dict.fromkeys((*merged, *_further_keys(paper.work_ids)))
    return [key for key in keys if key != paper.citekey]


def _further_keys(works: Iterable[WorkId]) -> list[str]:
    keys = (work.value for work in works if work.scheme == FORMER_KEY)
    return [key for key in keys if not _WAITING_KEY.fullmatch(key)]
