"""The two Celery tasks. What each kind of job does is in corpus/tasks.py and claims/tasks.py."""

from django.db import close_old_connections

from cruxcore.jobs import heartbeat, queue, runner
from cruxcore.jobs.celery import QUEUES, app

_SWEEP_SIZE = 50


@app.task(name="cruxmap.run")
def run(job_id: int) -> None:
    close_old_connections()
    runner.run(job_id)


@app.task(name="cruxmap.sweep")
def sweep() -> None:
    """Announce jobs whose wait is over, whose worker died, or whose message Redis lost."""
    close_old_connections()
    queue.renew_periodic()
    heartbeat.mark(heartbeat.SWEPT)
    for name in QUEUES:
        # A queue that no worker serves would otherwise grow by a sweep's worth every few seconds.
        if heartbeat.backlog(name) < _SWEEP_SIZE:
            queue.announce(queue.due().filter(kind__in=queue.kinds_on(name))[:_SWEEP_SIZE])
