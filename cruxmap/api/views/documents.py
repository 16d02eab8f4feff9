"""A paper's versions, the pages of their PDFs, and purging."""

from typing import Any

import django_filters as filters
from django import forms
from django.http import HttpResponse
from django.utils.cache import get_conditional_response
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.models import Document
from corpus.services import documents, pdf_pages
from cruxmap.accounts.permissions import for_admins
from cruxmap.api import query_params
from cruxmap.api.serializers.documents import (
    DocumentSerializer,
    PurgeConfirmation,
    PurgePlanSerializer,
    PurgeSerializer,
)
from cruxmap.api.serializers.requests import RequestSerializer
from cruxmap.api.views.base import Listed
from cruxmap.maintenance import purge


class _Filters(filters.FilterSet):  # type: ignore[misc]
    paper = query_params.citekey()
    ordering = query_params.ordering(added="id")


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
        RequestSerializer.read(request)
        document = self.get_object()
        documents.make_current(self.actor, document)
        return self.shown(document)

    @extend_schema(responses={(200, "image/png"): OpenApiTypes.BINARY})
    @action(detail=True)
    def image(self, request: Request, **_: Any) -> HttpResponse:
        """A page of the PDF as a PNG."""
        document, number = self.get_object(), self.query.get("page", 1)
        pdf_pages.check_page(document, number)
        etag = pdf_pages.etag(document, number)
        response = get_conditional_response(request, etag) or HttpResponse(
            pdf_pages.picture(document, number), "image/png"
        )
        response["ETag"], response["Cache-Control"] = etag, "private, no-cache"
        return response

    @extend_schema(responses=PurgePlanSerializer)
    @action(detail=True, url_path="purge")
    @for_admins
    def purge_plan(self, request: Request, **_: Any) -> Response:
        """What purging its paper would destroy and leave. For admins."""
        return Response(PurgePlanSerializer(purge.plan(self.get_object().paper)).data)

    @extend_schema(request=PurgeConfirmation, responses=PurgeSerializer)
    @purge_plan.mapping.post
    @for_admins
    def purge(self, request: Request, **_: Any) -> Response:
        """Destroy this and every other text of its paper, and their quotes. For admins."""
        paper = self.get_object().paper
        purge.confirm(paper, **PurgeConfirmation.read(request))
        done, warning = purge.purge(self.actor, paper)
        return Response(PurgeSerializer(done, context={"warning": warning}).data)
