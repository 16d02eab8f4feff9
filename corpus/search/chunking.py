"""Cutting a text into paragraph-sized pieces, without its reference list or its scraps."""

import re
from collections.abc import Iterator
from itertools import pairwise

from corpus.readers.reading import Reading
from cruxcore.text import sentences

_PARAGRAPH = re.compile(r"\S[^\n]*+(?:\n[^\n]++)*+")
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W\d_]{2,}")
# In characters. The longest is about what the embedding model reads.
_SHORT, _LONGEST = 200, 1100
_FEWEST_WORDS = 3


def spans(reading: Reading) -> list[tuple[int, int]]:
    """Where each piece starts and ends. A heading or a short paragraph joins what follows it."""
    # It is slow to import, and the indexer needs it only in a child process.
    from corpus.citations.references import lists

    text = reading.text
    # Blanked, which keeps the offsets and ends a paragraph on either side.
    kept = list(text)
    for entry in lists.entries(reading):
        # What looks like a reference in a footnote is often the author's own sentence.
        if not entry.in_note:
            kept[entry.start : entry.end] = "\n" * (entry.end - entry.start)
    pieces: list[tuple[int, int]] = []
    for paragraph in _PARAGRAPH.finditer("".join(kept)):
        for start, end in _parts(text, *paragraph.span()):
            first, last = pieces[-1] if pieces else (start, start)
            is_next = bool(pieces) and not text[last:start].strip()
            if is_next and last - first < _SHORT and end - first <= _LONGEST:
                pieces[-1] = first, end
            else:
                pieces.append((start, end))
    return [(start, end) for start, end in pieces if _is_prose(text[start:end])]


def _parts(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """A long paragraph is cut between sentences, and an endless sentence between words."""
    if end - start > _LONGEST:
        stops = [start + first for first, _ in sentences.spans(text[start:end])]
        for first, following in pairwise([*stops, end]):
            if following - start > _LONGEST and first > start:
                yield start, start + len(text[start:first].rstrip())
                start = first
            while following - start > _LONGEST:
                cut = text.rfind(" ", start + _SHORT, start + _LONGEST) + 1 or start + _LONGEST
                yield start, cut
                start = cut
    yield start, end


def _is_prose(piece: str) -> bool:
    """Not a page number, a formula or the figures of a table."""
    words = _WORD.findall(piece)
    return len(words) >= _FEWEST_WORDS and sum(map(len, words)) >= len(piece) / 3
