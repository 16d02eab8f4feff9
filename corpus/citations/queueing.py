"""Queueing the jobs that find and look up citations."""

from corpus.models import Document
from cruxcore.jobs.models import Job
from cruxcore.jobs.queue import enqueue
from papers.models import Paper


def ask_for_scan(document: Document) -> None:
    enqueue("find-citations", document.pk, f"Finding the citations in {document.paper.short_name}")


def ask_for_look_up() -> None:
    enqueue("look-up", "", "Looking up records and citations")


def is_scanned(paper: Paper) -> bool:
    """False while the search for its text's citations waits, and if that failed."""
    texts = [str(pk) for pk in paper.documents.filter(current=True).values_list("pk", flat=True)]
    job = Job.objects.filter(kind="find-citations", key__any=texts).order_by("pk").last()
    return not job or job.state == Job.State.DONE
