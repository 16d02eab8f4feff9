"""Making, editing and reviewing decisions."""

from collections.abc import Iterable
from typing import Any

from claims.models import Claim, Decision
from claims.services import validation
from cruxcore.errors import Conflict, Invalid
from cruxcore.history import log
from cruxcore.history.log import Actor, writing

DETAILS = ("alternatives", "revisit_when")


@writing()
def create(actor: Actor, text: str, claims: Iterable[Claim], **values: str) -> Decision:
    """A new decision, with any of `DETAILS`."""
    checked, grounds = _checked({"text": text, **values}), _grounds(claims, held=[])
    decision = log.create(actor, Decision(**checked))
    log.set_related(actor, decision, "claims", grounds)
    return decision


@writing()
def edit(actor: Actor, decision: Decision, *, version: int | None = None, **values: Any) -> None:
    """Set any of `text`, `DETAILS` and `claims`."""
    claims = values.pop("claims", None)
    edited = log.update(actor, decision, _checked(values), version=version)
    if claims is not None:
        grounds = _grounds(claims, held=list(decision.claims.all()))
        log.set_related(actor, decision, "claims", grounds, version=None if edited else version)


@writing()
def review(actor: Actor, decision: Decision, note: str, *, seen: int | None = None) -> None:
    """Clear the flag. `seen` is the newest flag that the person was shown, by its event's id."""
    note = validation.note(note, "note")
    if not note:
        raise Invalid("Say what you found: does the decision still hold?", "note")
    decision.refresh_from_db()
    if not decision.needs_review:
        raise Conflict("This decision is not flagged. Somebody may have reviewed it already.")
    if seen is not None and log.events_of(decision).filter(action="flagged", pk__gt=seen).exists():
        raise Conflict(
            "One of its claims moved again after you opened this decision. "
            "Your note was not saved: read what moved, and save again."
        )
    # Like the flag, its clearing is no edit, and so cannot conflict with one.
    decision.needs_review = False
    decision.save(update_fields=["needs_review"])
    log.event(actor, "reviewed", decision, before={"needs_review": True}, reason=note).save()


def _grounds(claims: Iterable[Claim], held: list[Claim]) -> list[Claim]:
    grounds = list(claims)
    if not grounds:
        raise Invalid("Choose at least one claim that the decision rests on.", "claims")
    for claim in grounds:
        if claim not in held:
            validation.not_withdrawn(claim, "claims")
    return grounds


def _checked(values: dict[str, Any]) -> dict[str, Any]:
    checked = {name: validation.note(value, name) for name, value in values.items()}
    if checked.get("text") == "":
        raise Invalid("Write what you concluded or did.", "text")
    return checked
