"""The sentences of a text's prose, each with its place and the citations written in it."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

from claims.drafting.rules.layout import Layout
from claims.drafting.rules.proposals import Cited
from cruxcore.text import normalize, sentences


@dataclass(frozen=True)
class Statement:
    start: int
    end: int
    text: str
    paragraph: int
    section: int
    # Its place in the paragraph, from 0.
    place: int
    closes: bool
    is_quotation: bool
    citations: tuple[Cited, ...]


class Citations:
    """A text's citations, for looking up many places in it."""

    def __init__(self, citations: Sequence[Cited]) -> None:
        self._all = sorted(citations)
        self._starts = [cited.start for cited in self._all]

    def within(self, start: int, end: int) -> tuple[Cited, ...]:
        return tuple(self._all[bisect_left(self._starts, start) : bisect_left(self._starts, end)])


def of(text: str, layout: Layout, citations: Citations) -> list[Statement]:
    """Every sentence but those of headings, captions, notes and reference lists."""
    found = []
    for number, paragraph in enumerate(layout.paragraphs):
        offset = paragraph.start
        if not paragraph.is_prose or any(c.listed for c in citations.within(offset, paragraph.end)):
            continue
        # A heading that presents a work may give its authors on the line below.
        section = layout.sections[paragraph.section]
        if any(c.end > offset for c in citations.within(section.start, section.heading_end)):
            continue
        spans = [(offset + a, offset + b) for a, b in sentences.spans(text[offset : paragraph.end])]
        found += [
            Statement(
                start,
                end,
                normalize.one_line(text[start:end]),
                number,
                paragraph.section,
                place,
                place == len(spans) - 1,
                paragraph.is_quotation,
                citations.within(start, end),
            )
            for place, (start, end) in enumerate(spans)
        ]
    return found
