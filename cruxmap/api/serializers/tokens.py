"""Serializers for views/tokens.py."""

from typing import Any

from rest_framework import serializers

from cruxmap.accounts import tokens
from cruxmap.accounts.models import Token
from cruxmap.api.serializers.base import ResponseSerializer
from cruxmap.api.serializers.requests import RequestSerializer, Text


class MeSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    name = serializers.CharField()
    role = serializers.CharField()
    read_only = serializers.BooleanField(help_text="Whether this request's token is read-only.")  # type: ignore[assignment]


class TokenSerializer(ResponseSerializer):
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


class NewToken(RequestSerializer):
    name = Text(max_length=tokens.LONGEST_NAME, help_text="What it is for.")
    read_only = serializers.BooleanField(default=False)  # type: ignore[assignment]
