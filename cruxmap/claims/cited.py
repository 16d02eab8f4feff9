"""Links that are only an essay's word for what a paper says.

Accepting an essay's citation makes a link from the cited paper, with the basis `argument` so that
it can settle nothing. It is *unchecked* until somebody quotes the paper itself or chooses its
basis. This is worked out at each reading and never stored, so Undo and imports need no part in it.
"""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import Exists, OuterRef, Q, QuerySet

from cruxmap.claims.among import Among
from cruxmap.claims.models import Attribution, Link
from cruxmap.claims.reasoning.graph import Basis
from cruxmap.history.models import Event
from cruxmap.papers.models import Paper

# The reason of the event in which a person gives a link the basis `argument`.
CHOSEN = "Judged to be an argument, not a finding."


def citations() -> QuerySet[Attribution]:
    """The essays' attributions of the links that are unchecked."""
    quoted = Link.passages.through.objects.filter(link=OuterRef("link"), passage__withdrawn_at=None)
    chosen = Event.objects.filter(object_type="link", object_id=OuterRef("link"), reason=CHOSEN)
    return Attribution.objects.active().filter(
        ~Exists(quoted),
        ~Exists(chosen),
        paper__kind=Paper.Kind.ESSAY,
        paper__withdrawn_at=None,
        link__basis=Basis.ARGUMENT,
        link__source_paper__kind=Paper.Kind.RESEARCH,
    )


def is_unchecked() -> Q:
    """A condition on links."""
    return Q(basis=Basis.ARGUMENT) & Q(Exists(citations().filter(link=OuterRef("pk"))))


def essays(link_ids: Iterable[int]) -> dict[int, list[Paper]]:
    """For each of these links that is unchecked, the essays whose word it is. One query."""
    found: defaultdict[int, list[Paper]] = defaultdict(list)
    for said in citations().filter(Among("link", set(link_ids))).select_related("paper"):
        if said.link_id and said.paper and said.paper not in found[said.link_id]:
            found[said.link_id].append(said.paper)
    return dict(found)
