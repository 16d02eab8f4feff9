"""Taking back one tagging, by what its batch of the history says that it did.

A tagging may have made a claim and a link, or only added a quote to a link that was there. Undo
removes no more than it added, and leaves whatever has been built on since.
"""

from uuid import UUID

from django.db.models import Q

from cruxmap.claims.models import Attribution, Claim, Link
from cruxmap.claims.services import links, withdrawal
from cruxmap.history.log import Actor, writing
from cruxmap.history.models import Event

_REASON = "Undone in the reader"


@writing()
def undo(actor: Actor, batch: UUID) -> None:
    events = Event.objects.filter(batch=batch)

    def made(kind: str) -> Q:
        return Q(pk__in=events.filter(action="created", object_type=kind).values("object_id"))

    for event in events.filter(action="edited", object_type="link"):
        added = set(event.snapshot.get("passages", ())) - set(event.before.get("passages", ()))
        link = Link.objects.get(pk=event.object_id)
        links.set_passages(actor, link, list(link.passages.exclude(pk__in=added)))
    kept = [link for link in Link.objects.filter(made("link")) if link.passages.exists()]
    # A person's one attribution of a link also covers the quotes that they gave it later.
    for said in Attribution.objects.filter(made("attribution")).exclude(link__in=kept, paper=None):
        withdrawal.withdraw(actor, said, _REASON)
    for link in Link.objects.filter(made("link")):
        if link not in kept and not _is_used(link):
            withdrawal.withdraw(actor, link, _REASON)
    for claim in Claim.objects.filter(made("claim")):
        if not _is_used(claim):
            withdrawal.withdraw(actor, claim, _REASON)


def _is_used(record: Claim | Link) -> bool:
    uses = ["links_in", "attributions"]
    if isinstance(record, Claim):
        uses += ["links_out", "positions", "decisions"]
    return any(getattr(record, use).filter(withdrawn_at=None).exists() for use in uses)
