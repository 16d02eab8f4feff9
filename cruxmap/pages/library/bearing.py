"""What a paper bears on: its own links, the claims it makes, and the positions it reaches."""

from typing import NamedTuple

from django.db.models import Prefetch, QuerySet

from cruxmap.claims import reach, scope
from cruxmap.claims.models import Attribution, Link, LinkQuerySet, Position
from cruxmap.claims.reasoning.graph import Arrow, Side
from cruxmap.claims.reasoning.sides import sides
from cruxmap.corpus.models import Passage
from cruxmap.papers.models import Paper

# What library/link.html reads from a link.
LINK_ENDS = (
    "source_paper",
    "source_claim",
    "target_claim",
    "target_link__source_paper",
    "target_link__source_claim",
    "target_link__target_claim",
)


class Stand(NamedTuple):
    position: Position
    side: Side
    path: list[Link]


def standing_links() -> LinkQuerySet:
    """Links that are not withdrawn, nor are their claims. A retracted paper's are among them."""
    return Link.objects.active().filter(
        source_claim__withdrawn_at=None,
        target_claim__withdrawn_at=None,
        target_link__withdrawn_at=None,
    )


def links(paper: Paper) -> LinkQuerySet:
    quotes = Prefetch("passages", Passage.objects.active().select_related("paper"), "quotes")
    own = standing_links().filter(source_paper=paper)
    return own.select_related(*LINK_ENDS).prefetch_related(quotes)


def assertions(paper: Paper) -> QuerySet[Attribution]:
    said = paper.attributions.filter(withdrawn_at=None, link=None, claim__withdrawn_at=None)
    return said.select_related("claim", "passage__paper")


def stands(paper: Paper) -> list[Stand]:
    """Every path from the paper lies among the links onwards from it, so one read serves all."""
    own = Link.objects.counting().filter(source_paper=paper)
    rows = list(reach.onwards(own).values_list("defeated", *Arrow._fields))
    arrows, defeated = [Arrow(*row[1:]) for row in rows], {row[1] for row in rows if row[0]}
    found = [
        (position, side, papers[paper.pk])
        for position in scope.positions_reached(own).select_related("debate", "claim")
        for side, papers in sides(arrows, position.claim_id, defeated).items()
        if paper.pk in papers
    ]
    steps = {arrow.id for _, _, path in found for arrow in path}
    link = Link.objects.select_related(*LINK_ENDS).in_bulk(steps)
    found.sort(key=lambda stand: (stand[0].debate_id, stand[0].pk))
    return [Stand(position, side, [link[a.id] for a in path]) for position, side, path in found]
