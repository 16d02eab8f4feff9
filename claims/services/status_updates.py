"""Updating the stored statuses after a change to the links.

A change can only affect what lies onwards from it, so that part alone is evaluated again, with
everything that feeds into it held at its stored standing.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from django.db.models import Exists, F, OuterRef, Q

from claims.models import Claim, Link, LinkQuerySet
from claims.queries import traversal
from claims.reasoning.graph import Arrow
from claims.reasoning.status import Evaluation, Standing, evaluate
from claims.services import decision_flags
from cruxcore.history import log
from cruxcore.history.log import Actor, writing
from cruxcore.history.models import Event
from papers.models import Paper

_WITHDRAWN = Q(withdrawn_at__isnull=False)
# Not joins: during a first import Postgres takes the tables for empty, and nests three scans.
OUT_OF_FORCE = (
    _WITHDRAWN
    | Exists(Claim.objects.filter(_WITHDRAWN, pk=OuterRef("source_claim")))
    | Exists(Claim.objects.filter(_WITHDRAWN, pk=OuterRef("target_claim")))
    | Exists(Paper.objects.filter(_WITHDRAWN | Q(retracted=True), pk=OuterRef("source_paper")))
)
_MOST_AFFECTED = 5000
_deferring = ContextVar("deferring", default=False)
_collected: ContextVar[set[int] | None] = ContextVar("collected", default=None)


@writing()
def refresh(actor: Actor, changed: LinkQuerySet) -> None:
    """Update what depends on links that are new or changed, or whose ends have changed."""
    # A link whose `in_force` equals its being out of force has the wrong value.
    changed.filter(in_force=OUT_OF_FORCE).update(in_force=~F("in_force"))
    if _deferring.get():
        return
    if (collected := _collected.get()) is not None:
        collected.update(changed.values_list("pk", flat=True))
        return
    affected = dict(traversal.onwards(changed).values_list("pk", "target_claim"))
    if len(affected) > _MOST_AFFECTED:
        _refresh_everything(actor)
        return
    open_links, open_claims = set(affected), set(filter(None, affected.values()))
    feeding = (
        Q(pk__any=open_links) | Q(target_claim__any=open_claims) | Q(target_link__any=open_links)
    )
    rows = Link.objects.counting().filter(feeding).order_by()
    columns = (*Arrow._fields, "live", "firm", "source_claim__live", "source_claim__firm")
    arrows, fixed_links, fixed_claims = [], {}, {}
    for *fields, live, firm, source_live, source_firm in rows.values_list(*columns):
        arrows.append(arrow := Arrow(*fields))
        if arrow.id not in open_links:
            fixed_links[arrow.id] = Standing(live, firm)
        if arrow.source_claim and arrow.source_claim not in open_claims:
            fixed_claims[arrow.source_claim] = Standing(source_live, source_firm)
    claims, links = (
        Claim.objects.filter(pk__any=open_claims),
        Link.objects.filter(pk__any=open_links),
    )
    _store(actor, evaluate(arrows, fixed_claims, fixed_links), claims, links)


@contextmanager
def in_bulk(actor: Actor) -> Iterator[None]:
    """One transaction for many changes, such as an import, with one evaluation at its end."""
    with writing(), decision_flags.following_merges(actor):
        outer = _deferring.set(True)
        try:
            yield
        finally:
            _deferring.reset(outer)
        if not _deferring.get():
            _refresh_everything(actor)


@contextmanager
def together(actor: Actor) -> Iterator[None]:
    """One transaction for several changes, with one evaluation of what they affect at its end."""
    with writing():
        changed: set[int] = set()
        outer = _collected.set(changed)
        try:
            yield
        finally:
            _collected.reset(outer)
        if changed:
            refresh(actor, Link.objects.filter(pk__any=changed))


def _refresh_everything(actor: Actor) -> None:
    evaluation = evaluate(Link.objects.counting().arrows())
    _store(actor, evaluation, Claim.objects.all(), Link.objects.all())


def _store(actor: Actor, evaluation: Evaluation, claims: Any, links: LinkQuerySet) -> None:
    link_changes, claim_changes, was = defaultdict(list), defaultdict(list), {}
    for pk, *stored in links.values_list("pk", "live", "firm", "defeated"):
        if (new := (*evaluation.link(pk), pk in evaluation.defeated)) != tuple(stored):
            link_changes[new].append(pk)
    for pk, status, *standing in claims.values_list("pk", "status", "live", "firm"):
        if (now := (evaluation.status(pk).value, *evaluation.claim(pk))) != (status, *standing):
            claim_changes[now].append(pk)
            if now[0] != status:
                was[pk] = status
    for (live, firm, defeated), ids in link_changes.items():
        Link.objects.filter(pk__any=ids).update(live=live, firm=firm, defeated=defeated)
    for (status, live, firm), ids in claim_changes.items():
        Claim.objects.filter(pk__any=ids).update(status=status, live=live, firm=firm)
    if was:
        _log_moves(actor, list(Claim.objects.filter(pk__any=was)), was)


def _log_moves(actor: Actor, claims: list[Claim], was: dict[int, str]) -> None:
    cause = decision_flags.latest_cause(actor)
    events = [log.event(actor, "status", c, before={"status": was[c.pk]}) for c in claims]
    for event, claim in zip(events, claims, strict=True):
        event.snapshot |= {"status": claim.status, "cause": cause.pk if cause else None}
    Event.objects.bulk_create(events)
    decision_flags.after_moves(actor, events, cause)
