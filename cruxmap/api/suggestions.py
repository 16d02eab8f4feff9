"""Suggestions: the queue, offers from outside programs, and a person's decisions."""

from typing import Any

import django_filters as filters
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from cruxmap import folding
from cruxmap.api import queries
from cruxmap.api.bodies import Body, Citekey, Id, Slug, Text, one_of, optional_text
from cruxmap.api.resource import Readable, Shown
from cruxmap.claims.models import Claim, Debate, Suggestion
from cruxmap.claims.services import checks
from cruxmap.claims.suggestions import deciding, methods, offering, waiting
from cruxmap.errors import Conflict, Invalid
from cruxmap.history.log import writing

_KINDS = (Suggestion.CLAIM, *offering.LINK_KINDS)
_SOURCES = ("source_paper", "source_claim", "source_suggestion")
_TARGETS = ("target_claim", "target_suggestion")
_FOR_CLAIMS = ("text", "speaker", "concedes", "cites")
_FOR_LINKS = (*_SOURCES, *_TARGETS, "confident")


class SuggestionSerializer(Shown):
    paper = Citekey(allow_null=True)
    cites = Citekey(allow_null=True)
    source_paper = Citekey(allow_null=True)
    speaker = serializers.CharField(help_text="author, cited or other. Empty for a link.")

    class Meta:
        model = Suggestion
        fields = (
            *("id", "kind", "offered_as", "state", "method", "score", "reason", "created_at"),
            *("paper", "document", "start", "page", "quote", *_FOR_CLAIMS, *_FOR_LINKS),
            *("decided_by", "decided_at", "claim", "link"),
        )


class NewSuggestion(Body):
    method = Text(help_text="Your program's name. The queue and the history show it.")
    kind = serializers.ChoiceField(_KINDS)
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


class SuggestionAcceptance(Body):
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


def _offer(given: dict[str, Any]) -> Suggestion | None:
    kind = given.pop("kind")
    is_claim = kind == Suggestion.CLAIM
    if folding.one_line(given["method"]) in methods.BUILT_IN:
        raise Invalid("That is one of Cruxmap's own methods. Use your program's name.", "method")
    for name in _FOR_LINKS if is_claim else _FOR_CLAIMS:
        if name in given:
            raise Invalid(f"Only a suggested {'link' if is_claim else 'claim'} has this.", name)
    for name in ("paper", "cites", "source_paper", "source_claim", "target_claim"):
        if given.get(name):
            checks.not_withdrawn(given[name], name)
    if is_claim:
        for name in ("paper", "text", "quote"):
            if name not in given:
                raise Invalid("A suggested claim needs a paper, a text and a quote.", name)
        return offering.offer_claim(**given)
    source, target = one_of(given, *_SOURCES), one_of(given, *_TARGETS)
    rest = {name: value for name, value in given.items() if name not in _SOURCES + _TARGETS}
    return offering.offer_link(source=source, kind=kind, target=target, **rest)


class _Filters(filters.FilterSet):  # type: ignore[misc]
    state = queries.choice("state", Suggestion.State.values, help_text="waiting unless given.")
    kind = queries.choice("kind", _KINDS)
    method = filters.CharFilter()
    paper = queries.citekey()
    claim = queries.record(
        Claim.objects.all(), method=lambda rows, _, claim: waiting.about(rows, claim=claim)
    )


class Suggestions(Readable):
    """Proposed claims and links. They count for nothing until they are accepted."""

    queryset = waiting.with_ends(Suggestion.objects.all())
    serializer_class = SuggestionSerializer
    filters = _Filters

    def rows(self) -> Any:
        if self.query.get("state", Suggestion.State.WAITING) != Suggestion.State.WAITING:
            return super().rows()
        return self.filtered(self.filters, waiting.with_ends(waiting.queue()))

    @extend_schema(
        request=NewSuggestion,
        responses={200: SuggestionSerializer, 201: SuggestionSerializer, 409: dict},
    )
    def create(self, request: Request) -> Response:
        """Offer one. 200 with the earlier one if it was offered before; 409 if it is held."""
        given = NewSuggestion.read(request)
        with writing():
            newest = Suggestion.objects.values_list("pk", flat=True).last() or 0
            suggestion = _offer(given)
        if not suggestion:
            raise Conflict("The library has this already.")
        return self.shown(suggestion, 201 if suggestion.pk > newest else 200)

    @extend_schema(request=SuggestionAcceptance, responses={200: SuggestionSerializer, 409: dict})
    @action(detail=True, methods=["post"])
    def accept(self, request: Request, **_: Any) -> Response:
        """Make the claim or the link. The body is for a claim, and can be empty."""
        given = SuggestionAcceptance.read(request)
        if "text" in given and "claim" in given:
            raise Invalid("Give text or claim, not both.", "text")
        deciding.accept(self.actor, suggestion := self.get_object(), **given)
        return self.shown(suggestion)

    @extend_schema(request=None, responses={200: SuggestionSerializer, 409: dict})
    @action(detail=True, methods=["post"])
    def flip(self, request: Request, **_: Any) -> Response:
        """Turn supports into rebuts, or back. It goes on waiting."""
        Body.read(request)
        deciding.flip(self.actor, suggestion := self.get_object())
        return self.shown(suggestion)

    @extend_schema(request=None, responses={200: SuggestionSerializer, 409: dict})
    @action(detail=True, methods=["post"])
    def reject(self, request: Request, **_: Any) -> Response:
        """No method can offer it again."""
        Body.read(request)
        deciding.reject(self.actor, suggestion := self.get_object())
        return self.shown(suggestion)

    @extend_schema(request=None, responses={200: SuggestionSerializer, 409: dict})
    @action(detail=True, methods=["post"])
    def reopen(self, request: Request, **_: Any) -> Response:
        """Undo `accept/` or `reject/`. 409 if later work builds on what it added."""
        Body.read(request)
        deciding.reopen(self.actor, suggestion := self.get_object())
        return self.shown(suggestion)
