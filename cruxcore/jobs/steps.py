"""Work that a job sets aside, so that the jobs after it can begin meanwhile.

Such a job is a generator: `reading = yield from aside(work)`. The work may run on another thread,
so it must leave the database alone, and it gains only by what it does in a child process.

Generators are used in place of a pool of whole jobs because the jobs must write one at a time and
in the queue's order, or citekeys and duplicates would depend on which file was parsed first.
"""

import os
import threading
from collections.abc import Callable, Generator
from concurrent.futures import Future
from itertools import count
from queue import PriorityQueue
from typing import Any, Generic, TypeVar

_T = TypeVar("_T")

# Storing the results takes about half as long as making them, so more would only use memory.
_MOST_AT_ONCE = 3


class Aside(Generic[_T]):
    """Unless a crew has been given it, the work is done when its result is wanted."""

    def __init__(self, work: Callable[[], _T]) -> None:
        self._work = work
        self.future: Future[_T] = Future()
        self.is_given = False

    def result(self) -> _T:
        return self.future.result() if self.is_given else self._work()

    def fulfil(self) -> None:
        if self.future.set_running_or_notify_cancel():
            try:
                self.future.set_result(self._work())
            except BaseException as error:
                self.future.set_exception(error)


class Crew:
    """A thread for each core. An executor has no priorities, and would hold up Ctrl-C."""

    def __init__(self) -> None:
        self._waiting: PriorityQueue[tuple[Any, int, Aside[Any] | None]] = PriorityQueue()
        self._arrivals = count()
        self._size = min(cores(), _MOST_AT_ONCE)
        for _ in range(self._size):
            threading.Thread(target=self._work, name="aside", daemon=True).start()

    def start(self, work: Aside[Any], place: tuple[int, ...]) -> None:
        """The lowest place goes first."""
        work.is_given = True
        self._waiting.put((place, next(self._arrivals), work))

    def dismiss(self) -> None:
        for _ in range(self._size):
            self._waiting.put(((), next(self._arrivals), None))

    def _work(self) -> None:
        while work := self._waiting.get()[-1]:
            work.fulfil()
            # Its result may be large, and the next may be long in coming.
            del work


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


Steps = Generator[Aside[Any], None, None]


def aside(work: Callable[[], _T]) -> Generator[Aside[Any], None, _T]:
    """What the work returns or raises. Never call this inside a transaction."""
    pending = Aside(work)
    try:
        yield pending
        return pending.result()
    finally:
        pending.future.cancel()
