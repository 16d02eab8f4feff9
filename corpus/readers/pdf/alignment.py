"""Find one stretch of a PDF in both its forms: the stored text, and the letters on its pages.

The two hold the same letters in long runs, but the stored text drops running heads, reorders
columns and moves footnotes. So a stretch is matched run by run, and where its words stand in
several places, the one whose surroundings agree furthest is taken.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from corpus.anchors import Span, common_start, positions
from cruxcore.text.normalize import fold_character

_SEED = 4
# Fewer agreeing letters than this are chance. It errs towards leaving a few words unmarked.
_CONVINCING = 12
_CONTEXT = 600


@cache
def _letters_in(character: str) -> str:
    return fold_character(character).replace(" ", "")


class Letters:
    """The letters and digits of some pages, each with its page and its offset there."""

    def __init__(self, pages: Iterable[tuple[int, str]]) -> None:
        letters: list[str] = []
        self.places: list[tuple[int, int]] = []
        for page, text in pages:
            folded = list(map(_letters_in, text))
            letters += folded
            self.places += [(page, offset) for offset, own in enumerate(folded) for _ in own]
        self.text = "".join(letters)

    def index(self, page: int, offset: int = 0) -> int:
        """Of the first letter at or after this place."""
        return bisect_left(self.places, (page, offset))

    def is_word_edge(self, index: int) -> bool:
        if not 0 < index < len(self.text):
            return True
        (page, offset), following = self.places[index - 1], self.places[index]
        return following > (page, offset + 1)


def pages_near(starts: Sequence[int], start: int, end: int) -> range:
    """The pages, from 0, that a span of the stored text may be printed on.

    A footnote or a caption is stored after the paragraph that it interrupted.
    """
    first, last = (bisect_right(starts, offset) - 1 for offset in (start, end - 1))
    return range(max(first - 2, 0), min(last + 2, len(starts)))


def stored(text: str, starts: Sequence[int], pages: range) -> Letters:
    ends = [*starts[1:], len(text)]
    return Letters((page, text[starts[page] : ends[page]]) for page in pages)


def runs(source: Letters, start: int, end: int, other: Letters) -> Iterator[Span]:
    """Where these letters of `source` stand in `other`."""
    at = start
    while at < end:
        fitting = (_run(source.text[at:end], other, found) for found in _places(source, at, other))
        if run := next(filter(None, fitting), None):
            yield run
        at += run[1] - run[0] if run else 1


def _run(wanted: str, other: Letters, start: int) -> Span | None:
    end = start + common_start(wanted, other.text[start : start + len(wanted)])
    if end - start < len(wanted):
        # Beyond a break, part of a word may agree by chance.
        end = next((at for at in range(end, start, -1) if other.is_word_edge(at)), start)
    return (start, end) if end > start else None


def _places(source: Letters, at: int, other: Letters) -> list[int]:
    """Where this letter may stand in `other`, likeliest first."""
    ours, theirs = source.text, other.text
    before, after = ours[max(at - _CONTEXT, 0) : at][::-1], ours[at : at + _CONTEXT]
    # The second seed finds a run that ends within a few letters.
    back = min(at, _CONVINCING)
    candidates = {*positions(theirs, after[:_SEED])}
    candidates |= {found + back for found in positions(theirs, ours[at - back : at + 1])}
    page = source.places[at][0]
    expected = other.index(page) + at - source.index(page)

    def fit(found: int) -> tuple[int, int]:
        behind = common_start(before, theirs[max(found - _CONTEXT, 0) : found][::-1])
        ahead = common_start(after, theirs[found : found + _CONTEXT])
        return behind + ahead, -abs(found - expected)

    fits = {found: fit(found) for found in candidates}
    enough = min(_CONVINCING, len(ours), len(theirs))
    return sorted((found for found in fits if fits[found][0] >= enough), key=fits.__getitem__)[::-1]
