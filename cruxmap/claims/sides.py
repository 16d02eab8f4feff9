"""The papers for and against a position, each with the path of links that puts it there."""

from django.db.models import F, Q

from cruxmap.claims import reach
from cruxmap.claims.models import Attribution, LinkQuerySet, Position
from cruxmap.claims.reasoning import sides as reasoning
from cruxmap.claims.reasoning.graph import Arrow, Side

# The reader that stands for each paper's own authors.
AUTHORS = "authors"
USER_PREFIX = "user:"


def paths(position: Position, reader: str = "") -> dict[Side, dict[int, tuple[Arrow, ...]]]:
    """For each side, paper id to path. A reader is an essay's citekey, `user:NAME` or `authors`."""
    rows = list(followed([position], reader).values_list("defeated", *Arrow._fields))
    arrows = [Arrow(*row[1:]) for row in rows]
    defeated = {row[1] for row in rows if row[0]}
    return reasoning.sides(arrows, position.claim_id, defeated)


def followed(positions: list[Position], reader: str) -> LinkQuerySet:
    """The links behind these positions: all of them, or one reader's."""
    links = reach.behind([position.claim_id for position in positions])
    return links.filter(_read_by(reader)) if reader else links


def _read_by(reader: str) -> Q:
    said = Attribution.objects.active().exclude(link=None)
    if reader == AUTHORS:
        # Authors speak only for the step from their paper; the steps onwards are anybody's.
        own = said.filter(paper=F("link__source_paper"))
        return Q(pk__in=own.values("link")) | Q(source_paper=None)
    if reader.startswith(USER_PREFIX):
        return Q(pk__in=said.filter(user=reader.removeprefix(USER_PREFIX)).values("link"))
    return Q(pk__in=said.filter(paper__citekey=reader).values("link"))
