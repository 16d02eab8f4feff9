"""The essays of a debate against each other: one paper read both ways, and two essays compared."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from claims.models import Debate
from claims.queries import opposite_readings
from claims.queries.essay_comparison import Comparison, Essays
from claims.queries.scope import Scope
from cruxcore.errors import Invalid
from cruxcore.text import normalize
from cruxmap.pages.views import paging
from papers.models import Paper
from papers.services import library

_PAPERS_PER_PAGE = 5
_ENTRIES_PER_PAGE = 20


def both_ways(request: HttpRequest, slug: str) -> HttpResponse:
    scope = Scope(get_object_or_404(Debate, slug=slug))
    found, asked = opposite_readings.find(scope), request.GET.get("paper", "")
    paper = library.by_citekey(asked) if asked else None
    only = [one for one in found if paper and one.paper == paper.pk]
    page = Paginator(only or found, _PAPERS_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "debate": scope.debate,
        "count": len(found),
        "narrowed": bool(only),
        "not_among_them": bool(asked) and not only,
        "page": page,
        "papers": opposite_readings.describe(scope, page),
    }
    return render(request, "comparison/both_ways.html", context)


def compare(request: HttpRequest, slug: str) -> HttpResponse:
    scope = Scope(get_object_or_404(Debate, slug=slug))
    essays = Essays(scope)
    context: dict[str, Any] = {"debate": scope.debate, "essays": essays.listed}
    if len(essays.listed) > 1:
        try:
            comparison = essays.compare(_essay(request, "first"), _essay(request, "second"))
        except Invalid as error:
            comparison, context["problem"] = essays.compare(), str(error)
        context |= _paged(request, comparison)
    return render(request, "comparison/compare.html", context)


def _essay(request: HttpRequest, name: str) -> Paper | None:
    key = normalize.storable(request.GET.get(name, ""))
    essay = library.by_citekey(key) if key else None
    if key and not essay:
        raise Invalid(f"The library has no essay with the citekey {key}.")
    return essay


def _paged(request: HttpRequest, comparison: Comparison) -> dict[str, Any]:
    names = ("clashes", "agreements", "shared_papers", "definitions")
    lists = {name: getattr(comparison, name) for name in names}
    page, shown = paging.together(request, _ENTRIES_PER_PAGE, *map(len, lists.values()))
    return {"comparison": comparison, "page": page} | {n: rows[shown] for n, rows in lists.items()}
