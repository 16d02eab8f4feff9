"""Opening a library: its folder, its secret key and its tables are made on first use."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import django
from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from cruxmap import environment
from cruxmap.errors import CruxmapError

_MIGRATION_LOCK = 0x43525500


def load_django() -> None:
    """Load the settings and the apps, and make the data folder."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "cruxmap.settings"
    home = settings.HOME
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(home / "startup.lock"):
            environment.secret_key(home)
    except OSError as error:
        raise CruxmapError(
            f"The data folder {home} cannot be used: {error.strerror}. Set CRUXMAP_HOME to another."
        ) from error
    django.setup()


def open_library() -> None:
    """Load Django and bring the database up to date. Safe from several processes at once."""
    load_django()
    try:
        with _one_at_a_time():
            executor = MigrationExecutor(connection)
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
    except DatabaseError as error:
        raise CruxmapError(f"The database cannot be opened: {error}") from error


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with FileLock(settings.HOME / "startup.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_MIGRATION_LOCK])
