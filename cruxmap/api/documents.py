"""A paper's versions, the pages of their PDFs, and purging."""

from typing import Any

import django_filters as filters
from django import forms
from django.http import HttpResponse
from django.utils.cache import get_conditional_response
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from cruxmap.accounts.access import for_admins
from cruxmap.api import queries
from cruxmap.api.bodies import Body, Text
from cruxmap.api.resource import Listed, Shown
from cruxmap.corpus import documents, facsimile
from cruxmap.corpus.models import Document
from cruxmap.keeping import purging


class PurgePlanSerializer(serializers.Serializer[Any]):
    goes = serializers.ListField(child=serializers.CharField())
    stays = serializers.ListField(child=serializers.CharField())
    verbatim_claims = serializers.SerializerMethodField(
        help_text="The ids of the claims that the text has word for word. They stay."
    )
    stubs = serializers.SerializerMethodField(
        help_text="The citekeys of the unverified papers that its citations describe. They stay."
    )

    def get_verbatim_claims(self, plan: purging.Plan) -> list[int]:
        return [claim.pk for claim in plan.verbatim_claims]

    def get_stubs(self, plan: purging.Plan) -> list[str]:
        return [paper.citekey for paper in plan.stubs]


class PurgeSerializer(PurgePlanSerializer):
    warning = serializers.SerializerMethodField(help_text="Empty unless deleted bytes may remain.")

    def get_warning(self, plan: purging.Plan) -> str:
        return str(self.context["warning"])


class PurgeConfirmation(Body):
    citekey = Text(help_text="The citekey of the document's paper, to confirm.")


class DocumentSerializer(Shown):
    paper = serializers.CharField(source="paper.citekey")

    class Meta:
        model = Document
        fields = ("id", "paper", "current", "format", "file_name", "notice", "created_at")


class _Filters(filters.FilterSet):  # type: ignore[misc]
    paper = queries.citekey()
    ordering = queries.ordering(added="id")


class Documents(Listed):
    """One text of a paper. A passage names its document."""

    queryset = Document.objects.defer("text").select_related("paper")
    serializer_class = DocumentSerializer
    filters = _Filters
    parameters = {"image": {"page": forms.IntegerField(min_value=1, help_text="1 unless given.")}}

    def rows(self) -> Any:
        return super().rows().exclude(format=Document.ABSTRACT)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"], url_path="make-current")
    def make_current(self, request: Request, **_: Any) -> Response:
        """Make this version its paper's text. To add one, post to `sources/` with `version_of`."""
        Body.read(request)
        document = self.get_object()
        documents.make_current(self.actor, document)
        return self.shown(document)

    @extend_schema(responses={(200, "image/png"): OpenApiTypes.BINARY})
    @action(detail=True)
    def image(self, request: Request, **_: Any) -> HttpResponse:
        """A page of the PDF as a PNG."""
        document, number = self.get_object(), self.query.get("page", 1)
        facsimile.check_page(document, number)
        etag = facsimile.etag(document, number)
        response = get_conditional_response(request, etag) or HttpResponse(
            facsimile.picture(document, number), "image/png"
        )
        response["ETag"], response["Cache-Control"] = etag, "private, no-cache"
        return response

    @extend_schema(responses=PurgePlanSerializer)
    @action(detail=True, url_path="purge")
    @for_admins
    def purge_plan(self, request: Request, **_: Any) -> Response:
        """What purging its paper would destroy and leave. For admins."""
        return Response(PurgePlanSerializer(purging.plan(self.get_object().paper)).data)

    @extend_schema(request=PurgeConfirmation, responses=PurgeSerializer)
    @purge_plan.mapping.post
    @for_admins
    def purge(self, request: Request, **_: Any) -> Response:
        """Destroy this and every other text of its paper, and their quotes. For admins."""
        paper = self.get_object().paper
        purging.confirm(paper, **PurgeConfirmation.read(request))
        done, warning = purging.purge(self.actor, paper)
        return Response(PurgeSerializer(done, context={"warning": warning}).data)
