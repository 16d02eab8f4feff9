"""Any list of papers, as a bibliography."""

import json
from typing import IO

from django import forms
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from claims.formats import bibliographies
from claims.formats.bibliographies import FORMATS
from claims.queries.paper_filters import KEYS, PaperFilter
from cruxmap.accounts.permissions import for_members
from cruxmap.api import query_params
from cruxmap.api.left_out import INCLUDE_PRIVATE, LEFT_OUT
from cruxmap.api.serializers.bibliography import CitationStyle
from cruxmap.api.views.base import Endpoint


class Bibliography(Endpoint):
    pagination_class = None

    def accepted_parameters(self) -> dict[str, forms.Field]:
        formats = query_params.word(
            FORMATS,
            error_messages={"invalid_choice": f"Choose from: {', '.join(FORMATS)}."},
            help_text="bibtex unless given. With a style: apa (plain text, the default) or html.",
        )
        keys = query_params.word(
            KEYS, help_text="all: an entry for each of a paper's keys, for Pandoc and BibTeX."
        )
        return (
            {"format": formats, "keys": keys}
            | INCLUDE_PRIVATE
            | query_params.fields_of(PaperFilter)
        )

    @extend_schema(
        responses={
            (200, form.media_type): {"type": "array", "items": {"type": "object"}}
            if form.suffix == "json"
            else {"type": "string"}
            for form in FORMATS.values()
        },
        parameters=[LEFT_OUT],
    )
    def list(self, request: Request) -> StreamingHttpResponse:
        """The papers that pass the filters, as one file."""
        return self._file(request, None)

    @for_members
    @extend_schema(
        request={"multipart/form-data": CitationStyle},
        responses={(200, "text/plain"): str, (200, "text/html"): str},
        parameters=[LEFT_OUT],
    )
    def create(self, request: Request) -> StreamingHttpResponse:
        """The same papers as a list in a CSL style. It needs Pandoc, and changes nothing."""
        return self._file(request, CitationStyle.read(request)["style"])

    def _file(self, request: Request, style: IO[bytes] | None) -> StreamingHttpResponse:
        name, whole = self.query.get("format"), self.query.get("include_private", False)
        form, pieces, left_out = bibliographies.write(name, request.query_params, style, whole)
        saved_as = content_disposition_header(True, f"cruxmap.{form.suffix}")
        return StreamingHttpResponse(
            pieces,
            content_type=f"{form.media_type}; charset=utf-8",
            headers={"Content-Disposition": saved_as, LEFT_OUT.name: json.dumps(left_out)},
        )
