"""Serializers for views/documents.py."""

from typing import Any

from rest_framework import serializers

from corpus.models import Document
from cruxmap.api.serializers.base import ResponseSerializer
from cruxmap.api.serializers.requests import RequestSerializer, Text
from cruxmap.maintenance import purge


class PurgePlanSerializer(serializers.Serializer[Any]):
    goes = serializers.ListField(child=serializers.CharField())
    stays = serializers.ListField(child=serializers.CharField())
    verbatim_claims = serializers.SerializerMethodField(
        help_text="The ids of the claims that the text has word for word. They stay."
    )
    stubs = serializers.SerializerMethodField(
        help_text="The citekeys of the unverified papers that its citations describe. They stay."
    )

    def get_verbatim_claims(self, plan: purge.Plan) -> list[int]:
        return [claim.pk for claim in plan.verbatim_claims]

    def get_stubs(self, plan: purge.Plan) -> list[str]:
        return [paper.citekey for paper in plan.stubs]


class PurgeSerializer(PurgePlanSerializer):
    warning = serializers.SerializerMethodField(help_text="Empty unless deleted bytes may remain.")

    def get_warning(self, plan: purge.Plan) -> str:
        return str(self.context["warning"])


class PurgeConfirmation(RequestSerializer):
    citekey = Text(help_text="The citekey of the document's paper, to confirm.")


class DocumentSerializer(ResponseSerializer):
    paper = serializers.CharField(source="paper.citekey")

    class Meta:
        model = Document
        fields = ("id", "paper", "current", "format", "file_name", "notice", "created_at")
