"""Reading a debate's argument from the database, in the same few queries whatever its size."""

from cruxmap.claims.map.argument import Argument, Statement
from cruxmap.claims.models import Link
from cruxmap.claims.scope import Scope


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
    return Argument(claims, positions, scope.arrows, defeated)
