"""Checking that a library is sound. It changes nothing, and may run beside the app."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import DatabaseError, connection, transaction

from cruxmap.keeping.verifying import database, history, offsets, originals, search, statuses
from cruxmap.keeping.verifying.problem import Problem

__all__ = ["Problem", "problems"]


def problems() -> Iterator[Problem]:
    """Everything that is wrong. Write nothing on this connection until the last is taken."""
    try:
        with _one_moment():
            for check in (database, offsets, statuses, history, search):
                yield from check.problems()
        yield from originals.problems()
    except (DatabaseError, UnicodeDecodeError) as error:
        yield Problem("database", f"It could not be read to the end: {error}.")


@contextmanager
def _one_moment() -> Iterator[None]:
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
    else:
        # Django's own transactions begin by taking SQLite's write lock.
        with connection.cursor() as cursor:
            cursor.execute("BEGIN DEFERRED")
            try:
                yield
            finally:
                connection.rollback()
