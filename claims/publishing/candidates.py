"""All that bears on some debates and so could leave, read in a fixed number of queries."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from django.db.models import Q

from claims.models import Attribution, Claim, Debate, Decision, Definition, Link, Position
from claims.publishing.rows import Pairs
from claims.queries import traversal
from corpus.models import Passage
from papers.models import Paper

_EVER = datetime.min.replace(tzinfo=UTC)


class Candidates:
    def __init__(self, debates: list[Debate], with_withdrawn: bool) -> None:
        self.debates, self.with_withdrawn = debates, with_withdrawn
        self.positions = list(self.rows(Position, Q(debate__any=debates)))
        answers = {position.claim_id for position in self.positions}
        self.links = self.rows(Link, Q(pk__in=traversal.ever_behind(answers, _EVER))).in_bulk()
        ids = {*answers, *(link.source_claim_id for link in self.links.values())}
        self.claims = self.rows(Claim, Q(pk__any=ids)).in_bulk()
        about = Q(claim__any=self.claims) | Q(link__any=self.links)
        self.said = list(self.rows(Attribution, about))
        self.quoted = pairs(Link.passages, "link", "passage", self.links)
        self.defined = pairs(Claim.definitions, "claim", "definition", self.claims)
        senses = Q(pk__any=[sense for _, sense in self.defined])
        self.definitions = self.rows(Definition, senses).in_bulk()
        quotes = [passage for _, passage in self.quoted]
        quotes += [row.passage_id for row in (*self.said, *self.definitions.values())]
        self.passages = self.rows(Passage, Q(pk__any=quotes)).in_bulk()
        resting = Decision.objects.filter(claims__any=self.claims).distinct()
        self.decisions = resting.in_bulk() if with_withdrawn else {}
        named = Q(pk__any=self.papers_named(self.links.values(), self.said, self.passages))
        gone = Paper.objects.filter(named).exclude(withdrawn_at=None)
        self.gone_papers = set() if with_withdrawn else set(gone.values_list("pk", flat=True))

        # By (claim, None) or (None, link).
        self.said_of: defaultdict[object, list[Attribution]] = defaultdict(list)
        for said in self.said:
            self.said_of[said.claim_id, said.link_id].append(said)
        self.aimed_at: defaultdict[object, list[Link]] = defaultdict(list)
        for link in self.links.values():
            self.aimed_at[link.target_claim_id, link.target_link_id].append(link)
        self.quotes_of: defaultdict[int, list[int]] = defaultdict(list)
        for pk, passage in self.quoted:
            self.quotes_of[pk].append(passage)

    def rows(self, table: Any, which: Any) -> Any:
        rows = table.objects.filter(which)
        return rows if self.with_withdrawn else rows.filter(withdrawn_at=None)

    def papers_named(
        self, links: Iterable[Link], said: Iterable[Attribution], passages: Iterable[Any]
    ) -> set[int | None]:
        return {
            *(link.source_paper_id for link in links),
            *(one.paper_id for one in said),
            *(self.passages[pk].paper_id for pk in passages),
        }


def pairs(field: Any, owner: str, held: str, ids: Iterable[int]) -> Pairs:
    return list(field.through.objects.filter(**{f"{owner}__any": ids}).values_list(owner, held))
