"""The site as a zip, from the debate's page."""

from tempfile import TemporaryFile

from django.http import FileResponse, HttpRequest
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from cruxmap.claims.models import Debate
from cruxmap.pages.publishing import site, storing
from cruxmap.pages.publishing.addresses import safe_name
from cruxmap.pages.publishing.public import Public


@require_safe
def zipped(request: HttpRequest, slug: str) -> FileResponse:
    debate = get_object_or_404(Debate.objects.active(), slug=slug)
    public, name = Public(debate, request.GET.get("quotes") != "false"), safe_name(slug)
    stream = TemporaryFile()  # noqa: SIM115 (the response closes it)
    storing.to_zip(site.files(public), stream, name)
    stream.seek(0)
    return FileResponse(stream, as_attachment=True, filename=f"{name}.zip")
