"""Limits on quoting in public pages: for each quote, and for each paper in all."""

from collections import Counter
from collections.abc import Collection

from django.db.models.functions import Length
from django.utils.text import Truncator

from corpus.models import Document, Passage

LONGEST_QUOTE = 300
_SMALL_ALLOWANCE = 2 * LONGEST_QUOTE


def excerpt(text: str) -> str:
    if len(text) <= LONGEST_QUOTE:
        return text
    whole_words = text[:LONGEST_QUOTE].rpartition(" ")[0]
    if len(whole_words) > LONGEST_QUOTE // 2:
        return f"{whole_words}…"
    return Truncator(text).chars(LONGEST_QUOTE)


def within_allowance(ids: Collection[int], quoted: Collection[int] = ()) -> set[int]:
    """Those that may be quoted: those `quoted` elsewhere already, and then the earliest."""
    passages = Passage.objects.filter(pk__any={*ids, *quoted}).exclude(quote="")
    texts = Document.objects.filter(current=True, paper__in=passages.values("paper"))
    lengths = dict(texts.values_list("paper", Length("text")))
    spent: Counter[int] = Counter()
    allowed = set()
    rows = passages.values_list("pk", "paper", "quote")
    for id, paper, quote in sorted(rows, key=lambda row: (row[0] not in quoted, row[0])):
        cost = len(excerpt(quote))
        if not spent[paper] or spent[paper] + cost <= _allowance(lengths.get(paper)):
            spent[paper] += cost
            allowed.add(id)
    return allowed


def _allowance(length: int | None) -> int:
    if length is None:
        return _SMALL_ALLOWANCE
    return max(length // 5, min(_SMALL_ALLOWANCE, length // 2))
