"""The debate with some papers left out, and as it stood year by year.

Only the links that start at a paper go. Steps between claims have no date, and always stay.
"""

from collections import Counter
from collections.abc import Collection, Container, Mapping
from typing import NamedTuple

from claims.reasoning.graph import Arrow, Side, Status
from claims.reasoning.sides import Sides
from claims.reasoning.status import evaluate


class Outcome(NamedTuple):
    statuses: dict[int, Status]
    sides: dict[int, dict[Side, list[int]]]
    """For each position's claim, the papers on each side."""


class Year(NamedTuple):
    """The papers of one year that are now for or against a position, and its status by then.

    The undated papers come last, with no year and with today's status.
    """

    year: int | None
    papers_for: int
    papers_against: int
    status: Status


def outcome(
    arrows: Collection[Arrow], positions: Collection[int], without: Container[int] = ()
) -> Outcome:
    kept = [link for link in arrows if link.source_paper not in without]
    standing = evaluate(kept)
    ends = (claim for link in arrows for claim in (link.source_claim, link.target_claim))
    claims = {*positions, *(claim for claim in ends if claim is not None)}
    sides = Sides(kept, standing.defeated)
    return Outcome(
        {claim: standing.status(claim) for claim in claims},
        {claim: sides.papers(claim) for claim in positions},
    )


def later_than(year: int, years: Mapping[int, int | None]) -> set[int]:
    """The papers not known to have been published by the end of that year."""
    return {paper for paper, published in years.items() if published is None or published > year}


def timeline(
    arrows: Collection[Arrow], positions: Collection[int], years: Mapping[int, int | None]
) -> dict[int, list[Year]]:
    """For each position, every year that has a paper. `years` dates each paper of the arrows."""
    today = outcome(arrows, positions)
    counts = {
        (claim, side): Counter(years[paper] for paper in papers)
        for claim, found in today.sides.items()
        for side, papers in found.items()
    }
    rows: dict[int, list[Year]] = {claim: [] for claim in positions}
    for year in sorted(set(years.values()), key=lambda year: (year is None, year)):
        unborn = set() if year is None else later_than(year, years)
        then = evaluate(link for link in arrows if link.source_paper not in unborn)
        for claim, row in rows.items():
            pro, contra = counts[claim, Side.FOR][year], counts[claim, Side.AGAINST][year]
            row.append(Year(year, pro, contra, then.status(claim)))
    return rows
