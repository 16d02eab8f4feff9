"""Does the paper say so? An essay's sentences beside the closest passages of the cited papers."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from corpus.factcheck import report
from corpus.ingest import full_text
from cruxmap.pages.views.library.lookups import paper_or_404

_PAPERS_PER_PAGE = 5


@require_safe
def show(request: HttpRequest, citekey: str) -> HttpResponse:
    paper = paper_or_404(citekey)
    discussed = report.of(paper)
    skipped = report.skipped(paper, discussed)
    context = {
        "paper": paper,
        "skipped": skipped,
        "skipped_papers": len(skipped.without_text) + len(skipped.undiscussed),
        "without_text": [(one, full_text.origin(one)) for one in skipped.without_text],
        "flagged": sum(one.flagged for one in discussed),
        "abstracts": sum(one.abstract_only for one in discussed),
        "contents": [(one, n // _PAPERS_PER_PAGE + 1) for n, one in enumerate(discussed)],
        "page": Paginator(discussed, _PAPERS_PER_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "suggestions/checks.html", context)
