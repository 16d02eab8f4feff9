"""The form of parts/answer.html, and the page that takes it from wherever it is shown."""

from dataclasses import dataclass

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.urls import reverse

from claims.models import Action, Debate, Link
from claims.reasoning.graph import OBJECTIONS
from claims.services import objections
from cruxcore.history.log import Actor
from cruxmap.accounts import actors
from cruxmap.pages.forms import current_debate
from cruxmap.pages.forms.pickers import ClaimPickerForm
from cruxmap.pages.forms.saving import next_address, saving_action
from cruxmap.pages.views import undo


@dataclass
class Added:
    """A claim's link, and the action that saved it."""

    link: Link
    action: Action

    @property
    def pk(self) -> int:
        return self.link.pk


class AnswerForm(ClaimPickerForm):
    how = forms.ChoiceField(
        choices=[(way, way) for way in objections.WAYS],
        error_messages={"required": "Say whether it is wrong or doesn’t follow."},
    )

    def add(self, actor: Actor, objection: Link, debate: Debate | None) -> Link:
        how = self.cleaned_data["how"]
        return objections.answer(actor, objection, how, self.chosen(actor, debate), debate)


def answer(request: HttpRequest, id: int) -> HttpResponse:
    link = get_object_or_404(Link, pk=id, kind__in=OBJECTIONS)
    form = AnswerForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        actor = actors.of_request(request)
        with saving_action(form, actor) as action:
            added = form.add(
                actor, link, current_debate.debate_for(link, current_debate.slug_of(request))
            )
        if not form.errors:
            target = reverse("claim" if link.target_claim_id else "link", args=[link.target.pk])
            page = next_address(request, target)
            announce(request, Added(added, action), page)
            return redirect(page)
    back = next_address(request, "")
    context = {"link": link, "answer_form": form, "answering": link.pk, "back": back}
    return render(request, "map/answer.html", context, status=400 if form.errors else 200)


def announce(request: HttpRequest, added: Added, next: str = "") -> None:
    """Say that a claim's link is saved, and whether it counts yet."""
    claim = added.link.source_claim
    assert claim
    claim.refresh_from_db()
    message = render_to_string("map/saved.html", {"claim": claim})
    undo.announce(request, added.action, message, next=next)
