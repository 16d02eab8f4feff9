"""The small forms that a move opens, on the review screen and on the map."""

from collections.abc import Callable
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from claims.drafting import papers, placing, wording
from claims.drafting.outline import Outline, Row
from claims.queries import similarity
from claims.services import citation_checks
from corpus.factcheck.closeness import stems_of
from cruxcore.errors import Conflict
from cruxmap.pages.views.drafts.review import debate_or_404

_FROM_THE_LIBRARY = 5


def _reword(request: HttpRequest, outline: Outline, row: Row) -> dict[str, Any]:
    return {"offers": wording.offers(row), "quotes": outline.quotes(row.node)}


def _move(request: HttpRequest, outline: Outline, row: Row) -> dict[str, Any]:
    rows = (one for one in outline.rows if not one.is_repeat)
    targets = [one for one in rows if all(step.node is not row.node for step in one.path)]
    # Most moves stay within one essay, so its own tree comes first.
    targets.sort(key=lambda one: one.path[0] is not row.path[0])
    return {"targets": targets, "side": placing.side_of(row.kind)}


def _join(request: HttpRequest, outline: Outline, row: Row) -> dict[str, Any]:
    own = stems_of(row.node.text)
    targets = [one for one in outline.rows if not one.is_repeat and one.node is not row.node]
    targets.sort(key=lambda one: -len(own & stems_of(one.node.text)))
    found = similarity.similar(row.node.text, _FROM_THE_LIBRARY, besides=row.node.claim)
    others = [one.claim for one in found if one.claim.pk not in outline.nodes]
    return {"targets": targets, "others": others}


def _papers(request: HttpRequest, outline: Outline, row: Row) -> dict[str, Any]:
    return {"options": papers.options(outline, row)}


def _check(request: HttpRequest, outline: Outline, row: Row) -> dict[str, Any]:
    backers = papers.backers(outline, [row.node])[row.node]
    cited = [one.paper for one in backers if one.paper and one.state == papers.CITED]
    cited.sort(key=lambda paper: not (paper.has_full_text or paper.abstract))
    paper = next((one for one in cited if one.citekey == request.GET.get("paper")), None)
    paper = paper or next(iter(cited), None)
    return {
        "paper": paper,
        "cited": cited,
        "quotes": outline.quotes(row.node),
        "excerpts": citation_checks.closest(paper, row.node.text) if paper else [],
    }


_DIALOGS: dict[str, Callable[[HttpRequest, Outline, Row], dict[str, Any]]] = {
    "reword": _reword,
    "move": _move,
    "join": _join,
    "papers": _papers,
    "check": _check,
}


@require_safe
def show(request: HttpRequest, slug: str) -> HttpResponse:
    name, key = request.GET.get("move", ""), request.GET.get("row", "")
    if name not in _DIALOGS and name != "add":
        raise Http404
    outline = Outline(debate := debate_or_404(slug))
    context: dict[str, Any] = {"debate": debate, "move": name}
    if key or name != "add":
        try:
            row = outline.find(key)
        except Conflict as error:
            return JsonResponse({"error": str(error)}, status=409)
        if not isinstance(row, Row):
            raise Http404
        context |= {"row": row} | (_DIALOGS[name](request, outline, row) if name != "add" else {})
    return render(request, f"drafts/dialogs/{name}.html", context)
