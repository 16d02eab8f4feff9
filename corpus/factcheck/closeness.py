"""The sentences of a paper that come closest to some words.

They are ranked by the word stems in common, and a stem counts for more the fewer sentences have
it. A paraphrase in wholly other words is missed.
"""

import math
import re
from collections import defaultdict
from functools import cached_property, lru_cache
from typing import NamedTuple

from corpus.citations.matching import vocabulary
from corpus.factcheck import details
from cruxcore.text import normalize, sentences

# Shorter ones are headings and labels; longer ones are tables.
_SHORTEST, _LONGEST = 30, 700
_USUAL_STEMS = 12
_FEWEST_SHARED = 2
_REFERENCES = re.compile(r"\n\n(?:references|bibliography|works cited)\n\n", re.IGNORECASE)
_ENTRY = re.compile(r"arXiv preprint|\bIn\sProceedings\b|https?://|\bdoi:", re.IGNORECASE)


class Close(NamedTuple):
    start: int
    end: int
    score: float


class Index:
    def __init__(self, text: str, headings: tuple[int, ...] = ()) -> None:
        """`headings` are where sections start, which tells where the reference list ends."""
        self.text = text
        listed = _reference_list(text, headings)
        self.spans = [
            (start, end)
            for start, end in sentences.spans(text)
            if _SHORTEST <= end - start <= _LONGEST
            and start not in listed
            and not _ENTRY.search(text, start, end)
        ]
        self._sizes: list[int] = []
        self._holders: dict[str, list[int]] = defaultdict(list)
        for number, (start, end) in enumerate(self.spans):
            stems = stems_of(text[start:end])
            self._sizes.append(len(stems))
            for stem in stems:
                self._holders[stem].append(number)

    @cached_property
    def letters(self) -> str:
        return normalize.letters(self.text)

    @cached_property
    def all_details(self) -> list[details.Detail]:
        return [one for start, end in self.spans for one in details.of(self.text[start:end])]

    def closest(self, words: str, limit: int) -> list[Close]:
        weights: dict[int, list[float]] = defaultdict(list)
        for stem in sorted(stems_of(words)):
            holders = self._holders.get(stem, [])
            for number in holders:
                weights[number].append(math.log(1 + len(self.spans) / len(holders)))
        found = [
            Close(*self.spans[n], sum(met) / (3 + self._sizes[n] / _USUAL_STEMS))
            for n, met in weights.items()
            if len(met) >= _FEWEST_SHARED
        ]
        return sorted(found, key=lambda close: (-close.score, close.start))[:limit]


def stems_of(text: str) -> set[str]:
    return {stem for word in text.split() for stem in _stems_of_word(word)}


@lru_cache(maxsize=100_000)
def _stems_of_word(word: str) -> set[str]:
    return vocabulary.stems(word)


def _reference_list(text: str, headings: tuple[int, ...]) -> range:
    if not (found := _REFERENCES.search(text)):
        return range(0)
    return range(found.start(), min((h for h in headings if h >= found.end()), default=len(text)))
