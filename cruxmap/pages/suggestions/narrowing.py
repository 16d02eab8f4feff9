"""The part of the queue that an address asks for, and the counts beside each filter."""

from django.db.models import Count, QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from cruxmap import folding
from cruxmap.claims.models import Claim, Suggestion
from cruxmap.claims.services import claim_merging
from cruxmap.claims.suggestions import offering, waiting
from cruxmap.pages.library.finding import paper_or_404

FILTERS = ("paper", "claim", "method", "kind")
_MOST_PAPERS = 50


def number(request: HttpRequest, name: str) -> int | None:
    given = request.GET.get(name, "")
    if given and not (given.isdecimal() and len(given) < 19):
        raise Http404
    return int(given) if given else None


class Narrowed:
    def __init__(self, request: HttpRequest) -> None:
        citekey, claim = request.GET.get("paper"), number(request, "claim")
        self.paper = paper_or_404(citekey) if citekey else None
        self.claim = claim_merging.survivor(get_object_or_404(Claim, pk=claim)) if claim else None
        self.method = folding.storable(request.GET.get("method", ""))
        self.kind = folding.storable(request.GET.get("kind", ""))

    @property
    def is_filtered(self) -> bool:
        return bool(self.paper or self.claim or self.method or self.kind)

    def ids(self) -> list[int]:
        return list(self._rows().values_list("pk", flat=True))

    def kinds(self) -> list[tuple[str, int]]:
        """Rebuts is listed even at nought, so that its absence is seen."""
        counts = dict(
            self._rows(besides="kind").order_by().values_list("kind").annotate(Count("pk"))
        )
        kinds = (Suggestion.CLAIM, *offering.LINK_KINDS)
        return [(k, counts.get(k, 0)) for k in kinds if k in counts or k != "qualifies"]

    def methods(self) -> list[tuple[str, int]]:
        rows = self._rows(besides="method").order_by("method")
        return _with_chosen(list(rows.values_list("method").annotate(Count("pk"))), self.method)

    def papers(self) -> list[tuple[str, str, int]]:
        rows = self._rows(besides="paper").exclude(paper=None)
        counted = rows.values_list("paper__citekey", "paper__title").annotate(n=Count("pk"))
        found = list(counted.order_by("-n", "paper__citekey")[:_MOST_PAPERS])
        if self.paper and all(citekey != self.paper.citekey for citekey, *_ in found):
            found.append((self.paper.citekey, self.paper.title, self._rows().count()))
        return found

    def _rows(self, besides: str = "") -> QuerySet[Suggestion]:
        rows = waiting.queue(paper=None if besides == "paper" else self.paper, claim=self.claim)
        wanted = {"method": self.method, "kind": self.kind}
        return rows.filter(**{name: v for name, v in wanted.items() if v and name != besides})


def _with_chosen(counts: list[tuple[str, int]], chosen: str) -> list[tuple[str, int]]:
    return [*counts, (chosen, 0)] if chosen and chosen not in dict(counts) else counts
