"""The pages of the papers' PDFs."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.utils.cache import get_conditional_response
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request

from cruxmap.api.resource import Endpoint
from cruxmap.corpus import facsimile
from cruxmap.corpus.models import Document


class Documents(Endpoint):
    """One text of a paper. A passage names its document."""

    queryset = Document.objects.defer("text")
    parameters = {"image": {"page": forms.IntegerField(min_value=1, help_text="1 unless given.")}}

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
