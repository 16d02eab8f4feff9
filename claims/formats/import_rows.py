"""Buffering an import's new rows, to insert them a table at a time."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any, TypeVar

from claims.models import Attribution, Link
from corpus.models import Passage
from cruxcore.history import log
from cruxcore.history.log import Actor
from cruxcore.history.models import Event, TrackedModel

_R = TypeVar("_R", bound=TrackedModel)
# The numerous kinds, each after those that it points at. The others are saved at once.
_HELD_BACK = (Passage, Link, Attribution)
_AT_ONCE = 1000


class Additions:
    def __init__(self, actor: Actor) -> None:
        self._actor = actor
        self._made: set[tuple[type[TrackedModel], str]] = set()
        self._unsaved: dict[Any, list[TrackedModel]] = {table: [] for table in _HELD_BACK}
        self._unlogged: list[TrackedModel] = []
        self._related: dict[tuple[type[TrackedModel], str], dict[str, list[TrackedModel]]] = {}

    def __contains__(self, row: TrackedModel) -> bool:
        return _key(row) in self._made

    def counts(self) -> Counter[str]:
        return Counter(table._meta.model_name or "" for table, _ in self._made)

    def add(self, row: _R, withdrawn: bool = False) -> _R:
        """A passage, link or attribution has no id until `save`."""
        # Withdrawn from the start, as an active twin may be there already.
        row.withdrawn_at = row.created_at if withdrawn else None
        if type(row) in self._unsaved:
            self._unsaved[type(row)].append(row)
        else:
            row.save(force_insert=True)
        self._made.add(_key(row))
        self._unlogged.append(row)
        return row

    def relate(self, row: TrackedModel, name: str, related: Iterable[TrackedModel]) -> None:
        """Add to a many-to-many field of a row that has been added, and not yet logged."""
        self._related.setdefault(_key(row), {}).setdefault(name, []).extend(related)

    def save(self) -> None:
        """Call it before a query that should find these rows."""
        for table, rows in self._unsaved.items():
            table.objects.bulk_create(rows, batch_size=_AT_ONCE)
            rows.clear()

    def finish(self) -> None:
        """Write the rest, and the history of it all."""
        self.save()
        events = []
        pairs: dict[Any, list[Any]] = defaultdict(list)
        for row in self._unlogged:
            events.append(created := log.event(self._actor, "created", row))
            for name, related in self._related.pop(_key(row), {}).items():
                created.snapshot[name] = sorted({one.pk for one in related})
                field = getattr(type(row), name).field
                own, other = field.m2m_column_name(), field.m2m_reverse_name()
                through = field.remote_field.through
                pairs[through] += [
                    through(**{own: row.pk, other: pk}) for pk in created.snapshot[name]
                ]
            if row.withdrawn_at:
                reason = "It was withdrawn in the file."
                events.append(log.event(self._actor, "withdrawn", row, reason=reason))
        for through, rows in pairs.items():
            through.objects.bulk_create(rows, batch_size=_AT_ONCE)
        Event.objects.bulk_create(events, batch_size=_AT_ONCE)
        self._unlogged.clear()


def _key(row: TrackedModel) -> tuple[type[TrackedModel], str]:
    return type(row), row.uid
