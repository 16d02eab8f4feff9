"""Everything that a debate's map could show, as plain values."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from claims.reasoning.graph import Arrow, Kind, Side, Status
from claims.reasoning.sides import Sides

# In place of a status, for a claim that is only proposed.
DRAFT = "draft"


class Statement(NamedTuple):
    text: str
    status: str
    # Empty unless the claim is a position.
    label: str = ""


class Essay(NamedTuple):
    """What an essay asserts or concedes."""

    name: str
    claims: set[int]
    links: set[int]


class Argument:
    def __init__(
        self,
        claims: Mapping[int, Statement],
        positions: Sequence[int],
        arrows: Sequence[Arrow],
        defeated: Collection[int] = (),
        essays: Mapping[str, Essay] | None = None,
        drafted: Sequence[Arrow] = (),
    ) -> None:
        """A draft's claims and links have negative ids. They are drawn, and count for nothing."""
        self.claims = claims
        self.positions = positions
        self.defeated = defeated
        self.essays = essays or {}
        self._sides = Sides(arrows, defeated)
        self._at_claim: defaultdict[int | None, list[Arrow]] = defaultdict(list)
        self._at_link: defaultdict[int | None, list[Arrow]] = defaultdict(list)
        for arrow in (*arrows, *drafted):
            if arrow.target_claim is None:
                self._at_link[arrow.target_link].append(arrow)
            else:
                self._at_claim[arrow.target_claim].append(arrow)

    def reasons(self, claim: int) -> list[Arrow]:
        """The links from other claims to this one, weightiest first."""
        return self._ranked(self._at_claim[claim])

    def remarks(self, link: int) -> list[Arrow]:
        """The links from claims that undercut or underpin this link, weightiest first."""
        return self._ranked(self._at_link[link])

    def ways(self, claims: Iterable[int], links: Iterable[Arrow] = ()) -> dict[Arrow, Arrow | None]:
        """The links from claims that lie behind these claims and links, nearest first.

        Each comes with the link before it on a shortest way there, or None if it is the first.
        """
        reached = dict.fromkeys(claims)
        ways: dict[Arrow, Arrow | None] = {}
        first = [arrow for claim in reached for arrow in self.reasons(claim)]
        first += [remark for link in links for remark in self.remarks(link.id)]
        queue: deque[tuple[Arrow, Arrow | None]] = deque((arrow, None) for arrow in first)
        while queue:
            link, before = queue.popleft()
            assert link.source_claim is not None
            if link in ways:
                continue
            ways[link] = before
            queue.extend((remark, link) for remark in self.remarks(link.id))
            if link.source_claim not in reached:
                reached[link.source_claim] = None
                queue.extend((reason, link) for reason in self.reasons(link.source_claim))
        return ways

    def papers_behind(self, claim: int) -> tuple[int, int]:
        """How many papers are for it and against it, directly or through other claims."""
        papers = self._sides.papers(claim)
        return len(papers[Side.FOR]), len(papers[Side.AGAINST])

    def papers_on_claim(self, claim: int, kind: Kind) -> int:
        return _count_papers(self._at_claim[claim], kind)

    def papers_on_link(self, link: int, kind: Kind) -> int:
        return _count_papers(self._at_link[link], kind)

    def _ranked(self, arrows: list[Arrow]) -> list[Arrow]:
        """The best of each kind leads, so that the first few cards never show one side only."""
        ranked = sorted((a for a in arrows if a.source_claim is not None), key=self._rank)
        best = {arrow.kind: arrow for arrow in reversed(ranked) if arrow.kind != Kind.QUALIFIES}
        return sorted(ranked, key=lambda arrow: best.get(arrow.kind) != arrow)

    def _rank(self, arrow: Arrow) -> tuple[bool, bool, bool, int, int]:
        """What carries evidence comes first, and then what is most argued over."""
        assert arrow.source_claim is not None
        unbacked = self.claims[arrow.source_claim].status in (Status.OPEN, Status.OPPOSED)
        return (
            arrow.id < 0,
            arrow.kind == Kind.QUALIFIES,
            unbacked or arrow.id in self.defeated,
            -len(self._at_claim[arrow.source_claim]),
            abs(arrow.id),
        )


def _count_papers(arrows: list[Arrow], kind: Kind) -> int:
    return len({a.source_paper for a in arrows if a.kind == kind} - {None})
