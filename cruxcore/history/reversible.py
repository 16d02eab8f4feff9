"""Changes that can be taken back together, such as those of a merge.

Each move notes the values before and after. Undoing puts back only what still has the value that
the move gave it, so whatever a person has changed since stays as they left it.
"""

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from typing import Any

from django.apps import apps
from django.db import IntegrityError, transaction
from django.db.models import Model, QuerySet

from cruxcore.history import log
from cruxcore.history.log import Actor
from cruxcore.history.models import TrackedModel

Move = dict[str, Any]


class Moves:
    """Makes changes, logs them, and keeps them in `made` as plain JSON."""

    def __init__(self, actor: Actor, reason: str) -> None:
        self.actor, self.reason = actor, reason
        self.made: list[Move] = []

    def change(self, record: TrackedModel, action: str = "merged", **values: Any) -> None:
        record.refresh_from_db()
        old = _stored(record, values)
        if changed := log.update(self.actor, record, values, action=action, reason=self.reason):
            self._note(record, old={n: old[n] for n in changed}, new=_stored(record, changed))

    def change_all(self, rows: QuerySet[Any], name: str, old: Any, new: Any) -> None:
        """Replace a value in those of these rows that have it. For rows that have no history."""
        rows = rows.filter(**{name: old})
        if ids := list(rows.values_list("pk", flat=True)):
            rows.update(**{name: new})
            table = rows.model._meta.label_lower
            self.made.append({"table": table, "ids": ids, "old": {name: old}, "new": {name: new}})

    def relate(self, record: TrackedModel, name: str, rows: Iterable[Model]) -> None:
        """Add to a many-to-many field. The record counts as touched even if nothing is new."""
        held = list(getattr(record, name).all())
        added = [row for row in rows if row not in held]
        log.set_related(self.actor, record, name, [*held, *added])
        self._note(record, field=name, added=[row.pk for row in added])

    def unrelate(self, record: TrackedModel, name: str, row: Model) -> None:
        """Take a row out of a many-to-many field."""
        if log.set_related(self.actor, record, name, getattr(record, name).exclude(pk=row.pk)):
            self._note(record, field=name, removed=row.pk)

    def _note(self, record: TrackedModel, **move: Any) -> None:
        self.made.append({"table": record._meta.label_lower, "ids": [record.pk], **move})


def touched(made: list[Move]) -> set[tuple[str, int]]:
    return {(move["table"], pk) for move in made for pk in move["ids"]}


def undo(actor: Actor, made: list[Move], reason: str) -> None:
    for move in reversed(made):
        table, ids = apps.get_model(move["table"]), move["ids"]
        rows = table._default_manager
        if not issubclass(table, TrackedModel):
            rows.filter(pk__any=ids, **move["new"]).update(**move["old"])
        elif record := rows.filter(pk__any=ids).first():
            _take_back(actor, record, move, reason)


def _take_back(actor: Actor, record: TrackedModel, move: Move, reason: str) -> None:
    if "removed" in move:
        held = getattr(record, move["field"])
        removed = held.model._default_manager.filter(pk=move["removed"])
        log.set_related(actor, record, move["field"], [*held.all(), *removed])
        return
    if "added" in move:
        others = getattr(record, move["field"]).exclude(pk__any=move["added"])
        log.set_related(actor, record, move["field"], list(others))
        return
    values = {
        name: _loaded(record, name, _unwound(now, move["old"][name], move["new"][name]))
        for name, now in _stored(record, move["new"]).items()
    }
    # Where later work has taken a place that only one row can have, the later work keeps it.
    with suppress(IntegrityError), transaction.atomic():
        log.update(actor, record, values, action="unmerged", reason=reason)


def _unwound(now: Any, old: Any, new: Any) -> Any:
    if now == new:
        return old
    if isinstance(now, list):
        return [item for item in now if item in old or item not in new]
    if isinstance(now, dict):
        return {key: value for key, value in now.items() if key in old or new.get(key) != value}
    return now


def _stored(record: TrackedModel, names: Iterable[str]) -> dict[str, Any]:
    values = {name: record.serializable_value(name) for name in names}
    return {n: v.isoformat() if isinstance(v, datetime) else v for n, v in values.items()}


def _loaded(record: TrackedModel, name: str, value: Any) -> Any:
    field: Any = record._meta.get_field(name)
    if field.is_relation and value is not None:
        return field.related_model._default_manager.get(pk=value)
    return value if field.is_relation else field.to_python(value)
