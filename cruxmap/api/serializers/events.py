"""Serializers for views/events.py."""

from typing import Any

from rest_framework import serializers

from claims.activity.changes import SECTIONS
from cruxcore.history.models import Event
from cruxmap.api.serializers.base import ResponseSerializer


class EventSerializer(ResponseSerializer):
    snapshot = serializers.DictField(help_text="The record after the change.")
    before = serializers.DictField(help_text="The earlier values of the fields that changed.")

    class Meta:
        model = Event
        fields = (
            *("id", "time", "actor", "method", "batch", "action"),
            *("object_type", "object_id", "snapshot", "before", "reason"),
        )


class EditSerializer(serializers.Serializer[Any]):
    field = serializers.CharField()
    old = serializers.CharField()
    new = serializers.CharField()


class LineSerializer(serializers.Serializer[Any]):
    """An event put into words. An import is one line, under its first event."""

    event = serializers.IntegerField(source="event.pk")
    time = serializers.DateTimeField(source="event.time")
    actor = serializers.CharField(source="event.actor")
    action = serializers.CharField(source="event.action")
    object_type = serializers.CharField(source="event.object_type")
    object_id = serializers.IntegerField(source="event.object_id")
    sentence = serializers.CharField()
    reason = serializers.CharField()
    edits = EditSerializer(many=True)
    claim = serializers.IntegerField(source="claim.pk", allow_null=True, help_text="If one moved.")
    was = serializers.CharField(allow_null=True)
    now = serializers.CharField(allow_null=True)
    cause = serializers.IntegerField(
        source="cause.pk", allow_null=True, help_text="The event that moved it."
    )
    restorable = serializers.BooleanField(
        source="can_be_undone", help_text="Whether the object's `restore/` would undo this."
    )


class ChangeLineSerializer(LineSerializer):
    section = serializers.ChoiceField(SECTIONS)
