"""Letting `__in` take a list of any length on SQLite, whose own build allows 32,766 parameters."""

import json
from typing import Any

from django.db.models import Field, ForeignObject
from django.db.models.fields.related_lookups import RelatedIn
from django.db.models.lookups import In

# Low enough for a query to have several such lists.
_MOST_PARAMETERS = 2000


class _LongIn(In):  # type: ignore[type-arg]
    def process_rhs(self, compiler: Any, connection: Any) -> Any:
        sql, values = super().process_rhs(compiler, connection)
        if (
            connection.vendor == "sqlite"
            and len(values) > _MOST_PARAMETERS
            and self.rhs_is_direct_value()
            and all(isinstance(value, int | str) for value in values)
        ):
            return "(SELECT value FROM json_each(%s))", [json.dumps(values)]
        return sql, values


class _RelatedLongIn(RelatedIn, _LongIn):
    pass


def allow() -> None:
    Field.register_lookup(_LongIn)
    ForeignObject.register_lookup(_RelatedLongIn)
