"""Claims that say much the same as some words, to show before a duplicate is made.

Words are compared by their stems, and a stem counts for more the fewer claims have it. Negations
are left out of the comparison, so a claim's denial is found too, and marked. With the embedding
model, a claim in other words is found as well. This only suggests: nothing is reused or merged
unless a person picks it.
"""

import heapq
import math
import re
from collections import Counter, defaultdict
from typing import NamedTuple

from claims.models import Claim
from claims.search.index import Index
from claims.search.ranking import closeness
from cruxcore.text import english, normalize

_NEGATION = re.compile(r" (?:not|no|never|cannot|none|neither|nothing|unable|\w+n t)(?= )")
_MOST_WORDS = 60
_LEAST, _TWIN = 0.3, 0.6
# The share of the score that is for covering the typed words. The rest is for adding little.
_COVERING = 0.7
# Claims on one subject often reach a half, whatever they say about it.
_CLOSE = 0.55


class Similar(NamedTuple):
    claim: Claim
    # From 0 to 1.
    score: float
    # It has much the same words, but one of the two is negated.
    opposite: bool


def similar(text: str, limit: int = 6, *, besides: Claim | None = None) -> list[Similar]:
    """The closest active claims, best first. The last word may be unfinished."""
    typed = f" {' '.join(normalize.words(text)[:_MOST_WORDS])} "
    if not typed.strip():
        return []
    with _INDEX.current() as index:
        left_out = besides.pk if besides and besides.pk in index.terms else None
        by_words = _scores(typed, index, left_out)
        by_meaning = closeness(text, index.digests, index.digests.keys())
    scores = dict(by_words)
    for pk, close in by_meaning.items():
        if close >= _CLOSE and pk != left_out:
            shared = by_words.get(pk, _LEAST)
            scores[pk] = max(shared, (shared + min(close, 1)) / 2)
    best = heapq.nlargest(limit, scores.items(), lambda found: (found[1], -found[0]))
    claims, negated = Claim.objects.in_bulk([pk for pk, _ in best]), _is_negated(typed)
    return [
        Similar(
            claims[pk],
            round(score, 3),
            by_words.get(pk, 0) >= _TWIN and _is_negated(claims[pk].search_text) != negated,
        )
        for pk, score in best
    ]


def _scores(typed: str, index: Index, left_out: int | None) -> dict[int, float]:
    counts = Counter({stem: len(holders) for stem, holders in index.holders.items()})
    counts.subtract(index.terms[left_out] if left_out else ())
    claims = len(index.terms) - bool(left_out)
    rarity = {stem: math.log(1 + claims / count) for stem, count in counts.items() if count}
    words = _telling(typed) or typed.split()
    terms = {english.stem(word): _readings(word, rarity, word == words[-1]) for word in words}
    # A word that no claim has is likely a synonym, so it is only half held against a claim.
    unknown = math.log(1 + claims) / 2
    total, met = 0.0, defaultdict(list)
    for term in terms.values():
        weight = min((rarity[stem] for stem in term), default=unknown)
        total += weight
        for pk in set().union(*(index.holders[stem] for stem in term)) - {left_out}:
            met[pk].append(weight)
    wanted, scores = set().union(*terms.values()), {}
    for pk, weights in met.items():
        if len(weights) >= min(2, len(terms)):
            own = index.terms[pk]
            shared = filter(wanted.__contains__, own)
            used = sum(map(rarity.__getitem__, shared)) / sum(map(rarity.__getitem__, own))
            score = _COVERING * sum(weights) / total + (1 - _COVERING) * used
            if score >= _LEAST:
                scores[pk] = score
    return scores


def _readings(word: str, known: dict[str, float], is_last: bool) -> set[str]:
    """The stems of the library that a typed word may stand for."""
    stem = english.stem(word)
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
    return [word for word in _NEGATION.sub("", words).split() if not english.is_stop_word(word)]


def _stems(text: str) -> tuple[str, ...]:
    words = normalize.words(text)
    return tuple(dict.fromkeys(map(english.stem, _telling(f" {' '.join(words)} ") or words)))


_INDEX = Index(_stems)
