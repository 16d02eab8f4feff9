"""The case for and against a claim: its reasons and objections, the strongest first.

Strength is standing, then the number of distinct papers behind the link, then the earlier link.
"""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from cruxmap.claims import reach, stored
from cruxmap.claims.reasoning.backing import Backing
from cruxmap.claims.reasoning.graph import Kind
from cruxmap.claims.reasoning.sides import sides
from cruxmap.claims.remembering import remembered


class Weighed(NamedTuple):
    link: int
    papers: int


class Case(NamedTuple):
    reasons: list[Weighed]
    objections: list[Weighed]
    papers: dict[str, int]
    """The number of distinct papers on each side."""


def cases(claims: Collection[int]) -> dict[int, Case]:
    """Links that are firmly undercut are left out."""
    return remembered("cases", claims, lambda: _cases(claims))


def _cases(claims: Collection[int]) -> dict[int, Case]:
    arrows, standing = stored.read(reach.behind(claims))
    backing = Backing(arrows, standing)
    direct = [a for a in arrows if a.target_claim in claims and a.id not in standing.defeated]
    # A stable sort, also in reverse: ties stay in the order that the links were made.
    direct.sort(key=lambda link: (standing.link(link.id), backing.behind(link)), reverse=True)
    links = defaultdict(list)
    for link in direct:
        links[link.target_claim, link.kind].append(Weighed(link.id, backing.behind(link)))
    return {
        claim: Case(
            links[claim, Kind.SUPPORTS],
            links[claim, Kind.REBUTS],
            {s.value: len(papers) for s, papers in sides(arrows, claim, standing.defeated).items()},
        )
        for claim in claims
    }
