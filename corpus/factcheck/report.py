"""An essay's sentences beside the papers that they speak of. Nothing is stored."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from corpus.citations.mention import Form
from corpus.factcheck import details, differences, statements
from corpus.factcheck.closeness import Close, Index
from corpus.models import Document
from corpus.readers.reading import Section
from corpus.services import documents
from cruxcore.text import normalize
from papers.models import Paper

_PASSAGES = 2
indexed = lru_cache(maxsize=64)(Index)


class Excerpt(NamedTuple):
    """A sentence of a text, with the spans of that text to draw the eye to."""

    document: Document
    start: int
    end: int
    marks: tuple[tuple[int, int], ...] = ()

    @property
    def text(self) -> str:
        return normalize.one_line(self.document.text[self.start : self.end])

    @property
    def page(self) -> int | None:
        return self.document.page_at(self.start)

    @property
    def pieces(self) -> list[tuple[str, bool]]:
        cuts = [self.start, *(cut for mark in sorted(set(self.marks)) for cut in mark), self.end]
        text = self.document.text
        return [(text[cuts[n] : cuts[n + 1]], n % 2 == 1) for n in range(len(cuts) - 1)]


class Flag(NamedTuple):
    written: str
    given: str


class Check(NamedTuple):
    sentence: Excerpt
    cites: bool
    flags: list[Flag]
    passages: list[Excerpt]
    closeness: float


class _Said(NamedTuple):
    statement: statements.Statement
    # With its citations blanked out: their names and years are the audit's business.
    words: str


@dataclass
class Discussed:
    """A cited paper whose text or abstract the library holds."""

    paper: Paper
    _essay: Document
    _source: Document
    _said: list[_Said]

    @property
    def abstract_only(self) -> bool:
        return self._source.format == Document.ABSTRACT

    @property
    def flagged(self) -> int:
        return sum(map(bool, self._differences))

    @cached_property
    def checks(self) -> list[Check]:
        """Flagged ones first, then those that the paper comes closest to."""
        checks = map(self._check, self._said, self._differences)
        return sorted(checks, key=lambda check: (not check.flags, -check.closeness))

    @cached_property
    def _searched(self) -> Index:
        return indexed(self._source.text, tuple(start for start, *_ in self._source.sections))

    @cached_property
    def _differences(self) -> list[list[differences.Difference]]:
        # In a sentence on several papers, nothing tells which of them a detail is from.
        return [
            differences.find(words, self._searched)
            if len(statement.papers) == 1 and details.of(words)
            else []
            for statement, words in self._said
        ]

    def _check(self, said: _Said, found: list[differences.Difference]) -> Check:
        start, end, _, cites = said.statement
        written = tuple((start + d.written[0], start + d.written[1]) for d in found)
        shown: dict[int, Close] = {d.passage.start: d.passage for d in found}
        for close in self._searched.closest(said.words, _PASSAGES):
            shown.setdefault(close.start, close)
        passages = [
            Excerpt(self._source, at, to, tuple(d.given for d in found if d.passage.start == at))
            for at, to, _ in shown.values()
        ]
        flags = [
            Flag(Excerpt(self._essay, *span).text, Excerpt(self._source, *d.given).text)
            for span, d in zip(written, found, strict=True)
        ]
        closeness = max((close.score for close in shown.values()), default=0)
        return Check(Excerpt(self._essay, start, end, written), cites, flags, passages, closeness)


def of(essay: Paper) -> list[Discussed]:
    """The papers with something to check first, then in the essay's order."""
    if not (document := documents.current(essay)):
        return []
    said = _said(document)
    papers = Paper.objects.active().exclude(pk=essay.pk).in_bulk(said)
    held = Document.objects.filter(paper__any=papers, current=True).exclude(text="")
    texts = {
        text.paper_id: text for text in held.only("paper", "format", "text", "pages", "sections")
    }
    discussed = []
    for paper in (papers[pk] for pk in said if pk in papers):
        source = texts.get(paper.pk) or Document(format=Document.ABSTRACT, text=paper.abstract)
        if source.text:
            discussed.append(Discussed(paper, document, source, said[paper.pk]))
    return sorted(discussed, key=lambda one: not one.flagged)


class Skipped(NamedTuple):
    """What the check leaves out, of all that the essay cites."""

    # The library holds neither their text nor their abstract.
    without_text: list[Paper]
    # They are only listed, or are withdrawn.
    undiscussed: list[Paper]
    # How many citations lead to no paper.
    unidentified: int


def skipped(essay: Paper, discussed: list[Discussed]) -> Skipped:
    cited = essay.citations.shown()
    checked = [essay.pk, *(one.paper.pk for one in discussed)]
    left = Paper.objects.filter(pk__in=cited.values("paper")).exclude(pk__any=checked)
    without_text: list[Paper] = []
    undiscussed: list[Paper] = []
    for paper in left.prefetch_related("identifiers"):
        has_words = paper.has_full_text or paper.abstract
        (undiscussed if has_words or paper.withdrawn_at else without_text).append(paper)
    return Skipped(without_text, undiscussed, cited.full().filter(paper=None).count())


def _said(document: Document) -> dict[int, list[_Said]]:
    rows = document.citations.shown().values_list("start", "end", "paper", "form")
    cited = [statements.Cited(s, e, paper, form == Form.REFERENCE) for s, e, paper, form in rows]
    naming = (Form.DESCRIPTION, Form.NAME)
    words = _blanked(document.text, (row[:2] for row in rows if row[3] not in naming))
    sections = [Section(*section) for section in document.sections]
    said = defaultdict(list)
    for statement in statements.find(document.text, sections, cited):
        for paper in statement.papers:
            if paper is not None:
                said[paper].append(_Said(statement, words[statement.start : statement.end]))
    return said


def _blanked(text: str, spans: Iterable[tuple[int, int]]) -> str:
    characters = list(text)
    for start, end in spans:
        characters[start:end] = " " * len(text[start:end])
    return "".join(characters)
