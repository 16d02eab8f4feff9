"""Serializers for views/definitions.py."""

from claims.models import Definition
from cruxmap.api.serializers.base import TRACKED_FIELDS, ResponseSerializer
from cruxmap.api.serializers.passages import PassageSerializer
from cruxmap.api.serializers.requests import (
    Citekey,
    PatchSerializer,
    RequestSerializer,
    Text,
    optional_text,
)


class SenseSerializer(ResponseSerializer):
    source = Citekey(allow_null=True)  # type: ignore[assignment]
    passage = PassageSerializer(allow_null=True)

    class Meta:
        model = Definition
        fields: tuple[str, ...] = ("id", "term", "sense", "source", "passage")


class DefinitionSerializer(SenseSerializer):
    class Meta(SenseSerializer.Meta):
        fields = (*SenseSerializer.Meta.fields, "claims", *TRACKED_FIELDS)


class NewDefinition(RequestSerializer):
    term = Text()
    sense = Text()
    source = Citekey(required=False, allow_null=True)  # type: ignore[assignment]
    quote = optional_text(help_text="Words of the source's text or abstract.")


class DefinitionChange(NewDefinition, PatchSerializer):
    pass
