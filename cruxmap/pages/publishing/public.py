"""What a reader from outside the library may be shown.

A request that has a `Public` as its `public` gets read-only pages about one debate. Templates see
it under the same name, and leave out controls, people and long quotes; views pass their lists
through it, as a claim or a paper can be in other debates too. Without one, it is None.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from django.db.models import Q
from django.http import HttpRequest
from django.utils.text import Truncator

from cruxmap.claims.map.argument import Argument
from cruxmap.claims.map.loading import load
from cruxmap.claims.models import Attribution, Debate, Link
from cruxmap.claims.scope import Scope
from cruxmap.corpus.models import Citation, Passage
from cruxmap.pages.debates import summaries
from cruxmap.papers.models import Paper
from cruxmap.papers.record import ARXIV

LONGEST_QUOTE = 300
_BATCH = 500


@dataclass(frozen=True)
class Public:
    debate: Debate
    quotes: bool = True
    _links: dict[int, Link] = field(default_factory=dict, init=False, repr=False)

    longest_quote = LONGEST_QUOTE

    @cached_property
    def scope(self) -> Scope:
        return Scope(self.debate)

    @cached_property
    def argument(self) -> Argument:
        return load(self.scope)

    @cached_property
    def debate_ids(self) -> set[int]:
        return {debate.pk for debate in self.scope.debates}

    @cached_property
    def link_ids(self) -> set[int]:
        """Those in force, and those from retracted papers, which can explain a status."""
        retracted = Link.objects.active().filter(
            target_claim__in=self.scope.claim_ids,
            source_paper__retracted=True,
            source_paper__withdrawn_at=None,
        )
        return {arrow.id for arrow in self.scope.arrows} | {*retracted.values_list("pk", flat=True)}

    @cached_property
    def citekeys(self) -> set[str]:
        """Of the papers that give evidence or speak, and the works that its essays cite.

        What a private draft cites is as private as its words.
        """
        about = Q(claim__in=self.scope.claim_ids) | Q(link__in=self.link_ids)
        said = Attribution.objects.active().filter(about)
        links = Link.objects.filter(pk__in=self.link_ids)
        papers = Paper.objects.active()
        own = Q(pk__in=links.values("source_paper")) | Q(pk__in=said.values("paper"))
        essays = papers.filter(own, kind=Paper.Kind.ESSAY).exclude(library_only=True)
        cited = Citation.objects.shown().filter(citing__in=essays).values("paper")
        return set(papers.filter(own | Q(pk__in=cited)).values_list("citekey", flat=True))

    def with_evidence(self, ids: Iterable[int]) -> list[Link]:
        """Those of these links that may be shown. Each is read once, however many pages have it."""
        shown = [id for id in ids if id in self.link_ids]
        unread = [id for id in shown if id not in self._links]
        for start in range(0, len(unread), _BATCH):
            rows = Link.objects.filter(pk__in=unread[start : start + _BATCH])
            self._links.update({link.pk: link for link in summaries.with_evidence(rows)})
        return [self._links[id] for id in shown]

    def quote(self, passage: Passage) -> str:
        """As much of it as may be shown, which can be nothing."""
        return _excerpt(passage.quote) if self._may_quote(passage.paper) else ""

    def abstract(self, paper: Paper) -> str:
        if not self._may_quote(paper):
            return ""
        # arXiv gives its metadata away under CC0. Other abstracts are their publishers'.
        free = paper.catalogue == ARXIV and "abstract" not in paper.corrected
        return paper.abstract if free else _excerpt(paper.abstract)

    def _may_quote(self, paper: Paper) -> bool:
        return self.quotes and not paper.library_only


def public_of(request: HttpRequest) -> Public | None:
    return getattr(request, "public", None)


def template_context(request: HttpRequest) -> dict[str, Public | None]:
    return {"public": public_of(request)}


def _excerpt(text: str) -> str:
    if len(text) <= LONGEST_QUOTE:
        return text
    whole_words = text[:LONGEST_QUOTE].rpartition(" ")[0]
    if len(whole_words) > LONGEST_QUOTE // 2:
        return f"{whole_words}…"
    return Truncator(text).chars(LONGEST_QUOTE)
