"""What pages show of positions and links, read in a fixed number of queries."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Prefetch, QuerySet

from claims.models import Attribution, Debate, Link, LinkQuerySet, Position
from claims.queries import graph_cache, ranked_links, scope, unchecked_links
from corpus.models import Passage

_SOURCES = ("source_paper", "source_claim")
STRONGEST_FIRST = ("defeated", "-firm", "-live", "id")


class Strongest(NamedTuple):
    """The strongest of a claim's reasons, or of its objections, and how many there are in all."""

    link: Link
    papers: int
    of: int


@dataclass(frozen=True)
class Balance:
    reason: Strongest | None
    objection: Strongest | None
    papers: dict[str, int]


@dataclass(frozen=True)
class Summary:
    position: Position
    speakers: list[str]
    works: list[str]
    """The speakers that are not people."""
    balance: Balance


def summarise(positions: list[Position]) -> list[Summary]:
    claim_ids = [position.claim_id for position in positions]
    speakers: defaultdict[int | None, dict[str, bool]] = defaultdict(dict)
    for said in attributions().filter(claim__any=claim_ids, stance=Attribution.Stance.ASSERTS):
        speakers[said.claim_id][said.paper.short_name if said.paper else said.user] = not said.paper
    weighed = balances(claim_ids)
    return [
        Summary(
            position,
            list(speakers[position.claim_id]),
            [name for name, is_person in speakers[position.claim_id].items() if not is_person],
            weighed[position.claim_id],
        )
        for position in positions
    ]


def balances(claim_ids: Collection[int]) -> dict[int, Balance]:
    cases = ranked_links.cases(claim_ids)
    firsts = [one.link for c in cases.values() for one in (*c.reasons[:1], *c.objections[:1])]
    links = Link.objects.with_ends().prefetch_related(unchecked_links.prefetch()).in_bulk(firsts)

    def strongest(ranked: list[ranked_links.Weighed]) -> Strongest | None:
        return Strongest(links[ranked[0].link], ranked[0].papers, len(ranked)) if ranked else None

    return {
        claim: Balance(strongest(case.reasons), strongest(case.objections), case.papers)
        for claim, case in cases.items()
    }


def paper_counts(claim_ids: Collection[int]) -> dict[int, dict[str, int]]:
    """For each claim, the number of distinct papers on each side of it."""
    behind = graph_cache.of(claim_ids)
    return {claim: behind.tally(claim) for claim in claim_ids}


def with_positions(debates: QuerySet[Debate]) -> QuerySet[Debate]:
    """Each debate gains `answers`: its positions that stand."""
    standing = scope.positions().select_related("claim")
    return debates.prefetch_related(Prefetch("positions", standing, "answers"))


def with_evidence(links: LinkQuerySet) -> LinkQuerySet:
    """Each link gains `quotes`, `readings`, `citations`, and `remarks`: the links at it."""
    return links.with_ends().prefetch_related(
        Prefetch("passages", Passage.objects.active().select_related("paper"), "quotes"),
        Prefetch("attributions", attributions(), "readings"),
        unchecked_links.prefetch(),
        Prefetch("links_in", Link.objects.counting().select_related(*_SOURCES), "remarks"),
    )


def attributions() -> QuerySet[Attribution]:
    standing = Attribution.objects.active().filter(paper__withdrawn_at=None)
    return standing.select_related("paper", "passage__paper")
