"""The watch's switch and findings, and fetching a newer version."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from corpus.services import newer_versions, watching
from cruxcore.errors import Invalid
from cruxmap.accounts import actors
from cruxmap.accounts.permissions import for_admins
from cruxmap.pages.views.library.lookups import paper_or_404
from papers.services import notices

_PER_PAGE = 50


@require_safe
def show(request: HttpRequest) -> HttpResponse:
    context = {
        "status": watching.status(),
        "watched": notices.watched().values("paper").distinct().count(),
        "page": Paginator(notices.found(), _PER_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "watching/page.html", context)


@for_admins
@require_POST
def switch(request: HttpRequest) -> HttpResponse:
    match request.POST.get("action"):
        case "on":
            watching.turn_on()
        case "off":
            watching.turn_off(actors.of_request(request))
        case "now":
            watching.start()
        case _:
            messages.error(request, "Nothing was changed. Use one of the buttons below.")
    return redirect("watching")


@require_POST
def fetch(request: HttpRequest, citekey: str) -> HttpResponse:
    paper = paper_or_404(citekey)
    try:
        newer_versions.request(actors.of_request(request), paper)
    except Invalid as error:
        messages.error(request, str(error))
    return redirect("paper", paper.citekey)
