"""Everything that a debate's map could show, as plain values."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import NamedTuple

from cruxmap.claims.reasoning.graph import Arrow, Kind, Status


class Statement(NamedTuple):
    text: str
    status: str
    # Empty unless the claim is a position.
    label: str = ""


class Argument:
    def __init__(
        self,
        claims: Mapping[int, Statement],
        positions: Sequence[int],
        arrows: Iterable[Arrow],
        defeated: Container[int] = (),
    ) -> None:
        self.claims = claims
        self.positions = positions
        self.defeated = defeated
        self._at_claim: defaultdict[int | None, list[Arrow]] = defaultdict(list)
        self._at_link: defaultdict[int | None, list[Arrow]] = defaultdict(list)
        for arrow in arrows:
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

    def papers_on_claim(self, claim: int, kind: Kind) -> int:
        return _count_papers(self._at_claim[claim], kind)

    def papers_on_link(self, link: int, kind: Kind) -> int:
        return _count_papers(self._at_link[link], kind)

    def _ranked(self, arrows: list[Arrow]) -> list[Arrow]:
        """The best of each kind leads, so that the first few cards never show one side only."""
        ranked = sorted((a for a in arrows if a.source_claim is not None), key=self._rank)
        best = {arrow.kind: arrow for arrow in reversed(ranked) if arrow.kind != Kind.QUALIFIES}
        return sorted(ranked, key=lambda arrow: best.get(arrow.kind) != arrow)

    def _rank(self, arrow: Arrow) -> tuple[bool, bool, int, int]:
        """What carries evidence comes first, and then what is most argued over."""
        assert arrow.source_claim is not None
        unbacked = self.claims[arrow.source_claim].status in (Status.OPEN, Status.OPPOSED)
        return (
            arrow.kind == Kind.QUALIFIES,
            unbacked or arrow.id in self.defeated,
            -len(self._at_claim[arrow.source_claim]),
            arrow.id,
        )


def _count_papers(arrows: list[Arrow], kind: Kind) -> int:
    return len({a.source_paper for a in arrows if a.kind == kind} - {None})
