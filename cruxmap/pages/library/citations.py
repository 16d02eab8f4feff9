"""Citations on a paper's page and in the reader: who cites it, and what it cites."""

import re

from django.core.paginator import Paginator
from django.db.models import Min, QuerySet
from django.urls import reverse

from cruxmap.corpus.citations import review
from cruxmap.corpus.citations.mention import Form
from cruxmap.corpus.models import Citation, Document
from cruxmap.pages.citations import missing
from cruxmap.pages.citations.reading_list import ReadingList
from cruxmap.pages.library.typesetting import Cite
from cruxmap.papers.models import Paper

_REFERENCES_PER_PAGE = 25
_LONGEST_WHOLE_LINK = 40
_OPENING_WORDS = re.compile(r"\S+(?:\s+\S+){0,3}")


def received(paper: Paper) -> QuerySet[Citation]:
    """Each sentence once, however often it names the paper. Essays come first."""
    places = Citation.objects.shown().filter(paper=paper, citing__withdrawn_at=None)
    firsts = places.order_by().values("citing", "sentence").annotate(first=Min("pk"))
    once = Citation.objects.filter(pk__in=firsts.values("first")).select_related("citing")
    return once.order_by("citing__kind", "citing__citekey", "start", "pk")


def made(paper: Paper, page: str | None) -> dict[str, object]:
    """What library/cites.html needs."""
    listed = ReadingList(paper)
    return {
        "listed": listed,
        "cites": Paginator(listed.works, _REFERENCES_PER_PAGE).get_page(page),
        "unmatched": missing.unmatched(paper).count(),
        "to_review": review.unsettled().filter(citing=paper).count(),
    }


def links(document: Document) -> list[Cite]:
    if not document.pk:
        return []
    return [
        Cite(
            *_linked(document.text, c),
            reverse("paper", args=[c.paper.citekey]),
            str(c.paper),
            reverse("citation-preview", args=[c.pk]),
        )
        for c in document.citations.shown().select_related("paper")
        if c.paper and not c.paper.withdrawn_at
    ]


def _linked(text: str, citation: Citation) -> tuple[int, int]:
    """Of a reference entry or a description, only the title, or else the opening words."""
    start, end = citation.start, citation.end
    if citation.form not in (Form.REFERENCE, Form.DESCRIPTION):
        return start, end
    if end - start <= _LONGEST_WHOLE_LINK:
        return start, end
    words = re.findall(r"[^\W_]+", citation.as_written.title)
    title = re.compile(r"[\W_]*".join(words), re.IGNORECASE)
    found = title.search(text, start, end) if words else None
    found = found or _OPENING_WORDS.search(text, start, end)
    return found.span() if found else (start, end)
