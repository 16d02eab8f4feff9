"""Whether the database itself is whole. Postgres enforces all of this as it writes."""

from collections.abc import Iterator

from django.db import connection

from cruxmap.maintenance.verify.problem import Problem


def problems() -> Iterator[Problem]:
    if connection.vendor != "sqlite":
        return
    with connection.cursor() as cursor:
        for (finding,) in cursor.execute("PRAGMA integrity_check").fetchall():
            if finding != "ok":
                yield Problem("database", f"SQLite reports: {' '.join(finding.split())}.")
        for table, row, parent, _ in cursor.execute("PRAGMA foreign_key_check").fetchall():
            yield Problem("database", f"Row {row} of {table} refers to a lost row of {parent}.")
