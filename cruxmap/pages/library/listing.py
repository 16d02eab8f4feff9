"""The library as a filtered list, and the same list as a bibliography."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_safe

from cruxmap.claims import selection
from cruxmap.claims.models import Debate, Position
from cruxmap.errors import Invalid
from cruxmap.papers import export
from cruxmap.papers.models import Paper

_PER_PAGE = 40
_ORDERINGS = {
    "": "By citekey",
    "title": "By title",
    "-year": "Newest first",
    "year": "Oldest first",
    "-added": "Last added",
}
# Filters that other pages link to. The form has no control for them, but keeps and shows them.
_CARRIED = {
    "position": "position",
    "side": "side",
    "reader": "as read by",
    "cited_by": "cited by",
    "year": "year",
}


@require_safe
def papers(request: HttpRequest) -> HttpResponse:
    try:
        chosen, error = selection.select(request.GET), ""
    except Invalid as invalid:
        chosen, error = Paper.objects.none(), str(invalid)
    carried = [
        (name, value, f"{label}: {_position_label(value) if name == 'position' else value}")
        for name, label in _CARRIED.items()
        if (value := request.GET.get(name))
    ]
    context = {
        "page": Paginator(chosen, _PER_PAGE).get_page(request.GET.get("page")),
        "error": error,
        "chosen": request.GET,
        "is_filtered": any(value for name, value in request.GET.items() if name != "page"),
        "carried": carried,
        "debates": Debate.objects.active(),
        "orderings": _ORDERINGS,
    }
    return render(request, "library/papers.html", context, status=400 if error else 200)


@require_safe
def download(request: HttpRequest) -> HttpResponseBase:
    try:
        form = export.named(request.GET.get("format") or "bibtex")
        chosen = selection.select(request.GET)
    except Invalid as error:
        return render(request, "library/not_exported.html", {"error": error}, status=400)
    name = f"{_file_name(request)}.{form.suffix}"
    return StreamingHttpResponse(
        form.write(chosen),
        content_type=f"{form.media_type}; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, name)},
    )


def _file_name(request: HttpRequest) -> str:
    given = request.GET.dict()
    if given.get("position"):
        given["position"] = _position_label(given["position"])
    parts = (given.get(name, "") for name in ("debate", "side", "position", "cited_by", "q"))
    return slugify(" ".join(parts))[:80].strip("-") or "library"


def _position_label(given: str) -> str:
    position = Position.objects.filter(pk=given).first() if given.isdecimal() else None
    return position.label if position else given
