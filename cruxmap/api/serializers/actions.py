"""Serializers for views/actions.py."""

from claims.models import Action
from cruxmap.api.serializers.base import ResponseSerializer
from cruxmap.api.serializers.requests import Slug


class ActionSerializer(ResponseSerializer):
    """Its label completes "Undo"."""

    debate = Slug(allow_null=True, read_only=True)

    class Meta:
        model = Action
        fields = ("id", "label", "actor", "debate", "batch", "created_at", "undone_at")
