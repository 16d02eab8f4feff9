"""What a reader from outside the library may be shown.

A request that has a `Public` as its `public` gets read-only pages about one debate. Templates see
it under the same name, and leave out controls, people and long quotes; views pass their lists
through it, as a claim or a paper can be in other debates too. Without one, it is None.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from django.http import HttpRequest

from cruxmap.batches import batched
from cruxmap.claims.map.argument import Argument
from cruxmap.claims.map.loading import load
from cruxmap.claims.models import Debate, Link
from cruxmap.claims.scope import Scope
from cruxmap.corpus.models import Passage
from cruxmap.pages.debates import summaries
from cruxmap.pages.publishing import contents
from cruxmap.pages.publishing.contents import Contents
from cruxmap.pages.publishing.quoting import LONGEST_QUOTE, excerpt
from cruxmap.papers.models import Paper
from cruxmap.papers.record import ARXIV

_BATCH = 500


@dataclass(frozen=True)
class Public:
    debate: Debate
    quotes: bool = True
    _links: dict[int, Link] = field(default_factory=dict, init=False, repr=False)

    longest_quote = LONGEST_QUOTE
    # Whether the server itself answers the reader, who could then sign in.
    live = False

    @cached_property
    def scope(self) -> Scope:
        return Scope(self.debate)

    @cached_property
    def argument(self) -> Argument:
        return load(self.scope)

    @cached_property
    def contents(self) -> Contents:
        return contents.of(self.scope)

    @cached_property
    def quotable(self) -> set[int]:
        return self.contents.passages

    @property
    def debate_ids(self) -> set[int]:
        return self.contents.debates

    @property
    def link_ids(self) -> set[int]:
        return self.contents.links

    @property
    def citekeys(self) -> set[str]:
        """Of the papers that give evidence or speak, and the works that its essays cite."""
        return self.contents.citekeys

    def with_evidence(self, ids: Iterable[int]) -> list[Link]:
        """Those of these links that may be shown. Each is read once, however many pages have it."""
        shown = [id for id in ids if id in self.link_ids]
        unread = [id for id in shown if id not in self._links]
        for batch in batched(unread, _BATCH):
            rows = Link.objects.filter(pk__in=batch)
            self._links.update({one.pk: self._pruned(one) for one in summaries.with_evidence(rows)})
        return [self._links[id] for id in shown]

    def quote(self, passage: Passage) -> str:
        """As much of it as may be shown, which can be nothing."""
        allowed = self._may_quote(passage.paper) and passage.pk in self.quotable
        return excerpt(passage.quote) if allowed else ""

    def abstract(self, paper: Paper) -> str:
        if not self._may_quote(paper):
            return ""
        # arXiv gives its metadata away under CC0. Other abstracts are their publishers'.
        free = paper.catalogue == ARXIV and "abstract" not in paper.corrected
        return paper.abstract if free else excerpt(paper.abstract)

    def _may_quote(self, paper: Paper) -> bool:
        return self.quotes and not paper.library_only

    def _pruned(self, link: Link) -> Link:
        has = vars(link)
        has["quotes"] = [one for one in has["quotes"] if one.pk in self.contents.passages]
        has["readings"] = [said for said in has["readings"] if said.paper_id]
        has["remarks"] = [remark for remark in has["remarks"] if remark.pk in self.link_ids]
        return link


def public_of(request: HttpRequest) -> Public | None:
    return getattr(request, "public", None)


def template_context(request: HttpRequest) -> dict[str, Public | None]:
    return {"public": public_of(request)}
