"""A site's bibliography."""

from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from claims.models import Debate, Link
from claims.queries.scope import Scope
from cruxmap.pages.publishing.public import public_of
from papers.models import Paper, PaperQuerySet
from papers.services import export

_PER_PAGE = 200


def show(request: HttpRequest, slug: str) -> HttpResponse:
    debate = get_object_or_404(Debate.objects.active().select_related("parent"), slug=slug)
    if not public_of(request):
        return redirect(reverse("papers", query={"debate": slug}))
    page = Paginator(_papers(debate), _PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "publishing/bibliography.html", {"debate": debate, "page": page})


def download(request: HttpRequest, slug: str) -> HttpResponse:
    debate = get_object_or_404(Debate.objects.active(), slug=slug)
    if not public_of(request):
        return redirect(reverse("export", query={"debate": slug}))
    text = "".join(export.named("bibtex").write(_papers(debate)))
    return HttpResponse(text, "application/x-bibtex; charset=utf-8")


def _papers(debate: Debate) -> PaperQuerySet:
    """With the retracted papers, whose links count for nothing but can explain a status."""
    scope = Scope(debate)
    linked = Link.objects.filter(target_claim__any=scope.claim_ids).values("source_paper")
    shown = Q(pk__in=scope.papers()) | Q(pk__in=linked)
    return Paper.objects.listed().filter(shown, placeholder=False)
