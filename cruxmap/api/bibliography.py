"""Any list of papers, as a bibliography."""

from django import forms
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from cruxmap.api import queries
from cruxmap.api.resource import Endpoint
from cruxmap.claims.selection import PaperFilter
from cruxmap.papers import export
from cruxmap.papers.models import Paper


class Bibliography(Endpoint):
    pagination_class = None

    def accepted_parameters(self) -> dict[str, forms.Field]:
        formats = forms.ChoiceField(
            choices=[(name, name) for name in export.FORMATS],
            error_messages={"invalid_choice": f"Choose from: {', '.join(export.FORMATS)}."},
            help_text="bibtex unless given.",
        )
        return {"format": formats} | queries.fields_of(PaperFilter)

    @extend_schema(responses={(200, form.media_type): str for form in export.FORMATS.values()})
    def list(self, request: Request) -> StreamingHttpResponse:
        """The papers that pass the filters, as one file."""
        form = export.named(self.query.get("format", "bibtex"))
        saved_as = content_disposition_header(True, f"cruxmap.{form.suffix}")
        return StreamingHttpResponse(
            form.write(self.filtered(PaperFilter, Paper.objects.listed())),
            content_type=f"{form.media_type}; charset=utf-8",
            headers={"Content-Disposition": saved_as},
        )
