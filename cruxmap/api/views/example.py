"""Loading and removing the example debate."""

import json

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from claims.services import example
from cruxmap.accounts.permissions import for_admins
from cruxmap.api.serializers.requests import RequestSerializer
from cruxmap.api.views.base import Endpoint

_KEPT = OpenApiParameter(
    "Cruxmap-Kept",
    location=OpenApiParameter.HEADER,
    response=[204],
    description="What stays of it, as JSON: the questions of its debates, and counts of the rest.",
)


@extend_schema(request=None, responses={204: None})
class Example(Endpoint):
    @for_admins
    @action(detail=False, methods=["post"])
    def load(self, request: Request) -> Response:
        """Load the example debate, or bring it back."""
        RequestSerializer.read(request)
        example.load(self.actor)
        return Response(status=204)

    @for_admins
    @extend_schema(parameters=[_KEPT])
    @action(detail=False, methods=["post"])
    def remove(self, request: Request) -> Response:
        """Withdraw the example debate, except what people's work needs."""
        RequestSerializer.read(request)
        kept = example.remove(self.actor)
        said = {"debates": kept.questions} | {f"{kind}s": n for kind, n in kept.counts.items()}
        return Response(status=204, headers={_KEPT.name: json.dumps(said)})
