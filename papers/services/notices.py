"""Applying a catalogue's retractions and other notices to a paper.

A retraction is applied, unless a person has said otherwise. A newer arXiv version is only noted.
So is a withdrawal from arXiv, which is as often for a duplicate or a rewrite as for an error.
"""

from django.conf import settings
from django.db.models import QuerySet

from cruxcore.history.log import Actor, writing
from papers.models import Identifier, Notice, Paper
from papers.record import ARXIV, DOI
from papers.services import library


def watched() -> QuerySet[Identifier]:
    """The identifiers that may be sent to a catalogue."""
    # An unverified paper with an identifier may be known from a private draft alone.
    rows = Identifier.objects.filter(paper__withdrawn_at=None, paper__verified=True)
    rows = rows.filter(scheme__in=(ARXIV, DOI)).exclude(paper__library_only=True)
    rows = rows.exclude(paper__private=True)
    return rows.exclude(paper__catalogue="") if settings.LIBRARY_ONLY else rows


def found() -> QuerySet[Notice]:
    """The news of the library's papers, latest first."""
    rows = Notice.objects.exclude(kind=Notice.Kind.SEEN)
    return rows.filter(identifier__paper__withdrawn_at=None).prefetch_related("identifier__paper")


def standing(paper: Paper) -> list[Notice]:
    """The news that still holds for this paper. Prefetch "identifiers__notices" for a list."""
    rows = (notice for work in paper.identifiers.all() for notice in work.notices.all())
    return [notice for notice in rows if not notice.settled]


@writing()
def note_retraction(actor: Actor, work: Identifier, sentence: str) -> None:
    paper = Paper.objects.get(identifiers=work)
    if paper.retracted:
        return
    values = {"kind": Notice.Kind.RETRACTION, "message": sentence}
    Notice.objects.get_or_create(identifier=work, defaults=values)
    if "retracted" not in paper.corrected:
        library.change(actor, paper, {"retracted": True}, reason=sentence)


@writing()
def note_version(work: Identifier, version: int, kind: Notice.Kind, message: str = "") -> None:
    """What arXiv's latest version is. It puts an end to the news of earlier ones."""
    work.notices.filter(arxiv_version__lt=version).update(settled=True)
    values = {"kind": kind, "message": message, "settled": kind == Notice.Kind.SEEN}
    Notice.objects.update_or_create(identifier=work, arxiv_version=version, defaults=values)
