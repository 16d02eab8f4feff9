"""A claim's page: where it stands, what bears on it, and what it bears on."""

from django import forms
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from cruxmap.accounts import actors
from cruxmap.claims import scope
from cruxmap.claims.models import Claim, Link, LinkQuerySet
from cruxmap.claims.reasoning.graph import Kind
from cruxmap.claims.services import claims
from cruxmap.pages.debates import additions, picker, summaries
from cruxmap.pages.debates.editing import edit_page, form_page, text_field
from cruxmap.pages.forms import saving
from cruxmap.pages.publishing.public import public_of

_PER_PAGE = 25


class _ClaimForm(forms.Form):
    folded = claims.DETAILS

    text = text_field("Claim", "One sentence that could be argued for and against.", rows=3)
    scope = text_field("Scope", "Where it is meant to hold: which subjects, tasks or conditions.")
    limitations = text_field("Limitations", "What the evidence for it leaves out.")
    falsified_by = text_field("What would show it false")
    revisit_when = text_field("When to revisit it")


def show(request: HttpRequest, id: int) -> HttpResponse:
    claim = get_object_or_404(Claim, pk=id)
    adding = additions.Additions(
        request,
        {
            "claim": additions.ClaimAsSource,
            "paper": additions.PaperAsSource,
            "onward": additions.ClaimAsTarget,
            "saying": additions.Saying,
        },
    )
    if adding.add_to(claim):
        return redirect("claim", id)
    inward = Link.objects.counting().filter(target_claim=claim)
    onward = Link.objects.counting().filter(source_claim=claim)
    reached = Q(claim=claim) | Q(pk__in=scope.positions_reached(onward))
    positions = scope.positions().filter(reached).select_related("debate")
    readings = summaries.attributions().filter(claim=claim)
    if public := public_of(request):
        positions = positions.filter(debate__in=public.debate_ids)
        readings = readings.exclude(paper=None)
    context = {
        "claim": claim,
        "details": [
            (_ClaimForm.base_fields[name].label, value)
            for name in claims.DETAILS
            if (value := getattr(claim, name))
        ],
        "readings": readings,
        "papers": summaries.paper_counts([claim.pk])[claim.pk],
        "positions": positions.order_by("debate_id", "id"),
        "forms": adding.forms,
        **_lists(request, claim, inward, onward),
    }
    return render(request, "debates/claim.html", context, status=adding.status)


def new(request: HttpRequest) -> HttpResponse:
    form = _ClaimForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with saving(form):
            claim = claims.create(actors.of_request(request), **form.cleaned_data)
        if not form.errors:
            return redirect("claim", claim.pk)
    picker.show_similar(form.fields["text"])
    words = {"title": "Make a claim", "button": "Make the claim"}
    return form_page(request, form, back="/", similar=True, **words)


def edit(request: HttpRequest, id: int) -> HttpResponse:
    claim = get_object_or_404(Claim, pk=id)
    back = reverse("claim", args=[id])
    return edit_page(request, claim, _ClaimForm, claims.edit, back=back, title="Edit the claim")


def _lists(
    request: HttpRequest, claim: Claim, inward: LinkQuerySet, onward: LinkQuerySet
) -> dict[str, object]:
    """The page's lists of links. They turn their pages together."""
    lists = {k.value: inward.filter(kind=k) for k in Kind if not k.points_at_link}
    lists["onward"] = onward
    lists["uncounted"] = Link.objects.active().filter(target_claim=claim, in_force=False)
    public = public_of(request)
    lists = {name: links.order_by(*summaries.STRONGEST_FIRST) for name, links in lists.items()}
    ends = {
        name: [
            row
            for row in links.values_list("pk", "source_paper", "source_claim")
            if not public or row[0] in public.link_ids
        ]
        for name, links in lists.items()
    }
    decisions = claim.decisions.filter(withdrawn_at=None).order_by("-needs_review", "-id")
    longest = max(0 if public else decisions.count(), *map(len, ends.values()))
    page = Paginator(range(longest), _PER_PAGE).get_page(request.GET.get("page"))
    rows = slice((page.number - 1) * _PER_PAGE, page.number * _PER_PAGE)
    context: dict[str, object] = {"page": page, "decisions": decisions[rows]}
    for name, found in ends.items():
        ids = [id for id, _, _ in found[rows]]
        context[name] = {
            "count": len(found),
            "papers": len({paper for _, paper, _ in found if paper}),
            "claims": len({source for _, _, source in found if source}),
            "links": public.with_evidence(ids)
            if public
            else summaries.with_evidence(lists[name].filter(pk__in=ids)),
        }
    return context
