"""Claims, each with its status."""

from typing import Any

import django_filters as filters
from django import forms
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from cruxmap.api import queries
from cruxmap.api.bodies import Body, Change, Id, MadeIn, Text, optional_text
from cruxmap.api.events import WithHistory
from cruxmap.api.resource import RECORDED, Shown
from cruxmap.api.senses import SensesUsed
from cruxmap.claims import similarity
from cruxmap.claims.models import Claim, Definition
from cruxmap.claims.reasoning.graph import Status
from cruxmap.claims.scope import Scope
from cruxmap.claims.services import claim_merging, claims
from cruxmap.corpus import search
from cruxmap.errors import Invalid


class ClaimSerializer(Shown):
    definitions = SensesUsed("The ids of the senses that it uses.")

    class Meta:
        model = Claim
        fields = ("id", "text", "status", *claims.DETAILS, "definitions", "merged_into", *RECORDED)


class SimilarSerializer(serializers.Serializer[Any]):
    claim = ClaimSerializer()
    score = serializers.FloatField(help_text="From 0 to 1.")
    opposite = serializers.BooleanField(help_text="Much the same words, but one is negated.")


class MergeInto(Body):
    into = Id(queryset=Claim.objects.all(), help_text="The claim to keep.")


class _Editable(Body):
    text = Text()
    scope = optional_text()
    limitations = optional_text()
    falsified_by = optional_text()
    revisit_when = optional_text()
    definitions = Id(queryset=Definition.objects.active(), many=True, required=False)


class NewClaim(_Editable):
    debate = MadeIn()


class ClaimChange(_Editable, Change):
    pass


class _Filters(filters.FilterSet):  # type: ignore[misc]
    q = filters.CharFilter(
        method=lambda rows, _, words: search.matching(rows, words), help_text="Words of the text."
    )
    status = queries.choice("status", Status)
    debate = queries.debate(lambda debate: Scope(debate).claim_ids)
    essay = queries.essay("claim")
    ordering = queries.ordering(added="id", text="search_text", status="status")


class Claims(WithHistory):
    """Sentences that can be argued for and against."""

    queryset = Claim.objects.all()
    serializer_class = ClaimSerializer
    filters = _Filters
    parameters = WithHistory.parameters | {
        "similar": {"text": forms.CharField(help_text="A claim's wording."), **queries.PAGING}
    }

    @extend_schema(responses=SimilarSerializer(many=True))
    @action(detail=False)
    def similar(self, request: Request) -> Response:
        """The claims that say much the same as `text`, or deny it. At most 20, best first."""
        if "text" not in self.query:
            raise Invalid("Give the wording to compare the claims with.", "text")
        return self.paged(similarity.similar(self.query["text"], 20), SimilarSerializer)

    @extend_schema(request=MergeInto)
    @action(detail=True, methods=["post"])
    def merge(self, request: Request, **_: Any) -> Response:
        """Merge this claim into another, which is returned."""
        kept = MergeInto.read(request)["into"]
        claim_merging.merge(self.actor, self.get_object(), kept)
        return self.shown(kept)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def unmerge(self, request: Request, **_: Any) -> Response:
        """Undo the merge of this claim into another."""
        Body.read(request)
        claim_merging.undo(self.actor, claim := self.get_object())
        return self.shown(claim)

    @extend_schema(request=NewClaim, responses={201: ClaimSerializer})
    def create(self, request: Request) -> Response:
        return self.shown(claims.create(self.actor, **NewClaim.read(request)), 201)

    @extend_schema(request=ClaimChange)
    def partial_update(self, request: Request, **_: Any) -> Response:
        claim = self.get_object()
        claims.edit(self.actor, claim, **ClaimChange.read(request))
        return self.shown(claim)
