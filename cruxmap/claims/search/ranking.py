"""The claims that answer a query best. Claims are short and few, so they need no index."""

import math
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache

from cruxmap.corpus.search import fusion, meaning, terms
from cruxmap.inference import availability

_MOST_BY_MEANING = 20

_digest = lru_cache(maxsize=200_000)(meaning.digest)


def rank(query: str, texts: Mapping[int, str], any_words: bool) -> dict[int, tuple[float, bool]]:
    """For each claim found, best first: its score, and whether it has the query's words."""
    asked = terms.parse(query, any_words)
    if not asked.parts:
        return {}
    by_words = _by_words(asked, texts, any_words)
    close = closeness(query, texts)
    others = [] if asked.phrases else sorted(close, key=close.__getitem__)[-_MOST_BY_MEANING:]
    scores = fusion.fuse(by_words, {pk: close[pk] for pk in (*by_words, *others) if pk in close})
    return {pk: (score, pk in by_words) for pk, score in scores.items()}


def closeness(query: str, texts: Mapping[int, str]) -> dict[int, float]:
    """How close in meaning each claim is, as far as the model is there and has read them."""
    if not texts or not availability.has_embedder():
        return {}
    digests = {pk: _digest(text) for pk, text in texts.items()}
    close = meaning.Closeness(query).of(digests.values())
    return {pk: close[digest] for pk, digest in digests.items() if digest in close}


def _by_words(asked: terms.Query, texts: Mapping[int, str], any_words: bool) -> dict[int, float]:
    """Rare words count for more, and so does a short claim."""
    wanted = {f" {' '.join(part)} " for part in asked.parts}
    spelt = {pk: _spelt(text) for pk, text in texts.items()}
    held = {pk: [part for part in wanted if part in own] for pk, own in spelt.items()}
    counts = Counter(part for parts in held.values() for part in parts)
    rarity = {part: math.log(1 + len(texts) / count) for part, count in counts.items()}
    return {
        pk: math.fsum(rarity[part] for part in parts) / math.log(2 + spelt[pk].count(" "))
        for pk, parts in held.items()
        if len(parts) >= (1 if any_words else len(wanted))
    }


@lru_cache(maxsize=200_000)
def _spelt(text: str) -> str:
    return f" {' '.join(terms.of(text))} "
