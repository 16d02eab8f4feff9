"""The evidence table: which papers decide between a debate's positions, and which cannot."""

from collections import Counter

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from claims.models import Debate
from claims.queries import evidence_table, scope

_PER_PAGE = 40
# More columns than this do not fit a phone.
_FEW = 5


def show(request: HttpRequest, slug: str) -> HttpResponse:
    debate = get_object_or_404(Debate, slug=slug)
    rivals = {str(one.pk): one for one in scope.positions().filter(debate=debate)}
    asked = [request.GET.get(name, "") for name in ("first", "second")]
    pair = [rivals[id] for id in dict.fromkeys(asked) if id in rivals]
    chosen = len(pair) == 2
    columns = pair if chosen else list(rivals.values())
    rows = evidence_table.table(columns)
    ties = [row for row in rows if row.fits_equally]
    only_ties = bool(ties) and request.GET.get("only") == "ties"
    context = {
        "debate": debate,
        "rivals": rivals,
        "asked": asked,
        "chosen": chosen,
        "misasked": any(asked) and not chosen,
        "columns": columns,
        "frame": "many" if len(columns) > _FEW else "few",
        "verdicts": dict(Counter(row.verdict for row in rows)),
        "ties": len(ties),
        "only_ties": only_ties,
        "count": len(rows),
        "page": Paginator(ties if only_ties else rows, _PER_PAGE).get_page(request.GET.get("page")),
        "sub_questions": debate.children.filter(withdrawn_at=None),
    }
    return render(request, "comparison/evidence.html", context)
