"""A reference list in APA's seventh edition: its order, its year letters, and how it is printed.

apa_reference.py words each reference.
"""

import html
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from string import ascii_lowercase

from anyascii import anyascii

from papers.bibliography import apa_reference, markdown, writing
from papers.bibliography.apa_reference import Italic, Reference
from papers.bibliography.entry import Entry
from papers.catalogues import markup
from papers.names import credited, family_name

_PAGE = """<!doctype html>
<meta charset="utf-8">
<title>References</title>
<style>
body { max-width: 42em; margin: 2em auto; padding: 0 1em; font-family: serif; line-height: 1.6; }
p, .csl-entry { margin: 0 0 0.8em 0.5in; text-indent: -0.5in; }
.csl-left-margin, .csl-right-inline { display: inline; }
</style>
<h1>References</h1>
"""
_ARTICLE = re.compile(r"(?i)\A(?:an?|the) ")
# Who a work is filed under: for each author, the family name and the initials.
_Heading = tuple[tuple[str, str], ...]


def write(entries: Iterable[Entry]) -> Iterator[str]:
    """Plain text, which has no italics."""
    for _, reference in references(entries):
        yield "".join(reference) + "\n\n"


def write_html(entries: Iterable[Entry]) -> Iterator[str]:
    """A page from which a word processor takes the italics and the hanging indents."""
    return page(
        f"<p>{''.join(map(_html, reference))}</p>\n" for _, reference in references(entries)
    )


def page(body: Iterable[str]) -> Iterator[str]:
    yield _PAGE
    yield from body


def as_markdown(reference: Reference) -> str:
    pieces = [
        f"*{markdown.inline(run)}*" if isinstance(run, Italic) else markdown.inline(run)
        for run in reference
    ]
    if not isinstance(reference[0], Italic):
        pieces[0] = markdown.text(reference[0]) + " " * reference[0].endswith(" ")
    return "".join(pieces)


def references(entries: Iterable[Entry]) -> Iterator[tuple[str, Reference]]:
    """Each key with its reference, in the list's order."""
    filed = sorted(((_heading(entry), entry) for entry in entries), key=_place)
    works = Counter((heading, entry.record.year) for heading, entry in filed)
    seen: Counter[tuple[_Heading, int | None]] = Counter()
    for heading, entry in filed:
        group = heading, entry.record.year
        seen[group] += 1
        letter = _letters(seen[group]) if works[group] > 1 else ""
        yield entry.key, apa_reference.of(entry.record, letter)


def _html(run: str) -> str:
    return f"<i>{html.escape(run)}</i>" if isinstance(run, Italic) else html.escape(run)


def _heading(entry: Entry) -> _Heading:
    names = tuple(
        (
            _filed(_ARTICLE.sub("", name["literal"]) if name.get("literal") else family_name(name)),
            _filed(apa_reference.initials(name) + name.get("suffix", "")),
        )
        for name in credited(entry.record.csl)
    )
    return names or ((_title(entry), ""),)


def _place(filed: tuple[_Heading, Entry]) -> tuple[_Heading, tuple[int, ...], str, str]:
    heading, entry = filed
    return heading, apa_reference.shown_date(entry.record.csl), _title(entry), entry.key


def _title(entry: Entry) -> str:
    return _filed(_ARTICLE.sub("", markup.plain(writing.text(entry.record.csl, "title"))))


def _filed(text: str) -> str:
    """Letter by letter, without regard to accents, spaces or punctuation."""
    return re.sub(r"[^a-z0-9]", "", anyascii(text).lower())


def _letters(number: int) -> str:
    """a to z, then aa."""
    before, last = divmod(number - 1, len(ascii_lowercase))
    return (_letters(before) if before else "") + ascii_lowercase[last]
