"""The pages that tell a claim's, a link's or a paper's history."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from claims.activity.event_sentences import Line
from claims.activity.histories import History, Subject
from claims.models import Claim, Link
from cruxmap.pages.views.library.lookups import paper_or_404

_PER_PAGE = 40


def of_claim(request: HttpRequest, id: int) -> HttpResponse:
    return _show(request, get_object_or_404(Claim, pk=id))


def of_link(request: HttpRequest, id: int) -> HttpResponse:
    return _show(request, get_object_or_404(Link, pk=id))


def of_paper(request: HttpRequest, citekey: str) -> HttpResponse:
    return _show(request, paper_or_404(citekey))


def page_of(request: HttpRequest, lines: Any) -> "Page[Line]":
    return Paginator(lines, _PER_PAGE).get_page(request.GET.get("page"))


def _show(request: HttpRequest, subject: Subject) -> HttpResponse:
    page = page_of(request, History(subject))
    context = {"subject": subject, "kind": subject._meta.model_name, "page": page}
    return render(request, "activity/history.html", context)
