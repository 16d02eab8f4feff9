"""Members and invitations, for admins."""

from typing import Any

import django_filters as filters
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from cruxmap.accounts import invitations, members, permissions
from cruxmap.accounts.models import Invitation, User
from cruxmap.api import query_params
from cruxmap.api.serializers.people import (
    InvitationSerializer,
    IssuedInvitationSerializer,
    NewInvitation,
    UserChange,
    UserSerializer,
)
from cruxmap.api.serializers.requests import RequestSerializer
from cruxmap.api.views.base import Readable


class _Filters(filters.FilterSet):  # type: ignore[misc]
    role = query_params.choice("role", User.Role.values)


@permissions.for_admins
class Users(Readable):
    """The library's members. For admins."""

    queryset = User.objects.order_by("id")
    serializer_class = UserSerializer
    filters = _Filters

    @extend_schema(request=UserChange)
    def partial_update(self, request: Request, **_: Any) -> Response:
        """Change a role, or deactivate a member. 409 if that would leave no admin."""
        user = self.get_object()
        members.change(permissions.member(request), user, **UserChange.read(request))
        return self.shown(user)

    @extend_schema(request=None, responses={201: IssuedInvitationSerializer})
    @action(detail=True, methods=["post"], url_path="reset-password")
    def reset_password(self, request: Request, **_: Any) -> Response:
        """A link with which the member sets a new password."""
        RequestSerializer.read(request)
        return _issued(request, *invitations.reset(permissions.member(request), self.get_object()))


@permissions.for_admins
class Invitations(Readable):
    """The invitations and password links that can still be used. For admins."""

    serializer_class = InvitationSerializer
    filters = _Filters

    def get_queryset(self) -> QuerySet[Invitation]:
        return invitations.usable()

    @extend_schema(request=NewInvitation, responses={201: IssuedInvitationSerializer})
    def create(self, request: Request) -> Response:
        """A link with which one person can join."""
        asked = NewInvitation.read(request)
        return _issued(request, *invitations.invite(permissions.member(request), **asked))

    def destroy(self, request: Request, **_: Any) -> Response:
        """Revoke it, for good."""
        RequestSerializer.read(request)
        invitations.revoke(permissions.member(request), self.get_object())
        return Response(status=204)


def _issued(request: Request, invitation: Invitation, secret: str) -> Response:
    link = invitations.link(secret, request.build_absolute_uri("/"))
    issued = IssuedInvitationSerializer(invitation, context={"link": link})
    return Response(issued.data, 201, headers={"Cache-Control": "no-store"})
