"""Filtering by any number of ids, as one parameter. `__in` would prepare and send each apart."""

import json
from collections.abc import Iterable
from typing import Any

from django.db.models import BooleanField, Func


class Among(Func):
    """`rows.filter(Among("claim", ids))`. Unlike `__in`, it runs its query even with no ids."""

    output_field = BooleanField()

    def __init__(self, field: str, ids: Iterable[int | None]) -> None:
        self._ids = json.dumps([id for id in ids if id is not None])
        super().__init__(field)

    def as_sqlite(self, compiler: Any, connection: Any, **_: Any) -> tuple[str, list[Any]]:
        column, params = compiler.compile(self.source_expressions[0])
        return f"{column} IN (SELECT value FROM json_each(%s))", [*params, self._ids]

    def as_postgresql(self, compiler: Any, connection: Any, **_: Any) -> tuple[str, list[Any]]:
        # Not a subquery: beside an OR, Postgres would test it on every row of the table.
        column, params = compiler.compile(self.source_expressions[0])
        return f"{column} = ANY(%s::bigint[])", [*params, f"{{{self._ids[1:-1]}}}"]
