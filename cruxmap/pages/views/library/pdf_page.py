"""A PDF's real page, with a passage marked on it."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.cache import get_conditional_response
from django.views.decorators.http import require_safe

from claims.map.view import read_id
from corpus.models import Document, Passage
from corpus.services import pdf_pages
from cruxcore.errors import CruxmapError, Invalid, Unreadable
from cruxmap.pages.views.library import margin_notes
from cruxmap.pages.views.library.text_html import typeset


@require_safe
def passage(request: HttpRequest, pk: int) -> HttpResponse:
    """Where every quote leads: to its page if it is from a PDF, or else to the reader."""
    found = get_object_or_404(Passage, pk=pk)
    if pdf_pages.has_pages(found.document):
        try:
            boxes = pdf_pages.boxes(found)
        except Unreadable as error:
            messages.warning(request, str(error))
        else:
            place = [found.document_id, boxes[0].page if boxes else found.page or 1]
            return redirect(reverse("page", args=place, query={"passage": pk}, fragment="here"))
    return redirect(_in_reader(found))


@require_safe
def page(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    """`?passage=ID` marks that passage."""
    document = get_object_or_404(Document, pk=pk)
    wanted = read_id(request.GET.get("passage", ""))
    sought = document.passages.filter(pk=wanted).first() if wanted else None
    in_reader = _in_reader(sought) if sought else _page_in_reader(document, number)
    try:
        width, height = pdf_pages.size(document, number)
        boxes = pdf_pages.boxes(sought) if sought else []
    except Invalid as error:
        raise Http404 from error
    except Unreadable as error:
        messages.warning(request, str(error))
        return redirect(in_reader)
    start, end = [*document.pages, len(document.text)][number - 1 : number + 1]
    here = [
        note
        for note in margin_notes.notes(document)
        if note.passage == sought or start <= (note.passage.start or 0) < end
    ]
    context = {
        "paper": document.paper,
        "document": document,
        "number": number,
        "width": width,
        "height": height,
        "sought": sought,
        "boxes": [[f"{100 * share:.2f}" for share in b[1:]] for b in boxes if b.page == number],
        "other_pages": sorted({box.page for box in boxes} - {number}),
        "notes": [note for note in here if note.passage == sought and not note.is_highlight],
        "others": list(dict.fromkeys(note.passage for note in here if note.passage != sought)),
        "paragraphs": typeset(document.text[start:end]),
        "in_reader": in_reader,
    }
    return render(request, "library/page.html", context)


@require_safe
def picture(request: HttpRequest, pk: int, digest: str, number: int) -> HttpResponse:
    """The address holds the file's hash, so a browser may keep the picture for good."""
    document = get_object_or_404(Document.objects.defer("text"), pk=pk, file_hash=digest)
    etag = pdf_pages.etag(document, number)
    try:
        response = get_conditional_response(request, etag) or HttpResponse(
            pdf_pages.picture(document, number), "image/png"
        )
    except CruxmapError as error:
        raise Http404 from error
    response["ETag"], response["Cache-Control"] = etag, "private, max-age=31536000, immutable"
    return response


def _in_reader(found: Passage) -> str:
    citekey = found.paper.citekey
    return reverse("read", args=[citekey], query={"passage": found.pk}, fragment="here")


def _page_in_reader(document: Document, number: int) -> str:
    query = {} if document.current else {"document": document.pk}
    return reverse("read", args=[document.paper.citekey], query=query, fragment=f"page-{number}")
