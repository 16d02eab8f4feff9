"""Taking back what accepting a suggestion did, by its batch in the history."""

from uuid import UUID

from django.db.models import Q

from cruxmap.claims.models import Attribution, Claim, Link, Position
from cruxmap.claims.services import links, withdrawal
from cruxmap.corpus.models import Passage
from cruxmap.errors import Conflict
from cruxmap.history import log
from cruxmap.history.log import Actor
from cruxmap.history.models import Event

_REASON = "Accepting a suggestion was undone."


def take_back(actor: Actor, batch: UUID) -> None:
    """Refuses if later work stands on what the batch made, since that work would go too."""
    events = list(Event.objects.filter(batch=batch))

    def made(kind: str) -> list[int]:
        return [e.object_id for e in events if (e.action, e.object_type) == ("created", kind)]

    claims, new_links = made("claim"), made("link")
    said = Attribution.objects.active().filter(pk__in=made("attribution"))
    positions = Position.objects.active().filter(pk__in=made("position"))
    touching = Q(source_claim__in=claims) | Q(target_claim__in=claims)
    about = Q(claim__in=claims) | Q(link__in=new_links)
    later_work = (
        Link.objects.active().filter(touching | Q(target_link__in=new_links), ~Q(pk__in=new_links)),
        Attribution.objects.active().filter(about).exclude(pk__in=said),
        Position.objects.active().filter(claim__in=claims).exclude(pk__in=positions),
        Passage.objects.filter(links__in=new_links).exclude(pk__in=_quoted(events)),
        Claim.objects.filter(pk__in=claims, decisions__isnull=False, decisions__withdrawn_at=None),
        Claim.objects.filter(Q(merged_into__in=claims) | Q(pk__in=claims) & ~Q(merged_into=None)),
    )
    if any(rows.exists() for rows in later_work):
        raise Conflict(
            "Later work builds on what this suggestion added. Undo that first, "
            "or withdraw the claim or link on its own page."
        )
    for event in events:
        is_edit = (event.action, event.object_type) == ("edited", "link")
        if is_edit and event.object_id not in new_links:
            _revert(actor, Link.objects.get(pk=event.object_id), event)
    records: list[withdrawal.Withdrawable] = [*positions, *said]
    records += [*Link.objects.filter(pk__in=new_links), *Claim.objects.filter(pk__in=claims)]
    for record in records:
        withdrawal.withdraw(actor, record, _REASON)
    for passage in Passage.objects.filter(pk__in=made("passage"), highlighted=False):
        uses = (passage.links, passage.attributions, passage.definitions)
        if not any(rows.filter(withdrawn_at=None).exists() for rows in uses):
            log.withdraw(actor, passage, _REASON)


def _quoted(events: list[Event]) -> list[int]:
    return [pk for event in events for pk in event.snapshot.get("passages", ())]


def _revert(actor: Actor, link: Link, edit: Event) -> None:
    if "basis" in edit.before:
        links.edit(actor, link, basis=edit.before["basis"])
    if "passages" in edit.before:
        added = set(edit.snapshot["passages"]) - set(edit.before["passages"])
        links.set_passages(actor, link, list(link.passages.exclude(pk__in=added)))
