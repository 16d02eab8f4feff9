"""What a part of the benchmark measured, and the table that all of it makes."""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

# How much longer ten times the data may take.
PAGE, BULK = 2, 12


class Figure(NamedTuple):
    work: str
    value: float
    unit: str = ""
    under: float | None = None
    at_least: float | None = None
    # PAGE or BULK, where the value is a time that should not outgrow the library.
    growth: int | None = None

    @property
    def target(self) -> str:
        if self.under is not None:
            return f"under {self.under:g}"
        return "" if self.at_least is None else f"at least {self.at_least:g}"

    @property
    def is_met(self) -> bool:
        return (self.at_least or 0) <= self.value < (self.under or math.inf)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def p95(times: Iterable[float]) -> float:
    """In milliseconds, of times in seconds."""
    ranked = sorted(times)
    return 1000 * ranked[math.ceil(len(ranked) * 0.95) - 1]


def table(runs: Mapping[tuple[str, int], list[Figure]]) -> Iterator[str]:
    """Markdown, with a column for each database and size. A missed target is in bold."""
    found = {run: {figure.work: figure for figure in figures} for run, figures in runs.items()}
    yield _row("Work", "Target", *(f"{database}, {size:,} papers" for database, size in runs))
    yield _row(*["---"] * (len(runs) + 2))
    for work, last in {w: f for figures in found.values() for w, f in figures.items()}.items():
        cells = [
            _cell(figures.get(work), found.get((database, size // 10), {}).get(work))
            for (database, size), figures in found.items()
        ]
        yield _row(f"{work}, {last.unit}" if last.unit else work, last.target, *cells)


def _cell(figure: Figure | None, at_a_tenth: Figure | None) -> str:
    if not figure:
        return ""
    value = f"{figure.value:,.0f}" if figure.value >= 10 else f"{figure.value:.2g}"
    cell = _marked(value, figure.is_met)
    if figure.growth and at_a_tenth:
        ratio = figure.value / at_a_tenth.value
        cell += f" ({_marked(f'×{ratio:.1f}', ratio <= figure.growth)})"
    return cell


def _marked(text: str, is_met: bool) -> str:
    return text if is_met else f"**{text}**"


def _row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"
