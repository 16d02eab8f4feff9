"""Find what is printed around the text: running heads, page numbers and arXiv's stamp."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from corpus.readers.pdf.layout import Line, Page

_STAMP = re.compile(r"arXiv:\S+\s+(?:\[[\w.-]+\]\s+)?\d{1,2} [A-Z][a-z]{2} \d{4}")
_PAGE_NUMBER = re.compile(r"[-–— ]*(?:[Pp]age )?(?:\d{1,5}|[ivx]{1,5})(?: ?(?:of|/) ?\d+)?[-–— ]*")
_NUMBER = re.compile(r"(?<!\d)\d{1,5}(?!\d)")
_SENTENCE = re.compile(r"(?<! al)[.?!]$")


def is_stamp(line: Line, page: Page) -> bool:
    """A reference may have the stamp's very words, but it is not set in the margin."""
    return bool(_STAMP.fullmatch(line.text)) and (not line.upright or page.in_margin(line, 0.06))


def find(pages: list[Page], body: float) -> set[Line]:
    """Errs towards keeping: a stray running head costs less than a lost sentence."""
    found = {line for page in pages[:1] for line in page.lines if is_stamp(line, page)}
    repeats: defaultdict[tuple[str, int, int], list[Line]] = defaultdict(list)
    for page in pages:
        for line in _outermost(page):
            if _PAGE_NUMBER.fullmatch(line.text):
                found.add(line)
            elif line.size < 1.15 * body and not (
                line.size >= body and _SENTENCE.search(line.text)
            ):
                height = round(line.y / 4)
                repeats[line.text, 0, height].append(line)
                for number in _NUMBER.finditer(line.text):
                    rest = f"{line.text[: number.start()]}#{line.text[number.end() :]}"
                    repeats[rest, int(number[0]) - line.page, height].append(line)
    needed = 2 if len(pages) <= 5 else 3
    for lines in repeats.values():
        if len({line.page for line in lines}) >= needed:
            found.update(lines)
    return found


def _outermost(page: Page) -> Iterator[Line]:
    """The lines at the head and the foot that white space sets apart from the rest."""
    rows = sorted((line for line in page.lines if line.upright), key=lambda line: line.y)
    for inwards in (rows, rows[::-1]):
        for count, (line, inner) in enumerate(pairwise(inwards[:5]), 1):
            if not page.in_margin(line, 0.17):
                break
            if abs(inner.y - line.y) > 1.6 * line.size:
                yield from inwards[:count]
                if not page.in_margin(inner, 0.08):
                    break
    if len(rows) == 1 and page.in_margin(rows[0], 0.08):
        yield rows[0]
