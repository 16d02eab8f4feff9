"""Which papers are for a position, against it or defend it, and by what path (docs/status.md).

The search runs breadth first from the position back to the papers, counting negative steps. A path
never passes a claim twice. That also keeps it from using a link twice, since a link has one target.

To find every such path with a given count is NP-hard where there are cycles, so the search follows
a bounded number of routes through each claim. It errs by missing a path, never by inventing one.
"""

from collections import defaultdict
from collections.abc import Container, Iterable
from operator import attrgetter

from claims.reasoning.graph import OBJECTIONS, Arrow, Kind, Side

_SIDE_BY_NEGATIVES = (Side.FOR, Side.AGAINST, Side.DEFENDS)
_MOST_NEGATIVES = len(_SIDE_BY_NEGATIVES) - 1
_ROUTES_AMID_CYCLES = 8

# A link, and the rest of a path from it to the position.
_Step = tuple[Arrow, "_Step | None"]
# By the count of negative steps, each paper's first step.
_Found = list[dict[int, _Step]]


class Sides:
    """A defeated link carries nothing from its source or its premises. It still carries what
    undercuts it, or the paper that defeated it would be on no side.
    """

    def __init__(self, arrows: Iterable[Arrow], defeated: Container[int]) -> None:
        self._defeated = defeated
        self._at_claim: defaultdict[int, list[Arrow]] = defaultdict(list)
        self._at_link: defaultdict[int, list[Arrow]] = defaultdict(list)
        qualifies = Kind.QUALIFIES
        for link in sorted(arrows, key=attrgetter("id")):
            if link.target_claim is not None:
                if link.kind != qualifies:
                    self._at_claim[link.target_claim].append(link)
            elif link.target_link is not None and (
                link.kind in OBJECTIONS or link.target_link not in defeated
            ):
                self._at_link[link.target_link].append(link)

    def papers(self, claim: int) -> dict[Side, list[int]]:
        """For each side, its papers, the nearest first."""
        return {side: list(papers) for side, papers in self._first_steps(claim)}

    def paths(self, claim: int) -> dict[Side, dict[int, tuple[Arrow, ...]]]:
        """Those papers, each with a shortest path from the paper's link to `claim`."""
        return {
            side: {paper: _path(step) for paper, step in papers.items()}
            for side, papers in self._first_steps(claim)
        }

    def _first_steps(self, claim: int) -> Iterable[tuple[Side, dict[int, _Step]]]:
        found = self._search(claim, 1) or self._search(claim, _ROUTES_AMID_CYCLES)
        return zip(_SIDE_BY_NEGATIVES, found, strict=True)

    def _search(self, position: int, routes: int) -> _Found:
        """`routes` is how often to go through a claim with the same count of negatives. With one,
        it gives up empty when a cycle bars a way that might be open to another route.
        """
        at_claim, at_link, defeated = self._at_claim, self._at_link, self._defeated
        found: _Found = [{} for _ in _SIDE_BY_NEGATIVES]
        taken: list[dict[int, int]] = [{position: routes} for _ in _SIDE_BY_NEGATIVES]
        # The claims on a path are the bits of an integer: a set per path would be far dearer.
        bits: dict[int, int] = {}
        # The list grows as it is read. Each entry is the links at one claim, or at one link.
        queue: list[tuple[list[Arrow], _Step | None, int, int]] = [(at_claim[position], None, 0, 0)]
        for links, onward, before, passed in queue:
            for link in links:
                id, kind, paper, source, _, _, _ = link
                negatives = before + (kind in OBJECTIONS)
                if negatives > _MOST_NEGATIVES:
                    continue
                if id in at_link:
                    queue.append((at_link[id], (link, onward), negatives, passed))
                if id in defeated:
                    continue
                if paper is not None:
                    if paper not in found[negatives]:
                        found[negatives][paper] = link, onward
                elif source is not None and (times := taken[negatives].get(source, 0)) < routes:
                    bit = 1 << bits.setdefault(source, len(bits))
                    if not passed & bit:
                        taken[negatives][source] = times + 1
                        queue.append((at_claim[source], (link, onward), negatives, passed | bit))
                    elif routes == 1:
                        return []
        return found


def _path(step: _Step | None) -> tuple[Arrow, ...]:
    links = []
    while step is not None:
        link, step = step
        links.append(link)
    return tuple(links)
