"""The papers for and against a position, each with the path of links that puts it there."""

from django.db.models import Exists, OuterRef, Q

from claims.models import Attribution, Link, LinkQuerySet, Position
from claims.queries import graph_cache
from claims.queries.graph_cache import Grounds
from claims.reasoning.graph import Arrow, Side
from claims.reasoning.sides import Sides

# The reader that stands for each paper's own authors.
AUTHORS = "authors"
USER_PREFIX = "user:"


def paths(position: Position, reader: str = "") -> dict[Side, dict[int, tuple[Arrow, ...]]]:
    """For each side, paper id to path. A reader is an essay's citekey, `user:NAME` or `authors`."""
    behind = graph_cache.of([position.claim_id])
    if not reader:
        return behind.sides.paths(position.claim_id)
    read = followed(behind, reader).arrows()
    return Sides(read, behind.standing.defeated).paths(position.claim_id)


def followed(behind: Grounds, reader: str) -> LinkQuerySet:
    """All of these links, or one reader's."""
    links = Link.objects.filter(pk__any=behind.link_ids)
    return links.filter(_read_by(reader)) if reader else links


def _read_by(reader: str) -> Q:
    said = Attribution.objects.active().filter(link=OuterRef("pk"))
    if reader == AUTHORS:
        # Authors speak only for the step from their paper; the steps onwards are anybody's.
        return Q(source_paper=None) | Q(Exists(said.filter(paper=OuterRef("source_paper"))))
    if reader.startswith(USER_PREFIX):
        return Q(Exists(said.filter(user=reader.removeprefix(USER_PREFIX))))
    return Q(Exists(said.filter(paper__citekey=reader)))
