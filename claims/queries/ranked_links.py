"""The case for and against a claim: its reasons and objections, the strongest first.

Strength is standing, then the number of distinct papers behind the link, then the earlier link.
"""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from claims.queries import graph_cache
from claims.reasoning.graph import Kind


class Weighed(NamedTuple):
    link: int
    papers: int


class Case(NamedTuple):
    reasons: list[Weighed]
    objections: list[Weighed]
    papers: dict[str, int]
    """The number of distinct papers on each side."""


def cases(claims: Collection[int]) -> dict[int, Case]:
    """Links that are firmly undercut come last."""
    behind, wanted = graph_cache.of(claims), set(claims)
    standing, papers = behind.standing, behind.backing.behind
    direct = [a for a in behind.arrows if a.target_claim in wanted]
    # A stable sort, also in reverse: ties stay in the order that the links were made.
    direct.sort(key=lambda link: (standing.link(link.id), papers(link)), reverse=True)
    direct.sort(key=lambda link: link.id in standing.defeated)
    links = defaultdict(list)
    for link in direct:
        links[link.target_claim, link.kind].append(Weighed(link.id, papers(link)))
    return {
        claim: Case(links[claim, Kind.SUPPORTS], links[claim, Kind.REBUTS], behind.tally(claim))
        for claim in claims
    }
