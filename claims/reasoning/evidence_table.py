"""Whether a paper can decide between rival positions (docs/debates.md).

Evidence that two positions both predict is no reason to prefer either, however strong it is. So a
paper is judged by how differently it bears on the rivals, not by how much it supports one.
"""

from collections.abc import Collection, Sequence
from enum import StrEnum

from claims.reasoning.graph import Side


class Mark(StrEnum):
    FOR = "for"
    AGAINST = "against"
    BOTH = "both"
    DEFENDS = "defends"
    NOTHING = "nothing"


class Verdict(StrEnum):
    """In the order of the table."""

    DECIDES = "decides"
    LEANS = "leans"
    EQUAL = "equal"


_FAVOUR = {Mark.FOR: 2, Mark.DEFENDS: 1, Mark.BOTH: 0, Mark.NOTHING: 0, Mark.AGAINST: -2}


def mark(sides: Collection[Side]) -> Mark:
    if Side.FOR in sides:
        return Mark.BOTH if Side.AGAINST in sides else Mark.FOR
    if Side.AGAINST in sides:
        return Mark.AGAINST
    return Mark.DEFENDS if sides else Mark.NOTHING


def verdict(marks: Sequence[Mark]) -> Verdict | None:
    """What a paper with these marks does for the choice. A lone position offers no choice."""
    if len(marks) < 2:
        return None
    if Mark.FOR in marks and Mark.AGAINST in marks:
        return Verdict.DECIDES
    return Verdict.LEANS if len({_FAVOUR[one] for one in marks}) > 1 else Verdict.EQUAL


def tied(marks: Sequence[Mark]) -> list[int]:
    """The places of the positions that the paper is simply for, if there are several."""
    places = [place for place, one in enumerate(marks) if one == Mark.FOR]
    return places if len(places) > 1 else []


def rank(marks: Sequence[Mark]) -> tuple[int, int, int]:
    """Deciding papers first; then those that leave fewest tied, and that bear on most."""
    order = list(Verdict).index(verdict(marks) or Verdict.EQUAL)
    return order, len(tied(marks)), marks.count(Mark.NOTHING)
