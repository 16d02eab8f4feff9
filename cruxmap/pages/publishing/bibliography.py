"""A debate's bibliography, with nothing in it but what identifies each work."""

from collections.abc import Iterable
from dataclasses import replace

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from cruxmap.claims.models import Debate
from cruxmap.pages.publishing.public import Public, public_of
from cruxmap.papers.bibliography import bibtex
from cruxmap.papers.bibliography.entry import Entry
from cruxmap.papers.models import Paper, PaperQuerySet

_PER_PAGE = 200
# Listed, because an imported record can also hold its owner's notes and the paths of their files.
_CITING_FIELDS = {
    *("type", "genre", "title", "author", "editor", "issued", "container-title", "publisher"),
    *("publisher-place", "edition", "volume", "issue", "number", "page", "DOI", "ISBN", "ISSN"),
}
_CITING_CUSTOM = {"arxiv_category", "journal_ref"}


def show(request: HttpRequest, slug: str) -> HttpResponse:
    debate = get_object_or_404(Debate.objects.active().select_related("parent"), slug=slug)
    page = Paginator(_papers(request, debate), _PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "publishing/bibliography.html", {"debate": debate, "page": page})


def download(request: HttpRequest, slug: str) -> HttpResponse:
    papers = _papers(request, get_object_or_404(Debate.objects.active(), slug=slug))
    return HttpResponse(as_bibtex(papers), "application/x-bibtex; charset=utf-8")


def as_bibtex(papers: Iterable[Paper]) -> str:
    return "".join(bibtex.write(_entry(paper) for paper in papers if not paper.placeholder))


def _papers(request: HttpRequest, debate: Debate) -> PaperQuerySet:
    citekeys = Public(debate).citekeys
    if public := public_of(request):
        # Finding a citation is no event, so what visitors are shown can lag behind it.
        citekeys &= public.citekeys
    return Paper.objects.listed().filter(citekey__in=citekeys, placeholder=False)


def _entry(paper: Paper) -> Entry:
    csl = {name: value for name, value in paper.csl.items() if name in _CITING_FIELDS}
    csl["custom"] = {
        k: v for k, v in (paper.csl.get("custom") or {}).items() if k in _CITING_CUSTOM
    }
    if str(paper.csl.get("URL")).startswith(("http://", "https://")):
        csl["URL"] = paper.csl["URL"]
    return Entry(paper.citekey, replace(paper.record, csl=csl))
