"""Serializers for citations, their mentions and the audit."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from claims.queries.missing_works import Gap
from corpus.citations import candidate_lists, report
from corpus.citations.mention import Form
from corpus.models import Citation
from cruxmap.api.serializers.base import ResponseSerializer
from cruxmap.api.serializers.requests import Citekey, RequestSerializer, Text

FINDING_KINDS = (
    *("wrong-identifier", "wrong-author", "wrong-year"),
    *("not-found", "retracted", "never-discussed"),
)


class WorkSerializer(serializers.Serializer[Any]):
    title = serializers.CharField()
    arxiv_id = serializers.CharField(allow_null=True)
    doi = serializers.CharField(allow_null=True)


class CandidateSerializer(WorkSerializer):
    key = serializers.CharField(help_text="Names it to `choose/`, however the list changes.")


class CitedPaperSerializer(WorkSerializer):
    citekey = serializers.CharField()


class FindingSerializer(serializers.Serializer[Any]):
    kind = serializers.CharField(help_text=f"One of {', '.join(FINDING_KINDS)}.")
    message = serializers.CharField()
    written = serializers.CharField(default="", help_text="What the text says.")
    record = serializers.CharField(default="", help_text="What the record says.")


class CitationSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    citing = serializers.CharField(help_text="The citing paper's citekey.")
    form = serializers.ChoiceField([form.value for form in Form])
    entry = serializers.IntegerField(allow_null=True, help_text="A short mention's full citation.")
    text = serializers.CharField()
    sentence = serializers.CharField()
    page = serializers.IntegerField(allow_null=True)
    arxiv_id = serializers.CharField(allow_null=True)
    doi = serializers.CharField(allow_null=True)
    url = serializers.CharField(allow_null=True, help_text="The web address that it gives.")
    state = serializers.ChoiceField(Citation.State.values)
    paper = CitedPaperSerializer(allow_null=True)
    candidates = CandidateSerializer(many=True)
    findings = FindingSerializer(many=True)
    settled_by = serializers.CharField(allow_null=True)
    dismissed = serializers.BooleanField()

    def to_representation(self, instance: Citation) -> dict[str, Any]:
        if request := self.context.get("request"):
            candidate_lists.note_shown(instance, request.user.get_username())
        return super().to_representation(self.described(instance))

    def described(self, citation: Citation) -> dict[str, Any]:
        more = {"citing": citation.citing.citekey, "dismissed": citation.dismissed}
        return report.describe(citation) | more


class AuditedWorkSerializer(CitationSerializer):
    mention_count = serializers.IntegerField()

    def described(self, citation: Any) -> dict[str, Any]:
        more = {"mention_count": citation.mention_count, "findings": citation.all_findings}
        return super().described(citation) | more


class AuditFindingSerializer(FindingSerializer):
    citation = serializers.IntegerField()


class AuditCountsSerializer(serializers.Serializer[Any]):
    works = serializers.IntegerField(help_text="Each once, however often it is cited.")
    not_looked_up = serializers.IntegerField(help_text="Works that no catalogue was asked for.")
    descriptions = serializers.IntegerField(help_text="Studies spoken of, and tied to no work.")
    to_correct = serializers.IntegerField(help_text="Citations that their record contradicts.")
    unknown_identifiers = serializers.IntegerField(help_text="Those that lead nowhere.")
    unchecked_identifiers = serializers.IntegerField(help_text="Beside works matched otherwise.")


class AuditSerializer(serializers.Serializer[Any]):
    verdict = serializers.CharField(help_text="What was checked and what was found, in words.")
    counts = AuditCountsSerializer(source="tally")
    states = serializers.DictField(
        source="tally.states", child=serializers.IntegerField(), help_text="Counts of works."
    )
    findings = serializers.SerializerMethodField()
    works = AuditedWorkSerializer(many=True)

    @extend_schema_field(AuditFindingSerializer(many=True))
    def get_findings(self, audit: report.Audit) -> Any:
        found = [{**finding, "citation": citation.pk} for citation, finding in audit.findings]
        return AuditFindingSerializer(found, many=True).data


class MentionSerializer(ResponseSerializer):
    citing = Citekey()
    title = serializers.CharField(source="citing.title", help_text="The citing paper's.")

    class Meta:
        model = Citation
        fields = ("id", "citing", "title", "text", "sentence", "document", "page", "start", "end")


class MissingWorkSerializer(serializers.Serializer[Any]):
    title = serializers.CharField()
    byline = serializers.CharField()
    year = serializers.IntegerField(allow_null=True)
    arxiv_id = serializers.CharField(allow_null=True)
    doi = serializers.CharField(allow_null=True)
    cited_by = serializers.SerializerMethodField(help_text="The citing papers' citekeys.")
    citation = serializers.IntegerField(source="citation.pk", help_text="The one to look up.")
    looking = serializers.BooleanField(help_text="Whether a look-up is under way.")
    private = serializers.BooleanField(help_text="Whether only private drafts cite it.")

    def get_cited_by(self, gap: Gap) -> list[str]:
        return [paper.citekey for paper, _ in gap.cited_by]


class CitationChoice(RequestSerializer):
    paper = Citekey(required=False)
    candidate_key = Text(required=False, help_text="The `key` of one of its `candidates`.")
    candidate = serializers.IntegerField(
        required=False,
        min_value=0,
        help_text="A place in its `candidates`, from 0. 409 if they changed since you read them.",
    )


class CitationSearch(RequestSerializer):
    q = Text(help_text="Words, a title or an identifier.")
    catalogues = serializers.BooleanField(
        default=False, help_text="Whether to send the words to the catalogues too."
    )
