"""The job table summed up: how much each queue holds, why a job waits, whether anyone works."""

from collections import Counter
from datetime import timedelta

from django.conf import settings
from django.db.models import Count
from django.utils import timezone

from cruxcore.jobs import queue
from cruxcore.jobs.models import Job

# Three of Celery's sweeps.
_PATIENCE = timedelta(seconds=15)


def counts() -> dict[str, Counter[str]]:
    """For each queue, how many jobs are in each state."""
    held: dict[str, Counter[str]] = {spec["queue"]: Counter() for spec in settings.JOBS.values()}
    rows = Job.objects.filter(kind__in=settings.JOBS).order_by().values_list("kind", "state")
    for kind, state, count in rows.annotate(Count("pk")):
        held[settings.JOBS[kind]["queue"]][state] += count
    return held


def unattended() -> list[str]:
    """The queues whose jobs could have started a while ago, if no worker has been busy since."""
    now = timezone.now()
    ended = Job.objects.filter(state__in=(Job.State.DONE, Job.State.FAILED))
    if (
        Job.objects.filter(state=Job.State.RUNNING, due_at__gt=now).exists()
        or ended.filter(due_at__gt=now - _PATIENCE).exists()
    ):
        return []
    kinds = queue.due().filter(due_at__lte=now - _PATIENCE).order_by().values_list("kind")
    return sorted({settings.JOBS[kind]["queue"] for (kind,) in kinds.distinct()})


def reason(job: Job, blocked: list[str]) -> str:
    """What a job is doing or waiting for, even when it has left no message."""
    if job.state == Job.State.RUNNING and job.due_at <= timezone.now():
        return "Its worker has gone silent. The next free worker will start it again."
    if job.state == Job.State.WAITING and not job.message:
        earlier = job.kind in blocked
        return "Waiting for earlier steps to finish." if earlier else "Waiting for a free worker."
    return job.message
