"""The door. It is middleware, so that a new page is closed without anybody remembering to."""

from collections.abc import Callable

from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils.http import escape_leading_slashes

from cruxmap.accounts import tokens

_Handler = Callable[[HttpRequest], HttpResponse]
# The API checks tokens itself, and answers in JSON.
_API = "/api/"
_POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline'; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


def require_sign_in(get_response: _Handler) -> _Handler:
    """Lets in a signed-in visitor, and signs in one whose address has a valid `?token=`."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path.startswith(_API) or getattr(request, "public", None):
            return get_response(request)
        secret = request.GET.get("token", "")
        if secret and (user := tokens.user_for(secret)):
            login(request, user)
        if not request.user.is_authenticated:
            return render(request, "signed_out.html", {"wrong_token": bool(secret)}, status=403)
        if secret:
            return HttpResponseRedirect(_without_token(request))
        return get_response(request)

    return middleware


def content_security_policy(get_response: _Handler) -> _Handler:
    """Keeps pages from running inline script, and from asking any other host for anything."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", _POLICY)
        return response

    return middleware


def _without_token(request: HttpRequest) -> str:
    query = request.GET.copy()
    del query["token"]
    path = escape_leading_slashes(request.get_full_path().partition("?")[0])
    return f"{path}?{query.urlencode()}" if query else path
