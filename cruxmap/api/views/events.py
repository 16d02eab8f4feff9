"""The event log, read-only."""

from typing import Any

import django_filters as filters
from django import forms
from django.apps import apps
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from claims.activity.histories import History
from cruxcore.history.models import Event, TrackedModel
from cruxmap.api import query_params
from cruxmap.api.serializers.events import EventSerializer, LineSerializer
from cruxmap.api.views.base import Readable, Withdrawable

_TYPES = [model.__name__.lower() for model in apps.get_models() if issubclass(model, TrackedModel)]


class WithHistory(Withdrawable):
    def accepted_parameters(self) -> dict[str, forms.Field]:
        return query_params.PAGING if self.action == "history" else super().accepted_parameters()

    @extend_schema(responses=LineSerializer(many=True))
    @action(detail=True)
    def history(self, request: Request, **_: Any) -> Response:
        """What happened to it and around it, in sentences, newest first."""
        return self.paged(History(self.get_object()), LineSerializer)


class _Filters(filters.FilterSet):  # type: ignore[misc]
    object_type = query_params.choice("object_type", _TYPES)
    object_id = query_params.Whole()
    batch = filters.UUIDFilter(help_text="The changes of one request, command or job.")
    actor = filters.CharFilter()
    action = filters.CharFilter()
    ordering = query_params.ordering(time="id")


class Events(Readable):
    """Every change to the library, oldest first."""

    queryset = Event.objects.all()
    serializer_class = EventSerializer
    filters = _Filters
