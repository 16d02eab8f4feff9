"""A debate without some of its papers. The choice is in the address, and nothing is stored."""

from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from claims.models import Debate
from claims.queries.analysis import Fate, Outlook, papers_named
from claims.reasoning.graph import Side
from cruxcore.errors import Invalid
from cruxmap.pages.views.analysis import timeline
from papers.models import Paper

_PER_PAGE = 25
_SIDES = {Side.FOR: "For", Side.AGAINST: "Against", Side.DEFENDS: "Defending"}


class _Choice(forms.Form):
    without = forms.Field(required=False, widget=forms.MultipleHiddenInput)
    until = forms.IntegerField(
        required=False, error_messages={"invalid": "Give the year in digits, such as 2020."}
    )

    def clean_without(self) -> list[Paper]:
        citekeys = [forms.CharField(required=False).clean(k) for k in self.cleaned_data["without"]]
        try:
            return papers_named(citekeys)
        except Invalid as error:
            raise forms.ValidationError(str(error)) from error


def show(request: HttpRequest, slug: str) -> HttpResponse:
    debate = get_object_or_404(Debate.objects.select_related("parent"), slug=slug)
    outlook, form = Outlook(debate), _Choice(request.GET)
    valid = form.is_valid()
    without, until = form.cleaned_data.get("without", []), form.cleaned_data.get("until")
    context = {
        "debate": debate,
        "form": form,
        "without": without,
        "until": until,
        "others": [paper for paper in outlook.papers.values() if paper not in without],
        "paper_count": len(outlook.papers),
        "undated": sum(paper.year is None for paper in outlook.papers.values()),
        "charts": timeline.charts(outlook),
    }
    if valid and (without or until is not None):
        scenario = outlook.supposing(without, until)
        context |= {
            "scenario": scenario,
            "fates": [(fate, _sides(fate)) for fate in scenario.positions],
            "page": Paginator(scenario.changes, _PER_PAGE).get_page(request.GET.get("page")),
        }
    return render(request, "analysis/what_if.html", context, status=200 if valid else 400)


def _sides(fate: Fate) -> list[dict[str, Any]]:
    sides = []
    for side, label in _SIDES.items():
        before, after = fate.papers_before[side], fate.papers_after[side]
        kept = set(after)
        gone = [paper for paper in before if paper not in kept]
        sides.append({"side": side, "label": label, "before": before, "after": after, "gone": gone})
    return sides
