"""Loading and removing the example debate."""

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from cruxmap.accounts.access import for_admins
from cruxmap.api.bodies import Body
from cruxmap.api.resource import Endpoint
from cruxmap.claims import example


@extend_schema(request=None, responses={204: None})
class Example(Endpoint):
    @for_admins
    @action(detail=False, methods=["post"])
    def load(self, request: Request) -> Response:
        """Load the example debate, or bring it back."""
        Body.read(request)
        example.load(self.actor)
        return Response(status=204)

    @for_admins
    @action(detail=False, methods=["post"])
    def remove(self, request: Request) -> Response:
        """Withdraw the example debate."""
        Body.read(request)
        example.remove(self.actor)
        return Response(status=204)
