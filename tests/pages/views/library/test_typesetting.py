from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cruxmap.pages.views.library.text_html import Cite, Mark, typeset


class Parsed(HTMLParser):
    """Each character of some HTML, with the passages that mark it."""

    def __init__(self, html):
        super().__init__()
        self.characters, self.open = [], []
        self.feed(html)
        self.close()
        assert not self.open

    def handle_starttag(self, tag, attributes):
        assert tag in ("a", "mark", "span")
        assert tag not in dict(self.open)
        self.open.append((tag, dict(attributes)))

    def handle_endtag(self, tag):
        assert self.open.pop()[0] == tag

    def handle_data(self, data):
        passages = dict(self.open).get("mark", {}).get("data-passages", "")
        self.characters += [(c, set(map(int, passages.split()))) for c in data]


@pytest.mark.parametrize(
    ("text", "given_spans", "html"),
    [
        ("", {}, []),
        ("a\nb\n\n\n c ", {}, ["a\nb", "c"]),
        ("<b>&\r\nx", {}, ["&lt;b&gt;&amp;&#13;\nx"]),
        ("ab", {"links": [(0, 2, "javascript:alert(1)")]}, ["ab"]),
        ("ab", {"links": [(0, 2, "//example.org")]}, ["ab"]),
        (
            "ab",
            {"links": [(0, 1, 'https://example.org/"x')]},
            ['<a href="https://example.org/&quot;x" rel="noreferrer" draggable="false">a</a>b'],
        ),
        (
            "ab",
            {"links": [(0, 2, "https://example.org")], "cites": [Cite(0, 2, "/p/", "<T>")]},
            ['<a class="cite" href="/p/" title="&lt;T&gt;" draggable="false">ab</a>'],
        ),
        (
            "a\n\nb",
            {"pages": [2]},
            ["a", '<span class="page" id="page-1" data-page="1"></span>b'],
        ),
        (
            "ab",
            {"sought": (1, 2)},
            ['a<span id="here"></span><mark class="sought" data-passages="">b</mark>'],
        ),
    ],
)
def test_html(text, given_spans, html):
    assert [block.html for block in typeset(text, **given_spans)] == html


def test_a_heading_is_a_block_of_its_own():
    blocks = typeset("Aims\n\nWhy. Because", sections=[(0, 4, 1), (6, 10, 2)])
    assert [(b.level, b.html) for b in blocks] == [(1, "Aims"), (2, "Why."), (0, "Because")]


_SPANS = st.lists(st.tuples(st.integers(0, 45), st.integers(0, 45)).map(sorted), max_size=5)


@given(st.text('ab \n<&"😀', max_size=40), _SPANS, _SPANS, st.lists(st.integers(0, 45)))
def test_blocks_hold_exactly_their_characters_and_marks(text, marked, linked, pages):
    marks = [Mark(start, end, n) for n, (start, end) in enumerate(marked)]
    links = [(start, end, f"https://example.org/{start}") for start, end in linked]
    blocks = typeset(text, marks=marks, links=links, pages=sorted(pages))
    for block in blocks:
        assert Parsed(block.html).characters == [
            (text[at], {m.passage for m in marks if m.start <= at < m.end})
            for at in range(block.start, block.end)
        ]
    assert "".join("".join(text[b.start : b.end] for b in blocks).split()) == "".join(text.split())
