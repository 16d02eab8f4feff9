"""The form of parts/answer.html, and the page that takes it from wherever it is shown."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string

from cruxmap.accounts import actors
from cruxmap.claims.models import Link
from cruxmap.claims.reasoning.graph import OBJECTIONS
from cruxmap.claims.services import answering
from cruxmap.history.log import Actor
from cruxmap.pages.debates.picker import ClaimPickerForm
from cruxmap.pages.forms import saving


class AnswerForm(ClaimPickerForm):
    how = forms.ChoiceField(
        choices=[(way, way) for way in answering.WAYS],
        error_messages={"required": "Say whether it is wrong or doesn’t follow."},
    )

    def add(self, actor: Actor, objection: Link) -> Link:
        return answering.answer(actor, objection, self.cleaned_data["how"], self.chosen(actor))


def answer(request: HttpRequest, id: int) -> HttpResponse:
    link = get_object_or_404(Link, pk=id, kind__in=OBJECTIONS)
    form = AnswerForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with saving(form):
            added = form.add(actors.of_request(request), link)
        if not form.errors:
            announce(request, added)
            if link.target_claim_id:
                return redirect("claim", link.target_claim_id)
            return redirect("link", link.target_link_id)
    context = {"link": link, "answer_form": form, "answering": link.pk}
    return render(request, "map/answer.html", context, status=400 if form.errors else 200)


def announce(request: HttpRequest, added: Link) -> None:
    """Say that a claim's link is saved, and whether it counts yet."""
    assert added.source_claim
    added.source_claim.refresh_from_db()
    messages.success(request, render_to_string("map/saved.html", {"claim": added.source_claim}))
