"""Opening a library: its folder, its secret key and its tables are made on first use."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import django
from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from cruxmap import __version__, environment
from cruxmap.errors import CruxmapError
from cruxmap.folding import one_line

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
            migrate()
    except DatabaseError as error:
        raise CruxmapError(f"The database cannot be opened: {one_line(str(error))}") from error


def migrate() -> None:
    from cruxmap.keeping import schema

    applied = schema.applied()
    if unknown := schema.unknown(applied):
        raise CruxmapError(
            f"A newer Cruxmap has upgraded this library (it has the migration {unknown[0]}). "
            f"This is {__version__}: upgrade it, or restore an earlier backup into a new library."
        )
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        # A server has an operator, who chooses where its backups go.
        if applied and connection.vendor == "sqlite":
            _back_up()
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def _back_up() -> None:
    from cruxmap.keeping import backup

    try:
        path, made = backup.before_upgrade()
    except (CruxmapError, OSError, DatabaseError) as error:
        raise CruxmapError(
            f"The library was not upgraded, as it could not be backed up first. {error}"
        ) from error
    without = " Its files stay where they are." if made.absent_files and not made.files else ""
    print(f"Backed up the library to {path} before upgrading it.{without}", file=sys.stderr)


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
