"""The audit: whether a paper's citations are what the records say."""

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from cruxmap.accounts import actors
from cruxmap.corpus.citations import report, review
from cruxmap.pages.citations.reading_list import ReadingList
from cruxmap.pages.library.finding import paper_or_404

_PER_PAGE = 100


@require_safe
def show(request: HttpRequest, citekey: str) -> HttpResponse:
    paper = paper_or_404(citekey)
    listed = ReadingList(paper)
    page = Paginator(listed.works, _PER_PAGE).get_page(request.GET.get("page"))
    report.load_identifiers([work.citation for work in page])
    context = {
        "paper": paper,
        "listed": listed,
        "to_review": review.unsettled(paper).count(),
        "dismissed": paper.citations.full().filter(dismissed=True),
        "always_library_only": settings.LIBRARY_ONLY,
        "page": page,
    }
    return render(request, "citations/audit.html", context)


@require_POST
def set_privacy(request: HttpRequest, citekey: str) -> HttpResponse:
    paper, private = paper_or_404(citekey), request.POST.get("library_only") != "false"
    review.set_library_only(actors.of_request(request), paper, private)
    where = "matched within the library only" if private else "looked up in the catalogues"
    messages.success(request, f"From now on its citations are {where}.")
    return redirect("audit", paper.citekey)
