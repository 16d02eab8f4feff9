"""The history, which can only be read."""

from typing import Any

import django_filters as filters
from django import forms
from django.apps import apps
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from cruxmap.api import queries
from cruxmap.api.resource import Readable, Shown, Withdrawable
from cruxmap.claims.record.changes import SECTIONS
from cruxmap.claims.record.histories import History
from cruxmap.history.models import Event, Recorded

_TYPES = [model.__name__.lower() for model in apps.get_models() if issubclass(model, Recorded)]


class EventSerializer(Shown):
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


class WithHistory(Withdrawable):
    def accepted_parameters(self) -> dict[str, forms.Field]:
        return queries.PAGING if self.action == "history" else super().accepted_parameters()

    @extend_schema(responses=LineSerializer(many=True))
    @action(detail=True)
    def history(self, request: Request, **_: Any) -> Response:
        """What happened to it and around it, in sentences, newest first."""
        return self.paged(History(self.get_object()), LineSerializer)


class _Filters(filters.FilterSet):  # type: ignore[misc]
    object_type = queries.choice("object_type", _TYPES)
    object_id = queries.Whole()
    batch = filters.UUIDFilter(help_text="The changes of one request, command or job.")
    actor = filters.CharFilter()
    action = filters.CharFilter()
    ordering = queries.ordering(time="id")


class Events(Readable):
    """Every change to the library, oldest first."""

    queryset = Event.objects.all()
    serializer_class = EventSerializer
    filters = _Filters
