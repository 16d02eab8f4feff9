"""What a paper bears on: its own links, the claims it makes, and the positions it reaches."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Prefetch, Q, QuerySet

from claims.models import Attribution, Link, LinkQuerySet, Position
from claims.queries import scope, stored_graph, traversal, unchecked_links
from claims.reasoning.graph import Arrow, Side
from claims.reasoning.sides import Sides
from corpus.models import Passage
from papers.models import Paper


class Route(NamedTuple):
    position: Position
    side: Side
    path: tuple[Arrow, ...]


class Stand(NamedTuple):
    """A route with its links read, to be shown."""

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
    return own.with_ends().prefetch_related(quotes, unchecked_links.prefetch())


def assertions(paper: Paper) -> QuerySet[Attribution]:
    said = paper.attributions.filter(withdrawn_at=None, link=None, claim__withdrawn_at=None)
    return said.select_related("claim", "passage__paper")


def routes(paper: Paper) -> list[Route]:
    """Every path from the paper lies among the links onwards from it, so one read serves all."""
    own = Link.objects.counting().filter(source_paper=paper)
    arrows, standing = stored_graph.read(traversal.onwards(own))
    sides = Sides(arrows, standing.defeated)
    claims = Q(claim__any={link.target_claim for link in arrows})
    reached = scope.positions().filter(claims).select_related("debate", "claim")
    return [
        Route(position, side, papers[paper.pk])
        for position in reached.order_by("debate_id", "id")
        for side, papers in sides.paths(position.claim_id).items()
        if paper.pk in papers
    ]


def stands(routes: Sequence[Route]) -> list[Stand]:
    ids = {link.id for route in routes for link in route.path}
    links = Link.objects.with_ends().prefetch_related(unchecked_links.prefetch()).in_bulk(ids)
    return [Stand(position, side, [links[a.id] for a in path]) for position, side, path in routes]
