"""Asking for a draft of a paper's claims."""

from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from cruxmap.claims.suggestions import drafts
from cruxmap.errors import Invalid
from cruxmap.pages.library.finding import paper_or_404


@require_POST
def draft(request: HttpRequest, citekey: str) -> HttpResponse:
    paper = paper_or_404(citekey)
    try:
        drafts.request(paper)
    except Invalid as error:
        messages.error(request, str(error))
        return redirect("paper", paper.citekey)
    messages.info(request, "Drafting its claims. Reload this page in a few seconds to see them.")
    return redirect(f"{reverse('suggestions')}?{urlencode({'paper': paper.citekey})}")
