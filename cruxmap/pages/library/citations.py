"""The citation sections of a paper's page: who cites it, and what it cites."""

from django.db.models import Q, QuerySet

from cruxmap.corpus.models import Citation
from cruxmap.papers.models import Paper


def received(paper: Paper) -> QuerySet[Citation]:
    return _shown().filter(paper=paper, citing__withdrawn_at=None).select_related("citing")


def made(paper: Paper) -> QuerySet[Citation]:
    return _shown().filter(citing=paper).select_related("paper")


def _shown() -> QuerySet[Citation]:
    """A debate file's word that one paper cites another stands in until the text is there."""
    without_text = ~Q(citing__full_text=Paper.FullText.STORED)
    return Citation.objects.filter(Q(document__current=True) | (Q(document=None) & without_text))
