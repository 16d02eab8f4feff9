"""Merging a claim with its duplicate: find the other, then choose the wording to keep."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from cruxmap.accounts import actors
from cruxmap.claims import similarity
from cruxmap.claims.models import Claim
from cruxmap.claims.services import claim_merging
from cruxmap.errors import Invalid
from cruxmap.pages.debates.withdrawal import announce
from cruxmap.pages.forms import saving

_SHOWN = 8


class _MergeForm(forms.Form):
    other = forms.ModelChoiceField(Claim.objects.all())
    keep = forms.ChoiceField(choices=[("this", "this"), ("other", "other")])


def merge(request: HttpRequest, id: int) -> HttpResponse:
    claim = get_object_or_404(Claim, pk=id)
    form = _MergeForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        other = form.cleaned_data["other"]
        duplicate, kept = (other, claim) if form.cleaned_data["keep"] == "this" else (claim, other)
        with saving(form):
            claim_merging.merge(actors.of_request(request), duplicate, kept)
        if not form.errors:
            announce(request, "debates/notes/merged.html", duplicate)
            return redirect("claim", kept.pk)
    elif claim.withdrawn_at:
        return redirect("claim", id)
    words = request.GET.get("q", "").strip()
    context = {
        "claim": claim,
        "form": form,
        "words": words,
        "found": similarity.similar(words or claim.text, _SHOWN, besides=claim),
    }
    return render(request, "debates/merge.html", context, status=400 if form.errors else 200)


@require_POST
def undo(request: HttpRequest, id: int) -> HttpResponse:
    try:
        claim_merging.undo(actors.of_request(request), get_object_or_404(Claim, pk=id))
    except Invalid as error:
        messages.error(request, str(error))
    else:
        messages.success(request, "The merge is undone. This claim has its own links again.")
    return redirect("claim", id)
