"""Serializers for views/debates.py."""

from functools import cached_property
from typing import Any

from rest_framework import serializers

from claims.models import Debate, Position
from claims.queries.visibility import Visibility
from cruxmap.api.serializers.base import TRACKED_FIELDS, ResponseSerializer
from cruxmap.api.serializers.requests import (
    PatchSerializer,
    RequestSerializer,
    Slug,
    Text,
    optional_text,
)


class AnswerSerializer(ResponseSerializer):
    class Meta:
        model = Position
        fields = ("id", "label", "claim")


class DebateSerializer(ResponseSerializer):
    parent = Slug(read_only=True, allow_null=True)  # type: ignore[assignment]
    positions = AnswerSerializer(many=True)
    public_through = serializers.SerializerMethodField(
        help_text="If anyone may read it, the slug of the highest public debate that it is in."
    )

    class Meta:
        model = Debate
        fields = (
            *(
                "id",
                "slug",
                "question",
                "description",
                "note",
                "parent",
                "positions",
                *TRACKED_FIELDS,
            ),
            *("public", "public_through"),
        )

    def get_public_through(self, debate: Debate) -> str | None:
        top = self._openness.through(debate)
        return top.slug if top else None

    @cached_property
    def _openness(self) -> Visibility:
        return Visibility()


class FetchingSerializer(serializers.Serializer[Any]):
    queued = serializers.IntegerField(help_text="How many papers lack something to be fetched.")


class ImportedSerializer(serializers.Serializer[Any]):
    debates = serializers.ListField(child=serializers.CharField(), help_text="Their slugs.")
    created = serializers.DictField(child=serializers.IntegerField())
    notes = serializers.ListField(
        child=serializers.CharField(), help_text="What could not be carried, and what differed."
    )


class PreviewItemSerializer(serializers.Serializer[Any]):
    change = serializers.CharField(help_text="new, changed or gone.")
    kind = serializers.CharField()
    id = serializers.IntegerField()
    words = serializers.CharField()


class PreviewSerializer(serializers.Serializer[Any]):
    digest = serializers.CharField(help_text="Send it to `publish/` as `seen`.")
    differences = PreviewItemSerializer(many=True, help_text="Against what is public now.")
    left_out = serializers.ListField(
        child=serializers.CharField(), source="release.left_out.sentences"
    )


class NewPublication(RequestSerializer):
    include_private = serializers.BooleanField(required=False)
    seen = Text(required=False, help_text="A preview's digest. If it no longer holds, a 409.")


class _Editable(RequestSerializer):
    question = Text()
    description = optional_text()
    note = optional_text()
    parent = Slug(queryset=Debate.objects.all(), required=False, allow_null=True)  # type: ignore[assignment]


class NewDebate(_Editable):
    slug = optional_text(help_text="A wish: the reply has the slug that was given.")


class DebateChange(_Editable, PatchSerializer):
    pass


class DebateFile(RequestSerializer):
    file = serializers.FileField(allow_empty_file=True)
