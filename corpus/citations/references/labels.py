"""What stands before an entry of a list: a bullet, and a label such as "[3]", "3." or "[^a]:"."""

import re
from typing import NamedTuple

_OPENING = re.compile(
    r"""\s{0,20} (?P<bullet> [-*+–—]\s{1,8}(?![-–—.,]) | [•◦▪‣·●○■↑^]\s{0,8} )?
    (?: \[ (?P<note>\^[^\]\s]{1,60}) \]:
      | \[ (?P<key> \d{1,4} | [^\W\d][^\]\n]{0,30}?\d\d[a-z]? | [A-Z][A-Za-z+]{1,7} ) \][.:]?
      | \( (?P<round>\d{1,3}) \)
      | (?P<number>\d{1,3}) (?: [.)](?=\s|[A-Z]) | (?=\s[A-Z][\w'’-]{0,30}[,.]\s) )
    )? \s{0,20}""",
    re.VERBOSE,
)

# It has a label's shape, but stands within a reference and has only wrapped to a line's start.
MEDIUM = re.compile(r"(?i)\[(?:preprint|internet|online|cited |accessed )")


class Opening(NamedTuple):
    label: str
    bulleted: bool
    # Where the reference's own words begin.
    end: int


def opening(text: str, start: int = 0) -> Opening:
    match = _OPENING.match(text, start)
    assert match, "every part of the pattern is optional"
    if match.end() == start or MEDIUM.match(text, start):
        return Opening("", False, start)
    label = match["note"] or match["key"] or match["round"] or match["number"] or ""
    return Opening(label, bool(match["bullet"]), match.end())
