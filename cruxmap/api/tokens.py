"""The caller's own account and tokens."""

from typing import Any

import django_filters as filters
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from cruxmap.accounts import access, tokens
from cruxmap.accounts.models import Token
from cruxmap.api import authentication
from cruxmap.api.bodies import Body, Text
from cruxmap.api.resource import Endpoint, Readable, Shown


class MeSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    name = serializers.CharField()
    role = serializers.CharField()
    read_only = serializers.BooleanField(help_text="Whether this request's token is read-only.")  # type: ignore[assignment]


class Me(Endpoint):
    @extend_schema(responses=MeSerializer)
    def retrieve(self, request: Request) -> Response:
        """Who you are, and what you may do."""
        user, limited = access.member(request), authentication.is_read_only(request)
        me = {"id": user.pk, "name": user.username, "role": user.role, "read_only": limited}
        return Response(MeSerializer(me).data)


class TokenSerializer(Shown):
    class Meta:
        model = Token
        fields = ("id", "name", "read_only", "created_at", "last_used_at")


class IssuedTokenSerializer(TokenSerializer):
    token = serializers.SerializerMethodField(help_text="Shown only this once.")

    class Meta:
        model = Token
        fields = (*TokenSerializer.Meta.fields, "token")

    def get_token(self, token: Token) -> str:
        return str(self.context["secret"])


class NewToken(Body):
    name = Text(max_length=tokens.LONGEST_NAME, help_text="What it is for.")
    read_only = serializers.BooleanField(default=False)  # type: ignore[assignment]


@access.for_members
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
        token, secret = tokens.create(access.member(request), **NewToken.read(request))
        issued = IssuedTokenSerializer(token, context={"secret": secret})
        return Response(issued.data, 201, headers={"Cache-Control": "no-store"})

    def destroy(self, request: Request, **_: Any) -> Response:
        """Revoke it, for good."""
        Body.read(request)
        tokens.revoke(self.get_object())
        return Response(status=204)
