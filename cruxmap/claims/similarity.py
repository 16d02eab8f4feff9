"""Claims that say much the same as some words, to show before a duplicate is made.

Words are compared by their stems, and a stem counts for more the fewer claims have it. Negations
are left out of the comparison, so a claim's denial is found too, and marked. This only suggests:
nothing is reused or merged unless a person picks it.
"""

import heapq
import math
import re
from collections import Counter
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import snowballstemmer

from cruxmap import folding
from cruxmap.claims.models import Claim

_NEGATION = re.compile(r" (?:not|no|never|cannot|none|neither|nothing|unable|\w+n t)(?= )")
_EMPTY = re.compile(
    "an?|the|of|to|in|on|at|by|for|from|with|as|and|n?or|but|that|this|these|those|its?|s|they"
    "|their|them|is|are|was|were|be|been|being|do|does|did|has|have|had|can|could|will|would"
    "|than|so|which|what|there"
)
_BRITISH = re.compile(r"(?<=\w{3}[iy])s(?=(?:e[ds]?|ing|ations?)$)")
_MOST_WORDS = 60
_LEAST, _TWIN = 0.3, 0.6
# The share of the score that is for covering the typed words. The rest is for adding little.
_COVERING = 0.7


class Similar(NamedTuple):
    claim: Claim
    # From 0 to 1.
    score: float
    # It has much the same words, but one of the two is negated.
    opposite: bool


def similar(text: str, limit: int = 6, *, besides: Claim | None = None) -> list[Similar]:
    """The closest active claims, best first. The last word may be unfinished."""
    typed = f" {' '.join(folding.words(text)[:_MOST_WORDS])} "
    if not typed.strip():
        return []
    rows = Claim.objects.active().exclude(pk__in=[besides.pk] if besides else []).order_by()
    stems = {pk: _stems(words) for pk, words in rows.values_list("pk", "search_text")}
    best = heapq.nlargest(limit, _scores(typed, stems), lambda found: (found[1], -found[0]))
    claims, negated = Claim.objects.in_bulk([pk for pk, _ in best]), _is_negated(typed)
    return [
        Similar(
            claims[pk],
            round(score, 3),
            score >= _TWIN and _is_negated(claims[pk].search_text) != negated,
        )
        for pk, score in best
    ]


def _scores(typed: str, stems: dict[int, tuple[str, ...]]) -> list[tuple[int, float]]:
    counts = Counter(chain.from_iterable(stems.values()))
    rarity = {stem: math.log(1 + len(stems) / count) for stem, count in counts.items()}
    words = _telling(typed) or typed.split()
    terms = {_stem(word): _readings(word, rarity, word == words[-1]) for word in words}
    # A word that no claim has is likely a synonym, so it is only half held against a claim.
    unknown = math.log(1 + len(stems)) / 2
    weighed = [
        (term, min((rarity[stem] for stem in term), default=unknown)) for term in terms.values()
    ]
    wanted, total = set().union(*terms.values()), sum(weight for _, weight in weighed)
    scores = []
    for pk, own in stems.items():
        if not (shared := wanted.intersection(own)):
            continue
        met = [weight for term, weight in weighed if not shared.isdisjoint(term)]
        if len(met) < min(2, len(terms)):
            continue
        used = sum(rarity[stem] for stem in own if stem in shared) / sum(rarity[s] for s in own)
        score = _COVERING * sum(met) / total + (1 - _COVERING) * used
        if score >= _LEAST:
            scores.append((pk, score))
    return scores


def _readings(word: str, known: dict[str, float], is_last: bool) -> set[str]:
    """The stems of the library that a typed word may stand for."""
    stem = _stem(word)
    if stem in known and not is_last:
        return {stem}
    begun = {other for other in known if other.startswith(word)}
    if stem in known or not is_last:
        return begun | ({stem} & known.keys())
    # A word that is still being typed may have passed the end of its stem.
    return begun | {word[:n] for n in range(max(4, len(word) // 2), len(word)) if word[:n] in known}


def _is_negated(words: str) -> bool:
    return len(_NEGATION.findall(words)) % 2 == 1


def _telling(words: str) -> list[str]:
    return [word for word in _NEGATION.sub("", words).split() if not _EMPTY.fullmatch(word)]


@lru_cache(maxsize=200_000)
def _stems(words: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(_stem, _telling(words) or words.split())))


@lru_cache(maxsize=200_000)
def _stem(word: str) -> str:
    # A stemmer holds state, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(_BRITISH.sub("z", word)))
