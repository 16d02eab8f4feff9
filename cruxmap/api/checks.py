"""Does the paper say so? An essay's sentences beside the cited papers' closest passages."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from cruxmap.api import queries
from cruxmap.api.bodies import Citekey
from cruxmap.api.resource import OfPaper
from cruxmap.corpus.checking import report


class ExcerptSerializer(serializers.Serializer[Any]):
    text = serializers.CharField()
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    page = serializers.IntegerField(allow_null=True)


class DifferenceSerializer(serializers.Serializer[Any]):
    written = serializers.CharField(help_text="A number or name in the sentence.")
    given = serializers.CharField(help_text="What a close passage has in its place.")


class CheckSerializer(serializers.Serializer[Any]):
    sentence = ExcerptSerializer()
    cites = serializers.BooleanField(help_text="False if it only goes on to discuss the paper.")
    flags = DifferenceSerializer(many=True)
    passages = ExcerptSerializer(many=True)


class DiscussedSerializer(serializers.Serializer[Any]):
    paper = serializers.CharField(source="paper.citekey")
    abstract_only = serializers.BooleanField(help_text="If so, offsets are in the abstract.")
    flagged = serializers.IntegerField(help_text="How many sentences have flags.")
    checks = CheckSerializer(many=True)


class SkippedSerializer(serializers.Serializer[Any]):
    without_text = serializers.ListField(child=Citekey())
    undiscussed = serializers.ListField(child=Citekey())
    unidentified = serializers.IntegerField()


class Checks(OfPaper):
    parameters = {"checks": queries.PAGING}

    @extend_schema(responses=DiscussedSerializer(many=True))
    @action(detail=True)
    def checks(self, request: Request, **_: Any) -> Response:
        """For each cited paper, the sentences on it and its closest passages. Flagged first.

        Beside `results`, `skipped` gives what was not checked: the citekeys of papers
        `without_text` and of `undiscussed` ones, and how many citations are `unidentified`.
        """
        discussed = report.of(essay := self.get_object())
        response = self.paged(discussed, DiscussedSerializer)
        if not self.wants_csv():
            response.data["skipped"] = SkippedSerializer(report.skipped(essay, discussed)).data
        return response
