"""Telling a PDF's prose from what is left of its tables and figures, to set those small.

It errs towards prose: a short line counts only beside another, and never if it ends a sentence.
"""

import re
from itertools import groupby

from cruxmap.pages.views.library.text_html import Block

_SHORT, _SCRAP = 90, 30
_ENDS_SENTENCE = re.compile(r"[^\W\d]{2}[)\]”’]?[.?!:][)\]”’]?$")
_WORD = re.compile(r"[^\W\d]{2}")


def looks(text: str, blocks: list[Block]) -> dict[int, str]:
    """The class for each such block, by its start."""

    def is_fragment(block: Block) -> bool:
        words = text[block.start : block.end]
        if block.level or _ENDS_SENTENCE.search(words[-8:]):
            return False
        return len(words) < _SHORT or _is_figures(words)

    found: dict[int, str] = {}
    for fragments, neighbours in groupby(blocks, is_fragment):
        run = list(neighbours)
        if fragments and (len(run) > 1 or _is_figures(text[run[0].start : run[0].end])):
            found |= {b.start: "scrap" if b.end - b.start < _SCRAP else "row-of-table" for b in run}
    return found


def _is_figures(words: str) -> bool:
    tokens = words.split()
    return sum(bool(_WORD.search(token)) for token in tokens) < len(tokens) / 2
