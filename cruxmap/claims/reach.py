"""Following links through the database, in one query however long the chains are."""

from collections.abc import Iterable

from django.core.exceptions import EmptyResultSet
from django.db.models.expressions import RawSQL

from cruxmap.claims.models import Link, LinkQuerySet

# `near` is a link already reached and `far` the next. UNION drops repeats, so cycles end.
_WALK = """
WITH RECURSIVE reached(id) AS (
    SELECT id FROM claims_link WHERE id IN ({seeds})
    UNION
    SELECT far.id FROM reached
    JOIN claims_link near ON near.id = reached.id
    JOIN claims_link far ON ({step}) AND far.in_force
) SELECT id FROM reached
"""
_UP = "far.target_claim_id = near.source_claim_id OR far.target_link_id = near.id"
_DOWN = "far.source_claim_id = near.target_claim_id OR far.id = near.target_link_id"


def behind(claims: Iterable[int]) -> LinkQuerySet:
    """Every link in force that bears on these claims, however indirectly."""
    return _walk(Link.objects.counting().filter(target_claim__in=claims), _UP)


def onwards(links: LinkQuerySet) -> LinkQuerySet:
    """These links, and every link in force whose standing could depend on them."""
    return _walk(links, _DOWN)


def _walk(seeds: LinkQuerySet, step: str) -> LinkQuerySet:
    try:
        sql, params = seeds.order_by().values("id").query.sql_with_params()
    except EmptyResultSet:
        return Link.objects.none()
    return Link.objects.filter(pk__in=RawSQL(_WALK.format(seeds=sql, step=step), params))
