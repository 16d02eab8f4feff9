"""The works that a debate's papers cite and the library lacks.

Papers spell one work in many ways. Two citations are of the same work if they share an identifier
or a title, directly or through a third that gives both.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from cruxmap import folding
from cruxmap.claims.models import Debate
from cruxmap.claims.scope import Scope
from cruxmap.corpus.models import Citation
from cruxmap.papers import names
from cruxmap.papers.models import Paper
from cruxmap.papers.titles import is_distinctive

_Key = tuple[str, ...]


@dataclass(frozen=True)
class Gap:
    # The citation that says most about the work, and so the one to look up.
    citation: Citation
    # Each citing paper once, with the first place where it cites the work.
    cited_by: list[tuple[Paper, Citation]]
    arxiv_id: str | None
    doi: str | None
    # A look-up has been asked for and has not answered yet.
    looking: bool

    @property
    def title(self) -> str:
        return self.citation.as_written.title or self.citation.text

    @property
    def byline(self) -> str:
        written = self.citation.as_written
        if written.more_authors and written.authors:
            return f"{names.family_name(written.authors[0])} et al."
        return names.byline({"author": list(written.authors)})

    @property
    def year(self) -> int | None:
        return self.citation.as_written.year


def missing(debate: Debate) -> list[Gap]:
    """Those that the most papers cite come first."""
    papers = {paper.pk: paper for paper in Scope(debate).papers().prefetch_related(None)}
    unmatched = Citation.objects.shown().full().filter(citing__in=papers, paper=None)
    groups = _by_work(list(unmatched.defer("sentence", "candidates", "findings")))
    gaps = [_gap(group, papers) for group in groups]
    return sorted(gaps, key=lambda gap: (-len(gap.cited_by), gap.title.casefold()))


def _by_work(citations: list[Citation]) -> Iterator[list[Citation]]:
    """Leaves out a citation that has neither identifier nor title: nothing could be looked up."""
    keys = {citation: _keys(citation) for citation in citations}
    sharing = defaultdict(list)
    for citation in citations:
        for key in keys[citation]:
            sharing[key].append(citation)
    for citation in citations:
        group, ahead = set(), list(keys[citation])
        while ahead:
            for other in sharing.pop(ahead.pop(), []):
                group.add(other)
                ahead += keys[other]
        if group:
            yield sorted(group, key=lambda one: (one.citing_id, one.start, one.pk))


def _keys(citation: Citation) -> list[_Key]:
    written = citation.as_written
    # Many works are called "Deep learning", so a short title counts only with its first author.
    authors = () if is_distinctive(written.title) else written.authors[:1]
    author = "".join(folding.letters(names.family_name(name)) for name in authors)
    keys = [("arxiv", citation.arxiv_id), ("doi", citation.doi)]
    return [key for key in (*keys, ("title", citation.title_key, author)) if key[1]]


def _gap(group: list[Citation], papers: dict[int, Paper]) -> Gap:
    first: dict[int, Citation] = {}
    for citation in group:
        first.setdefault(citation.citing_id, citation)
    return Gap(
        citation=_fullest(group),
        cited_by=[(papers[pk], citation) for pk, citation in first.items()],
        arxiv_id=next((c.arxiv_id for c in group if c.arxiv_id), None),
        doi=next((c.doi for c in group if c.doi), None),
        looking=any(c.requested and c.state == Citation.State.PENDING for c in group),
    )


def _fullest(group: list[Citation]) -> Citation:
    """The commonest title wins, as an odd one is likelier to be a misread entry."""
    titles = Counter(citation.title_key for citation in group if citation.title_key)
    return max(
        group, key=lambda c: (titles[c.title_key], bool(c.arxiv_id or c.doi), len(c.written))
    )
