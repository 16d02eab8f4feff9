"""Drawing the evidence by year: a row for each year, against to the left and for to the right.

Lengths across are percentages, so the drawing fits any width while its lettering keeps its size.
"""

from typing import NamedTuple

from claims.models import Position
from claims.queries.analysis import Outlook
from claims.reasoning.what_if import Year

_TOP = 26
_ROW = 19
_AXIS = 58
_LONGEST_BAR = 32


class Row(NamedTuple):
    year: Year
    top: int
    left: float
    against_width: float
    for_width: float
    right: float


class Chart(NamedTuple):
    position: Position
    rows: list[Row]
    height: int
    axis: int


def charts(outlook: Outlook) -> list[Chart]:
    """One for each position, all to the same scale."""
    years = outlook.timeline()
    counts = [max(y.papers_for, y.papers_against) for found in years.values() for y in found]
    if not any(counts):
        return []
    unit = _LONGEST_BAR / max(counts)
    return [
        Chart(
            outlook.positions[claim],
            [_row(year, place, unit) for place, year in enumerate(found)],
            _TOP + _ROW * len(found),
            _AXIS,
        )
        for claim, found in years.items()
    ]


def _row(year: Year, place: int, unit: float) -> Row:
    against, pro = year.papers_against * unit, year.papers_for * unit
    across = (round(length, 2) for length in (_AXIS - against, against, pro, _AXIS + pro))
    return Row(year, _TOP + _ROW * place, *across)
