"""Serializers for views/claims.py."""

from typing import Any

from rest_framework import serializers

from claims.models import Claim, Definition
from claims.services import claims
from cruxmap.api.serializers.base import TRACKED_FIELDS, ResponseSerializer
from cruxmap.api.serializers.requests import (
    Id,
    MadeIn,
    PatchSerializer,
    RequestSerializer,
    Text,
    optional_text,
)
from cruxmap.api.serializers.senses import SensesUsed


class ClaimSerializer(ResponseSerializer):
    definitions = SensesUsed("The ids of the senses that it uses.")

    class Meta:
        model = Claim
        fields = (
            "id",
            "text",
            "status",
            *claims.DETAILS,
            "definitions",
            "merged_into",
            *TRACKED_FIELDS,
        )


class SimilarSerializer(serializers.Serializer[Any]):
    claim = ClaimSerializer()
    score = serializers.FloatField(help_text="From 0 to 1.")
    opposite = serializers.BooleanField(help_text="Much the same words, but one is negated.")


class MergeInto(RequestSerializer):
    into = Id(queryset=Claim.objects.all(), help_text="The claim to keep.")


class _Editable(RequestSerializer):
    text = Text()
    scope = optional_text()
    limitations = optional_text()
    falsified_by = optional_text()
    revisit_when = optional_text()
    definitions = Id(queryset=Definition.objects.active(), many=True, required=False)


class NewClaim(_Editable):
    debate = MadeIn()


class ClaimChange(_Editable, PatchSerializer):
    pass
