"""Answering an objection, which can be done in two ways that differ in what they change.

"It is wrong" rebuts the objection's claim. That contests it, but an evidenced objection stays
standing. "It doesn't follow" undercuts the objection's link, and once the answer is supported the
link has no force. Either way an answer with no evidence of its own changes nothing.
"""

from claims.models import Claim, Debate, Link
from claims.reasoning.graph import OBJECTIONS, Kind
from claims.services import tagging, validation
from cruxcore.errors import Invalid
from cruxcore.history.log import Actor, writing

WRONG, DOES_NOT_FOLLOW = WAYS = ("wrong", "does-not-follow")


@writing()
def answer(
    actor: Actor, objection: Link, how: str, claim: Claim, debate: Debate | None = None
) -> Link:
    """The link from the answering claim, made if there is none."""
    if how not in WAYS:
        raise Invalid(f"An answer is {' or '.join(WAYS)}, not {how!r}.", "how")
    if objection.kind not in OBJECTIONS:
        raise Invalid(f"This link {objection.kind}, so it is not an objection.")
    validation.not_withdrawn(objection, "link")
    validation.not_withdrawn(objection.source, "link")
    validation.not_withdrawn(claim, "claim")
    if claim == objection.source_claim:
        raise Invalid("An objection cannot be its own answer.", "claim")
    if how == DOES_NOT_FOLLOW:
        return tagging.tag(actor, claim, Kind.UNDERCUTS, objection, debate=debate)
    if not objection.source_claim:
        raise Invalid(
            "This objection is a paper, and only a claim can be rebutted. "
            "Answer that it doesn't follow.",
            "how",
        )
    return tagging.tag(actor, claim, Kind.REBUTS, objection.source_claim, debate=debate)
