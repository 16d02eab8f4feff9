"""Runs `pdf.printed` in a child process, so that the web process never loads PDFium."""

import threading
from collections.abc import Sequence
from typing import Any, cast

from corpus.readers.reading import Box
from cruxcore import limits, sandbox
from cruxcore.errors import Unreadable

# One page that hangs leaves the other child free, and a crowd of requests starts no more.
_turns = threading.Semaphore(2)


def size(data: bytes, number: int) -> tuple[int, int]:
    return cast(tuple[int, int], _call("size", data, number))


def picture(data: bytes, number: int) -> bytes:
    return cast(bytes, _call("picture", data, number))


def boxes(data: bytes, text: str, starts: Sequence[int], start: int, end: int) -> list[Box]:
    return cast(list[Box], _call("boxes", data, text, starts, start, end))


def _call(*arguments: Any) -> Any:
    try:
        with _turns:
            return sandbox.call(_in_child, *arguments, seconds=limits.PAGE_SECONDS)
    except sandbox.Stopped as error:
        raise Unreadable(f"This page of the PDF cannot be drawn: {error}") from error


def _in_child(function: str, *arguments: Any) -> Any:
    from corpus.readers.pdf import printed

    return getattr(printed, function)(*arguments)
