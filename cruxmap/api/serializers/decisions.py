"""Serializers for views/decisions.py."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from claims.activity.histories import open_flags
from claims.models import Claim, Decision
from claims.services import decisions
from cruxmap.api.serializers.base import TRACKED_FIELDS, ResponseSerializer
from cruxmap.api.serializers.events import LineSerializer
from cruxmap.api.serializers.requests import (
    Id,
    PatchSerializer,
    RequestSerializer,
    Text,
    optional_text,
)


class DecisionSerializer(ResponseSerializer):
    flags = serializers.SerializerMethodField(help_text="What has moved since its last review.")

    class Meta:
        model = Decision
        fields = (
            "id",
            "text",
            *decisions.DETAILS,
            "claims",
            "needs_review",
            "flags",
            *TRACKED_FIELDS,
        )

    @extend_schema_field(LineSerializer(many=True))
    def get_flags(self, decision: Decision) -> Any:
        if "flags" not in self.context:
            page = self.parent.instance if self.parent else None
            self.context["flags"] = open_flags(page or [decision])
        return LineSerializer(self.context["flags"][decision.pk], many=True).data


class NewDecision(RequestSerializer):
    text = Text()
    claims = serializers.ListField(child=Id(queryset=Claim.objects.all()))
    alternatives = optional_text()
    revisit_when = optional_text()


class DecisionChange(NewDecision, PatchSerializer):
    pass


class DecisionReview(RequestSerializer):
    note = Text(help_text="What you found. It is kept in the history.")
    seen = serializers.IntegerField(
        required=False,
        min_value=0,
        help_text="The `event` of the last flag that you read. If there is a newer one: 409.",
    )
