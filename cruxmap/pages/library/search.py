"""Papers with their passages, and claims, side by side. Each list turns its own pages."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from cruxmap import folding
from cruxmap.claims import scope
from cruxmap.claims.models import Debate
from cruxmap.claims.search.results import FILTERS, Search
from cruxmap.errors import Invalid
from cruxmap.inference import availability
from cruxmap.jobs import queue

_PER_PAGE = 20


@require_safe
def search(request: HttpRequest) -> HttpResponse:
    query = folding.one_line(request.GET.get("q", ""))
    context: dict[str, object] = {
        "search_query": query,
        "chosen": request.GET,
        "is_filtered": any(map(request.GET.get, FILTERS)),
        "debates": Debate.objects.active(),
        "positions": scope.positions().select_related("claim", "debate").order_by("debate", "pk"),
        "advice": "" if availability.has_embedder() else availability.advice(),
        "is_indexing": queue.under_way().filter(kind__in=("index-text", "embed")).exists(),
    }
    try:
        context |= _results(request, Search(query, request.GET)) if query else {}
    except Invalid as error:
        return render(request, "library/search.html", context | {"error": error}, status=400)
    return render(request, "library/search.html", context)


def _results(request: HttpRequest, found: Search) -> dict[str, object]:
    papers = Paginator(found.papers, _PER_PAGE).get_page(request.GET.get("papers"))
    claims = Paginator(found.claims, _PER_PAGE).get_page(request.GET.get("claims"))
    shown = found.show([*papers, *claims])
    return {
        "shown_keys": ",".join(result.paper.citekey for result in shown if result.paper),
        "papers": papers,
        "claims": claims,
        "paper_results": [result for result in shown if result.paper],
        "claim_results": [result for result in shown if result.claim],
        "is_loosened": found.is_loosened and bool(shown),
    }
