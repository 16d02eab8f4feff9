"""The shapes of a citation: as the citing paper has it, and as the cited one does."""

from typing import Any

from rest_framework import serializers

from cruxmap.api.bodies import Citekey
from cruxmap.api.resource import Shown
from cruxmap.corpus.models import Citation


class CandidateSerializer(serializers.Serializer[Any]):
    title = serializers.CharField()
    arxiv_id = serializers.CharField(allow_null=True)
    doi = serializers.CharField(allow_null=True)


class CitedPaperSerializer(CandidateSerializer):
    citekey = serializers.CharField()


class FindingSerializer(serializers.Serializer[Any]):
    kind = serializers.CharField()
    message = serializers.CharField()


class CitationSerializer(serializers.Serializer[Any]):
    text = serializers.CharField()
    sentence = serializers.CharField()
    arxiv_id = serializers.CharField(allow_null=True)
    doi = serializers.CharField(allow_null=True)
    state = serializers.ChoiceField(Citation.State.values)
    paper = CitedPaperSerializer(allow_null=True)
    candidates = CandidateSerializer(many=True)
    findings = FindingSerializer(many=True)


class MentionSerializer(Shown):
    citing = Citekey()
    title = serializers.CharField(source="citing.title", help_text="The citing paper's.")

    class Meta:
        model = Citation
        fields = ("citing", "title", "text", "sentence", "document", "page", "start", "end")
