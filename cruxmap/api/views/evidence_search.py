"""Evidence for a claim: the library's closest passages, and what the model makes of them."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from claims.models import Claim
from claims.suggestions import evidence_search
from cruxmap.api.serializers.evidence_search import FoundEvidenceSerializer
from cruxmap.api.serializers.requests import RequestSerializer
from cruxmap.api.views.base import Endpoint


class ClaimEvidence(Endpoint):
    queryset = Claim.objects.all()

    @extend_schema(responses=FoundEvidenceSerializer)
    @action(detail=True)
    def evidence(self, request: Request, **_: Any) -> Response:
        """The closest passages of papers not yet tagged for it, with any labels so far."""
        return Response(FoundEvidenceSerializer(evidence_search.of(self.get_object())).data)

    @extend_schema(request=None, responses=dict.fromkeys((200, 202), FoundEvidenceSerializer))
    @evidence.mapping.post
    def label(self, request: Request, **_: Any) -> Response:
        """Start labelling them, in the background. 200 if there are no models to do it."""
        RequestSerializer.read(request)
        claim = self.get_object()
        status = 202 if evidence_search.ask(claim) else 200
        return Response(FoundEvidenceSerializer(evidence_search.of(claim)).data, status)
