"""Keeping this process within a cap on memory. Windows has neither means, and so has no cap.

A thread watches what is in use, since macOS ignores resource limits, and since C code that is
refused memory only crashes, which hides the cause. A higher resource limit stops what outruns it.
"""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from cruxcore.sandbox.messages import OUT_OF_MEMORY

if sys.platform != "win32":
    import resource

_SECONDS_BETWEEN_LOOKS = 0.05
# Address space that libraries and threads reserve without using it.
_RESERVED = 2**29


def used() -> int:
    """In bytes. On macOS it is the most that was ever in use."""
    if sys.platform == "linux":
        with suppress(OSError):
            return int(Path("/proc/self/statm").read_bytes().split()[1]) * resource.getpagesize()
    elif sys.platform == "darwin":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return 0


@contextmanager
def capped(most: int) -> Iterator[None]:
    """Past the cap, the process exits with `OUT_OF_MEMORY`, or `MemoryError` is raised."""
    if sys.platform != "win32":
        # A crash must not leave a file of this size behind.
        _limit(resource.RLIMIT_CORE, 0)
        _limit(resource.RLIMIT_AS, most * 3 // 2 + _RESERVED)
    finished = threading.Event()

    def watch() -> None:
        while not finished.wait(_SECONDS_BETWEEN_LOOKS):
            if used() > most:
                os._exit(OUT_OF_MEMORY)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        finished.set()


def _limit(kind: int, most: int) -> None:
    if sys.platform != "win32":
        # It fails where the operator's own limit is lower, which then stands.
        with suppress(ValueError, OSError):
            resource.setrlimit(kind, (most, resource.getrlimit(kind)[1]))
