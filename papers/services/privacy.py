"""Which papers are private drafts.

A paper is one once it has been marked library-only, until a person says otherwise. Under
CRUXMAP_LIBRARY_ONLY, so is every text that nothing shows to be published.
"""

from django.conf import settings
from django.db.models import Exists, OuterRef, Q

from papers.models import Identifier, Paper
from papers.record import ARXIV, DOI, URL


def private() -> Q:
    """A condition on papers."""
    marked = Q(private=True)
    return marked | Q(private=None) & unpublished() if settings.LIBRARY_ONLY else marked


def unpublished() -> Q:
    """It has a text, but no catalogue's record, identifier or web address."""
    named = Identifier.objects.filter(paper=OuterRef("pk"), scheme__in=(ARXIV, DOI, URL))
    return Q(full_text=Paper.FullText.STORED, catalogue="") & ~Q(Exists(named))


def is_private(paper: Paper) -> bool:
    return Paper.objects.filter(private(), pk=paper.pk).exists()
