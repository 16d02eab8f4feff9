"""Checking that a library is sound. It changes nothing, and may run beside the app."""

from collections.abc import Iterator

from django.db import DatabaseError

from cruxmap.keeping.rows import enlarge_cache, snapshot
from cruxmap.keeping.verifying import database, history, offsets, originals, search, statuses
from cruxmap.keeping.verifying.problem import Problem

__all__ = ["Problem", "problems"]


def problems() -> Iterator[Problem]:
    """Everything that is wrong. Write nothing on this connection until the last is taken."""
    try:
        enlarge_cache()
        with snapshot():
            for check in (database, offsets, statuses, history, search):
                yield from check.problems()
        yield from originals.problems()
    except (DatabaseError, UnicodeDecodeError) as error:
        yield Problem("database", f"It could not be read to the end: {error}.")
