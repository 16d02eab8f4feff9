"""Claims, each with its status."""

from typing import Any

import django_filters as filters
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from cruxmap.api import queries
from cruxmap.api.bodies import Body, Change, Text, optional_text
from cruxmap.api.resource import RECORDED, Shown, Withdrawable
from cruxmap.claims.models import Claim, Debate
from cruxmap.claims.reasoning.graph import Status
from cruxmap.claims.scope import Scope
from cruxmap.claims.services import claims
from cruxmap.corpus import search


class ClaimSerializer(Shown):
    class Meta:
        model = Claim
        fields = ("id", "text", "status", *claims.DETAILS, *RECORDED)


class NewClaim(Body):
    text = Text()
    scope = optional_text()
    limitations = optional_text()
    falsified_by = optional_text()
    revisit_when = optional_text()


class ClaimChange(NewClaim, Change):
    pass


class _Filters(filters.FilterSet):  # type: ignore[misc]
    q = filters.CharFilter(
        method=lambda rows, _, words: search.matching(rows, words), help_text="Words of the text."
    )
    status = queries.choice("status", Status)
    debate = queries.record(
        Debate.objects.active(),
        "slug",
        method=lambda rows, _, debate: rows.filter(pk__in=Scope(debate).claim_ids),
    )
    ordering = queries.ordering(added="id", text="search_text", status="status")


class Claims(Withdrawable):
    """Sentences that can be argued for and against."""

    queryset = Claim.objects.all()
    serializer_class = ClaimSerializer
    filters = _Filters

    @extend_schema(request=NewClaim, responses={201: ClaimSerializer})
    def create(self, request: Request) -> Response:
        return self.shown(claims.create(self.actor, **NewClaim.read(request)), 201)

    @extend_schema(request=ClaimChange)
    def partial_update(self, request: Request, **_: Any) -> Response:
        claim = self.get_object()
        claims.edit(self.actor, claim, **ClaimChange.read(request))
        return self.shown(claim)
