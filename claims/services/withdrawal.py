"""Withdrawing and restoring: a soft delete, and its reverse."""

from datetime import datetime

from django.db.models import Q
from django.utils import timezone

from claims.models import Attribution, Claim, Debate, Decision, Definition, Link, Position
from claims.services import decision_flags, links, status_updates
from corpus.models import Passage
from cruxcore.errors import Invalid
from cruxcore.history import log
from cruxcore.history.log import Actor, writing

Withdrawable = Debate | Position | Claim | Link | Attribution | Definition | Decision
# The reason that the history gives for each change that Undo makes.
UNDONE = "An action was undone."


@writing()
def withdraw(
    actor: Actor, record: Withdrawable, reason: str = "", time: datetime | None = None
) -> None:
    """A withdrawn claim's links stay as they are, and count again if it is restored."""
    record.refresh_from_db(fields=["withdrawn_at"])
    if record.withdrawn_at:
        return
    gone = {"withdrawn_at": time or timezone.now()}
    log.update(actor, record, gone, action="withdrawn", reason=reason)
    if isinstance(record, Claim):
        decision_flags.after_withdrawal(actor, record)
    _refresh(actor, record)


@writing()
def restore(actor: Actor, record: Withdrawable, reason: str = "") -> None:
    record.refresh_from_db()
    if isinstance(record, Claim) and record.merged_into_id:
        raise Invalid("This claim was merged into another. Undo the merge to have it back.")
    if has_been_replaced(record):
        raise Invalid(f"The same {record._meta.verbose_name} has been made again since.")
    if log.restore(actor, record, reason):
        restore_quotes(actor, record)
        _refresh(actor, record)


def restore_quotes(actor: Actor, record: Withdrawable) -> None:
    """Bring back the passages of a standing record that Undo withdrew when nothing quoted them."""
    if record.withdrawn_at or not isinstance(record, Link | Attribution | Definition):
        return
    quoted = Q((f"{record._meta.model_name}s", record.pk))
    for passage in Passage.objects.filter(quoted).exclude(withdrawn_at=None):
        last = log.events_of(passage).filter(action="withdrawn").last()
        if last and last.reason == UNDONE:
            log.restore(actor, passage)


def has_been_replaced(record: Withdrawable) -> bool:
    if isinstance(record, Link):
        ends = links.ends(record.source, record.target)
        return Link.objects.active().filter(kind=record.kind, **ends).exclude(pk=record.pk).exists()
    if isinstance(record, Position):
        twins = Position.objects.active().filter(debate=record.debate, claim=record.claim)
        return twins.exclude(pk=record.pk).exists()
    if isinstance(record, Attribution) and record.withdrawn_at:
        same = ("claim", "link", "paper", "user", "stance", "passage")
        return Attribution.objects.active().filter(**{n: getattr(record, n) for n in same}).exists()
    return False


def _refresh(actor: Actor, record: Withdrawable) -> None:
    if isinstance(record, Link):
        status_updates.refresh(actor, Link.objects.filter(pk=record.pk))
    elif isinstance(record, Claim):
        touching = Q(source_claim=record) | Q(target_claim=record)
        status_updates.refresh(actor, Link.objects.filter(touching))
    record.refresh_from_db()
