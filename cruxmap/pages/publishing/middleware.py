"""Middleware that answers somebody who is not signed in with the stored pages of public debates."""

import zlib
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils.cache import patch_cache_control

from claims.map.view import read_id
from claims.models import PublishedPage
from cruxcore.text.normalize import storable

_Handler = Callable[[HttpRequest], HttpResponse]
# The map's focus, and the pages of lists.
_NUMBERS = ("focus", "page", "links", "assertions", "stands")


def serve_published(get_response: _Handler) -> _Handler:
    """A request for any other address goes on, to meet the sign-in check."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if not (page := _page(request)):
            return get_response(request)
        response = HttpResponse(zlib.decompress(page.content), page.content_type)
        # So that no proxy goes on showing a debate that has been made private.
        patch_cache_control(response, private=True, no_cache=True)
        return response

    return middleware


def _page(request: HttpRequest) -> PublishedPage | None:
    path = storable(request.path_info)
    is_visit = request.method in ("GET", "HEAD") and not request.GET.get("token")
    if not is_visit or path.startswith("/api/") or request.user.is_authenticated:
        return None
    numbers = ((name, read_id(request.GET.get(name, ""))) for name in _NUMBERS)
    addresses = [*(f"{path}?{name}={number}" for name, number in numbers if number), path]
    pages = PublishedPage.objects.filter(
        address__any=addresses, debate__withdrawn_at=None, publication__debate__withdrawn_at=None
    )
    # A claim or a paper can be in several publications, whose own links then say which is meant.
    meant = read_id(request.GET.get("in", ""))
    found = pages.values_list("pk", "publication", "publication__debate", "address")
    best = min(found, key=lambda f: (f[2] != meant, addresses.index(f[3]), f[1]), default=None)
    return pages.filter(pk=best[0]).first() if best else None
