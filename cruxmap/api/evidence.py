"""Evidence for a claim: the library's closest passages, and what the model makes of them."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from cruxmap.api.bodies import Body
from cruxmap.api.resource import Endpoint
from cruxmap.claims.models import Claim
from cruxmap.claims.suggestions import evidence


class LabelledPassageSerializer(serializers.Serializer[Any]):
    suggestion = serializers.IntegerField(source="pk")
    paper = serializers.CharField(source="paper.citekey")
    quote = serializers.CharField()
    page = serializers.IntegerField(allow_null=True)
    score = serializers.FloatField()
    confident = serializers.BooleanField()
    reason = serializers.CharField()


class ClosePassageSerializer(serializers.Serializer[Any]):
    paper = serializers.CharField(source="chunk.paper.citekey")
    quote = serializers.CharField(source="text")
    page = serializers.IntegerField(source="chunk.page", allow_null=True)


class WeighingSerializer(serializers.Serializer[Any]):
    busy = serializers.BooleanField()
    done = serializers.IntegerField()
    total = serializers.IntegerField()
    trouble = serializers.CharField(help_text="Why a job failed or waits.")


class FoundEvidenceSerializer(serializers.Serializer[Any]):
    progress = WeighingSerializer()
    advice = serializers.CharField(help_text="How to turn labelling on. Empty if it is on.")
    rebuts = LabelledPassageSerializer(many=True)
    supports = LabelledPassageSerializer(many=True)
    neutral = ClosePassageSerializer(many=True)
    unlabelled = ClosePassageSerializer(many=True)


class ClaimEvidence(Endpoint):
    queryset = Claim.objects.all()

    @extend_schema(responses=FoundEvidenceSerializer)
    @action(detail=True)
    def evidence(self, request: Request, **_: Any) -> Response:
        """The closest passages of papers not yet tagged for it, with any labels so far."""
        return Response(FoundEvidenceSerializer(evidence.of(self.get_object())).data)

    @extend_schema(request=None, responses=dict.fromkeys((200, 202), FoundEvidenceSerializer))
    @evidence.mapping.post
    def label(self, request: Request, **_: Any) -> Response:
        """Start labelling them, in the background. 200 if there are no models to do it."""
        Body.read(request)
        claim = self.get_object()
        status = 202 if evidence.ask(claim) else 200
        return Response(FoundEvidenceSerializer(evidence.of(claim)).data, status)
