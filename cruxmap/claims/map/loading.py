"""Reading a debate's argument from the database, in the same few queries whatever its size."""

from cruxmap.claims.map.argument import Argument, Essay, Statement
from cruxmap.claims.models import Link
from cruxmap.claims.scope import Scope
from cruxmap.papers.models import Paper


def load(scope: Scope) -> Argument:
    """A debate with no positions of its own is mapped from those of its sub-questions."""
    own = [position for position in scope.positions if position.debate_id == scope.debate.pk]
    # A claim that answers several questions goes by the label that it has in this one.
    labels = {position.claim_id: position.label for position in [*scope.positions, *own]}
    claims = {
        pk: Statement(text, status, labels.get(pk, ""))
        for pk, text, status in scope.claims().values_list("pk", "text", "status")
    }
    positions = list(dict.fromkeys(position.claim_id for position in own or scope.positions))
    defeated = set(Link.objects.filter(defeated=True).order_by().values_list("pk", flat=True))
    return Argument(claims, positions, scope.arrows, defeated, _essays(scope))


def _essays(scope: Scope) -> dict[str, Essay]:
    said = scope.attributions().filter(paper__kind=Paper.Kind.ESSAY)
    papers = Paper.objects.filter(pk__in=said.values("paper"))
    essays = {paper.citekey: Essay(paper.short_name, set(), set()) for paper in papers}
    for citekey, claim, link in said.values_list("paper__citekey", "claim", "link"):
        if essay := essays.get(citekey):
            (essay.claims if claim else essay.links).add(claim or link)
    return essays
