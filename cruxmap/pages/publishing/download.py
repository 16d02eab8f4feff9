"""The site as a zip, from the debate's page."""

from tempfile import TemporaryFile

from django.http import FileResponse, HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from claims.models import Debate
from claims.publishing import public_release
from cruxmap.pages.publishing import left_out, site, storing
from cruxmap.pages.publishing.addresses import safe_name


@require_safe
def zipped(request: HttpRequest, slug: str) -> HttpResponseBase:
    debate = get_object_or_404(Debate.objects.active(), slug=slug)
    quotes, whole = request.GET.get("quotes") != "false", left_out.includes_private(request)
    release, name = (
        public_release.for_site(debate, quotes=quotes, include_private=whole),
        safe_name(slug),
    )
    if question := left_out.question(request, release.left_out.sentences()):
        return question
    stream = TemporaryFile()  # noqa: SIM115 (the response closes it)
    storing.to_zip(site.files(release, quotes), stream, name)
    stream.seek(0)
    return FileResponse(stream, as_attachment=True, filename=f"{name}.zip")
