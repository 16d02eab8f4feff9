"""The evidence table: each paper against each of some rival positions."""

from dataclasses import dataclass

from claims.models import Position
from claims.queries import graph_cache
from claims.reasoning import evidence_table
from claims.reasoning.evidence_table import Mark, Verdict
from claims.reasoning.graph import Arrow, Side
from papers.models import Paper


@dataclass(frozen=True)
class Cell:
    position: Position
    paths: dict[Side, tuple[Arrow, ...]]

    @property
    def mark(self) -> Mark:
        return evidence_table.mark(self.paths)


@dataclass(frozen=True)
class Row:
    paper: Paper
    cells: list[Cell]

    @property
    def marks(self) -> list[Mark]:
        return [cell.mark for cell in self.cells]

    @property
    def verdict(self) -> Verdict | None:
        return evidence_table.verdict(self.marks)

    @property
    def fits_equally(self) -> list[Position]:
        return [self.cells[place].position for place in evidence_table.tied(self.marks)]


def table(positions: list[Position]) -> list[Row]:
    """A row for each paper that bears on any of them, the deciding papers first."""
    behind = graph_cache.of(position.claim_id for position in positions)
    columns = [(position, behind.sides.paths(position.claim_id)) for position in positions]
    ids = {id for _, found in columns for papers in found.values() for id in papers}
    rows = [
        Row(paper, [_cell(paper.pk, *column) for column in columns])
        for paper in Paper.objects.filter(pk__any=ids)
    ]
    return sorted(rows, key=lambda row: (evidence_table.rank(row.marks), row.paper.citekey))


def _cell(paper: int, position: Position, found: dict[Side, dict[int, tuple[Arrow, ...]]]) -> Cell:
    return Cell(position, {side: paths[paper] for side, paths in found.items() if paper in paths})
