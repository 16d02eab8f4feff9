"""Changing a tracked row and logging its event, in one transaction.

Services make every change through these functions, inside `writing()`. Changes made by one
request, command or job share an `Actor`, and so a batch: that is how the history can tell which
edit moved a status.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, TypeVar
from uuid import UUID, uuid4

from django.db import connection, transaction
from django.db.models import Model, QuerySet
from django.utils import timezone

from cruxcore.errors import Conflict
from cruxcore.history.models import Event, TrackedModel
from cruxcore.text.normalize import storable

_R = TypeVar("_R", bound=TrackedModel)
_WRITE_LOCK = 0x43525501
_holds_lock = ContextVar("holds_lock", default=False)
# The action of a paper whose texts were destroyed, and of each record that lost a quote with them.
PURGED = "purged"
# The methods that change hundreds of records at once: a debate file or bibliography, the example.
IMPORT, EXAMPLE = IN_BULK = ("import", "example")


@dataclass(frozen=True)
class Actor:
    name: str
    # How the change was made, when not by hand: "import", "example", "look-up" and so on.
    method: str = ""
    batch: UUID = field(default_factory=uuid4)


@contextmanager
def writing() -> Iterator[None]:
    """A transaction that no other writer overlaps. Also a decorator: `@writing()`.

    SQLite allows one writer anyway. The lock gives Postgres the same rule, so what a service
    checks (a free citekey, a link's twin, the statuses nearby) still holds when it commits.
    Do slow work, such as fetching or parsing, before entering.
    """
    with transaction.atomic():
        if connection.vendor == "postgresql" and not _holds_lock.get():
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_WRITE_LOCK])
        outer = _holds_lock.set(True)
        try:
            yield
        finally:
            _holds_lock.reset(outer)


def create(actor: Actor, record: _R, reason: str = "") -> _R:
    record.save(force_insert=True)
    event(actor, "created", record, reason=reason).save()
    return record


def update(
    actor: Actor,
    record: TrackedModel,
    changes: Mapping[str, Any],
    *,
    action: str = "edited",
    reason: str = "",
    version: int | None = None,
) -> set[str]:
    """Apply the changes that differ from what is stored, and return the names of those fields.

    `version` is that of the copy which the person edited, if they edited one.
    """
    record.refresh_from_db()
    was = _snapshot(record)
    changed = {name for name, value in changes.items() if getattr(record, name) != value}
    if not changed:
        return changed
    check_version(record, version)
    for name in changed:
        setattr(record, name, changes[name])
    record.version += 1
    record.save()
    before = {name: was[name] for name in changed if name in was}
    event(actor, action, record, before=before, reason=reason).save()
    return changed


def check_version(record: TrackedModel, version: int | None) -> None:
    if version is not None and version != record.version:
        last = events_of(record).filter(snapshot__version=record.version).first()
        who = last.actor if last else "Somebody"
        raise Conflict(
            f"{who} changed this {record._meta.verbose_name} after you opened it. "
            "Your edit was not saved: compare it with theirs and save again."
        )


def replaced_since(record: TrackedModel, version: int) -> dict[str, Any]:
    """The fields that have been edited since this version, each with the value that it had then."""
    values: dict[str, Any] = {}
    for later in events_of(record).reverse():
        if later.snapshot["version"] > version:
            values |= later.before
    return values


def set_related(
    actor: Actor,
    record: TrackedModel,
    name: str,
    related: Iterable[Model],
    *,
    action: str = "edited",
    version: int | None = None,
) -> bool:
    """Make a many-to-many field hold exactly these rows. Returns whether that changed it."""
    old = set(getattr(record, name).values_list("pk", flat=True))
    new = {row.pk for row in related}
    if old == new:
        return False
    record.refresh_from_db()
    check_version(record, version)
    getattr(record, name).set(new)
    record.version += 1
    record.save(update_fields=["version"])
    entry = event(actor, action, record, before={name: sorted(old)})
    entry.snapshot[name] = sorted(new)
    entry.save()
    return True


def withdraw(actor: Actor, record: TrackedModel, reason: str = "") -> bool:
    record.refresh_from_db()
    if record.withdrawn_at:
        return False
    update(actor, record, {"withdrawn_at": timezone.now()}, action="withdrawn", reason=reason)
    return True


def restore(actor: Actor, record: TrackedModel, reason: str = "") -> bool:
    return bool(update(actor, record, {"withdrawn_at": None}, action="restored", reason=reason))


def event(
    actor: Actor,
    action: str,
    record: TrackedModel,
    *,
    before: Mapping[str, Any] | None = None,
    reason: str = "",
) -> Event:
    """An unsaved event, for a service that logs in bulk or logs something besides an edit."""
    return Event(
        actor=actor.name,
        method=actor.method,
        batch=actor.batch,
        action=action,
        object_type=record._meta.model_name or "",
        object_id=record.pk,
        snapshot=_snapshot(record),
        before=dict(before or {}),
        reason=storable(reason),
    )


def events_of(record: TrackedModel) -> QuerySet[Event]:
    return Event.objects.filter(object_type=record._meta.model_name, object_id=record.pk)


def _snapshot(record: TrackedModel) -> dict[str, Any]:
    fields = (f for f in record._meta.concrete_fields if f.name not in record.derived)
    return {f.name: getattr(record, f.attname) for f in fields}
