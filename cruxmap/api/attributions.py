"""Attributions: who asserts or concedes a claim or a link."""

import django_filters as filters
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from cruxmap.api import queries
from cruxmap.api.bodies import Body, Citekey, Id, one_of, optional_text
from cruxmap.api.passages import PassageSerializer
from cruxmap.api.resource import RECORDED, Shown, Withdrawable
from cruxmap.claims.models import Attribution, Claim, Link
from cruxmap.claims.scope import Scope
from cruxmap.claims.services import tagging
from cruxmap.corpus import passages
from cruxmap.errors import Invalid
from cruxmap.history.log import writing

ATTRIBUTIONS = Attribution.objects.select_related("paper", "passage__paper")


class AttributionSerializer(Shown):
    paper = Citekey(allow_null=True)
    passage = PassageSerializer(allow_null=True)

    class Meta:
        model = Attribution
        fields = ("id", "stance", "claim", "link", "paper", "user", "passage", *RECORDED)


class NewAttribution(Body):
    claim = Id(queryset=Claim.objects.all(), required=False, allow_null=True)
    link = Id(queryset=Link.objects.all(), required=False, allow_null=True)
    paper = Citekey(required=False, allow_null=True, help_text="Who says it. Without one, you do.")
    stance = serializers.ChoiceField(Attribution.Stance.values, default="asserts")
    quote = optional_text(allow_null=True, help_text="The paper's words, where it says so.")


class _Filters(filters.FilterSet):  # type: ignore[misc]
    claim = queries.record(Claim.objects.all())
    link = queries.record(Link.objects.all())
    paper = queries.citekey()
    user = filters.CharFilter()
    stance = queries.choice("stance", Attribution.Stance.values)
    debate = queries.debate(lambda debate: Scope(debate).attributions())


class Attributions(Withdrawable):
    """Who asserts or concedes a claim or a link. An attribution changes no status."""

    queryset = ATTRIBUTIONS
    serializer_class = AttributionSerializer
    filters = _Filters

    @extend_schema(request=NewAttribution, responses=dict.fromkeys((200, 201), serializer_class))
    def create(self, request: Request) -> Response:
        """201 if it is new, and 200 if it was already recorded."""
        values = NewAttribution.read(request)
        subject = one_of(values, "claim", "link")
        paper, quote = values.get("paper"), values.get("quote")
        if quote and not paper:
            raise Invalid("A quote needs the paper that it comes from.", "quote")
        with writing():
            passage = passages.quote(self.actor, paper, quote) if paper and quote else None
            speaker = paper or self.actor.name
            said = tagging.attribute(self.actor, subject, speaker, values["stance"], passage)
        return self.made_or_found(said)
