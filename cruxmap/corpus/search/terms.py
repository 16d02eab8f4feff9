"""The terms under which a text is indexed, and those that a query asks for.

Both databases are given finished terms, so they agree on what matches. A term is a word's stem,
made only of letters and digits: nothing that a user types can reach a database as syntax.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import snowballstemmer

from cruxmap import folding

Phrase = tuple[str, ...]

# Chinese and Japanese have no spaces, so each sign is a term and a word is a phrase.
_SIGNS = "\u3040-\u30ff\u3400-\u9fff"
_LETTERS = rf"[^\W_{_SIGNS}]+(?:[\u0300-\u036f\xad]+[^\W_{_SIGNS}]*)*"
_WORD = re.compile(rf"[{_SIGNS}]|{_LETTERS}(?:['’ʼ](?:t|s|re|ve|ll|d|m)\b|\+\+|#(?!\w))?", re.I)
_POSSESSIVE = re.compile("['’ʼ]s$", re.IGNORECASE)
_QUOTED = re.compile('["“”„]([^"“”„]*)["“”]')
_BRITISH = re.compile(r"(?<=\w{3}[iy])s(?=(?:e[ds]?|ing|ations?)$)")
_EMPTY = re.compile(
    "an?|the|of|to|in|on|at|by|for|from|with|as|and|n?or|but|that|this|these|those|its?|s|they"
    "|their|them|is|are|was|were|be|been|being|do|does|did|has|have|had|can|could|will|would"
    "|than|so|which|what|there"
)
_LONGEST_TERM = 60
_MOST_WORDS = 60


@dataclass(frozen=True)
class Query:
    # What stood in quotation marks. A result always holds these.
    phrases: tuple[Phrase, ...]
    # The other words. "GPT-4" is one word of two terms.
    words: tuple[Phrase, ...]

    @property
    def parts(self) -> tuple[Phrase, ...]:
        return self.phrases + self.words


def parse(query: str, any_words: bool = False) -> Query:
    """With `any_words` the query is prose, whose hyphens and quotation marks ask for nothing."""
    if any_words:
        phrases, typed = [], _WORD.findall(query)
    else:
        phrases, typed = _QUOTED.findall(query), _QUOTED.sub(" ", query).split()
    telling = [word for word in typed if not is_empty(" ".join(folding.words(word)))]
    return Query(_distinct(phrases), _distinct(telling) or _distinct([] if phrases else typed))


def of(text: str) -> list[str]:
    return [term for term in map(_term, _WORD.findall(text)) if term]


def placed(text: str) -> Iterator[tuple[str, int, int]]:
    """Each term, with where its word starts and ends."""
    return ((term, *word.span()) for word in _WORD.finditer(text) if (term := _term(word[0])))


def is_empty(word: str) -> bool:
    """Whether a folded word is too usual to tell texts apart."""
    return bool(_EMPTY.fullmatch(word))


@lru_cache(maxsize=200_000)
def stem(word: str) -> str:
    # A stemmer holds state, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(_BRITISH.sub("z", word)))


def _distinct(texts: list[str]) -> tuple[Phrase, ...]:
    found = dict.fromkeys(tuple(of(text)[:_MOST_WORDS]) for text in texts)
    return tuple(filter(None, found))[:_MOST_WORDS]


@lru_cache(maxsize=200_000)
def _term(word: str) -> str:
    plain = _POSSESSIVE.sub("", word).replace("++", "plusplus").replace("#", "sharp")
    return stem(folding.letters(plain)[:_LONGEST_TERM])
