"""Members and invitations, for admins."""

from typing import Any

import django_filters as filters
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from cruxmap.accounts import access, invitations, members
from cruxmap.accounts.models import Invitation, User
from cruxmap.api import queries
from cruxmap.api.bodies import Body, optional_text
from cruxmap.api.resource import Readable, Shown


class UserSerializer(Shown):
    name = serializers.CharField(source="username")
    active = serializers.BooleanField(source="is_active")
    joined_at = serializers.DateTimeField(source="date_joined")
    signed_in_at = serializers.DateTimeField(source="last_login", allow_null=True)

    class Meta:
        model = User
        fields = ("id", "name", "former_name", "role", "active", "joined_at", "signed_in_at")


class InvitationSerializer(Shown):
    created_by = serializers.CharField()
    member = serializers.CharField(allow_null=True, help_text="Whose password it sets, if any.")

    class Meta:
        model = Invitation
        fields = ("id", "role", "note", "member", "created_by", "created_at", "expires_at")


class IssuedInvitationSerializer(InvitationSerializer):
    link = serializers.SerializerMethodField(help_text="Shown only this once.")

    class Meta:
        model = Invitation
        fields = (*InvitationSerializer.Meta.fields, "link")

    def get_link(self, invitation: Invitation) -> str:
        return str(self.context["link"])


class UserChange(Body):
    role = serializers.ChoiceField(User.Role.values)
    active = serializers.BooleanField(help_text="False ends their sessions and tokens.")


class NewInvitation(Body):
    role = serializers.ChoiceField(User.Role.values)
    note = optional_text(max_length=invitations.LONGEST_NOTE, help_text="Who it is for.")


class _Filters(filters.FilterSet):  # type: ignore[misc]
    role = queries.choice("role", User.Role.values)


@access.for_admins
class Users(Readable):
    """The library's members. For admins."""

    queryset = User.objects.order_by("id")
    serializer_class = UserSerializer
    filters = _Filters

    @extend_schema(request=UserChange)
    def partial_update(self, request: Request, **_: Any) -> Response:
        """Change a role, or deactivate a member. 409 if that would leave no admin."""
        user = self.get_object()
        members.change(access.member(request), user, **UserChange.read(request))
        return self.shown(user)

    @extend_schema(request=None, responses={201: IssuedInvitationSerializer})
    @action(detail=True, methods=["post"], url_path="reset-password")
    def reset_password(self, request: Request, **_: Any) -> Response:
        """A link with which the member sets a new password."""
        Body.read(request)
        return _issued(request, *invitations.reset(access.member(request), self.get_object()))


@access.for_admins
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
        return _issued(request, *invitations.invite(access.member(request), **asked))

    def destroy(self, request: Request, **_: Any) -> Response:
        """Revoke it, for good."""
        Body.read(request)
        invitations.revoke(access.member(request), self.get_object())
        return Response(status=204)


def _issued(request: Request, invitation: Invitation, secret: str) -> Response:
    link = invitations.link(secret, request.build_absolute_uri("/"))
    issued = IssuedInvitationSerializer(invitation, context={"link": link})
    return Response(issued.data, 201, headers={"Cache-Control": "no-store"})
