"""Definitions: the senses of terms."""

from typing import Any

import django_filters as filters
from django.db.models import Prefetch
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from cruxmap.api import queries
from cruxmap.api.bodies import Body, Change, Citekey, Text, optional_text
from cruxmap.api.passages import PassageSerializer
from cruxmap.api.resource import RECORDED, Shown, Withdrawable
from cruxmap.claims import senses
from cruxmap.claims.models import Claim, Definition
from cruxmap.claims.scope import Scope
from cruxmap.claims.services import definitions


class SenseSerializer(Shown):
    source = Citekey(allow_null=True)  # type: ignore[assignment]
    passage = PassageSerializer(allow_null=True)

    class Meta:
        model = Definition
        fields: tuple[str, ...] = ("id", "term", "sense", "source", "passage")


class DefinitionSerializer(SenseSerializer):
    class Meta(SenseSerializer.Meta):
        fields = (*SenseSerializer.Meta.fields, "claims", *RECORDED)


class NewDefinition(Body):
    term = Text()
    sense = Text()
    source = Citekey(required=False, allow_null=True)  # type: ignore[assignment]
    quote = optional_text(help_text="Words of the source's text or abstract.")


class DefinitionChange(NewDefinition, Change):
    pass


class _Filters(filters.FilterSet):  # type: ignore[misc]
    term = filters.CharFilter(lookup_expr="iexact")
    source = queries.citekey()
    claim = queries.record(Claim.objects.all(), field_name="claims")
    debate = queries.debate(lambda debate: senses.definitions(Scope(debate)))


class Definitions(Withdrawable):
    """Senses of terms. A claim names those that it uses in its own `definitions`."""

    queryset = Definition.objects.select_related("source", "passage__paper").prefetch_related(
        Prefetch("claims", Claim.objects.active())
    )
    serializer_class = DefinitionSerializer
    filters = _Filters

    @extend_schema(request=NewDefinition, responses=dict.fromkeys((200, 201), serializer_class))
    def create(self, request: Request) -> Response:
        """201 if it is new, and 200 if that source's sense was already recorded."""
        return self.made_or_found(definitions.create(self.actor, **NewDefinition.read(request)))

    @extend_schema(request=DefinitionChange)
    def partial_update(self, request: Request, **_: Any) -> Response:
        definition = self.get_object()
        definitions.edit(self.actor, definition, **DefinitionChange.read(request))
        return self.shown(definition)
