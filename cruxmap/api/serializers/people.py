"""Serializers for views/people.py."""

from rest_framework import serializers

from cruxmap.accounts import invitations
from cruxmap.accounts.models import Invitation, User
from cruxmap.api.serializers.base import ResponseSerializer
from cruxmap.api.serializers.requests import RequestSerializer, optional_text


class UserSerializer(ResponseSerializer):
    name = serializers.CharField(source="username")
    active = serializers.BooleanField(source="is_active")
    joined_at = serializers.DateTimeField(source="date_joined")
    signed_in_at = serializers.DateTimeField(source="last_login", allow_null=True)

    class Meta:
        model = User
        fields = ("id", "name", "former_name", "role", "active", "joined_at", "signed_in_at")


class InvitationSerializer(ResponseSerializer):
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


class UserChange(RequestSerializer):
    role = serializers.ChoiceField(User.Role.values)
    active = serializers.BooleanField(help_text="False ends their sessions and tokens.")


class NewInvitation(RequestSerializer):
    role = serializers.ChoiceField(User.Role.values)
    note = optional_text(max_length=invitations.LONGEST_NOTE, help_text="Who it is for.")
