"""Word search over claims and papers, side by side. Each list turns its own pages."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from cruxmap.claims.models import Claim
from cruxmap.corpus.search import matching
from cruxmap.papers.models import Paper

_PER_PAGE = 20


@require_safe
def search(request: HttpRequest) -> HttpResponse:
    query = request.GET.get("q", "").strip()
    context: dict[str, object] = {"search_query": query}
    if query:
        claims = Paginator(matching(Claim.objects.active(), query), _PER_PAGE)
        papers = Paginator(matching(Paper.objects.listed(), query), _PER_PAGE)
        context["claims"] = claims.get_page(request.GET.get("claims"))
        context["papers"] = papers.get_page(request.GET.get("papers"))
    return render(request, "library/search.html", context)
