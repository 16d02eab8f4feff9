"""Build a reading's text from marked-up pieces, keeping the offsets of its links and headings."""

import re
from html.parser import HTMLParser

from cruxmap.corpus.readers.decoding import clean
from cruxmap.corpus.readers.reading import Hyperlink, Section

_GAPS = ["", " ", "\n", "\n\n"]
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = {
    "p",
    "div",
    "li",
    "tr",
    "dt",
    "dd",
    "blockquote",
    "pre",
    "figcaption",
    "summary",
    "table",
}
_UNSEEN = {"script", "style", "template"}
# Only these are safe to offer as links: not "javascript:", and not a path on the author's disk.
_LINKABLE = re.compile(r"(?:https?://|doi:|arxiv:)\S", re.IGNORECASE)


class Writer(HTMLParser):
    """Takes text with `write` and HTML with `feed`. White space waits for the next word."""

    def __init__(self) -> None:
        super().__init__()
        self.links: list[Hyperlink] = []
        self.sections: list[Section] = []
        self._pieces: list[str] = []
        self._length = 0
        self._gap = ""
        self._label = ""
        self._hidden = False
        # The open link and heading: each one's address or level, and where its first word is.
        self._open: dict[str, str] = {}
        self._starts: dict[str, int] = {}

    @property
    def text(self) -> str:
        return "".join(self._pieces)

    def write(self, text: str) -> None:
        if self._hidden:
            return
        for piece in re.findall(r"\s+|\S+(?: \S+)*", clean(text)):
            if piece.isspace():
                self.gap("\n" if "\n" in piece else " ")
                continue
            lead = (self._gap if self._length else "") + self._label
            for kind in self._open:
                self._starts.setdefault(kind, self._length + len(lead))
            self._pieces += (lead, piece)
            self._length += len(lead) + len(piece)
            self._gap = self._label = ""

    def gap(self, gap: str = "\n\n") -> None:
        self._gap = max(self._gap, gap, key=_GAPS.index)

    def label(self, label: str) -> None:
        """Put an item's number or a note's mark before the next word, whatever encloses it."""
        self._label = label

    def begin(self, kind: str, value: str) -> None:
        """Open a "link" to an address, or a "heading" of a level."""
        self.finish(kind)
        self._open[kind] = value

    def finish(self, kind: str) -> None:
        value, start = self._open.pop(kind, ""), self._starts.pop(kind, None)
        if start is None:
            return
        if kind == "heading":
            self.sections.append(Section(start, self._length, int(value)))
        elif _LINKABLE.match(value):
            url = re.sub(r"(?i)^doi:", "https://doi.org/", "".join(clean(value).split()))
            url = re.sub(r"(?i)^arxiv:", "https://arxiv.org/abs/", url)
            self.links.append(Hyperlink(start, self._length, url))

    def markup(self, html: str) -> None:
        """Write a fragment of HTML. One that is broken cannot swallow the next."""
        try:
            self.feed(html)
            self.close()
        except AssertionError:  # How the parser refuses a malformed "<![".
            self.write(self.rawdata)
        self.reset()

    def end_block(self) -> None:
        self.finish("link")
        self.finish("heading")
        self._hidden = False
        self.gap()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _UNSEEN:
            self._hidden = True
        elif tag == "a":
            self.begin("link", (dict(attrs).get("href") or "").strip())
        elif tag in _HEADINGS:
            self.gap()
            self.begin("heading", tag[1])
        elif tag in _BLOCKS:
            self.gap()
        elif tag in ("br", "td", "th"):
            self.gap("\n" if tag == "br" else " ")

    def handle_endtag(self, tag: str) -> None:
        if tag in _UNSEEN:
            self._hidden = False
        elif tag == "a":
            self.finish("link")
        elif tag in _HEADINGS or tag in _BLOCKS:
            self.finish("heading")
            self.gap()

    def handle_data(self, data: str) -> None:
        self.write(data)
