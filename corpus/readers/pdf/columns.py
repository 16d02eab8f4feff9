"""Read two columns one after the other.

Most files draw their text in reading order, and that order is kept: sorting by position would
read across the page. Only where a file itself draws row by row are its lines put in order.
"""

from itertools import groupby, pairwise

from corpus.readers.pdf.layout import Line


def in_reading_order(
    lines: list[Line], halves: dict[Line, tuple[Line, Line]], middle: float
) -> list[Line]:
    """`halves` holds the two sides of each line that has a gap at the middle of the page."""

    def spans_page(line: Line) -> bool:
        return not line.upright or (line not in halves and line.left < middle < line.right)

    ordered: list[Line] = []
    for spanning, group in groupby(lines, spans_page):
        band = list(group)
        if not spanning:
            parts = [part for line in band for part in halves.get(line, (line,))]
            if _drawn_by_rows(parts, middle):
                band = sorted(parts, key=lambda line: line.left >= middle)
        ordered += band
    return ordered


def _drawn_by_rows(lines: list[Line], middle: float) -> bool:
    # Single words and figures side by side are more likely a table, whose rows belong together.
    prose = [line for line in lines if " " in line.text and any(map(str.islower, line.text))]
    crossings = sum(
        a.left < middle <= b.left and abs(a.y - b.y) < 1.5 * a.size for a, b in pairwise(prose)
    )
    return crossings >= max(2, len(lines) / 5)
