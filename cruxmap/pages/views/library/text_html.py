"""A stored text as blocks of HTML. It knows nothing of Django.

The characters inside a block's HTML are exactly `text[block.start:block.end]`: whatever is added,
such as a page number, is an empty element that the style sheet fills. That is what lets the
browser work out the offsets of a selection (static/js/selection.js).
"""

import re
from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from html import escape
from itertools import groupby, pairwise
from typing import NamedTuple

_WEB_ADDRESS = re.compile(r"https?://", re.IGNORECASE)


class Cite(NamedTuple):
    """Words that refer to a paper of the library, whose page is at `path`."""

    start: int
    end: int
    path: str
    title: str
    # Where its preview is fetched from.
    preview: str = ""


class Mark(NamedTuple):
    """A tagged passage."""

    start: int
    end: int
    passage: int


class Block(NamedTuple):
    start: int
    end: int
    # A heading's level, from 1. It is 0 for a paragraph.
    level: int
    html: str


class _Span(NamedTuple):
    start: int
    end: int
    role: str
    value: str


def typeset(
    text: str,
    *,
    sections: Iterable[Sequence[int]] = (),
    pages: Sequence[int] = (),
    page_path: Callable[[int], str] | None = None,
    links: Iterable[tuple[int, int, str]] = (),
    cites: Iterable[Cite] = (),
    marks: Iterable[Mark] = (),
    sought: tuple[int, int] | None = None,
) -> list[Block]:
    """Spans may overlap each other and cross blocks. The `sought` one begins at `#here`."""
    spans = [
        *(_Span(c.start, c.end, "cite", _cite_tag(c)) for c in cites),
        *(_Span(s, e, "link", _link_tag(url)) for s, e, url in links if _WEB_ADDRESS.match(url)),
        *(_Span(m.start, m.end, "mark", str(m.passage)) for m in marks),
    ]
    points = [(start, _page_tag(number, page_path)) for number, start in enumerate(pages, 1)]
    if sought:
        spans.append(_Span(*sought, "sought", ""))
        points.append((sought[0], '<span id="here"></span>'))
    setter = _Setter(text, spans, points)
    return [Block(s, e, level, setter.set(s, e)) for s, e, level in _blocks(text, sections)]


class _Setter:
    """Sweeps through the text once, so it must be given the blocks in order."""

    def __init__(self, text: str, spans: list[_Span], points: list[tuple[int, str]]) -> None:
        self._text = text
        self._ahead = deque(sorted(spans))
        self._open: list[_Span] = []
        self._points = deque(sorted(points, key=lambda point: point[0]))
        edges = {edge for span in spans for edge in span[:2]}
        self._cuts = sorted(edges | {offset for offset, _ in points})

    def set(self, start: int, end: int) -> str:
        inside = self._cuts[bisect_left(self._cuts, start + 1) : bisect_left(self._cuts, end)]
        runs = [run for edges in pairwise([start, *inside, end]) for run in self._runs(*edges)]
        parts = []
        for link, linked in groupby(runs, lambda run: run[0]):
            html = "".join(html for _, html in linked)
            parts.append(f"{link}{html}</a>" if link else html)
        return "".join(parts)

    def _runs(self, start: int, end: int) -> Iterator[tuple[str, str]]:
        """A stretch in which no span begins or ends: its link's opening tag, and its HTML."""
        while self._ahead and self._ahead[0].start <= start:
            self._open.append(self._ahead.popleft())
        self._open = [span for span in self._open if span.end > start]
        held = defaultdict(list)
        for span in self._open:
            held[span.role].append(span.value)
        # An HTML parser would fold a raw CR LF into one character.
        html = escape(self._text[start:end]).replace("\r", "&#13;")
        if held["mark"] or held["sought"]:
            look = ' class="sought"' if held["sought"] else ""
            html = f'<mark{look} data-passages="{" ".join(held["mark"])}">{html}</mark>'
        # A page's number may be a link itself, so it stands outside any other.
        while self._points and self._points[0][0] <= start:
            yield "", self._points.popleft()[1]
        yield (held["cite"] or held["link"] or [""])[-1], html


def _blocks(text: str, sections: Iterable[Sequence[int]]) -> Iterator[tuple[int, int, int]]:
    levels: dict[int, int] = {}
    cuts = {0, len(text), *(gap.start() for gap in re.finditer(r"\n\n+", text))}
    for start, end, level in sections:
        levels[start] = level
        cuts |= {start, end}
    for start, end in pairwise(sorted(cuts)):
        stretch = text[start:end]
        if words := stretch.strip():
            first = start + len(stretch) - len(stretch.lstrip())
            yield first, first + len(words), levels.get(start, 0)


# A link that can be dragged would keep a selection from starting inside it.
def _cite_tag(cite: Cite) -> str:
    path, title = escape(cite.path), escape(cite.title)
    preview = f' data-preview="{escape(cite.preview)}"' if cite.preview else ""
    return f'<a class="cite" href="{path}" title="{title}"{preview} draggable="false">'


def _link_tag(url: str) -> str:
    return f'<a href="{escape(url)}" rel="noreferrer" draggable="false">'


def _page_tag(number: int, path: Callable[[int], str] | None) -> str:
    mark = f'class="page" id="page-{number}" data-page="{number}"'
    if not path:
        return f"<span {mark}></span>"
    return f'<a {mark} href="{escape(path(number))}" aria-label="p. {number} as printed"></a>'
