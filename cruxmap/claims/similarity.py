"""Claims that say much the same as some words, to show before a duplicate is made.

Words are compared by their stems, and a stem counts for more the fewer claims have it. Negations
are left out of the comparison, so a claim's denial is found too, and marked. With the embedding
model, a claim in other words is found as well. This only suggests: nothing is reused or merged
unless a person picks it.
"""

import heapq
import math
import re
from collections import Counter
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from cruxmap import folding
from cruxmap.claims.models import Claim
from cruxmap.claims.search.ranking import closeness
from cruxmap.corpus.search.terms import is_empty
from cruxmap.corpus.search.terms import stem as stem_of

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
    typed = f" {' '.join(folding.words(text)[:_MOST_WORDS])} "
    if not typed.strip():
        return []
    rows = Claim.objects.active().exclude(pk__in=[besides.pk] if besides else []).order_by()
    held = list(rows.values_list("pk", "search_text", "text"))
    by_words = dict(_scores(typed, {pk: _stems(words) for pk, words, _ in held}))
    scores = dict(by_words)
    for pk, close in closeness(text, {pk: said for pk, _, said in held}).items():
        if close >= _CLOSE:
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


def _scores(typed: str, stems: dict[int, tuple[str, ...]]) -> list[tuple[int, float]]:
    counts = Counter(chain.from_iterable(stems.values()))
    rarity = {stem: math.log(1 + len(stems) / count) for stem, count in counts.items()}
    words = _telling(typed) or typed.split()
    terms = {stem_of(word): _readings(word, rarity, word == words[-1]) for word in words}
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
    stem = stem_of(word)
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
    return [word for word in _NEGATION.sub("", words).split() if not is_empty(word)]


@lru_cache(maxsize=200_000)
def _stems(words: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(stem_of, _telling(words) or words.split())))
