"""Changing a paper: its record, its full text, and whether it is in the library."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from corpus.ingest import lookup
from cruxmap.accounts import actors
from cruxmap.pages.forms import edit_conflicts
from cruxmap.pages.forms.saving import next_address, saving
from cruxmap.pages.views.activity import consequences
from cruxmap.pages.views.library.lookups import paper_or_404
from papers.models import Paper
from papers.services import editing


class _Lines(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return [line.strip() for line in super().clean(value).splitlines() if line.strip()]


class _RecordForm(forms.Form):
    version = forms.IntegerField(widget=forms.HiddenInput)
    title = forms.CharField()
    subtitle = forms.CharField(required=False)
    author_lines = _Lines(
        label="Authors",
        required=False,
        widget=forms.Textarea({"rows": 4}),
        help_text="One a line, as “Family, Given”. Put an organisation in braces: {Pew Forum}.",
    )
    editor_lines = _Lines(label="Editors", required=False, widget=forms.Textarea({"rows": 2}))
    year = forms.IntegerField(required=False)
    venue = forms.CharField(required=False)
    volume = forms.CharField(required=False)
    issue = forms.CharField(required=False)
    pages = forms.CharField(required=False)
    doi = forms.CharField(label="DOI", required=False, empty_value=None)
    citekey = forms.CharField(
        required=False, help_text="The key that exports use. The keys that it had still find it."
    )
    kind = forms.ChoiceField(
        choices=Paper.Kind.choices,
        help_text="A new link from research counts as a finding; one from an essay, as argument.",
    )
    tags = _Lines(required=False, widget=forms.Textarea({"rows": 2}), help_text="One a line.")
    retracted = forms.BooleanField(
        required=False, help_text="A retracted paper’s links stop counting."
    )


def edit(request: HttpRequest, citekey: str) -> HttpResponse:
    paper = paper_or_404(citekey)
    stored = {name: getattr(paper, name) for name in _RecordForm.base_fields}
    typed = request.POST.copy() if request.method == "POST" else None
    form = _RecordForm(typed, initial=stored)
    theirs = []
    if typed is not None and form.is_valid():
        actor = actors.of_request(request)
        with saving(form):
            values = dict(form.cleaned_data)
            values["authors"] = values.pop("author_lines")
            values["editors"] = values.pop("editor_lines")
            values["citekey"] = values["citekey"] or paper.citekey
            editing.edit(actor, paper, **values)
        if not form.errors:
            messages.success(request, "Saved.")
            if paper.retracted and not stored["retracted"]:
                consequences.announce(request, actor, paper)
            return redirect("paper", paper.citekey)
        theirs = edit_conflicts.reconcile(form, typed, paper)
    context = {"paper": paper, "form": form, "theirs": theirs}
    return render(request, "library/edit.html", context, status=400 if form.errors else 200)


@require_POST
def fetch(request: HttpRequest, citekey: str) -> HttpResponse:
    paper = paper_or_404(citekey)
    if lookup.fetch(paper):
        return redirect("add")
    messages.info(request, "There is nothing more to fetch for this paper.")
    return redirect("paper", paper.citekey)


@require_POST
def withdraw(request: HttpRequest, citekey: str) -> HttpResponse:
    paper = paper_or_404(citekey)
    actor = actors.of_request(request)
    editing.withdraw(actor, paper, request.POST.get("reason", ""))
    consequences.announce(request, actor, paper)
    return redirect("paper", paper.citekey)


@require_POST
def restore(request: HttpRequest, citekey: str) -> HttpResponse:
    paper = paper_or_404(citekey)
    editing.restore(actors.of_request(request), paper)
    messages.success(request, "The paper is back in the library.")
    return redirect(next_address(request, reverse("paper", args=[paper.citekey])))
