"""Celery over Redis. A message carries only a job's id; the job table holds everything else."""

from celery import Celery
from django.conf import settings

QUEUES = sorted({spec["queue"] for spec in settings.JOBS.values()})
# A queue of its own, so that a backlog of jobs cannot hold up the sweep.
SWEEP_QUEUE = "sweep"
_SWEEP_SECONDS = 5

app = Celery("cruxmap", broker=settings.REDIS_URL, include=["cruxcore.jobs.tasks"])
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


def send(job_id: int, queue_name: str) -> None:
    # By name, since the tasks import the queue, which calls this.
    app.send_task("cruxmap.run", (job_id,), queue=queue_name, ignore_result=True)
