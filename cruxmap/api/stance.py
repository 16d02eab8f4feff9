"""Judging one text against one claim, outside the library."""

from typing import Any, get_args

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from cruxmap.accounts.access import for_members
from cruxmap.api.bodies import Body, Text
from cruxmap.api.resource import Endpoint
from cruxmap.inference import stance


class StanceQuestion(Body):
    claim = Text(max_length=1000)
    text = Text(max_length=20_000, help_text="An abstract, or a few paragraphs.")


class StanceSerializer(serializers.Serializer[Any]):
    stance = serializers.ChoiceField(get_args(stance.Label))
    confidence = serializers.FloatField(help_text="From 0 to 1.")
    confident = serializers.BooleanField(help_text="Never true of a neutral text.")


class Stances(Endpoint):
    @for_members
    @extend_schema(request=StanceQuestion, responses={200: StanceSerializer})
    def create(self, request: Request) -> Response:
        """Whether the text supports or rebuts the claim. Stores nothing; 409 without the models."""
        asked = StanceQuestion.read(request)
        return Response(StanceSerializer(stance.judge(**asked, locate=False)).data)
