"""The caller's own account and tokens."""

from typing import Any

import django_filters as filters
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from cruxmap.accounts import permissions, tokens
from cruxmap.accounts.models import Token
from cruxmap.api import authentication
from cruxmap.api.serializers.requests import RequestSerializer
from cruxmap.api.serializers.tokens import (
    IssuedTokenSerializer,
    MeSerializer,
    NewToken,
    TokenSerializer,
)
from cruxmap.api.views.base import Endpoint, Readable


class Me(Endpoint):
    @extend_schema(responses=MeSerializer)
    def retrieve(self, request: Request) -> Response:
        """Who you are, and what you may do."""
        user, limited = permissions.member(request), authentication.is_read_only(request)
        me = {"id": user.pk, "name": user.username, "role": user.role, "read_only": limited}
        return Response(MeSerializer(me).data)


@permissions.for_members
class Tokens(Readable):
    """Your own tokens. Nobody else's can be seen."""

    queryset = Token.objects.none()
    serializer_class = TokenSerializer
    filters = filters.FilterSet

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        authentication.refuse_read_only(request)

    def get_queryset(self) -> QuerySet[Token]:
        return Token.objects.filter(user=self.request.user.pk).order_by("id")

    @extend_schema(request=NewToken, responses={201: IssuedTokenSerializer})
    def create(self, request: Request) -> Response:
        """Make a token. It has your role, now and after any change."""
        token, secret = tokens.create(permissions.member(request), **NewToken.read(request))
        issued = IssuedTokenSerializer(token, context={"secret": secret})
        return Response(issued.data, 201, headers={"Cache-Control": "no-store"})

    def destroy(self, request: Request, **_: Any) -> Response:
        """Revoke it, for good."""
        RequestSerializer.read(request)
        tokens.revoke(self.get_object())
        return Response(status=204)
