"""Which active claims hold each term.

Claims are short, so each process that searches them keeps its own index in memory. It learns of
changes from the history, and reads again only the claims that have new events.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Self

from django.db.models.functions import Lower

from claims.models import Claim
from corpus.search import semantic
from cruxcore.history.models import Event


class Index:
    def __init__(self, terms_of: Callable[[str], tuple[str, ...]]) -> None:
        self._terms_of = terms_of
        self._lock = threading.Lock()
        self._seen: tuple[int, datetime] | None = None
        self.terms: dict[int, tuple[str, ...]] = {}
        self.holders: dict[str, list[int]] = {}
        # Of each claim's text, which is how its vector is found.
        self.digests: dict[int, int] = {}

    @contextmanager
    def current(self) -> Iterator[Self]:
        """Up to date, and unchanged by other threads until the block ends."""
        with self._lock:
            # Before the claims, so that a change made meanwhile is read again next time.
            newest = Event.objects.values_list("pk", "time").last()
            if not newest or newest != self._seen:
                # If reading fails half way, the next search starts afresh.
                seen, self._seen = self._seen, None
                self._catch_up(seen)
                self._seen = newest
            yield self

    def _catch_up(self, seen: tuple[int, datetime] | None) -> None:
        claims = Claim.objects.order_by()
        if seen and Event.objects.filter(pk=seen[0], time=seen[1]).exists():
            # Lower keeps SQLite off the index of types, which leads to all the claims' events.
            since = Event.objects.filter(pk__gt=seen[0]).order_by()
            changed = since.annotate(kind=Lower("object_type")).filter(kind="claim")
            claims = claims.filter(pk__in=changed.values("object_id"))
        else:
            # The first search, or the history is another: the library was restored.
            self.terms, self.holders, self.digests = {}, {}, {}
        for pk, text, withdrawn in claims.values_list("pk", "text", "withdrawn_at").iterator():
            digest = None if withdrawn else semantic.digest(text)
            if digest != self.digests.get(pk):
                self._remove(pk)
                if digest is not None:
                    self._add(pk, text, digest)

    def _add(self, pk: int, text: str, digest: int) -> None:
        self.terms[pk], self.digests[pk] = self._terms_of(text), digest
        for term in set(self.terms[pk]):
            self.holders.setdefault(term, []).append(pk)

    def _remove(self, pk: int) -> None:
        self.digests.pop(pk, None)
        for term in set(self.terms.pop(pk, ())):
            self.holders[term].remove(pk)
            if not self.holders[term]:
                del self.holders[term]
