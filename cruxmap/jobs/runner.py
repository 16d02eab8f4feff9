"""Running jobs. The laptop's polling loop and Celery's task both come through `run`.

A worker holds a job on a lease, which it renews while it lives. If it dies the lease runs out
and another worker takes the job, so every job must be harmless to run twice.
"""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.db import DatabaseError, InterfaceError, OperationalError, connection
from django.db.models import Q
from django.utils import timezone
from django.utils.module_loading import import_string

from cruxmap.errors import CruxmapError, Unavailable
from cruxmap.folding import one_line
from cruxmap.history.log import writing
from cruxmap.jobs import queue
from cruxmap.jobs.models import Job

logger = logging.getLogger(__name__)
LEASE = timedelta(seconds=20)
_MOST_LOST_RUNS = 3
_FIRST_WAIT, _LONGEST_WAIT = 30, 3600


def run_next() -> bool:
    """Run the most urgent job that is due. Returns whether there was one."""
    job_id = queue.due().values_list("pk", flat=True).first()
    if job_id is not None:
        run(job_id)
    return job_id is not None


def run(job_id: int) -> None:
    """Run the job, unless it is done, not yet due or held by another worker."""
    job = _take(job_id)
    if not job:
        return
    try:
        with _renewing_lease(job):
            import_string(settings.JOBS[job.kind]["run"])(job)
    except Unavailable as error:
        _defer(job, str(error), error.retry_after)
    except (OperationalError, InterfaceError, OSError) as error:
        # A full disk or a restarted database is no fault of the job's.
        if not connection.is_usable():
            connection.close()
        _defer(job, f"The library could not be read or written: {error}", None)
    except CruxmapError as error:
        _release(job, Job.State.FAILED, str(error))
    except Exception as error:
        logger.exception("%s failed", job.label)
        _release(job, Job.State.FAILED, f"Unexpected {type(error).__name__}: {error}")
    except BaseException:
        _release(job, Job.State.WAITING, "Stopped part-way; it will start again.")
        raise
    else:
        _release(job, Job.State.DONE, "", deferrals=0, lost_runs=0)


def poll(keep_going: Callable[[float], bool]) -> None:
    """Run jobs as they come. `keep_going` sleeps for the seconds given, and says whether to."""
    pause = 0.0
    while keep_going(pause):
        try:
            pause = 0 if run_next() else 0.25
        except (DatabaseError, InterfaceError) as error:
            logger.warning("The job table cannot be read: %s", error)
            connection.close()
            pause = 2


@writing()
def _take(job_id: int) -> Job | None:
    job = queue.due().filter(pk=job_id).first()
    if not job:
        return None
    job.lost_runs += job.state == Job.State.RUNNING
    job.run_id, job.again, job.due_at = uuid4(), False, timezone.now() + LEASE
    job.state, job.message = Job.State.RUNNING, ""
    if job.lost_runs >= _MOST_LOST_RUNS:
        job.state, job.message = Job.State.FAILED, f"Its worker died {job.lost_runs} times."
    job.save()
    return job if job.state == Job.State.RUNNING else None


def _defer(job: Job, message: str, seconds: float | None) -> None:
    wait = seconds or min(_FIRST_WAIT * 2 ** min(job.deferrals, 10), _LONGEST_WAIT)
    due_at = timezone.now() + timedelta(seconds=wait)
    _release(job, Job.State.WAITING, message, due_at=due_at, deferrals=job.deferrals + 1)


def _release(job: Job, state: str, message: str, **values: Any) -> None:
    now = timezone.now()
    with writing():
        held = Job.objects.filter(pk=job.pk, run_id=job.run_id)
        held.update(**{"state": state, "message": one_line(message), "due_at": now, **values})
        held.filter(again=True).update(state=Job.State.WAITING, due_at=now, again=False)
    followers = [kind for kind, spec in settings.JOBS.items() if job.kind in spec.get("after", ())]
    queue.announce(queue.under_way().filter(Q(pk=job.pk) | Q(kind__in=followers)))


@contextmanager
def _renewing_lease(job: Job) -> Iterator[None]:
    finished = threading.Event()

    def renew() -> None:
        held = Job.objects.filter(pk=job.pk, run_id=job.run_id, state=Job.State.RUNNING)
        while not finished.wait(LEASE.total_seconds() / 4):
            # The next beat tries again, on a new connection.
            with suppress(DatabaseError, InterfaceError):
                held.update(due_at=timezone.now() + LEASE)
            connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
