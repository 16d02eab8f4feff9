"""A citation's words within their paragraph."""

from typing import NamedTuple

_REACH = 400


class Surroundings(NamedTuple):
    before: str
    words: str
    after: str


def around(text: str, start: int, end: int) -> Surroundings:
    """A long paragraph is cut between words, with an ellipsis."""
    before = text[max(start - _REACH, 0) : start].rpartition("\n\n")[2]
    after = text[end : end + _REACH].partition("\n\n")[0]
    if len(before) == _REACH:
        before = "… " + before.partition(" ")[2]
    if len(after) == _REACH:
        after = after.rpartition(" ")[0] + " …"
    return Surroundings(before, text[start:end], after)
