"""The definitions of a debate, and the senses that claims name."""

from django.db.models import Q, QuerySet

from claims.models import Claim, Definition
from claims.queries.scope import Scope
from claims.reasoning.senses import Senses


def named() -> Senses:
    """For the whole library in one query, as few claims name a sense."""
    uses = Claim.definitions.through.objects.filter(definition__withdrawn_at=None)
    return Senses(uses.values_list("claim", "definition", "definition__term"))


def definitions(scope: Scope) -> QuerySet[Definition]:
    """Those that its claims use, and those that no claim uses yet, which any debate may take up."""
    uses = Claim.definitions.through.objects.filter(claim__withdrawn_at=None)
    here = uses.filter(claim__any=scope.claim_ids)
    return Definition.objects.filter(
        Q(pk__in=here.values("definition")) | ~Q(pk__in=uses.values("definition"))
    )
