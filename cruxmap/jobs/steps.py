"""Work that a job sets aside, so that the jobs after it can begin meanwhile.

Such a job is a generator: `reading = yield from aside(work)`. The work may run on another thread,
so it must leave the database alone, and it gains only by what it does in a child process.
"""

import os
import threading
from collections.abc import Callable, Generator
from concurrent.futures import Future
from typing import Any, Generic, TypeVar

_T = TypeVar("_T")

_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
# Storing the results takes one process about a third as long as making them.
AT_ONCE = min(_CORES or 1, 3)
_cores = threading.Semaphore(AT_ONCE)


class Aside(Generic[_T]):
    def __init__(self, work: Callable[[], _T]) -> None:
        self._work = work
        self._future: Future[_T] | None = None

    def start(self) -> None:
        """Unless this is called, the work is done when its result is wanted."""
        self._future = Future()
        # An executor's threads would hold up Ctrl-C until their files were read.
        threading.Thread(target=self._fulfil, args=[self._future], daemon=True).start()

    def result(self) -> _T:
        return self._future.result() if self._future else self._work()

    def cancel(self) -> None:
        if self._future:
            self._future.cancel()

    def _fulfil(self, future: Future[_T]) -> None:
        with _cores:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(self._work())
                except BaseException as error:
                    future.set_exception(error)


Steps = Generator[Aside[Any], None, None]


def aside(work: Callable[[], _T]) -> Generator[Aside[Any], None, _T]:
    """What the work returns or raises. Never call this inside a transaction."""
    pending = Aside(work)
    try:
        yield pending
        return pending.result()
    finally:
        pending.cancel()
