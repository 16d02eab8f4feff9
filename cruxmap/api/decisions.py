"""Decisions: what a person concluded or did, and the claims that it rests on."""

from typing import Any

import django_filters as filters
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from cruxmap.api import queries
from cruxmap.api.bodies import Body, Change, Id, Text, optional_text
from cruxmap.api.events import LineSerializer, WithHistory
from cruxmap.api.resource import RECORDED, Shown
from cruxmap.claims.models import Claim, Decision
from cruxmap.claims.record.changes import Extent
from cruxmap.claims.record.histories import open_flags
from cruxmap.claims.services import decisions


class DecisionSerializer(Shown):
    flags = serializers.SerializerMethodField(help_text="What has moved since its last review.")

    class Meta:
        model = Decision
        fields = ("id", "text", *decisions.DETAILS, "claims", "needs_review", "flags", *RECORDED)

    @extend_schema_field(LineSerializer(many=True))
    def get_flags(self, decision: Decision) -> Any:
        if "flags" not in self.context:
            page = self.parent.instance if self.parent else None
            self.context["flags"] = open_flags(page or [decision])
        return LineSerializer(self.context["flags"][decision.pk], many=True).data


class NewDecision(Body):
    text = Text()
    claims = serializers.ListField(child=Id(queryset=Claim.objects.all()))
    alternatives = optional_text()
    revisit_when = optional_text()


class DecisionChange(NewDecision, Change):
    pass


class DecisionReview(Body):
    note = Text(help_text="What you found. It is kept in the history.")
    seen = serializers.IntegerField(
        required=False,
        min_value=0,
        help_text="The `event` of the last flag that you read. If there is a newer one: 409.",
    )


class _Filters(filters.FilterSet):  # type: ignore[misc]
    claim = queries.record(
        Claim.objects.all(), method=lambda rows, _, claim: rows.filter(claims=claim)
    )
    debate = queries.debate(lambda debate: Extent(debate).decisions())
    needs_review = queries.truth("needs_review")
    ordering = queries.ordering(added="id")


class Decisions(WithHistory):
    """Each is flagged for review when a claim that it rests on is demoted or withdrawn."""

    queryset = Decision.objects.prefetch_related("claims")
    serializer_class = DecisionSerializer
    filters = _Filters

    @extend_schema(request=NewDecision, responses={201: DecisionSerializer})
    def create(self, request: Request) -> Response:
        return self.shown(decisions.create(self.actor, **NewDecision.read(request)), 201)

    @extend_schema(request=DecisionChange)
    def partial_update(self, request: Request, **_: Any) -> Response:
        values = DecisionChange.read(request)
        decision = self.get_object()
        decisions.edit(self.actor, decision, **values)
        return self.shown(decision)

    @extend_schema(request=DecisionReview)
    @action(detail=True, methods=["post"])
    def review(self, request: Request, **_: Any) -> Response:
        """Clear its flag, with a note."""
        values = DecisionReview.read(request)
        decision = self.get_object()
        decisions.review(self.actor, decision, **values)
        return self.shown(decision)
