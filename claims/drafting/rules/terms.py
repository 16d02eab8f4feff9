"""The words that carry a sentence's subject, and how near they come to the debate's."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from cruxcore.text import english, normalize

_COMMON = re.compile(
    r"about|actually|after|again|all|almost|already|also|always|among|another|any(?:thing)?|aren"
    r"|back|because|becomes?|before|between|both|cannot|come|did|didn|doesn|doing|don|down|each"
    r"|either|enough|even|ever|every|few|first|gets?|gives?|goes|going|her|here|him|his|how|however"
    r"|indeed|instead|into|isn|itself|just|least|less|let|like|lot|made|makes?|many|may|might|more"
    r"|most|much|must|never|not|nothing|now|off|often|once|ones?|only|others?|our|out|over|own"
    r"|quite|rather|really|same|says?|second|see|seems?|several|shall|she|should|simply|since|some"
    r"|something|sometimes|still|such|takes?|then|therefore|things?|though|three|through|thus|too"
    r"|two|under|upon|very|want|wasn|ways?|well|when|where|whether|while|who|whose|why|within"
    r"|without|won|yes|yet|you|your"
)
_AMPERSAND = re.compile(r"(?<=\w)&(?=\w)")
_SHORT_PARTS = re.compile(r"(?<=\b[^\W\d])-(?=[^\W\d])")
_MAIN_TERMS = 12


@lru_cache(maxsize=50_000)
def _term(word: str) -> str:
    if len(word) < 3 or word.isdigit() or english.is_stop_word(word) or _COMMON.fullmatch(word):
        return ""
    return english.stem(word)


def in_order(text: str) -> list[str]:
    # "R&D" and "p-value" are one term each, though their parts are too short to count.
    text = _SHORT_PARTS.sub("", _AMPERSAND.sub("and", text))
    return [term for word in normalize.words(text) if (term := _term(word))]


def of(text: str) -> frozenset[str]:
    return frozenset(in_order(text))


def with_initials(text: str) -> frozenset[str]:
    """Also "gdp" for "gross domestic product", since a question spells out what an essay cuts."""
    words = normalize.words(text)
    runs = (words[at : at + size] for size in (3, 4) for at in range(len(words) - size + 1))
    initials = ("".join(word[0] for word in run) for run in runs if all(map(_term, run)))
    return of(text) | of(" ".join(f"{letters} {letters}s" for letters in initials))


def overlap(one: frozenset[str], other: frozenset[str]) -> float:
    """From 0, for no term in common, to 1 for the same terms."""
    return len(one & other) / math.sqrt(len(one) * len(other)) if one and other else 0.0


class Subject:
    """What the draft is about: the question, or else the title, and the essay's recurring terms."""

    def __init__(self, question: str, title: str, sentences: Iterable[frozenset[str]]) -> None:
        self._counts = Counter(term for sentence in sentences for term in sorted(sentence))
        recurring = [term for term, count in self._counts.most_common(_MAIN_TERMS) if count > 2]
        self.asked = with_initials(question or title) or frozenset(recurring[:4])
        self.main = self.asked | of(title) | frozenset(recurring)
        self._ceiling = math.log(max(self._counts.values(), default=1) + 1)

    def relevance(self, terms: frozenset[str]) -> float:
        """From 0 to 1, which takes three of the question's terms."""
        return math.sqrt(min(len(terms & self.asked), 3) / 3)

    def centrality(self, terms: frozenset[str]) -> float:
        """From 0 to 1: how far these are words that the essay keeps coming back to."""
        total = sum(math.log(self._counts[term] or 1) for term in sorted(terms))
        return total / (len(terms) + 2) / self._ceiling
