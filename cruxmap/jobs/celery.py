"""Celery over Redis. A message carries only a job's id; the job table holds everything else."""

from celery import Celery
from django.conf import settings
from django.db import close_old_connections

from cruxmap.jobs import pulse, queue, runner

QUEUES = sorted({spec["queue"] for spec in settings.JOBS.values()})
# A queue of its own, so that a backlog of jobs cannot hold up the sweep.
SWEEP_QUEUE = "sweep"
_SWEEP_SECONDS = 5
_SWEEP_SIZE = 50

app = Celery("cruxmap", broker=settings.REDIS_URL)
app.conf.update(
    task_ignore_result=True,
    task_publish_retry=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    broker_transport_options={"socket_connect_timeout": 3, "max_retries": 1},
    worker_prefetch_multiplier=1,
    worker_hijack_root_logger=False,
    # Celery would connect afresh for each job. `close_old_connections` renews a stale connection.
    CELERY_DB_REUSE_MAX=1000,
    beat_scheduler="celery.beat:Scheduler",
    beat_schedule={
        "sweep": {
            "task": "cruxmap.sweep",
            "schedule": _SWEEP_SECONDS,
            "options": {"queue": SWEEP_QUEUE, "expires": _SWEEP_SECONDS},
        }
    },
)


@app.task(name="cruxmap.run")
def _run(job_id: int) -> None:
    close_old_connections()
    runner.run(job_id)


@app.task(name="cruxmap.sweep")
def sweep() -> None:
    """Announce jobs whose wait is over, whose worker died, or whose message Redis lost."""
    close_old_connections()
    queue.renew_periodic()
    pulse.mark(pulse.SWEPT)
    for name in QUEUES:
        # A queue that no worker serves would otherwise grow by a sweep's worth every few seconds.
        if pulse.backlog(name) < _SWEEP_SIZE:
            queue.announce(queue.due().filter(kind__in=queue.kinds_on(name))[:_SWEEP_SIZE])


def send(job_id: int, queue_name: str) -> None:
    _run.apply_async((job_id,), queue=queue_name)
