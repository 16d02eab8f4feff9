"""Papers with their passages, and claims, side by side. Each list turns its own pages."""

from html import escape
from itertools import groupby
from operator import itemgetter

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.utils.safestring import mark_safe
from django.views.decorators.http import require_safe

from claims.models import Debate
from claims.queries import scope
from claims.search.results import FILTERS, Search
from cruxcore.errors import Invalid
from cruxcore.inference import availability
from cruxcore.jobs import queue
from cruxcore.text import normalize

_PER_PAGE = 20
_LONGEST_LABEL = 80


@require_safe
def search(request: HttpRequest) -> HttpResponse:
    query = normalize.one_line(request.GET.get("q", ""))
    context: dict[str, object] = {
        "search_query": query,
        "chosen": request.GET,
        "is_filtered": any(map(request.GET.get, FILTERS)),
        "advice": "" if availability.has_embedder() else availability.advice(),
        "is_indexing": queue.under_way().filter(kind__in=("index-text", "embed")).exists(),
    }
    context |= _options(request.GET) if query else {}
    try:
        context |= _results(request, Search(query, request.GET)) if query else {}
    except Invalid as error:
        return render(request, "library/search.html", context | {"error": error}, status=400)
    return render(request, "library/search.html", context)


def _options(chosen: QueryDict) -> dict[str, str]:
    """Written here, as a template takes longer over a thousand options than the search does."""
    debates = Debate.objects.active().values_list("slug", "question")
    positions = scope.positions().order_by("debate", "pk")
    answers = positions.values_list("debate", "debate__question", "pk", "label")
    debate, position = chosen.get("debate"), chosen.get("position")
    groups = (
        f'<optgroup label="{_label(question)}">'
        f"{''.join(_option(str(pk), label, position) for _, _, pk, label in own)}</optgroup>"
        for (_, question), own in groupby(answers, itemgetter(0, 1))
    )
    return {
        "debates": mark_safe("".join(_option(*row, debate) for row in debates)),
        "positions": mark_safe("".join(groups)),
    }


def _option(value: str, label: str, chosen: str | None) -> str:
    return (
        f'<option value="{escape(value)}"{" selected" * (value == chosen)}>{_label(label)}</option>'
    )


def _label(text: str) -> str:
    return escape(text if len(text) <= _LONGEST_LABEL else f"{text[: _LONGEST_LABEL - 1]}…")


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
