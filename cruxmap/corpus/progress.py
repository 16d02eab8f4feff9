"""How far the work of adding has come, for the terminal, the page and the API alike."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Q

from cruxmap.corpus.models import Source
from cruxmap.jobs import queue
from cruxmap.jobs.models import Job
from cruxmap.papers import library, pace
from cruxmap.papers.models import Paper


@dataclass(frozen=True)
class Progress:
    done: int
    total: int
    running: list[Job]
    # Jobs that wait for a service, and jobs that failed. Each has its reason in `message`.
    held_up: list[Job]
    # Whether anything will happen soon without a retry.
    busy: bool


def since(start: datetime | None) -> Progress:
    """The state of the adding that was asked for since then, or else of all jobs."""
    jobs = Job.objects.filter(queued_at__gte=start) if start else Job.objects.all()
    if start:
        # The models may take hours over what was added, and nothing waits for them.
        jobs = jobs.exclude(kind__in=queue.kinds_on("models"))
    under_way = queue.under_way() & jobs
    # Read first: a job that ends during the other queries must not hide those that it queued.
    busy = under_way.exists()
    counts = jobs.aggregate(total=Count("pk"), done=Count("pk", Q(state=Job.State.DONE)))
    held_up = jobs.exclude(state=Job.State.DONE).exclude(pk__in=under_way)
    running = list(under_way.filter(state=Job.State.RUNNING))
    return Progress(**counts, running=running, held_up=list(held_up), busy=busy)


def outcome(source: Source) -> tuple[Paper | None, str]:
    """The source's paper, or else why it has none. Neither, while it waits to be read."""
    if source.error:
        return None, source.error
    if source.paper:
        return library.by_citekey(source.paper.citekey), ""
    failed = Job.objects.filter(kind__in=Source.JOBS, key=str(source.pk), state=Job.State.FAILED)
    return None, next((f"{source.name}: {job.message}" for job in failed), "")


def retry() -> int:
    """Run every waiting and failed job now, whatever its back-off. Returns how many there are."""
    pace.end_rests()
    return queue.retry(Job.objects.all())
