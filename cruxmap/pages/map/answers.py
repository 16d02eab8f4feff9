"""The form of parts/answer.html, and the page that takes it from wherever it is shown."""

from dataclasses import dataclass

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.urls import reverse

from cruxmap.accounts import actors
from cruxmap.claims.models import Action, Debate, Link
from cruxmap.claims.reasoning.graph import OBJECTIONS
from cruxmap.claims.services import answering
from cruxmap.history.log import Actor
from cruxmap.pages import undo
from cruxmap.pages.debates import working_in
from cruxmap.pages.debates.picker import ClaimPickerForm
from cruxmap.pages.forms import next_address, saving_action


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
        choices=[(way, way) for way in answering.WAYS],
        error_messages={"required": "Say whether it is wrong or doesn’t follow."},
    )

    def add(self, actor: Actor, objection: Link, debate: Debate | None) -> Link:
        how = self.cleaned_data["how"]
        return answering.answer(actor, objection, how, self.chosen(actor, debate), debate)


def answer(request: HttpRequest, id: int) -> HttpResponse:
    link = get_object_or_404(Link, pk=id, kind__in=OBJECTIONS)
    form = AnswerForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        actor = actors.of_request(request)
        with saving_action(form, actor) as action:
            added = form.add(actor, link, working_in.debate_for(link, working_in.slug_of(request)))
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
