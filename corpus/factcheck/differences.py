"""Where a paper gives a number or a name differently from a sentence about it.

A detail is pointed out only when the paper has another of its sort in a passage on the same
matter. What the paper does not mention at all is passed over, so the rules err towards silence.
"""

import re
from typing import NamedTuple

from corpus.factcheck import details
from corpus.factcheck.closeness import Close, Index, stems_of
from corpus.factcheck.details import Detail
from cruxcore.text import normalize

_CONSIDERED = 40
# How far down the closest passages a difference may be, and how many stems that passage must
# share with the sentence besides the detail's own.
_STRICT, _LENIENT = (5, 3), (12, 2)
# A name of letters and digits, such as a benchmark's.
_CODE = re.compile(r"\b[A-Z]{2,}\d\w*")


class Difference(NamedTuple):
    # Spans of the sentence, and of the paper's text.
    written: tuple[int, int]
    given: tuple[int, int]
    passage: Close


def find(sentence: str, paper: Index) -> list[Difference]:
    stated = details.of(sentence)
    found = (_difference(sentence, detail, stated, paper) for detail in stated)
    return [difference for difference in found if difference]


def _difference(
    sentence: str, detail: Detail, stated: list[Detail], paper: Index
) -> Difference | None:
    if detail.sort == details.NAME:
        if detail.name.removesuffix("s") in paper.letters:
            return None
    elif detail.name and len({other.name for other in stated if other.sort == detail.sort}) > 1:
        # A sentence that runs through several versions is about the family, not about this paper.
        return None
    rest = f"{sentence[: detail.start]} {sentence[detail.end :]}"
    # It takes less to doubt a detail that the paper has nowhere.
    is_known = any(o.is_like(detail) and o.agrees_with(detail) for o in paper.all_details)
    nearest, same_matter = _STRICT if is_known or detail.sort == details.YEAR else _LENIENT
    difference = None
    for rank, close in enumerate(paper.closest(rest, _CONSIDERED)):
        passage = paper.text[close.start : close.end]
        given = details.of(passage)
        alike = [other for other in given if other.is_like(detail)]
        rivals = [other for other in alike if not any(map(other.agrees_with, stated))]
        if any(map(detail.agrees_with, alike)):
            # A passage that names two versions does not say which of them is meant here.
            if not detail.name or not (rivals or difference):
                return None
            continue
        if detail.sort == details.NAME:
            place = _place(sentence, detail)
            rivals = [other for other in rivals if _place(passage, other) == place]
        elif not detail.name and not _codes(rest) <= _codes(passage):
            # An amount is compared only with one that was measured on the same thing.
            continue
        shared = stems_of(rest) & stems_of(passage) - {detail.sort}
        if rivals and not difference and rank < nearest and len(shared) >= same_matter:
            around = _around(sentence, detail)
            rival = max(rivals, key=lambda other: len(around & _around(passage, other)))
            span = (close.start + rival.start, close.start + rival.end)
            difference = Difference((detail.start, detail.end), span, close)
    return difference


def _codes(sentence: str) -> set[str]:
    return set(_CODE.findall(sentence))


def _place(sentence: str, detail: Detail) -> list[str]:
    """Any two names are of one sort, so they are compared only after the same words."""
    return normalize.words(sentence[: detail.start])[-2:]


def _around(sentence: str, detail: Detail) -> set[str]:
    before, after = sentence[: detail.start].split(), sentence[detail.end :].split()
    return stems_of(" ".join([*before[-5:], *after[:5]]))
