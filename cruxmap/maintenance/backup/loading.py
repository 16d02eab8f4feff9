"""Putting an archive's rows into a database, by way of the migrations if it is an older one."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import (
    DataError,
    IntegrityError,
    connection,
    transaction,
)

from cruxcore.errors import CruxmapError, Unreadable
from cruxcore.history.scratch_database import scratch_database
from cruxcore.text.normalize import one_line
from cruxmap.maintenance.backup import create, rows, schema
from cruxmap.maintenance.backup.archive import Archive, damaged, opened

_BAD_VALUE = (ValueError, TypeError, OverflowError, RecursionError, ValidationError)


def load(archive: Archive) -> int:
    """Replace every row, in the caller's transaction. Returns how many values had to change."""
    models, tables = schema.tables(schema.applied()), archive.manifest.tables
    shape = {name: sorted(rows.fields(model)) for name, model in models.items()}
    if shape != {name: sorted(table.columns) for name, table in tables.items()}:
        raise damaged(archive.path, "its tables are not those that its migrations make")
    rows.enlarge_cache()
    for model in models.values():
        rows.clear(model)
    changed = 0
    try:
        for name, table in tables.items():
            what = f"the table {name}"
            changed += rows.write(models[name], table.columns, archive.rows(name), table.last_id)
        what = "a row that refers to another"
        connection.check_constraints()
    except (*_BAD_VALUE, DataError, IntegrityError) as error:
        raise Unreadable(
            f"{archive.path} cannot be restored, because of {what}: {one_line(str(error)):.300}. "
            "Nothing was changed."
        ) from error
    return changed


@contextmanager
def up_to_date(archive: Archive) -> Iterator[Archive]:
    """An archive of the same rows in today's tables. The files stay in the one that was given."""
    if set(archive.manifest.migrations) == set(schema.applied()):
        yield archive
        return
    with tempfile.TemporaryDirectory(prefix="restoring-", dir=settings.HOME) as folder:
        newer = Path(folder, "migrated.zip")
        try:
            with scratch_database(Path(folder, "scratch.sqlite3")):
                schema.build(archive.manifest.migrations)
                with transaction.atomic():
                    load(archive)
                schema.upgrade()
                create.write(newer, with_files=False)
        except CruxmapError:
            raise
        except Exception as error:
            # A data migration may raise anything at rows that no release ever wrote.
            raise Unreadable(
                f"{archive.path} could not be brought up to date: {error}. Nothing was changed."
            ) from error
        with opened(newer) as migrated:
            migrated.path = archive.path
            yield migrated
