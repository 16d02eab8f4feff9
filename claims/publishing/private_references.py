"""A private draft's references are its words too, until something else vouches for the work."""

from django.db.models import Exists, OuterRef, Q

from claims.models import Link
from corpus.models import Citation, Source
from cruxcore.history.log import IN_BULK
from cruxcore.history.models import Event
from papers.models import Paper
from papers.services import privacy


def only_in_drafts() -> Q:
    """Papers that were written down from a draft's reference, and that nobody has taken up."""
    drafts, paper = Paper.objects.filter(privacy.private()), OuterRef("pk")
    citations = Citation.objects.filter(paper=paper)
    other_grounds = (
        citations.exclude(citing__any=drafts),
        Source.objects.filter(paper=paper),
        Event.objects.filter(object_type="paper", object_id=paper, method__in=IN_BULK),
        Link.objects.active().filter(source_paper=paper).exclude(attributions__paper__any=drafts),
    )
    bare = Q(verified=False, catalogue="", imported__isnull=True, private=None)
    return Q(bare, Exists(citations), *(~Exists(rows) for rows in other_grounds))
