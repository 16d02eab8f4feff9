"""Actions: what each person did, and undoing one of your own."""

from typing import Any

import django_filters as filters
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from cruxmap.api import queries
from cruxmap.api.bodies import Body, Slug
from cruxmap.api.resource import Readable, Shown
from cruxmap.claims.models import Action, Debate
from cruxmap.claims.services import undo


class ActionSerializer(Shown):
    """Its label completes "Undo"."""

    debate = Slug(allow_null=True, read_only=True)

    class Meta:
        model = Action
        fields = ("id", "label", "actor", "debate", "batch", "created_at", "undone_at")


class _Filters(filters.FilterSet):  # type: ignore[misc]
    # Withdrawn ones too, as undoing an action may withdraw its debate.
    debate = queries.record(Debate.objects.all(), "slug")
    actor = filters.CharFilter(help_text="A member's name.")
    ordering = queries.ordering(added="id")


class Actions(Readable):
    """What people did to debates, claims, links and suggestions, the newest first."""

    queryset = Action.objects.select_related("debate").order_by("-id")
    serializer_class = ActionSerializer
    filters = _Filters

    @extend_schema(request=None, responses={200: ActionSerializer, 409: dict})
    @action(detail=True, methods=["post"])
    def undo(self, request: Request, **_: Any) -> Response:
        """409 if it is another person's, is undone already, or later work stands in the way."""
        Body.read(request)
        undo.undo(self.actor, done := self.get_object())
        return self.shown(done)
