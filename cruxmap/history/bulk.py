"""Inserting many new rows, in a small part of the time that `bulk_create` takes to word them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar

from django.db import models, transaction
from django.db.backends.utils import CursorWrapper

_M = TypeVar("_M", bound=models.Model)
# Both databases take these as they are.
_PLAIN = (
    models.BooleanField,
    models.CharField,
    models.ForeignKey,
    models.IntegerField,
    models.TextField,
)


def insert(new: Iterable[_M]) -> list[_M]:
    """Store rows of one table, and give them their ids. What they refer to must be stored."""
    if not (rows := list(new)):
        return rows
    database, table = transaction.get_connection(), rows[0]._meta
    fields = [field for field in table.concrete_fields if not field.primary_key]
    columns = ", ".join(database.ops.quote_name(field.column) for field in fields)
    write = _copy if database.vendor == "postgresql" else _execute
    with (
        transaction.atomic(savepoint=False),
        database.wrap_database_errors,
        database.cursor() as cursor,
    ):
        ids = write(cursor, table.db_table, columns, list(_values(rows, fields)))
    for row, pk in zip(rows, ids, strict=True):
        row.pk, row._state.adding, row._state.db = pk, False, database.alias
    return rows


def _values(rows: Sequence[models.Model], fields: list[Any]) -> Iterator[list[Any]]:
    database, names = transaction.get_connection(), [field.attname for field in fields]
    others = [(place, field) for place, field in enumerate(fields) if not isinstance(field, _PLAIN)]
    for row in rows:
        values = [getattr(row, name) for name in names]
        for place, field in others:
            values[place] = field.get_db_prep_save(values[place], database)
        yield values


def _copy(cursor: CursorWrapper, table: str, columns: str, rows: list[list[Any]]) -> Sequence[int]:
    cursor.execute(
        "SELECT nextval(sequence) FROM CAST(pg_get_serial_sequence(%s, 'id') AS regclass)"
        " AS sequence, generate_series(1, %s)",
        [table, len(rows)],
    )
    ids = [pk for (pk,) in cursor.fetchall()]
    with cursor.copy(f"COPY {table} (id, {columns}) FROM STDIN") as copy:
        for pk, row in zip(ids, rows, strict=True):
            copy.write_row([pk, *row])
    return ids


def _execute(
    cursor: CursorWrapper, table: str, columns: str, rows: list[list[Any]]
) -> Sequence[int]:
    marks = ", ".join(["%s"] * len(rows[0]))
    cursor.executemany(f"INSERT INTO {table} ({columns}) VALUES ({marks})", rows)
    # SQLite has one writer, so the ids follow one another.
    [(last,)] = cursor.execute("SELECT last_insert_rowid()").fetchall()
    return range(last - len(rows) + 1, last + 1)
