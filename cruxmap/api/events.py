"""The history, which can only be read."""

import django_filters as filters
from django.apps import apps
from rest_framework import serializers

from cruxmap.api import queries
from cruxmap.api.resource import Readable, Shown
from cruxmap.history.models import Event, Recorded

_TYPES = [model._meta.model_name for model in apps.get_models() if issubclass(model, Recorded)]


class EventSerializer(Shown):
    snapshot = serializers.DictField(help_text="The record after the change.")
    before = serializers.DictField(help_text="The earlier values of the fields that changed.")

    class Meta:
        model = Event
        fields = (
            *("id", "time", "actor", "method", "batch", "action"),
            *("object_type", "object_id", "snapshot", "before", "reason"),
        )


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
