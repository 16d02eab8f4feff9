"""Breaking text into lines without knowing the reader's fonts.

Widths are estimates for a broad serif, and err on the wide side: a line that ends early does less
harm than one that leaves its card.
"""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache

_EMS = {
    **dict.fromkeys(" .,:;'‘’|", 0.27),
    **dict.fromkeys("ijl!-()[]/", 0.33),
    **dict.fromkeys('ftI"', 0.39),
    **dict.fromkeys("crsz", 0.48),
    **dict.fromkeys("aegovxy", 0.56),
    **dict.fromkeys("mw%@&", 0.92),
    **dict.fromkeys("MW—…", 1.04),
}


def width(text: str, size: float) -> float:
    return size * sum(map(_ems, text))


def wrap(text: str, size: float, measure: float) -> list[str]:
    """The whole text, in lines no wider than `measure`."""
    lines, used = [""], 0.0
    for piece in _pieces(text, size, measure):
        if lines[-1] and used + width(piece.rstrip(), size) > measure:
            lines.append("")
            used = 0
        lines[-1] += piece
        used += width(piece, size)
    return [line.strip() for line in lines if line.strip()]


def _pieces(text: str, size: float, measure: float) -> Iterator[str]:
    """The runs that stay together: words, or letters where a word is too long or is CJK."""
    for word in text.split():
        if width(word, size) <= measure and not any(map(_is_wide, word)):
            yield word + " "
            continue
        piece = word[0]
        for letter in word[1:]:
            clings = _ems(letter) == 0 or letter in "、。，．！？）」』"
            if clings and width(piece + letter, size) <= measure:
                piece += letter
            else:
                yield piece
                piece = letter
        yield piece + " "


def _is_wide(letter: str) -> bool:
    return unicodedata.east_asian_width(letter) in "WF"


@lru_cache(maxsize=4096)
def _ems(letter: str) -> float:
    if letter in _EMS:
        return _EMS[letter]
    category = unicodedata.category(letter)
    if category in ("Mn", "Me", "Cf"):
        return 0
    if category == "So":
        return 1.3
    if _is_wide(letter):
        return 1.02
    if letter.isascii():
        return 0.73 if letter.isupper() else 0.62
    return 0.82 if letter.isupper() else 0.68
