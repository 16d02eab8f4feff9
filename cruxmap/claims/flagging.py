"""Flagging a decision for review when a claim that it rests on is demoted or withdrawn.

A claim is demoted when it loses what made it safe to depend on, loses its backing, or gains an
evidenced objection. Every such move is noted, even on a decision that is flagged already, so that
whoever reviews it sees them all. A flag is no edit: it leaves the decision's version alone.
"""

from collections.abc import Iterable
from typing import Any

from django.db.models import Q

from cruxmap.claims.models import Claim, Decision
from cruxmap.claims.reasoning.graph import Status
from cruxmap.history import log
from cruxmap.history.log import Actor
from cruxmap.history.models import Event

WITHDRAWN = "withdrawn"
# Whether a claim with each status is safe to depend on, has backing, and is free of objections.
_MERITS: dict[str, tuple[bool, bool, bool]] = {
    Status.SUPPORTED: (True, True, True),
    Status.TENTATIVE: (False, True, True),
    Status.CONTESTED: (False, True, False),
    Status.OPEN: (False, False, True),
    Status.OPPOSED: (False, False, False),
}
_CAN_MOVE_A_STATUS = Q(object_type__in=("link", "claim", "paper")) & (
    Q(object_type="link", action="created")
    | Q(action__in=("merged", "unmerged"))
    | Q(before__has_any_keys=["withdrawn_at", "retracted", "basis"])
)


def is_demotion(was: str, now: str) -> bool:
    return any(had and not has for had, has in zip(_MERITS[was], _MERITS[now], strict=True))


def latest_cause(actor: Actor) -> Event | None:
    """The change that is being evaluated: a service refreshes straight after it logs one."""
    return Event.objects.filter(_CAN_MOVE_A_STATUS, batch=actor.batch).last()


def after_moves(actor: Actor, moves: Iterable[Event], cause: Event | None) -> None:
    # A withdrawn claim is open only for want of links, so neither going nor returning demotes it.
    own = cause.object_id if cause and cause.object_type == "claim" else None
    back = own if cause and cause.action == "restored" else None
    demoted = {
        move.object_id: (move.before["status"], move.snapshot["status"])
        for move in moves
        if is_demotion(move.before["status"], move.snapshot["status"])
        and not move.snapshot["withdrawn_at"]
        and move.object_id != back
    }
    _flag(actor, demoted, cause)


def after_withdrawal(actor: Actor, claim: Claim) -> None:
    _flag(actor, {claim.pk: (claim.status, WITHDRAWN)}, latest_cause(actor))


def after_merge(actor: Actor, decisions: list[Decision], was: str, kept: Claim) -> None:
    """These decisions rested on a duplicate that had the status `was`, and now rest on `kept`."""
    if is_demotion(was, kept.status):
        _flag(actor, {kept.pk: (was, kept.status)}, latest_cause(actor), decision__in=decisions)


def _flag(
    actor: Actor, moved: dict[int, tuple[str, str]], cause: Event | None, **only: Any
) -> None:
    table: Any = Decision.claims.through
    resting = table.objects.filter(claim__in=moved, decision__withdrawn_at=None, **only)
    flags = []
    for row in resting.select_related("decision").order_by("id"):
        flag = log.event(
            actor, "flagged", row.decision, before={"needs_review": row.decision.needs_review}
        )
        was, now = moved[row.claim_id]
        flag.snapshot |= {
            "needs_review": True,
            "moved": {"claim": row.claim_id, "was": was, "now": now},
            "cause": cause.pk if cause else None,
        }
        flags.append(flag)
    if flags:
        Event.objects.bulk_create(flags)
        Decision.objects.filter(pk__in=resting.values("decision")).update(needs_review=True)
