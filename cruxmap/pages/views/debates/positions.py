"""The papers for and against a position, each with the path that puts it there."""

from typing import Any

from django import forms
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.template.loader import get_template
from django.urls import reverse

from claims.models import Attribution, Debate, Link, Position
from claims.queries import graph_cache, scope, sides, unchecked_links
from claims.services import debates
from cruxmap.pages.forms.edit_page import edit_page
from cruxmap.pages.views import paging
from cruxmap.pages.views.debates import summaries
from papers.models import Paper
from papers.services import library

_PER_PAGE = 20


class _LabelForm(forms.Form):
    label = forms.CharField(label="Short label", required=False)


def show(request: HttpRequest, id: int) -> HttpResponse:
    position = get_object_or_404(Position.objects.select_related("claim", "debate"), pk=id)
    return _page(request, position.debate, position)


def show_first(request: HttpRequest, slug: str) -> HttpResponse:
    debate = get_object_or_404(Debate, slug=slug)
    return _page(request, debate, scope.positions().filter(debate=debate).first())


def edit(request: HttpRequest, id: int) -> HttpResponse:
    position = get_object_or_404(Position, pk=id)
    return edit_page(
        request,
        position,
        _LabelForm,
        debates.relabel,
        back=reverse("debate", args=[position.debate.slug]),
        title="Relabel the position",
        about=position.claim.text,
    )


def _page(request: HttpRequest, debate: Debate, position: Position | None) -> HttpResponse:
    rivals = list(scope.positions().filter(debate=debate))
    context = {
        "debate": debate,
        "position": position,
        "rivals": rivals,
        "stands": position in rivals,
        "sub_questions": summaries.with_positions(debate.children.filter(withdrawn_at=None)),
    }
    if position:
        context |= _papers(request, position)
    return render(request, "debates/position.html", context)


def _papers(request: HttpRequest, position: Position) -> dict[str, Any]:
    readers, asked = _readers(position), request.GET.get("reader", "")
    reader = asked if asked in readers else ""
    found = sides.paths(position, reader)
    citekey = request.GET.get("paper", "")
    only = library.by_citekey(citekey) if citekey else None
    if only and any(only.pk in papers for papers in found.values()):
        found = {
            side: {id: path for id, path in papers.items() if id == only.pk}
            for side, papers in found.items()
        }
    else:
        only = None
    page, rows = paging.together(request, _PER_PAGE, *map(len, found.values()))
    # The papers that bear most directly come first.
    shown = {
        side: sorted(papers.values(), key=lambda path: (len(path), path[0].id))[rows]
        for side, papers in found.items()
    }
    ids = {arrow.id for paths in shown.values() for path in paths for arrow in path}
    links = Link.objects.with_ends().prefetch_related(unchecked_links.prefetch()).in_bulk(ids)
    # Paths run together as they near the position, so each step is put into words only once.
    wording = get_template("debates/pieces/path_step.html")
    for link in links.values():
        is_last = link.target_claim_id == position.claim_id
        context = {"link": link, "is_last": is_last, "end": "this position."}
        vars(link)["in_words"] = wording.render(context)
    return {
        "readers": readers,
        "reader": reader,
        "unknown_reader": asked != reader,
        "only": only,
        "unknown_paper": bool(citekey) and not only,
        "page": page,
        "sides": {
            side.value: {
                "name": side.value,
                "count": len(found[side]),
                "more": max(len(found[side]) - rows.stop, 0),
                "paths": [[links[arrow.id] for arrow in path] for path in paths],
            }
            for side, paths in shown.items()
        },
    }


def _readers(position: Position) -> dict[str, str]:
    """The values that `sides.paths` takes for this position, with their names."""
    behind = Q(link__any=graph_cache.of([position.claim_id]).link_ids)
    said = Attribution.objects.active().filter(behind)
    speakers = list(said.order_by("user").values_list("user", "paper").distinct())
    users = [user for user, _ in speakers if user]
    essays = Paper.objects.active().filter(
        kind=Paper.Kind.ESSAY, pk__any=[paper for _, paper in speakers if paper]
    )
    return {
        "": "Everyone",
        **{essay.citekey: essay.short_name for essay in essays},
        **{sides.USER_PREFIX + user: user for user in users},
        sides.AUTHORS: "Each paper’s own authors",
    }
