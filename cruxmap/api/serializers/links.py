"""Serializers for views/links.py."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from claims.models import Claim, Link
from claims.queries import unchecked_links
from claims.reasoning.graph import Basis, Kind
from claims.services import objections
from cruxmap.api.serializers.attributions import AttributionSerializer
from cruxmap.api.serializers.base import TRACKED_FIELDS, ResponseSerializer
from cruxmap.api.serializers.passages import PassageSerializer
from cruxmap.api.serializers.requests import (
    Citekey,
    Id,
    MadeIn,
    PatchSerializer,
    RequestSerializer,
    Text,
    optional_text,
)
from cruxmap.api.serializers.senses import PossiblyVerbal

_BASES = [basis.value for basis in Basis]


class LinkSerializer(ResponseSerializer):
    source_paper = Citekey(allow_null=True)
    passages = PassageSerializer(many=True, source="quotes")
    attributions = AttributionSerializer(many=True, source="readings")
    possibly_verbal = PossiblyVerbal("Whether it rebuts a claim that uses a term in another sense.")
    cited_by = serializers.SerializerMethodField(
        help_text="While it is unchecked, the citekeys of the essays whose word it is."
    )
    unchecked = serializers.SerializerMethodField(
        help_text="Whether it is only an essay's word for what the paper says."
    )

    class Meta:
        model = Link
        fields = (
            *("id", "kind", "source_paper", "source_claim", "target_claim", "target_link"),
            *("basis", "note", "in_force", "defeated", "passages", "attributions", *TRACKED_FIELDS),
            *("possibly_verbal", "cited_by", "unchecked"),
        )

    @extend_schema_field({"type": "array", "items": {"type": "string"}})
    def get_cited_by(self, link: Link) -> list[str]:
        return [essay.citekey for essay in unchecked_links.essays(link)]

    def get_unchecked(self, link: Link) -> bool:
        return bool(unchecked_links.essays(link))


class OfferedFindingSerializer(serializers.Serializer[Any]):
    quote = serializers.CharField(source="text")
    page = serializers.IntegerField(allow_null=True)


class Confirmation(RequestSerializer):
    quote = Text(help_text="Words of the paper's text or abstract, such as a passage from GET.")


class NewLink(RequestSerializer):
    kind = serializers.ChoiceField([kind.value for kind in Kind])
    source_paper = Citekey(required=False, allow_null=True)
    source_claim = Id(queryset=Claim.objects.all(), required=False, allow_null=True)
    target_claim = Id(queryset=Claim.objects.all(), required=False, allow_null=True)
    target_link = Id(queryset=Link.objects.all(), required=False, allow_null=True)
    basis = serializers.ChoiceField(_BASES, required=False, allow_blank=True, allow_null=True)
    quote = optional_text(allow_null=True, help_text="Words of the paper's text or abstract.")
    note = optional_text()
    debate = MadeIn()


class LinkChange(PatchSerializer):
    basis = serializers.ChoiceField(_BASES)
    note = optional_text()


class NewAnswer(RequestSerializer):
    how = serializers.ChoiceField(objections.WAYS)
    claim = Id(queryset=Claim.objects.all(), required=False, allow_null=True)
    text = optional_text(help_text="The answer's words, in place of `claim`.")
    debate = MadeIn()
