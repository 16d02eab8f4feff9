"""When a rebuttal may be only about words.

Two claims talk past each other when both name senses of one term and share none of them. A claim
that names no sense of the term is never flagged: nothing says what it means.
"""

from collections import defaultdict
from collections.abc import Iterable

from cruxcore.text import normalize


def term_key(term: str) -> str:
    """What the spellings of one term have in common."""
    return normalize.one_line(term).casefold().strip("\"'“”‘’ ")


class Senses:
    """The senses that claims name, from rows of claim id, definition id and term."""

    def __init__(self, rows: Iterable[tuple[int, int, str]]) -> None:
        self._named: defaultdict[int | None, dict[str, set[int]]] = defaultdict(dict)
        for claim, definition, term in rows:
            self._named[claim].setdefault(term_key(term), set()).add(definition)

    def of(self, claim: int) -> list[int]:
        return sorted(id for ids in self._named[claim].values() for id in ids)

    def crossed(self, kind: str, source: int | None, target: int | None) -> list[str]:
        """The terms that a rebuttal's two claims use in different senses."""
        if kind != "rebuts":
            return []
        ours, theirs = self._named[source], self._named[target]
        return sorted(term for term in ours.keys() & theirs if not ours[term] & theirs[term])
