"""The reader: a paper's text, with its citations and what has been made of its passages."""

import re
from bisect import bisect_right
from collections import defaultdict
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from claims.map.view import read_id
from corpus.models import Citation, Document, Passage
from corpus.services import documents, pdf_pages
from cruxcore.text import normalize
from cruxmap.pages.views.library import citations, margin_notes, table_remnants
from cruxmap.pages.views.library.lookups import paper_or_404
from cruxmap.pages.views.library.text_html import Mark, typeset
from papers.models import Paper


@require_safe
def read(request: HttpRequest, citekey: str) -> HttpResponse:
    """`?passage=ID` or `?citation=ID` opens the text that holds it, and highlights it.

    `?document=ID` opens an earlier text. `?at=START-END` highlights the words at those offsets.
    """
    paper = paper_or_404(citekey)
    sought = _sought(request, paper)
    document, place = best_text(paper), None
    if pk := read_id(request.GET.get("document", "")):
        document = paper.documents.filter(pk=pk).first() or document
    if at := re.fullmatch(r"(\d{1,9})-(\d{1,9})", request.GET.get("at", "")):
        start, end = int(at[1]), int(at[2])
        place = (start, end) if start < end <= len(document.text) else None
    if sought and sought.document and sought.start is not None and sought.end is not None:
        document, place = sought.document, (sought.start, sought.end)
    is_abstract = document.format == Document.ABSTRACT
    context = {
        "lost": sought if isinstance(sought, Passage) and not place else None,
        "is_abstract": is_abstract,
        "can_tag": (document.current or is_abstract) and not paper.withdrawn_at,
        "fingerprint": "" if document.pk else normalize.fingerprint(document.text),
        **laid_out(paper, document, place),
    }
    return render(request, "library/reader.html", context)


def best_text(paper: Paper) -> Document:
    """The full text, or else the abstract, which is unsaved until somebody quotes it."""
    document = documents.current(paper)
    if document and document.text:
        return document
    values = {"format": Document.ABSTRACT, "text": paper.abstract, "current": False}
    return paper.documents.filter(**values).first() or Document(paper=paper, **values)


def laid_out(
    paper: Paper, document: Document, place: tuple[int, int] | None = None
) -> dict[str, Any]:
    """What library/text.html and the table of contents need."""
    notes = margin_notes.notes(document)
    is_pdf = pdf_pages.has_pages(document)
    blocks = typeset(
        document.text,
        sections=document.sections,
        pages=document.pages,
        page_path=(lambda n: reverse("page", args=[document.pk, n])) if is_pdf else None,
        links=document.links,
        cites=citations.links(document),
        marks={Mark(n.passage.start or 0, n.passage.end or 0, n.passage.pk) for n in notes},
        sought=place,
    )
    ends, beside = [block.end for block in blocks], defaultdict(list)
    for note in notes:
        beside[bisect_right(ends, note.passage.start or 0)].append(note)
    opening = document.text[blocks[0].start : blocks[0].end] if blocks else ""
    titled = bool(opening) and normalize.letters(opening) == normalize.letters(paper.title)
    headings = [block for block in blocks[titled:] if block.level]
    top = min((block.level for block in headings), default=1)
    tags = {block.start: f"h{min(block.level - top + 2, 6)}" for block in headings}
    if titled:
        tags[blocks[0].start] = "h1"
    looks = table_remnants.looks(document.text, blocks) if is_pdf else {}
    return {
        "paper": paper,
        "document": document,
        "titled": titled,
        "blocks": [
            (
                b,
                tags.get(b.start, "p"),
                looks.get(b.start),
                *margin_notes.fit(beside[n], b.end - b.start),
            )
            for n, b in enumerate(blocks)
        ],
        "contents": [
            (b.start, b.level > top, document.text[b.start : b.end])
            for b in headings
            if b.level <= top + 1
        ],
    }


def _sought(request: HttpRequest, paper: Paper) -> Passage | Citation | None:
    if pk := read_id(request.GET.get("passage", "")):
        return paper.passages.filter(pk=pk).first()
    if pk := read_id(request.GET.get("citation", "")):
        return paper.citations.filter(pk=pk).first()
    return None
