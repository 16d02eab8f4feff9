"""An essay's outline: its thesis, and the claims that lead to it."""

from collections.abc import Collection, Sequence

from cruxmap.claims.drafting import salience, statements, wording
from cruxmap.claims.drafting.proposals import Cited, Offer, Outline, Proposal
from cruxmap.corpus.readers.reading import Reading


def _ranked(reading: Reading, citations: Sequence[Cited]) -> list[Proposal]:
    prose = statements.of(reading, citations)
    found = [
        Proposal(
            s.start, s.end, wording.of(s, reading.text), score, reason,
            citations=tuple(c.start for c in s.citations),
        )
        for s, (score, reason) in zip(prose, salience.scores(prose), strict=True)
        if score
    ]  # fmt: skip
    return sorted(found, key=lambda claim: -claim.score)


def outline(reading: Reading, citations: Sequence[Cited], question: str) -> Outline:
    found = _ranked(reading, citations)
    offers = [Offer(c.text, reading.text[c.start : c.end], c.start) for c in found[1:3]]
    return Outline(found[0] if found else None, offers, found[3:15])


def more(
    reading: Reading,
    citations: Sequence[Cited],
    question: str,
    at: int,
    taken: Collection[tuple[int, int]],
    limit: int = 4,
) -> list[Proposal]:
    near = [c for c in _ranked(reading, citations) if abs(c.start - at) < 2000]
    return [c for c in near if not any(a < c.end and c.start < b for a, b in taken)][:limit]


def selected(reading: Reading, citations: Sequence[Cited], start: int, end: int) -> Proposal:
    cited = tuple(c.start for c in citations if start <= c.start < end)
    text = wording.alone(reading.text[start:end])
    return Proposal(start, end, text, 1, "You selected it.", citations=cited)


def nearby_citations(
    reading: Reading, citations: Sequence[Cited], at: int
) -> tuple[list[Cited], list[Cited]]:
    near = [c for c in citations if abs(c.start - at) < 2000]
    close = [c for c in near if "\n\n" not in reading.text[min(at, c.start) : max(at, c.start)]]
    return close, [c for c in near if c not in close]
