"""What pages show of positions and links, read in a fixed number of queries."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from django.db.models import Prefetch, QuerySet

from cruxmap.claims import reach, scope
from cruxmap.claims.models import Attribution, Debate, Link, LinkQuerySet, Position
from cruxmap.claims.reasoning.graph import Arrow, Kind
from cruxmap.claims.reasoning.sides import sides
from cruxmap.corpus.models import Passage

_ENDS = ("source_paper", "source_claim", "target_claim")
STRONGEST_FIRST = ("defeated", "-firm", "-live", "id")


@dataclass(frozen=True)
class Summary:
    position: Position
    speakers: list[str]
    reasons: list[Link]
    objections: list[Link]
    papers: dict[str, int]


def summarise(positions: list[Position]) -> list[Summary]:
    claim_ids = {position.claim_id for position in positions}
    direct = Link.objects.counting().filter(target_claim__in=claim_ids, defeated=False)
    links = defaultdict(list)
    for link in with_ends(direct).order_by(*STRONGEST_FIRST):
        links[link.target_claim_id, link.kind].append(link)
    speakers: defaultdict[int | None, dict[str, None]] = defaultdict(dict)
    for said in attributions().filter(claim__in=claim_ids, stance=Attribution.Stance.ASSERTS):
        speakers[said.claim_id][said.paper.short_name if said.paper else said.user] = None
    counts = paper_counts(claim_ids)
    return [
        Summary(
            position,
            list(speakers[position.claim_id]),
            links[position.claim_id, Kind.SUPPORTS],
            links[position.claim_id, Kind.REBUTS],
            counts[position.claim_id],
        )
        for position in positions
    ]


def paper_counts(claim_ids: Collection[int]) -> dict[int, dict[str, int]]:
    """For each claim, the number of distinct papers on each side of it."""
    rows = list(reach.behind(claim_ids).values_list("defeated", *Arrow._fields))
    arrows = [Arrow(*row[1:]) for row in rows]
    defeated = {row[1] for row in rows if row[0]}
    return {
        claim: {side.value: len(papers) for side, papers in sides(arrows, claim, defeated).items()}
        for claim in claim_ids
    }


def with_positions(debates: QuerySet[Debate]) -> QuerySet[Debate]:
    """Each debate gains `answers`: its positions that stand."""
    standing = scope.positions().select_related("claim")
    return debates.prefetch_related(Prefetch("positions", standing, "answers"))


def with_ends(links: LinkQuerySet) -> LinkQuerySet:
    """With all that is needed to put each link into words."""
    return links.select_related(*_ENDS, *(f"target_link__{end}" for end in _ENDS))


def with_evidence(links: LinkQuerySet) -> LinkQuerySet:
    """Each link gains `quotes`, `readings`, and `remarks`: the links that point at it."""
    return with_ends(links).prefetch_related(
        Prefetch("passages", Passage.objects.active().select_related("paper"), "quotes"),
        Prefetch("attributions", attributions(), "readings"),
        Prefetch("links_in", with_ends(Link.objects.counting()), "remarks"),
    )


def attributions() -> QuerySet[Attribution]:
    standing = Attribution.objects.active().filter(paper__withdrawn_at=None)
    return standing.select_related("paper", "passage__paper")
