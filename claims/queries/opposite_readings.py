"""The papers of a debate that essays read in opposite ways, with everyone's words."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from django.db.models import Q

from claims.models import Attribution, Claim, Debate, Link, Position
from claims.queries import essay_statements, scope, traversal
from claims.reasoning import opposite_readings as reasoning
from claims.reasoning.graph import Side
from claims.reasoning.opposite_readings import Opposition
from corpus.models import Passage
from papers.models import Paper


@dataclass(frozen=True)
class EssayReading:
    essay: Paper
    side: Side
    # From the paper to the claim at issue. The first link is what the essay draws from the paper.
    path: list[Link]
    essay_passages: list[Passage]
    paper_passages: list[Passage]
    # The positions that the essay's links go on to put the paper for, and against.
    positions_for: list[Position]
    positions_against: list[Position]

    @property
    def onward(self) -> list[tuple[Link, Link]]:
        """Each link after the first, with the one before it."""
        return list(pairwise(self.path))


@dataclass(frozen=True)
class BothWays:
    paper: Paper
    claim: Claim
    other_claims: list[Claim]
    readings: list[EssayReading]


def find(within: scope.Scope, paper: Paper | None = None) -> list[Opposition]:
    """The clearest first. Pass a page of them to `describe`."""
    found = reasoning.oppositions(
        within.arrows, essay_statements.voices(within.attributions()).values()
    )
    return [one for one in found if not paper or one.paper == paper.pk]


def describe(within: scope.Scope, found: Sequence[Opposition]) -> list[BothWays]:
    readings = [reading for one in found for reading in one.readings]
    links = essay_statements.quoted_links(
        {link.id for reading in readings for link in reading.path}
    )
    papers = Paper.objects.in_bulk({one.paper for one in found} | {r.essay for r in readings})
    claims = Claim.objects.in_bulk({id for one in found for id in (one.claim, *one.other_claims)})
    drawn = {link.target_claim_id for link in links.values()}
    words = essay_statements.Words(
        Attribution.objects.filter(Q(link__any=links) | Q(claim__any=drawn))
    )

    def described(reading: reasoning.EssayPath) -> EssayReading:
        path = [links[link.id] for link in reading.path]
        first = path[0]
        supporting, opposing = (
            [one for one in within.positions if (one.claim_id, side) in reading.reach]
            for side in (Side.FOR, Side.AGAINST)
        )
        said = words.of(reading.essay, first) or words.of(reading.essay, first.target_claim)
        # The last step is where the essay takes its side.
        said = list(dict.fromkeys(said + words.of(reading.essay, *path[1:])[-1:]))
        quotes = list(first.passages.all())
        return EssayReading(
            papers[reading.essay], reading.side, path, said, quotes, supporting, opposing
        )

    return [
        BothWays(
            papers[one.paper],
            claims[one.claim],
            [claims[id] for id in one.other_claims],
            [described(reading) for reading in one.readings],
        )
        for one in found
    ]


def debate_showing(paper: Paper) -> Debate | None:
    """The first debate in which essays read this paper in opposite ways."""
    if not essay_statements.of_essays(
        Attribution.objects.filter(link__source_paper=paper)
    ).exists():
        return None
    onwards = traversal.onwards(paper.links.filter(in_force=True))
    speakers = essay_statements.voices(Attribution.objects.filter(link__any=onwards))
    found = reasoning.oppositions(onwards.arrows(), speakers.values())
    at_issue = [
        id for one in found if one.paper == paper.pk for id in (one.claim, *one.other_claims)
    ]
    if not at_issue:
        return None
    further = traversal.onwards(Link.objects.counting().filter(source_claim__any=at_issue))
    reached = Q(claim__any=at_issue) | Q(claim__in=further.values("target_claim"))
    first = scope.positions().filter(reached).select_related("debate").order_by("debate_id").first()
    return first.debate if first else None
