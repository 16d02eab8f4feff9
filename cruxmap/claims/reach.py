"""Following links through the database, in one query however long the chains are."""

from collections.abc import Iterable
from datetime import datetime

from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import Q
from django.db.models.expressions import RawSQL

from cruxmap.claims.models import Link, LinkQuerySet

# `near` is a link already reached and `far` the next. UNION drops repeats, so cycles end.
_WALK = """
WITH RECURSIVE reached(id) AS (
    SELECT id FROM claims_link WHERE id IN ({seeds})
    UNION
    SELECT far.id FROM reached
    JOIN claims_link near ON near.id = reached.id
    JOIN claims_link far ON ({step}) AND ({counts})
) SELECT id FROM reached
"""
_UP = "far.target_claim_id = near.source_claim_id OR far.target_link_id = near.id"
_DOWN = "far.source_claim_id = near.target_claim_id OR far.id = near.target_link_id"


def behind(claims: Iterable[int]) -> LinkQuerySet:
    """Every link in force that bears on these claims, however indirectly."""
    return _walk(Link.objects.counting().filter(target_claim__in=claims), _UP)


def ever_behind(claims: Iterable[int], since: datetime) -> LinkQuerySet:
    """Like `behind`, but through every link that has stood at some moment since then."""
    stood = Link.objects.filter(Q(withdrawn_at=None) | Q(withdrawn_at__gte=since))
    counts = "far.withdrawn_at IS NULL OR far.withdrawn_at >= %s"
    time = connection.ops.adapt_datetimefield_value(since)
    return _walk(stood.filter(target_claim__in=claims), _UP, counts, time)


def onwards(links: LinkQuerySet) -> LinkQuerySet:
    """These links, and every link in force whose standing could depend on them."""
    return _walk(links, _DOWN)


def _walk(
    seeds: LinkQuerySet, step: str, counts: str = "far.in_force", *values: object
) -> LinkQuerySet:
    try:
        sql, params = seeds.order_by().values("id").query.sql_with_params()
    except EmptyResultSet:
        return Link.objects.none()
    walk = _WALK.format(seeds=sql, step=step, counts=counts)
    return Link.objects.filter(pk__in=RawSQL(walk, (*params, *values)))
