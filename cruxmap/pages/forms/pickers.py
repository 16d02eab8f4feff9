"""Picking a claim or a paper by typing some of its words. The browser's half is picker.js."""

from django import forms
from django.db.models import Case, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from claims.models import Claim, Debate
from claims.queries import similarity
from claims.services import claims
from corpus import search
from cruxcore.errors import Invalid
from cruxcore.history.log import Actor
from cruxcore.text import normalize
from cruxmap.pages.forms import claim_options as options
from papers.models import Paper

_SHOWN = 6


class ClaimPickerForm(forms.Form):
    """The fields that parts/claim_picker.html posts. Subclass it to add the rest of a form."""

    claim_text = forms.CharField(required=False)
    claim = forms.ModelChoiceField(
        Claim.objects.active(),
        required=False,
        widget=forms.HiddenInput,
        error_messages={"invalid_choice": "That claim has been withdrawn. Pick or type another."},
    )

    def clean(self) -> None:
        given = self.cleaned_data.get("claim") or self.cleaned_data.get("claim_text")
        if not given and not {"claim", "claim_text"} & set(self.errors):
            self.add_error("claim_text", "Pick a claim, or type a new one.")

    def chosen(self, actor: Actor, debate: Debate | None = None) -> Claim:
        """The picked claim, or the typed one, made if new. Call it inside `saving(form)`."""
        picked: Claim | None = self.cleaned_data["claim"]
        if picked:
            return picked
        if not debate:
            # With several debates or none, any choice would be a guess.
            debates = options.debates_of(self.data.get("page_subject", ""))
            debate = debates[0] if len(debates) == 1 else None
        try:
            return claims.find_or_create(actor, self.cleaned_data["claim_text"], debate=debate)
        except Invalid as error:
            raise Invalid(str(error), "claim_text") from error


class PaperPickerForm(forms.Form):
    """The fields that parts/paper_picker.html posts. `paper` is always set once it is valid."""

    paper_text = forms.CharField(required=False)
    paper = forms.ModelChoiceField(
        Paper.objects.active(),
        required=False,
        error_messages={"invalid_choice": "That paper has been withdrawn. Pick another."},
    )

    def clean(self) -> None:
        if self.cleaned_data.get("paper") or {"paper", "paper_text"} & set(self.errors):
            return
        words = self.cleaned_data["paper_text"]
        found = list(search.matching(Paper.objects.active(), words)[:2]) if words else []
        if len(found) == 1:
            self.cleaned_data["paper"] = found[0]
        elif found or not words:
            self.add_error("paper_text", "Pick a paper: type words of its title or authors.")
        else:
            self.add_error("paper_text", "No paper in the library has those words. Add it first.")


def claim_options(request: HttpRequest) -> HttpResponse:
    groups = options.groups(request.GET.get("subject", ""), request.GET.get("q", ""))
    return render(request, "parts/picker_options.html", {"groups": groups})


def show_similar(field: forms.Field) -> None:
    """List similar claims in the page's `#similar` while a new one is typed in this field."""
    field.widget.attrs |= {
        "hx-get": reverse("claim-similar"),
        "hx-trigger": "input changed delay:200ms",
        "hx-sync": "this:replace",
        "hx-target": "#similar",
    }


def similar_claims(request: HttpRequest) -> HttpResponse:
    found = similarity.similar(request.GET.get("text", ""), _SHOWN)
    return render(request, "parts/similar_claims.html", {"found": found})


def paper_options(request: HttpRequest) -> HttpResponse:
    words = request.GET.get("q", "")
    found = search.matching(Paper.objects.active(), words)
    # A paper with the words in its title comes before one that has them only in its abstract.
    in_title = Case(When(title__icontains=normalize.one_line(words), then=0), default=1)
    closest = found.order_by(in_title, "citekey")[:_SHOWN]
    return render(request, "parts/picker_options.html", {"papers": closest})
