"""The part of the queue that an address asks for, and the counts beside each filter."""

from collections import Counter
from functools import cached_property
from itertools import starmap
from typing import NamedTuple

from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from claims.map.view import read_id
from claims.models import Claim, Suggestion
from claims.services import claim_merging
from claims.suggestions import offering, waiting
from cruxcore.text import normalize
from cruxmap.pages.views.library.lookups import paper_or_404
from papers.models import Paper

FILTERS = ("paper", "claim", "method", "kind")
_MOST_PAPERS = 50


def number(request: HttpRequest, name: str) -> int | None:
    given = request.GET.get(name, "")
    if given and read_id(given) is None:
        raise Http404
    return read_id(given)


class _Row(NamedTuple):
    pk: int
    kind: str
    method: str
    paper: str | None


class Narrowed:
    """As the queue stood when it was first asked for."""

    def __init__(self, request: HttpRequest) -> None:
        citekey, claim = request.GET.get("paper"), number(request, "claim")
        self.paper = paper_or_404(citekey) if citekey else None
        self.claim = claim_merging.survivor(get_object_or_404(Claim, pk=claim)) if claim else None
        self.method = normalize.storable(request.GET.get("method", ""))
        self.kind = normalize.storable(request.GET.get("kind", ""))

    @property
    def is_filtered(self) -> bool:
        return bool(self.paper or self.claim or self.method or self.kind)

    def ids(self) -> list[int]:
        return [row.pk for row in self._rows()]

    def total(self) -> int | None:
        """How many wait in the whole library, if that has been read."""
        return None if self.claim else len(self._waiting)

    def kinds(self) -> list[tuple[str, int]]:
        """Rebuts is listed even at nought, so that its absence is seen."""
        counts = Counter(row.kind for row in self._rows(besides="kind"))
        kinds = (Suggestion.CLAIM, *offering.LINK_KINDS)
        return [(kind, counts[kind]) for kind in kinds if kind in counts or kind != "qualifies"]

    def methods(self) -> list[tuple[str, int]]:
        counts = Counter(row.method for row in self._rows(besides="method"))
        unused = [(self.method, 0)] if self.method and self.method not in counts else []
        return [*sorted(counts.items()), *unused]

    def papers(self) -> list[tuple[str, str, int]]:
        counts = Counter(row.paper for row in self._rows(besides="paper") if row.paper)
        shown = sorted(counts, key=lambda citekey: (-counts[citekey], citekey))[:_MOST_PAPERS]
        if self.paper and self.paper.citekey not in shown:
            shown.append(self.paper.citekey)
        titles = dict(Paper.objects.filter(citekey__any=shown).values_list("citekey", "title"))
        return [(citekey, titles[citekey], counts[citekey]) for citekey in shown]

    @cached_property
    def _waiting(self) -> list[_Row]:
        """Read once for the list and all its counts, as the queue is costly to work out."""
        rows = waiting.queue(claim=self.claim)
        return list(starmap(_Row, rows.values_list("pk", "kind", "method", "paper__citekey")))

    def _rows(self, besides: str = "") -> list[_Row]:
        wanted = {"kind": self.kind, "method": self.method}
        wanted["paper"] = self.paper.citekey if self.paper else ""
        rows = self._waiting
        for name, value in wanted.items():
            if value and name != besides:
                rows = [row for row in rows if getattr(row, name) == value]
        return rows
