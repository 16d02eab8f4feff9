"""A source's text for the review screen, cut into sentences that can be picked."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from claims.map.view import read_id
from corpus.models import Document
from cruxcore.text import sentences

# A book comes in parts of this many characters, each with some of its neighbours.
PART, _OVERLAP = 100_000, 5_000


class _Sentence(NamedTuple):
    start: int
    end: int
    # The white space before it, so that a paragraph holds exactly the stored characters.
    space: str
    text: str


class _Paragraph(NamedTuple):
    start: int
    is_heading: bool
    sentences: list[_Sentence]


@require_safe
def show(request: HttpRequest, slug: str, id: int) -> HttpResponse:
    document = get_object_or_404(Document.objects.select_related("paper"), pk=id)
    start = (read_id(request.GET.get("part", "")) or 0) * PART
    paragraphs = _paragraphs(document, start - _OVERLAP, start + PART + _OVERLAP)
    return render(request, "drafts/text.html", {"document": document, "paragraphs": paragraphs})


def _paragraphs(document: Document, first: int, last: int) -> Iterator[_Paragraph]:
    text, headings = document.text, sorted(start for start, *_ in document.sections)
    for block in re.finditer(r"\S.*?(?=\n[^\S\n]*\n|\Z)", text, re.DOTALL):
        if block.end() < first or block.start() > last:
            continue
        found, reached = [], block.start()
        for start, end in sentences.spans(block[0]):
            start, end = start + block.start(), end + block.start()
            found.append(_Sentence(start, end, text[reached:start], text[start:end]))
            reached = end
        is_heading = headings[bisect_left(headings, block.start()) :][:1] == [block.start()]
        yield _Paragraph(block.start(), is_heading, found)
