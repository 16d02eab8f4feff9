"""Which sentences of an essay speak of which cited paper.

A sentence speaks of the papers that it cites. One that cites nothing goes on with the last
citation of its paragraph, or else with the paper to which its section's heading is given.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from corpus.readers.reading import Section
from cruxcore.text import sentences


class Cited(NamedTuple):
    start: int
    end: int
    # None for a work that is not known: it still ends the talk of the one before.
    paper: int | None
    # A whole reference, which says nothing about the work.
    is_reference: bool = False


class Statement(NamedTuple):
    start: int
    end: int
    papers: tuple[int | None, ...]
    # Whether it holds the citation itself.
    cites: bool


def find(text: str, sections: Sequence[Section], citations: Iterable[Cited]) -> Iterator[Statement]:
    cited = sorted(citations, key=lambda citation: citation.start)
    starts = [citation.start for citation in cited]
    headings = sorted(sections)
    subjects = _subjects(headings, cited)
    carried: tuple[int | None, ...] = ()
    previous = reach = 0
    for start, end in sentences.spans(text):
        if "\n\n" in text[previous:start]:
            carried = ()
        previous = end
        here = cited[bisect_left(starts, start) : bisect_left(starts, end)]
        reach = max([reach, *(c.end for c in here if c.is_reference and c.start == start)])
        section = bisect_right(headings, start, key=lambda heading: heading.start) - 1
        if end <= reach + 1 or (section >= 0 and start < headings[section].end):
            continue
        subject = subjects[section] if section >= 0 else ()
        own = tuple(dict.fromkeys(citation.paper for citation in here))
        # In a paper's own section, another is mentioned only in passing.
        carried = subject or own or carried
        if any(paper is not None for paper in own or carried):
            yield Statement(start, end, own or carried, bool(own))


def _subjects(headings: list[Section], cited: list[Cited]) -> list[tuple[int | None, ...]]:
    """For each section, the one paper that its heading cites, or that of the section around it."""
    subjects: list[tuple[int | None, ...]] = []
    above: dict[int, tuple[int | None, ...]] = {}
    for heading in headings:
        above = {level: subject for level, subject in above.items() if level < heading.level}
        named = {c.paper for c in cited if c.start < heading.end and heading.start < c.end}
        inherited = above[max(above)] if above and not named else ()
        above[heading.level] = tuple(named) if len(named) == 1 else inherited
        subjects.append(above[heading.level])
    return subjects
