"""The audit: whether a paper's citations are what the records say."""

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from claims.services import publications
from corpus.citations import report, review
from cruxmap.accounts import actors
from cruxmap.pages.views.citations.reading_list import ReadingList
from cruxmap.pages.views.library.lookups import paper_or_404
from papers.services import privacy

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
        "is_private": privacy.is_private(paper),
        "page": page,
    }
    return render(request, "citations/audit.html", context)


@require_POST
def set_privacy(request: HttpRequest, citekey: str) -> HttpResponse:
    """One form sets `private`, the other `library_only`. Only a plain "false" opens anything."""
    paper, actor = paper_or_404(citekey), actors.of_request(request)
    public = set(publications.holding([paper.pk]))
    if "private" in request.POST:
        review.set_private(actor, paper, request.POST["private"] != "false")
    else:
        review.set_library_only(actor, paper, request.POST.get("library_only") != "false")
    draft = "is a private draft" if privacy.is_private(paper) else "is not private"
    looks_up = paper.asks_catalogues
    where = "looked up in the catalogues" if looks_up else "matched within the library only"
    messages.success(request, f"“{paper}” {draft}. From now on its citations are {where}.")
    for gone in public - set(publications.holding([paper.pk])):
        messages.warning(request, f"“{gone.question}” showed it, and so is no longer public.")
    return redirect("audit", paper.citekey)
