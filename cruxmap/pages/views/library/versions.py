"""A paper's texts: making one of them current, and giving it a new one."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from corpus.ingest import uploads
from corpus.models import Document
from corpus.services import documents
from cruxcore.errors import Invalid
from cruxmap.accounts import actors
from cruxmap.pages.views.library.lookups import paper_or_404


@require_POST
def make_current(request: HttpRequest, pk: int) -> HttpResponse:
    document = get_object_or_404(Document, pk=pk)
    try:
        documents.make_current(actors.of_request(request), document)
    except Invalid as error:
        messages.error(request, str(error))
    else:
        messages.success(request, f"{document} is the current text. The others are under Versions.")
    return redirect("paper", document.paper.citekey)


@require_POST
def add(request: HttpRequest, citekey: str) -> HttpResponse:
    paper = paper_or_404(citekey)
    try:
        uploads.add_version(actors.of_request(request), paper, request.FILES.getlist("files"))
    except Invalid as error:
        messages.error(request, str(error))
        return redirect("paper", paper.citekey)
    return redirect(f"{reverse('add')}#added")
