"""The records that a debate shows to outsiders, as plain values that can be kept and joined."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Q

from cruxmap.claims.models import Attribution, Link
from cruxmap.claims.scope import Scope
from cruxmap.corpus.models import Citation, Passage
from cruxmap.papers.models import Paper


class Contents(NamedTuple):
    slugs: set[str]
    debates: set[int]
    positions: set[int]
    claims: set[int]
    links: set[int]
    passages: set[int]
    citekeys: set[str]


def of(scope: Scope) -> Contents:
    link_ids = _link_ids(scope)
    links = Link.objects.filter(pk__in=link_ids)
    about = Q(claim__in=scope.claim_ids) | Q(link__in=link_ids)
    said = Attribution.objects.active().filter(about, paper__withdrawn_at=None).exclude(paper=None)
    quoted = Q(pk__in=links.values("passages")) | Q(pk__in=said.values("passage"))
    passages = dict(
        Passage.objects.active().filter(quoted, paper__withdrawn_at=None).values_list("pk", "paper")
    )
    papers = {
        *links.exclude(source_paper=None).values_list("source_paper", flat=True),
        *said.values_list("paper", flat=True),
        *passages.values(),
    }
    return Contents(
        {debate.slug for debate in scope.debates},
        {debate.pk for debate in scope.debates},
        {position.pk for position in scope.positions},
        scope.claim_ids,
        link_ids,
        set(passages),
        _with_what_they_cite(papers),
    )


def joined(several: Sequence[Contents]) -> Contents:
    """Of one or more."""
    return Contents._make(set().union(*sets) for sets in zip(*several, strict=True))


def _link_ids(scope: Scope) -> set[int]:
    """Those in force, and those from retracted papers, which can explain a status."""
    retracted = Link.objects.active().filter(
        target_claim__in=scope.claim_ids,
        source_paper__retracted=True,
        source_paper__withdrawn_at=None,
    )
    return {arrow.id for arrow in scope.arrows} | {*retracted.values_list("pk", flat=True)}


def _with_what_they_cite(ids: set[int]) -> set[str]:
    """What a private draft cites is as private as its words."""
    papers, own = Paper.objects.active(), Q(pk__in=ids)
    essays = papers.filter(own, kind=Paper.Kind.ESSAY).exclude(library_only=True)
    cited = Citation.objects.shown().filter(citing__in=essays).values("paper")
    return set(papers.filter(own | Q(pk__in=cited)).values_list("citekey", flat=True))
