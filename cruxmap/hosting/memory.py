"""Keeping a long-lived web process small, and its pauses short."""

import ctypes
import gc
import platform
import threading

from django.core.signals import request_finished, request_started

# From glibc's malloc.h.
_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8
_LARGE_BLOCK = 256 * 1024


def share_between_threads() -> None:
    """glibc gives each thread a heap of its own, which stays as large as its largest request.

    Python's threads take turns, so they lose little by sharing one. Large blocks are mapped apart,
    and go back to the system when they are freed.
    """
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_ARENA_MAX, 1)
        libc.mallopt(_M_MMAP_THRESHOLD, _LARGE_BLOCK)


class Sweeper:
    """Collects garbage between requests. Left to itself, Python would stall one page in ten."""

    def __init__(self) -> None:
        self._busy: set[int] = set()

    def start(self) -> None:
        # What is loaded by now stays for good, and need never be looked at again.
        gc.freeze()
        request_started.connect(self.started, weak=False)
        request_finished.connect(self.finished, weak=False)

    def started(self, **_: object) -> None:
        # Rows that are in use would survive, and wait for a full collection that never comes. That
        # holds for another request's, and for a finishing one's, whose reply still refers to them.
        if not self._busy:
            gc.collect(1)
        self._busy.add(threading.get_ident())

    def finished(self, **_: object) -> None:
        self._busy.discard(threading.get_ident())
