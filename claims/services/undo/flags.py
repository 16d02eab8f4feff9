"""Taking back the flags that an action raised on decisions, once that action is undone.

A flag goes only if its claim has recovered, since later changes may hold the claim down without
having moved it. It stays in the history, and an "unflagged" event lists it.
"""

from typing import Any

from django.db.models import QuerySet

from claims.models import Action, Claim, Decision
from claims.services.decision_flags import is_demotion
from cruxcore.history import log
from cruxcore.history.log import Actor
from cruxcore.history.models import Event


def unreviewed(decisions: list[int]) -> list[Event]:
    """These decisions' flags that were neither reviewed nor taken back, oldest first."""
    events = Event.objects.filter(object_type="decision", object_id__any=decisions)
    flags: dict[int, Event] = {}
    for event in events.filter(action__in=("flagged", "unflagged", "reviewed")):
        if event.action == "flagged":
            flags[event.pk] = event
        elif event.action == "unflagged":
            flags = {pk: flag for pk, flag in flags.items() if pk not in event.snapshot["flags"]}
        else:
            flags = {pk: flag for pk, flag in flags.items() if flag.object_id != event.object_id}
    return list(flags.values())


def on_action_saved(instance: Action, **_: Any) -> None:
    """Undo saves the action last, in its own transaction, with every status up to date."""
    if not instance.undone_at:
        return
    decisions = Decision.objects.filter(needs_review=True).in_bulk()
    flags = unreviewed(list(decisions))
    if not flags:
        return
    undone = Action.objects.exclude(undone_at=None).values("batch")
    # By its cause and not its own batch, as undoing a review raises copies of flags.
    causes = Event.objects.filter(pk__any=[flag.snapshot["cause"] for flag in flags])
    gone = set(causes.filter(batch__in=undone).values_list("pk", flat=True))
    actor = Actor(instance.actor, batch=Event.objects.latest("id").batch)
    for pk in sorted({flag.object_id for flag in flags if flag.snapshot["cause"] in gone}):
        own = [flag for flag in flags if flag.object_id == pk]
        back = [f for f in own if f.snapshot["cause"] in gone and _is_spent(decisions[pk], f)]
        # Open to contested is a demotion both ways, so the Undo has just raised a flag of its own.
        returns = {_move(flag)[::-1] for flag in back}
        back += [f for f in own if f.batch == actor.batch and _move(f) in returns and f not in back]
        if back:
            _take_back(Actor(actor.name), decisions[pk], back, others=len(back) < len(own))


def _move(flag: Event) -> tuple[str, ...]:
    return flag.snapshot["moved"]["was"], flag.snapshot["moved"]["now"]


def _is_spent(decision: Decision, flag: Event) -> bool:
    """Whether its claim has recovered, or it is a copy of a flag that was taken back."""
    events = log.events_of(decision)
    taken = [pk for event in events.filter(action="unflagged") for pk in event.snapshot["flags"]]
    for earlier in events.filter(pk__any=taken):
        if all(earlier.snapshot[name] == flag.snapshot[name] for name in ("moved", "cause")):
            return True
    held = _in_its_place(decision, flag)
    was = flag.snapshot["moved"]["was"]
    return not held or any(not c.withdrawn_at and not is_demotion(was, c.status) for c in held)


def _in_its_place(decision: Decision, flag: Event) -> QuerySet[Claim]:
    """The flag's claim, or what the decision rests on instead since a merge was made or undone."""
    claim = Claim.objects.get(pk=flag.snapshot["moved"]["claim"])
    later = Event.objects.filter(object_type="claim", action="unmerged", pk__gt=flag.pk)
    ids = [
        claim.pk,
        *later.filter(before__merged_into=claim.pk).values_list("object_id", flat=True),
    ]
    while claim.merged_into:
        claim = claim.merged_into
    return decision.claims.filter(pk__any=[*ids, claim.pk])


def _take_back(actor: Actor, decision: Decision, flags: list[Event], *, others: bool) -> None:
    decision.needs_review = others or _came_flagged(decision)
    decision.save(update_fields=["needs_review"])
    event = log.event(actor, "unflagged", decision, before={"needs_review": True})
    event.snapshot["flags"] = [flag.pk for flag in flags]
    event.save()


def _came_flagged(decision: Decision) -> bool:
    """Whether it was imported with a flag, which has no event, and is still to be reviewed."""
    undone = Action.objects.exclude(undone_at=None).values("batch")
    events = log.events_of(decision)
    return (
        events.filter(action="created", snapshot__needs_review=True).exists()
        and not events.filter(action="reviewed").exclude(batch__in=undone).exists()
    )
