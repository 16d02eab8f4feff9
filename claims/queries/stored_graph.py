"""Converting stored links and statuses to the plain values that reasoning/ takes."""

from claims.models import LinkQuerySet
from claims.reasoning.graph import Arrow
from claims.reasoning.status import Evaluation, Standing

_COLUMNS = (*Arrow._fields, "live", "firm", "defeated", "source_claim__status")


def read(links: LinkQuerySet) -> tuple[list[Arrow], Evaluation]:
    """The evaluation knows these links, and the claims that they start from."""
    arrows, statuses, standings, defeated = [], {}, {}, set()
    for *fields, live, firm, is_defeated, status in links.order_by("id").values_list(*_COLUMNS):
        arrows.append(arrow := Arrow(*fields))
        standings[arrow.id] = Standing(live, firm)
        if is_defeated:
            defeated.add(arrow.id)
        if arrow.source_claim is not None:
            statuses[arrow.source_claim] = status
    return arrows, Evaluation.of(statuses, standings, defeated)
