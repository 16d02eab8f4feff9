"""Reading a debate's argument from the database, in the same few queries whatever its size."""

from cruxmap.claims.map.argument import Argument, Essay, Statement
from cruxmap.claims.scope import Scope
from cruxmap.papers.models import Paper


def load(scope: Scope) -> Argument:
    leading = scope.leading_positions
    # A claim that answers several questions goes by the label that it has in this one.
    labels = {position.claim_id: position.label for position in [*scope.positions, *leading]}
    claims = {
        pk: Statement(text, status, labels.get(pk, ""))
        for pk, text, status in scope.claims().values_list("pk", "text", "status")
    }
    positions = list(dict.fromkeys(position.claim_id for position in leading))
    defeated = scope.grounds.standing.defeated
    return Argument(claims, positions, scope.arrows, defeated, _essays(scope))


def _essays(scope: Scope) -> dict[str, Essay]:
    attributions = scope.attributions().filter(paper__kind=Paper.Kind.ESSAY)
    said = list(attributions.values_list("paper", "claim", "link"))
    papers = Paper.objects.in_bulk({paper for paper, _, _ in said})
    essays = {paper.citekey: Essay(paper.short_name, set(), set()) for paper in papers.values()}
    for paper, claim, link in said:
        essay = essays[papers[paper].citekey]
        (essay.claims if claim else essay.links).add(claim or link)
    return essays
