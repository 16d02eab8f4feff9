"""Keeping a long-lived web process small, and its pauses short."""

import ctypes
import gc
import platform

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


def keep_what_is_loaded() -> None:
    """The collector would otherwise walk every module again, and stall one page in ten."""
    gc.freeze()
