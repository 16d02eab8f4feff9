"""Running a laptop's jobs on several cores, with the results of running them one by one.

While a job waits for work that it set aside (steps.py), the next ones begin. They end, and so
write, in the order in which they began: citekeys and duplicates do not depend on timing.
"""

import logging
import time
from collections import deque
from collections.abc import Callable, Collection
from contextlib import ExitStack, closing

from django.db import DatabaseError, InterfaceError, connection

from cruxmap.folding import one_line
from cruxmap.jobs import outages, queue, runner, steps
from cruxmap.jobs.models import Job

logger = logging.getLogger(__name__)
# More than there are cores, so that one long file does not leave the others idle.
_MOST_BEGUN = 4 * steps.AT_ONCE
_SECONDS_BETWEEN_RENEWALS = 60


class Pipeline:
    """Close it to hand back the jobs that have begun. `ending` is told of each that it awaits."""

    def __init__(
        self, left_alone: Collection[str] = (), ending: Callable[[Job], None] = lambda job: None
    ) -> None:
        self._left_alone, self._ending = left_alone, ending
        self._begun: deque[tuple[Job, steps.Steps]] = deque()

    def advance(self) -> bool:
        """End the most urgent job, having begun those that can overlap it. False if none is due."""
        while len(self._begun) < _MOST_BEGUN and (job := self._next()):
            run = runner.begin(job.pk)
            if not _overlaps(job):
                self._begun.append((job, run))
                break
            if aside := next(run, None):
                self._begun.append((job, run))
                aside.start()
            elif not self._begun:
                return True
        if not self._begun:
            return False
        job, run = self._begun.popleft()
        self._ending(job)
        runner.finish(run)
        return True

    def close(self) -> None:
        with ExitStack() as stack:
            while self._begun:
                stack.callback(self._begun.pop()[1].close)

    def _next(self) -> Job | None:
        job = queue.due().exclude(kind__in=self._left_alone).first()
        return job if job and (not self._begun or self._may_join(job)) else None

    def _may_join(self, job: Job) -> bool:
        return _overlaps(job) and all(job != other for other, _ in self._begun)


def _overlaps(job: Job) -> bool:
    # One that may have killed its last worker must not take others with it.
    return job.state == Job.State.WAITING and not job.lost_runs and runner.has_steps(job)


def poll(keep_going: Callable[[float], bool]) -> None:
    """Run jobs as they come. `keep_going` sleeps for the seconds given, and says whether to."""
    pause, renew_at, trouble = 0.0, 0.0, ""
    with closing(Pipeline()) as pipeline:
        while keep_going(pause):
            try:
                if time.monotonic() >= renew_at:
                    queue.renew_periodic()
                    renew_at = time.monotonic() + _SECONDS_BETWEEN_RENEWALS
                pause, trouble = 0 if pipeline.advance() else 0.25, ""
            except (DatabaseError, InterfaceError) as error:
                if trouble != (trouble := one_line(outages.describe(error))):
                    logger.warning("No job can run. %s", trouble)
                connection.close()
                pause = 2
