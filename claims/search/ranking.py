"""The claims that answer a query best."""

import heapq
import math
from collections import defaultdict
from collections.abc import Mapping, Set

from claims.search.index import Index
from corpus.search import fusion, semantic, terms
from cruxcore.inference import availability

_MOST_BY_MEANING = 20

_INDEX = Index(lambda text: tuple(terms.of(text)))


def rank(query: str, among: Set[int] | None, any_words: bool) -> dict[int, tuple[float, bool]]:
    """For each claim found, best first: its score, and whether it has the query's words."""
    asked = terms.parse(query, any_words)
    if not asked.parts:
        return {}
    with _INDEX.current() as index:
        active = index.digests.keys()
        among = active if among is None else active & among
        by_words = _by_words(asked, index, among, any_words)
        close = closeness(query, index.digests, among)
    others = [] if asked.phrases else heapq.nlargest(_MOST_BY_MEANING, close, close.__getitem__)
    scores = fusion.fuse(by_words, {pk: close[pk] for pk in (*by_words, *others) if pk in close})
    return {pk: (score, pk in by_words) for pk, score in scores.items()}


def closeness(query: str, digests: Mapping[int, int], among: Set[int]) -> dict[int, float]:
    """How close in meaning each claim is, as far as the model is there and has read them."""
    if not among or not availability.has_embedder():
        return {}
    close = semantic.Closeness(query).of(digests[pk] for pk in among)
    return {pk: close[digests[pk]] for pk in among if digests[pk] in close}


def _by_words(
    asked: terms.Query, index: Index, among: Set[int], any_words: bool
) -> dict[int, float]:
    """Rare words count for more, and so does a short claim."""
    holders = [_holding(part, index, among) for part in set(asked.parts)]
    found = set.union(*holders) if any_words else set.intersection(*holders)
    rarities = defaultdict(list)
    for holding in filter(None, holders):
        rarity = math.log(1 + len(among) / len(holding))
        for pk in holding & found:
            rarities[pk].append(rarity)
    return {pk: math.fsum(own) / math.log(3 + len(index.terms[pk])) for pk, own in rarities.items()}


def _holding(part: terms.Phrase, index: Index, among: Set[int]) -> set[int]:
    rarest = min((index.holders.get(term, []) for term in part), key=len)
    holding = set(filter(among.__contains__, rarest))
    if len(part) == 1:
        return holding
    phrase = f" {' '.join(part)} "
    return {pk for pk in holding if phrase in f" {' '.join(index.terms[pk])} "}
