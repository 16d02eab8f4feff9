"""Comparing English words: their stems, and which are too usual to count.

This is the only stemmer. The search index stores its stems, so a change to them calls for
`cruxmap reindex`.
"""

import re
from functools import lru_cache

from Stemmer import Stemmer

_BRITISH = re.compile(r"(?<=\w{3}[iy])s(?=(?:e[ds]?|ing|ations?)$)")
_STOP_WORD = re.compile(
    "an?|the|of|to|in|on|at|by|for|from|with|as|and|n?or|but|that|this|these|those|its?|s|they"
    "|their|them|is|are|was|were|be|been|being|do|does|did|has|have|had|can|could|will|would"
    "|than|so|which|what|there"
)


def is_stop_word(word: str) -> bool:
    """Whether a folded word is too usual to tell texts apart."""
    return bool(_STOP_WORD.fullmatch(word))


@lru_cache(maxsize=150_000)
def stem(word: str) -> str:
    """The stem of a folded word, the same for "generalise" and "generalized"."""
    # A stemmer holds state, so threads cannot share one.
    return str(Stemmer("english").stemWord(_BRITISH.sub("z", word)))


def stem_prefix(word: str) -> str:
    """What to look for in unstemmed text: "stud" for "study", whose stem is "studi"."""
    shared = stem(word)
    while not word.startswith(shared):
        shared = shared[:-1]
    # "dying" shares one letter with "die", and that would match far too much.
    return shared if len(shared) >= 3 else word
