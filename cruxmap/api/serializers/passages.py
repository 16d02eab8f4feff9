"""Serializers for views/passages.py."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from corpus.models import Passage
from corpus.services import passages
from cruxmap.api.serializers.base import ResponseSerializer
from cruxmap.api.serializers.requests import Citekey, RequestSerializer


class PassageSerializer(ResponseSerializer):
    paper = Citekey()
    cited_as = Citekey(
        help_text="The key of the version that `page` is in. After a merge, it may not be `paper`."
    )

    class Meta:
        model = Passage
        fields = (
            *("id", "paper", "cited_as", "state", "quote", "prefix", "suffix"),
            *("document", "page", "start", "end", "highlighted", "comment"),
        )


class PlaceSerializer(ResponseSerializer):
    class Meta:
        model = Passage
        fields = ("quote", "prefix", "suffix", "document", "page", "start", "end")


class UnsettledSerializer(PassageSerializer):
    proposal = serializers.SerializerMethodField(help_text="Its likely place in the current text.")

    class Meta:
        model = Passage
        fields = (*PassageSerializer.Meta.fields, "proposal")

    @extend_schema_field(PlaceSerializer(allow_null=True))
    def get_proposal(self, passage: Passage) -> Any:
        if "places" not in self.context:
            page = self.parent.instance if self.parent else None
            self.context["places"] = passages.proposals(page or [passage])
        place = self.context["places"].get(passage.pk)
        return PlaceSerializer(place).data if place else None


class BoxSerializer(serializers.Serializer[Any]):
    """Part of a line, in shares of the page image's width and height from its top left."""

    page = serializers.IntegerField()
    left = serializers.FloatField()
    top = serializers.FloatField()
    width = serializers.FloatField()
    height = serializers.FloatField()


class BoxesSerializer(serializers.Serializer[Any]):
    document = serializers.IntegerField(allow_null=True)
    boxes = BoxSerializer(many=True)


class PlaceSeen(RequestSerializer):
    document = serializers.IntegerField(
        required=False, help_text="The proposal's document. If there is a newer, you get a 409."
    )
