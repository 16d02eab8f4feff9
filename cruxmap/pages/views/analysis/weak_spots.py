"""A debate's weak spots, one kind at a time."""

from collections import Counter

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from claims.models import Claim, Debate, Link
from claims.queries.analysis import Outlook
from claims.reasoning.weak_spots import Weakness
from papers.models import Paper

_PER_PAGE = 20
_LABELS: dict[str, str] = {
    Weakness.UNANSWERED: "Unanswered objections",
    Weakness.SINGLE_PAPER: "Claims on a single paper",
    Weakness.NO_EVIDENCE: "Claims with no evidence",
}


def show(request: HttpRequest, slug: str) -> HttpResponse:
    debate = get_object_or_404(Debate.objects.select_related("parent"), slug=slug)
    outlook = Outlook(debate)
    spots = outlook.weak_spots()
    counts: Counter[str] = Counter(spot.kind for spot in spots)
    kind = request.GET.get("kind") or next(filter(counts.get, _LABELS), Weakness.UNANSWERED)
    if kind not in _LABELS:
        raise Http404
    chosen = [spot for spot in spots if spot.kind == kind]
    page = Paginator(chosen, _PER_PAGE).get_page(request.GET.get("page"))
    links = Link.objects.with_ends().in_bulk([spot.link for spot in page])
    claims = Claim.objects.in_bulk([spot.claim for spot in page])
    papers = Paper.objects.in_bulk([spot.paper for spot in page])
    context = {
        "debate": debate,
        "kind": kind,
        "kinds": [(key, label, counts[key]) for key, label in _LABELS.items()],
        "page": page,
        "spots": [
            {
                "steps": spot.steps,
                "position": outlook.all_positions[spot.position],
                "link": links.get(spot.link),
                "claim": claims.get(spot.claim),
                "paper": papers.get(spot.paper),
            }
            for spot in page
        ],
    }
    return render(request, "analysis/weak_spots.html", context)
