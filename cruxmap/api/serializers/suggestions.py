"""Serializers for views/suggestions.py."""

from rest_framework import serializers

from claims.models import Claim, Debate, Suggestion
from claims.suggestions import deciding, offering
from cruxmap.api.serializers.base import ResponseSerializer
from cruxmap.api.serializers.requests import (
    Citekey,
    Id,
    RequestSerializer,
    Slug,
    Text,
    optional_text,
)

KINDS = (Suggestion.CLAIM, *offering.LINK_KINDS)
SOURCES = ("source_paper", "source_claim", "source_suggestion")
TARGETS = ("target_claim", "target_suggestion")
FOR_CLAIMS = ("text", "speaker", "concedes", "cites")
FOR_LINKS = (*SOURCES, *TARGETS, "confident")


class SuggestionSerializer(ResponseSerializer):
    paper = Citekey(allow_null=True)
    cites = Citekey(allow_null=True)
    source_paper = Citekey(allow_null=True)
    speaker = serializers.CharField(help_text="author, cited or other. Empty for a link.")

    class Meta:
        model = Suggestion
        fields = (
            *("id", "kind", "offered_as", "state", "method", "score", "reason", "created_at"),
            *("paper", "document", "start", "page", "quote", *FOR_CLAIMS, *FOR_LINKS),
            *("decided_by", "decided_at", "claim", "link"),
        )


class NewSuggestion(RequestSerializer):
    method = Text(help_text="Your program's name. The queue and the history show it.")
    kind = serializers.ChoiceField(KINDS)
    score = serializers.FloatField(min_value=0, max_value=1, default=0.5)
    reason = optional_text()
    paper = Citekey(required=False, help_text="The paper that makes the claim or the argument.")
    quote = Text(required=False, help_text="Checked against that paper's text or abstract.")
    near = serializers.IntegerField(
        required=False, min_value=0, help_text="An offset, to pick among repeats of the quote."
    )
    text = Text(required=False)
    speaker = serializers.ChoiceField(Suggestion.Speaker.values, required=False)
    concedes = serializers.BooleanField(required=False)
    cites = Citekey(required=False)
    source_paper = Citekey(required=False)
    source_claim = Id(queryset=Claim.objects.all(), required=False)
    source_suggestion = Id(queryset=Suggestion.objects.all(), required=False)
    target_claim = Id(queryset=Claim.objects.all(), required=False)
    target_suggestion = Id(queryset=Suggestion.objects.all(), required=False)
    confident = serializers.BooleanField(required=False)


class SuggestionAcceptance(RequestSerializer):
    text = Text(required=False, help_text="Other words for a suggested claim.")
    claim = Id(queryset=Claim.objects.all(), required=False, help_text="One to use in its place.")
    speaker = serializers.ChoiceField(Suggestion.Speaker.values, required=False)
    checked = serializers.BooleanField(
        required=False, help_text="You have checked the claim against the paper that it cites."
    )
    uncited = serializers.BooleanField(required=False, help_text="Leave the cited paper out.")
    debate = Slug(queryset=Debate.objects.all(), required=False, help_text="To put it forward in.")
    under = Id(queryset=Claim.objects.all(), required=False, help_text="A claim to put it under.")
    side = serializers.ChoiceField(
        list(deciding.OPPOSITES), required=False, help_text="With `under`. supports unless given."
    )
