"""Passages. They are made by quoting, in a link or an attribution, or by highlighting a PDF."""

from typing import Any

import django_filters as filters
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from cruxmap.api import queries
from cruxmap.api.bodies import Body, Citekey
from cruxmap.api.resource import Readable, Shown
from cruxmap.claims.models import Link
from cruxmap.corpus import facsimile, passages
from cruxmap.corpus.models import Passage

PASSAGES = Passage.objects.select_related("paper", "merged_from").filter(withdrawn_at=None)


class PassageSerializer(Shown):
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


class PlaceSerializer(Shown):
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


class PlaceSeen(Body):
    document = serializers.IntegerField(
        required=False, help_text="The proposal's document. If there is a newer, you get a 409."
    )


class _Filters(filters.FilterSet):  # type: ignore[misc]
    paper = queries.citekey()
    link = queries.record(Link.objects.all(), field_name="links")
    state = queries.choice("state", Passage.State.values)
    highlighted = queries.truth("highlighted")


class Passages(Readable):
    """Quoted spans of the papers' texts."""

    queryset = PASSAGES
    serializer_class = PassageSerializer
    filters = _Filters
    parameters = {"review": queries.PAGING}

    @extend_schema(responses=UnsettledSerializer(many=True))
    @action(detail=False)
    def review(self, request: Request) -> Response:
        """The passages that were not found exactly in their paper's current text."""
        return self.paged(passages.unsettled(), UnsettledSerializer)

    @extend_schema(responses=BoxesSerializer)
    @action(detail=True)
    def boxes(self, request: Request, **_: Any) -> Response:
        """Where the passage is printed. There are none unless it has a place in a PDF."""
        passage = self.get_object()
        found = {"document": passage.document_id, "boxes": facsimile.boxes(passage)}
        return Response(BoxesSerializer(found).data)

    @extend_schema(request=PlaceSeen)
    @action(detail=True, methods=["post"])
    def accept(self, request: Request, **_: Any) -> Response:
        """Move the passage to its proposed place."""
        passages.accept(self.actor, passage := self.get_object(), **PlaceSeen.read(request))
        return self.shown(passage)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def keep(self, request: Request, **_: Any) -> Response:
        """Keep the passage on the text that it quotes, whatever texts follow."""
        Body.read(request)
        passages.keep(self.actor, passage := self.get_object())
        return self.shown(passage)
