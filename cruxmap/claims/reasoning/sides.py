"""Which papers are for a position, against it or defend it, and by what path (docs/status.md).

The search runs breadth first from the position back to the papers, counting negative steps. A path
never passes a claim twice. That also keeps it from using a link twice, since a link has one target.

To find every such path with a given count is NP-hard where there are cycles, so the search follows
a bounded number of routes through each claim. It errs by missing a path, never by inventing one.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Container, Iterable
from typing import NamedTuple

from cruxmap.claims.reasoning.graph import Arrow, Kind, Side

_SIDE_BY_NEGATIVES = (Side.FOR, Side.AGAINST, Side.DEFENDS)
_NEGATIVE = (Kind.REBUTS, Kind.UNDERCUTS)
_ROUTES_AMID_CYCLES = 8


class _Step(NamedTuple):
    """A link, and the rest of a path from it to the position."""

    link: Arrow
    onward: "_Step | None"

    def path(self) -> tuple[Arrow, ...]:
        links = []
        step: _Step | None = self
        while step is not None:
            links.append(step.link)
            step = step.onward
        return tuple(links)


def sides(
    arrows: Iterable[Arrow], claim: int, defeated: Container[int]
) -> dict[Side, dict[int, tuple[Arrow, ...]]]:
    """For each side, its papers, each with a shortest path from the paper's link to `claim`.

    A defeated link carries nothing from its source or its premises. It still carries what
    undercuts it, or the paper that defeated it would be on no side.
    """
    at_claim: defaultdict[int, list[Arrow]] = defaultdict(list)
    at_link: defaultdict[int, list[Arrow]] = defaultdict(list)
    for link in sorted(arrows, key=lambda arrow: arrow.id):
        if link.target_claim is not None and link.kind != Kind.QUALIFIES:
            at_claim[link.target_claim].append(link)
        elif link.target_link is not None and (
            link.kind == Kind.UNDERCUTS or link.target_link not in defeated
        ):
            at_link[link.target_link].append(link)

    found, met_cycle = _search(at_claim, at_link, claim, defeated, routes=1)
    if met_cycle:
        found, _ = _search(at_claim, at_link, claim, defeated, routes=_ROUTES_AMID_CYCLES)
    return {
        side: {paper: step.path() for paper, step in papers.items()}
        for side, papers in found.items()
    }


def _search(
    at_claim: defaultdict[int, list[Arrow]],
    at_link: defaultdict[int, list[Arrow]],
    position: int,
    defeated: Container[int],
    routes: int,
) -> tuple[dict[Side, dict[int, _Step]], bool]:
    """Each paper's first step by side, and whether a cycle barred a way that might be open to
    another route. `routes` is how often to go through a claim with the same count of negatives.
    """
    found: dict[Side, dict[int, _Step]] = {side: {} for side in Side}
    met_cycle = False
    taken: Counter[tuple[int, int]] = Counter()
    # The claims on a path are the bits of an integer: a set per path would be far dearer to copy.
    bits: dict[int, int] = {}
    queue = deque((_Step(link, None), 0, 0) for link in at_claim[position])
    while queue:
        step, negatives, passed = queue.popleft()
        link = step.link
        negatives += link.kind in _NEGATIVE
        if negatives >= len(_SIDE_BY_NEGATIVES):
            continue
        for earlier in at_link.get(link.id, ()):
            queue.append((_Step(earlier, step), negatives, passed))
        if link.id in defeated:
            continue
        source = link.source_claim
        if link.source_paper is not None:
            found[_SIDE_BY_NEGATIVES[negatives]].setdefault(link.source_paper, step)
        elif source is not None and source != position and taken[source, negatives] < routes:
            bit = 1 << bits.setdefault(source, len(bits))
            if passed & bit:
                met_cycle = True
                continue
            taken[source, negatives] += 1
            passed |= bit
            queue.extend((_Step(earlier, step), negatives, passed) for earlier in at_claim[source])
    return found, met_cycle
