"""Positions: claims put forward as answers in a debate."""

from typing import Any

import django_filters as filters
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from cruxmap.api import queries
from cruxmap.api.bodies import Body, Change, Id, Slug, Text, one_of, optional_text
from cruxmap.api.resource import RECORDED, Shown, Withdrawable
from cruxmap.claims import scope
from cruxmap.claims.models import Claim, Debate, Position
from cruxmap.claims.reasoning.graph import Status
from cruxmap.claims.services import claims, debates
from cruxmap.history.log import writing


class PositionSerializer(Shown):
    debate = Slug(read_only=True)
    text = serializers.CharField(source="claim.text")
    status = serializers.ChoiceField([status.value for status in Status], source="claim.status")

    class Meta:
        model = Position
        fields = ("id", "debate", "label", "claim", "text", "status", *RECORDED)


class NewPosition(Body):
    debate = Slug(queryset=Debate.objects.all())
    claim = Id(queryset=Claim.objects.all(), required=False, allow_null=True)
    text = optional_text(help_text="The claim's words, in place of its id.")
    label = optional_text()  # type: ignore[assignment]


class PositionChange(Change):
    label = Text()  # type: ignore[assignment]


class _Filters(filters.FilterSet):  # type: ignore[misc]
    debate = queries.record(Debate.objects.all(), "slug")
    claim = queries.record(Claim.objects.all())
    status = queries.choice("claim__status", Status)


class Positions(Withdrawable):
    """Claims put forward as answers in a debate."""

    queryset = Position.objects.select_related("debate", "claim")
    serializer_class = PositionSerializer
    filters = _Filters

    def standing(self, rows: Any) -> Any:
        return rows & scope.positions()

    @extend_schema(request=NewPosition, responses=dict.fromkeys((200, 201), PositionSerializer))
    def create(self, request: Request) -> Response:
        """201 if it is new, and 200 if the claim was already a position in this debate."""
        values = NewPosition.read(request)
        claim = one_of(values, "claim", "text")
        with writing():
            if isinstance(claim, str):
                claim = claims.find_or_create(self.actor, claim, values["debate"])
            label = values.get("label", "")
            position = debates.add_position(self.actor, values["debate"], claim, label)
        return self.made_or_found(position)

    @extend_schema(request=PositionChange)
    def partial_update(self, request: Request, **_: Any) -> Response:
        position, values = self.get_object(), PositionChange.read(request)
        if "label" in values:
            debates.relabel(self.actor, position, **values)
        return self.shown(position)
