"""Taking back a mistake, and taking back the taking back. Nothing is deleted."""

from django.db.models import Q

from cruxmap.claims import flagging, standing
from cruxmap.claims.models import Attribution, Claim, Debate, Decision, Definition, Link, Position
from cruxmap.claims.services import links
from cruxmap.errors import Invalid
from cruxmap.history import log
from cruxmap.history.log import Actor, writing

Withdrawable = Debate | Position | Claim | Link | Attribution | Definition | Decision


@writing()
def withdraw(actor: Actor, record: Withdrawable, reason: str = "") -> None:
    """A withdrawn claim's links stay as they are, and count again if it is restored."""
    if log.withdraw(actor, record, reason):
        if isinstance(record, Claim):
            flagging.after_withdrawal(actor, record)
        _refresh(actor, record)


@writing()
def restore(actor: Actor, record: Withdrawable) -> None:
    record.refresh_from_db()
    if isinstance(record, Claim) and record.merged_into_id:
        raise Invalid("This claim was merged into another. Undo the merge to have it back.")
    if _has_been_replaced(record):
        raise Invalid(f"The same {record._meta.verbose_name} has been made again since.")
    if log.restore(actor, record):
        _refresh(actor, record)


def _has_been_replaced(record: Withdrawable) -> bool:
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
        standing.refresh(actor, Link.objects.filter(pk=record.pk))
    elif isinstance(record, Claim):
        touching = Q(source_claim=record) | Q(target_claim=record)
        standing.refresh(actor, Link.objects.filter(touching))
    record.refresh_from_db()
