"""Serializers for views/attributions.py."""

from rest_framework import serializers

from claims.models import Attribution, Claim, Link
from cruxmap.api.serializers.base import TRACKED_FIELDS, ResponseSerializer
from cruxmap.api.serializers.passages import PassageSerializer
from cruxmap.api.serializers.requests import Citekey, Id, RequestSerializer, optional_text


class AttributionSerializer(ResponseSerializer):
    paper = Citekey(allow_null=True)
    passage = PassageSerializer(allow_null=True)

    class Meta:
        model = Attribution
        fields = ("id", "stance", "claim", "link", "paper", "user", "passage", *TRACKED_FIELDS)


class NewAttribution(RequestSerializer):
    claim = Id(queryset=Claim.objects.all(), required=False, allow_null=True)
    link = Id(queryset=Link.objects.all(), required=False, allow_null=True)
    paper = Citekey(required=False, allow_null=True, help_text="Who says it. Without one, you do.")
    stance = serializers.ChoiceField(Attribution.Stance.values, default="asserts")
    quote = optional_text(allow_null=True, help_text="The paper's words, where it says so.")
