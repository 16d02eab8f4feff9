"""Many writers make a heading by setting a short paragraph in bold."""

import re
from bisect import bisect_right

from corpus.readers import bylines
from corpus.readers.reading import Section

_LONGEST = 100
_MOST_WORDS = 15
# A caption, a table's row, an address, or more than one sentence.
_NOT_HEADING = re.compile(r"\A(?:Fig(?:ure|\.)?|Table) ?\d| \| |://|[a-z]{3}[.!] +[A-Z]|[,;]\Z")
_REFERENCES = re.compile(r"(?i)references|bibliography|works cited|sources|further reading")
_PARAGRAPH_END = re.compile(r"[:.?]?\n\n")


def among(text: str, marked: list[Section], bold: list[tuple[int, int]]) -> tuple[Section, ...]:
    """The marked headings and the bold ones, each a level below the marked one above it."""
    starts = [section.start for section in marked]
    found = []
    references_under = None
    for start, end in _joined(text, bold):
        closing = _PARAGRAPH_END.match(text, end)
        if not closing or (start and text[start - 2 : start] != "\n\n"):
            continue
        above = marked[at - 1] if (at := bisect_right(starts, start)) else Section(0, 0, 1)
        if above.end <= start and _is_heading(text[start:end]):
            # Within a list of references they divide it, and must not end it.
            level = above.level + 1 + (above == references_under)
            found.append(Section(start, closing.end() - 2, min(level, 6)))
            if _REFERENCES.fullmatch(text[start:end].rstrip(":")):
                references_under = above
    return tuple(sorted(marked + found))


def _joined(text: str, spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Word processors cut one bold phrase into many runs."""
    joined: list[tuple[int, int]] = []
    for start, end in spans:
        goes_on = joined and text[joined[-1][1] : start] in ("", " ", "\n")
        joined.append((joined.pop()[0] if goes_on else start, end))
    return joined


def _is_heading(words: str) -> bool:
    return bool(
        len(words) <= _LONGEST
        and len(words.split()) <= _MOST_WORDS
        and "\n\n" not in words
        and re.search(r"[^\W\d]{2}", words)
        and not _NOT_HEADING.search(words)
        and not bylines.authors(words)
        and not bylines.date(words)
    )
