"""Links: what a paper or a claim does to a claim, or to another link."""

from typing import Any

import django_filters as filters
from django import forms
from django.db.models import Prefetch
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from cruxmap.api import queries
from cruxmap.api.attributions import ATTRIBUTIONS, AttributionSerializer
from cruxmap.api.bodies import Body, Change, Citekey, Id, MadeIn, Text, one_of, optional_text
from cruxmap.api.events import WithHistory
from cruxmap.api.passages import PASSAGES, PassageSerializer
from cruxmap.api.resource import RECORDED, Shown
from cruxmap.api.senses import PossiblyVerbal
from cruxmap.claims import cited
from cruxmap.claims.models import Claim, Link
from cruxmap.claims.reasoning.graph import Basis, Kind
from cruxmap.claims.scope import Scope
from cruxmap.claims.services import answering, citation_checks, claims, links, tagging
from cruxmap.corpus import passages
from cruxmap.errors import Invalid
from cruxmap.history.log import writing
from cruxmap.papers.models import Paper

_BASES = [basis.value for basis in Basis]
# Into plain lists: Django would otherwise build two querysets for every link.
_LISTS: list[Any] = [
    Prefetch("passages", PASSAGES, "quotes"),
    Prefetch("attributions", ATTRIBUTIONS.filter(withdrawn_at=None), "readings"),
    cited.prefetch(),
]
LINKS = Link.objects.select_related("source_paper").prefetch_related(*_LISTS)


class LinkSerializer(Shown):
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
            *("basis", "note", "in_force", "defeated", "passages", "attributions", *RECORDED),
            *("possibly_verbal", "cited_by", "unchecked"),
        )

    @extend_schema_field({"type": "array", "items": {"type": "string"}})
    def get_cited_by(self, link: Link) -> list[str]:
        return [essay.citekey for essay in cited.essays(link)]

    def get_unchecked(self, link: Link) -> bool:
        return bool(cited.essays(link))


class OfferedFindingSerializer(serializers.Serializer[Any]):
    quote = serializers.CharField(source="text")
    page = serializers.IntegerField(allow_null=True)


class Confirmation(Body):
    quote = Text(help_text="Words of the paper's text or abstract, such as a passage from GET.")


class NewLink(Body):
    kind = serializers.ChoiceField([kind.value for kind in Kind])
    source_paper = Citekey(required=False, allow_null=True)
    source_claim = Id(queryset=Claim.objects.all(), required=False, allow_null=True)
    target_claim = Id(queryset=Claim.objects.all(), required=False, allow_null=True)
    target_link = Id(queryset=Link.objects.all(), required=False, allow_null=True)
    basis = serializers.ChoiceField(_BASES, required=False, allow_blank=True, allow_null=True)
    quote = optional_text(allow_null=True, help_text="Words of the paper's text or abstract.")
    note = optional_text()
    debate = MadeIn()


class LinkChange(Change):
    basis = serializers.ChoiceField(_BASES)
    note = optional_text()


class NewAnswer(Body):
    how = serializers.ChoiceField(answering.WAYS)
    claim = Id(queryset=Claim.objects.all(), required=False, allow_null=True)
    text = optional_text(help_text="The answer's words, in place of `claim`.")
    debate = MadeIn()


class _Filters(filters.FilterSet):  # type: ignore[misc]
    kind = queries.choice("kind", Kind)
    basis = queries.choice("basis", Basis)
    source_paper = queries.citekey()
    source_claim = queries.record(Claim.objects.all())
    target_claim = queries.record(Claim.objects.all())
    target_link = queries.record(Link.objects.all())
    debate = queries.debate(lambda debate: Scope(debate).links())
    essay = queries.essay("link")
    in_force = queries.truth("in_force")
    defeated = queries.truth("defeated")
    ordering = queries.ordering(added="id")


class Links(WithHistory):
    """What a paper or a claim does to a claim, or to another link."""

    queryset = LINKS
    serializer_class = LinkSerializer
    filters = _Filters
    parameters = WithHistory.parameters | {
        "check": queries.FORMAT
        | {"q": forms.CharField(required=False, help_text="Other words than the claim's.")}
    }

    @extend_schema(request=NewLink, responses=dict.fromkeys((200, 201), LinkSerializer))
    def create(self, request: Request) -> Response:
        """201 if the link is new. 200 if it was there: it then gains the quote and the note."""
        values = NewLink.read(request)
        source = one_of(values, "source_paper", "source_claim")
        target = one_of(values, "target_claim", "target_link")
        quote = values.get("quote")
        if quote and not isinstance(source, Paper):
            raise Invalid("Only a link from a paper can have a quote.", "quote")
        with writing():
            link = tagging.tag(
                self.actor,
                source,
                values["kind"],
                target,
                passage=passages.quote(self.actor, source, quote) if quote else None,
                basis=values.get("basis") or "",
                note=values.get("note", ""),
                debate=values.get("debate"),
            )
        return self.made_or_found(link)

    @extend_schema(request=LinkChange)
    def partial_update(self, request: Request, **_: Any) -> Response:
        """A link's kind and ends are what it is: to change those, withdraw it and make another."""
        link = self.get_object()
        links.edit(self.actor, link, **LinkChange.read(request))
        return self.shown(link)

    @extend_schema(responses=OfferedFindingSerializer(many=True))
    @action(detail=True, pagination_class=None)
    def check(self, request: Request, **_: Any) -> Response:
        """The passages of the link's paper that come closest to its claim, best first."""
        found = citation_checks.closest_to_link(self.get_object(), self.query.get("q", ""))
        return self.unpaged(found, OfferedFindingSerializer)

    @extend_schema(request=Confirmation, responses=LinkSerializer)
    @check.mapping.post
    def confirm(self, request: Request, **_: Any) -> Response:
        """Make these words of the paper the link's finding."""
        link = self.get_object()
        citation_checks.confirm_link(self.actor, link, Confirmation.read(request)["quote"])
        return self.shown(link)

    @extend_schema(request=NewAnswer, responses=dict.fromkeys((200, 201), LinkSerializer))
    @action(detail=True, methods=["post"])
    def answer(self, request: Request, **_: Any) -> Response:
        """Answer this objection: `wrong` rebuts its claim, `does-not-follow` undercuts the link."""
        objection, values = self.get_object(), NewAnswer.read(request)
        claim, debate = one_of(values, "claim", "text"), values.get("debate")
        with writing():
            if isinstance(claim, str):
                claim = claims.find_or_create(self.actor, claim, debate)
            link = answering.answer(self.actor, objection, values["how"], claim, debate)
        return self.made_or_found(link)
