"""Reversing a decision on a citation, and what it did to the links that follow the citation.

Those links change in the batch that accepted their claim (drafting/cited_papers.py), so they are
found by their place in the history: between the decision's start and its own event.
"""

from uuid import UUID

from claims.models import Link, Suggestion
from claims.queries import unchecked_links
from claims.services import withdrawal
from corpus.citations import review
from cruxcore.history import log
from cruxcore.history.log import Actor
from cruxcore.history.models import Event


def revert(actor: Actor, batch: UUID) -> None:
    for decision in review.decisions().filter(batch=batch).reverse():
        # First, so that the very links come back, with whatever was said of them.
        followed = Event.objects.filter(pk__gt=decision.before["since"], pk__lt=decision.pk)
        for event in followed.filter(object_type="link").reverse():
            _revert_link(event)
        review.revert(actor, decision)


def _revert_link(event: Event) -> None:
    link = Link.objects.filter(pk=event.object_id).first()
    accepted = Suggestion.objects.filter(batch=event.batch, state=Suggestion.State.ACCEPTED)
    if not link or not accepted.filter(claim=link.target_claim).exists():
        return
    actor = Actor(event.actor, event.method, event.batch)
    if event.action == "created" and _is_only_cited(link, event.batch):
        withdrawal.withdraw(actor, link, withdrawal.UNDONE)
    elif event.action == "withdrawn" and not withdrawal.has_been_replaced(link):
        last = log.events_of(link).filter(action="withdrawn").last()
        if last and last.batch == event.batch:
            withdrawal.restore(actor, link, withdrawal.UNDONE)


def _is_only_cited(link: Link, batch: UUID) -> bool:
    """False once somebody has checked it against the paper, or another text says the same."""
    own = Event.objects.filter(batch=batch, action="created", object_type="attribution")
    others = link.attributions.filter(withdrawn_at=None).exclude(pk__in=own.values("object_id"))
    return (
        Link.objects.filter(unchecked_links.is_unchecked(), pk=link.pk).exists()
        and not others.exists()
    )
