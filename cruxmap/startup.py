"""Opening a library: its folder, its secret key and its tables are made on first use."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import django
from django.conf import settings
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from cruxcore import environment
from cruxcore.errors import CruxmapError
from cruxcore.text.normalize import one_line
from cruxmap import __version__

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


def open_library(*, create: bool = True, upgrade: bool = True) -> None:
    """Load Django and bring the database up to date. Safe from several processes at once.

    Without `create`, a library that is not there is an error, and nothing is made.
    """
    if create:
        load_django()
    else:
        _load_without_writing()
    try:
        with _one_at_a_time():
            from cruxmap.maintenance.backup import schema

            if not create and "history.0001_initial" not in schema.applied():
                raise _no_library()
            if upgrade:
                migrate()
            else:
                _refuse_newer()
    except DatabaseError as error:
        raise CruxmapError(f"The database cannot be opened: {one_line(str(error))}") from error


def migrate() -> None:
    from cruxmap.maintenance.backup import schema

    _refuse_newer()
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        # A server has an operator, who chooses where its backups go.
        if schema.applied() and connection.vendor == "sqlite":
            _back_up()
        schema.upgrade()


def _load_without_writing() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "cruxmap.settings"
    if connection.vendor == "sqlite":
        # Connecting would make the file.
        file = Path(connection.settings_dict["NAME"])
        if not file.is_file() or not file.stat().st_size:
            raise _no_library()
    django.setup()


def _no_library() -> CruxmapError:
    if connection.vendor == "sqlite":
        place, setting = f"at {settings.HOME}", "CRUXMAP_HOME"
    else:
        name, host = connection.settings_dict["NAME"], connection.settings_dict["HOST"]
        place, setting = f"in the database {name} on {host or 'localhost'}", "CRUXMAP_DATABASE_URL"
    return CruxmapError(
        f"There is no library {place}. Check {setting}, or start one with `cruxmap serve`."
    )


def _refuse_newer() -> None:
    from cruxmap.maintenance.backup import schema

    if unknown := schema.unknown(schema.applied()):
        raise CruxmapError(
            f"A newer Cruxmap has upgraded this library (it has the migration {unknown[0]}). "
            f"This is {__version__}: upgrade it, or restore an earlier backup into a new library."
        )


def _back_up() -> None:
    from cruxmap.maintenance.backup import create

    try:
        saved = create.before_upgrade()
    except (CruxmapError, OSError, DatabaseError) as error:
        raise CruxmapError(
            f"The library was not upgraded, as it could not be backed up first. {error}"
        ) from error
    said = f"Backed up the library to {saved.path} before upgrading it."
    if set(saved.manifest.absent_files) - saved.lost.keys():
        said += " Its files stay where they are."
    # No migration touches a file, so the upgrade can lose no more of them.
    if saved.lost:
        said += (
            f" The backup lacks files that were already missing or damaged ({len(saved.lost):,}):"
            " `cruxmap verify` lists them."
        )
    print(said, file=sys.stderr)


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
