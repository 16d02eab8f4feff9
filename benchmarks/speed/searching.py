"""The search page, for phrases from the library's titles and for its commonest words."""

import random
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

from benchmarks.speed.figures import Figure, p95, seconds
from benchmarks.speed.library import Library, Member
from benchmarks.speed.works import works

_PHRASES = 200


def measure(library: Library) -> Iterator[Figure]:
    rng, described = random.Random(0), works(library.size)
    titles = [words for work in described if len(words := work.title.split()) >= 6]
    phrases = []
    for words in rng.sample(titles, _PHRASES):
        length = rng.randint(3, 6)
        start = rng.randint(0, len(words) - length)
        phrases.append(" ".join(words[start : start + length]))
    holding = Counter(
        w for work in described for w in {*re.findall("[a-z]+", work.abstract.lower())}
    )
    ranked = [word for word, _ in holding.most_common()]
    # The commonest of all, such as "the", and the commonest with a meaning, such as "models".
    common = [ranked[0], next(word for word in ranked if len(word) > 4)]
    with library.serving() as link:
        member = Member(link)

        def taken(query: str) -> float:
            return seconds(partial(member.get, "/search/", params={"q": query}))

        yield Figure("Search, words of a title", p95(map(taken, phrases)), "p95 ms", under=150)
        quoted = (f'"{phrase}"' for phrase in phrases)
        yield Figure("Search, the same in quotes", p95(map(taken, quoted)), "p95 ms", under=150)
        yield Figure(
            "Search, a word in most chunks", p95(map(taken, common * 10)), "p95 ms", under=600
        )
