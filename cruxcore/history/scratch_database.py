"""A throwaway SQLite database that stands in for the library."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.utils import ConnectionHandler


def connect(path: Path | str) -> BaseDatabaseWrapper:
    options = {"init_command": "PRAGMA synchronous=OFF"}
    sqlite = {"ENGINE": "django.db.backends.sqlite3", "NAME": path, "OPTIONS": options}
    return ConnectionHandler({DEFAULT_DB_ALIAS: sqlite})[DEFAULT_DB_ALIAS]


@contextmanager
def using(scratch: BaseDatabaseWrapper) -> Iterator[None]:
    """Inside, nothing that this thread does can reach the real database."""
    real = connections[DEFAULT_DB_ALIAS]
    connections[DEFAULT_DB_ALIAS] = scratch
    try:
        yield
    finally:
        connections[DEFAULT_DB_ALIAS] = real


@contextmanager
def scratch_database(path: Path) -> Iterator[None]:
    with closing(connect(path)) as scratch, using(scratch):
        yield
