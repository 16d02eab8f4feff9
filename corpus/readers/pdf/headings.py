"""Mark the lines that are headings: by the outline, or else by their type and numbering."""

import re
from collections import Counter

from corpus.readers.pdf.layout import Bookmark, Line
from cruxcore.text.normalize import letters

_NUMBERING = re.compile(r"(?:Appendix )?((?:\d{1,2}|[A-Z]|[IVX]{2,4})(?:\.\d{1,2})*)[.:]? +")
_CUSTOMARY = re.compile(
    r"(?:[\dIVX]{1,4}\.? )?(?:abstract|references(?: and notes)?|bibliography|works cited"
    r"|literature cited|acknowledge?ments?|appendix(?: \w)?|appendices)",
    re.IGNORECASE,
)
_WORD = re.compile(r"[^\W\d]{3}")


def mark(pages: list[list[Line]], outline: list[Bookmark], body: float) -> None:
    found = _mark_outline(pages, outline)
    # An outline often leaves out the reference list, and some match nothing on the page.
    by_type = found < max(2, len(outline) / 2)
    margins = Counter(round(line.left) for lines in pages for line in lines if line.same_size(body))
    usual = max(1, margins.total() / 20)
    for lines in pages:
        for index, line in enumerate(lines):
            if line.level or not line.upright or len(line.text) > 90:
                continue
            above = lines[index - 1] if index else None
            apart = above is None or not 0 <= above.y - line.y < 1.45 * line.size
            if _CUSTOMARY.fullmatch(line.text) and not line.text.islower():
                line.level = int(apart or line.bold or line.size > 1.1 * body)
            elif above and above.level and not apart and (line.bold or line.size > 1.1 * body):
                if line.bold == above.bold and line.same_size(above.size):
                    line.level = above.level
            elif apart and (by_type or (line.bold and line.size > 1.12 * body)):
                line.level = _level_by_type(line, body, margins[round(line.left)] > usual)
    _unmark_front_matter(pages[0])


def _unmark_front_matter(lines: list[Line]) -> None:
    """Above the abstract, large or bold type is the title or an author's name."""
    abstract = next((line for line in lines if letters(line.text[:12]) == "abstract"), None)
    for line in lines[: lines.index(abstract)] if abstract else ():
        if abstract and line.y > abstract.y:
            line.level = 0


def _level_by_type(line: Line, body: float, at_margin: bool) -> int:
    if line.size < 0.78 * body or not _WORD.search(line.text) or line.text[-1] in ".,;:":
        return 0
    large = line.size > 1.12 * body
    if numbering := _NUMBERING.match(line.text):
        words = line.text[numbering.end() :]
        strong = large or (line.bold and line.size > 0.94 * body)
        if words[0].isupper() and (strong or (words.isupper() and numbering[1] != "A")):
            return numbering[1].count(".") + 1
    if at_margin and line.text[0].isupper() and line.size < 1.6 * body:
        return 1 if large else 2 if line.bold and line.same_size(body) else 0
    return 0


def _mark_outline(pages: list[list[Line]], outline: list[Bookmark]) -> int:
    found = 0
    keys: dict[int, list[set[str]]] = {}
    for title, page, level in outline:
        if not 0 <= page < len(pages):
            continue
        lines, wanted = pages[page], _keys(title)
        if page not in keys:
            keys[page] = [_keys(line.text) if _could_begin(line) else set() for line in lines]
        matches = [
            match
            for index, starts in enumerate(keys[page])
            for start in starts
            for whole in wanted
            if whole.startswith(start)
            and (match := _spelling(lines[index : index + 3], start, whole))
        ]
        # The same words may also label a figure or a table's column.
        if matches:
            found += 1
            for line in max(matches, key=lambda match: _prominence(match[0])):
                line.level = level
    return found


def _could_begin(line: Line) -> bool:
    return line.upright and len(line.text) < 120 and not line.text[0].islower()


def _prominence(line: Line) -> tuple[bool, bool, bool, float]:
    return not line.level, bool(_NUMBERING.match(line.text)), line.bold, line.size


def _keys(text: str) -> set[str]:
    numbering = _NUMBERING.match(text)
    return {letters(text), letters(text[numbering.end() :]) if numbering else ""} - {""}


def _spelling(lines: list[Line], start: str, whole: str) -> list[Line]:
    """As many of the lines as spell the whole title, of which the first gives `start`."""
    for count, line in enumerate(lines, 1):
        start += letters(line.text) if count > 1 else ""
        if start == whole:
            return lines[:count]
    return []
