"""Serializers for views/stance.py."""

from typing import Any, get_args

from rest_framework import serializers

from cruxcore.inference import stance
from cruxmap.api.serializers.requests import RequestSerializer, Text


class StanceQuestion(RequestSerializer):
    claim = Text(max_length=1000)
    text = Text(max_length=20_000, help_text="An abstract, or a few paragraphs.")


class StanceSerializer(serializers.Serializer[Any]):
    stance = serializers.ChoiceField(get_args(stance.Label))
    confidence = serializers.FloatField(help_text="From 0 to 1.")
    confident = serializers.BooleanField(help_text="Never true of a neutral text.")
