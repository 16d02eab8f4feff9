"""The few lines of a text that show why it was found."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from django.utils.safestring import SafeString, mark_safe

from corpus.search import terms

_LENGTH, _LEAD = 280, 70


@dataclass(frozen=True)
class Snippet:
    text: str
    # Where the query's words stand in `text`.
    marks: tuple[tuple[int, int], ...]
    # Where to open the whole text: at a quoted phrase, the first mark, or else the snippet.
    place: tuple[int, int]

    @property
    def html(self) -> SafeString:
        pieces, done = [], 0
        for start, end in self.marks:
            marked = f"<mark>{escape(self.text[start:end])}</mark>"
            pieces += [escape(self.text[done:start]), marked]
            done = end
        return mark_safe("".join([*pieces, escape(self.text[done:])]))


def whole(text: str, query: terms.Query) -> Snippet:
    return _cut(text, terms.places(text, query), query.phrases, 0, len(text))


def best(text: str, query: terms.Query) -> Snippet:
    """Around the place where most of the query's words meet."""
    places = terms.places(text, query)

    def variety(start: int) -> int:
        return len({part for at, _, part in places if start <= at < start + _LENGTH - _LEAD})

    centre = max((start for start, _, _ in places), key=variety, default=0)
    lead = max(0, min(centre - _LEAD, len(text) - _LENGTH))
    start = lead and (text.find(" ", lead, centre) + 1 or lead)
    end = min(len(text), start + _LENGTH)
    if end < len(text):
        end = max(text.rfind(" ", end - _LEAD, end), 0) or end
    return _cut(text, places, query.phrases, start, end)


def _cut(
    text: str,
    places: list[tuple[int, int, terms.Phrase]],
    quoted: Sequence[terms.Phrase],
    start: int,
    end: int,
) -> Snippet:
    before, after = "…" if start else "", "…" if end < len(text) else ""
    spans: list[tuple[int, int]] = []
    for first, last, _ in places:
        if start <= first < end:
            if spans and first <= spans[-1][1] + 1:
                first, earlier = spans.pop()
                last = max(last, earlier)
            spans.append((first, min(last, end)))
    phrases = [(a, b) for a, b, part in places if start <= a < end and part in quoted]
    shift = len(before) - start
    return Snippet(
        before + text[start:end].replace("\n", " ") + after,
        tuple((first + shift, last + shift) for first, last in spans),
        next(iter(phrases or spans), (start, end)),
    )
