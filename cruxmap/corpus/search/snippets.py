"""The few lines of a text that show why it was found."""

from dataclasses import dataclass
from html import escape

from django.utils.safestring import SafeString, mark_safe

from cruxmap.corpus.search import terms

_LENGTH, _LEAD = 280, 70


@dataclass(frozen=True)
class Snippet:
    text: str
    # Where the query's words stand in `text`.
    marks: tuple[tuple[int, int], ...]
    # Where the first of them stands in the whole text.
    offset: int

    @property
    def html(self) -> SafeString:
        pieces, done = [], 0
        for start, end in self.marks:
            marked = f"<mark>{escape(self.text[start:end])}</mark>"
            pieces += [escape(self.text[done:start]), marked]
            done = end
        return mark_safe("".join([*pieces, escape(self.text[done:])]))


def whole(text: str, query: terms.Query) -> Snippet:
    return _cut(text, _places(text, query), 0, len(text))


def best(text: str, query: terms.Query) -> Snippet:
    """Around the place where most of the query's words meet."""
    places = _places(text, query)

    def variety(start: int) -> int:
        return len({part for at, _, part in places if start <= at < start + _LENGTH - _LEAD})

    centre = max((start for start, _, _ in places), key=variety, default=0)
    lead = max(0, min(centre - _LEAD, len(text) - _LENGTH))
    start = lead and (text.find(" ", lead, centre) + 1 or lead)
    end = min(len(text), start + _LENGTH)
    if end < len(text):
        end = max(text.rfind(" ", end - _LEAD, end), 0) or end
    return _cut(text, places, start, end)


def _places(text: str, query: terms.Query) -> list[tuple[int, int, terms.Phrase]]:
    parts = query.parts
    wanted = {term for part in parts for term in part}
    words = list(terms.placed(text, wanted))
    said = tuple(term for _, term, _, _ in words)
    return [
        (start, last[3], part)
        for n, (place, term, start, _) in enumerate(words)
        for part in parts
        if part[0] == term and said[n : n + len(part)] == part
        # With no other word between.
        if (last := words[n + len(part) - 1])[0] == place + len(part) - 1
    ]


def _cut(text: str, places: list[tuple[int, int, terms.Phrase]], start: int, end: int) -> Snippet:
    before, after = "…" if start else "", "…" if end < len(text) else ""
    spans: list[tuple[int, int]] = []
    for first, last, _ in places:
        if start <= first < end:
            if spans and first <= spans[-1][1] + 1:
                first, earlier = spans.pop()
                last = max(last, earlier)
            spans.append((first, min(last, end)))
    shift = len(before) - start
    return Snippet(
        before + text[start:end].replace("\n", " ") + after,
        tuple((first + shift, last + shift) for first, last in spans),
        spans[0][0] if spans else start,
    )
