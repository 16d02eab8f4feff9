"""Serializers for views/actions.py."""

from claims.models import Action
from cruxmap.api.serializers.base import Shown
from cruxmap.api.serializers.requests import Slug


class ActionSerializer(Shown):
    """Its label completes "Undo"."""

    debate = Slug(allow_null=True, read_only=True)

    class Meta:
        model = Action
        fields = ("id", "label", "actor", "debate", "batch", "created_at", "undone_at")
