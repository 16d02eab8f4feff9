"""Middleware that requires sign-in for every view that does not opt out."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import Resolver404, resolve
from django.utils.http import escape_leading_slashes

from cruxcore.errors import CruxmapError
from cruxmap.accounts import auth, permissions
from cruxmap.accounts.models import User

_Handler = Callable[[HttpRequest], HttpResponse]
# The API checks tokens itself, and answers in JSON.
_API = "/api/"
_POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline'; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


def require_sign_in(get_response: _Handler) -> _Handler:
    """Lets in a member with the role that is needed, and signs in one who brings `?token=`."""

    def middleware(request: HttpRequest) -> HttpResponse:
        auth.end_if_revoked(request)
        if request.path.startswith(_API):
            return get_response(request)
        return follow_token(request) or _refusal(request) or get_response(request)

    return middleware


def follow_token(request: HttpRequest) -> HttpResponse | None:
    """If the address has a token: the same address without it, or the sign-in page."""
    if not (secret := request.GET.get("token", "")):
        return None
    try:
        auth.with_token(request, secret)
    except CruxmapError as problem:
        if not request.user.is_authenticated:
            return auth.page(request, _without_token(request), problem)
    return HttpResponseRedirect(_without_token(request))


def _refusal(request: HttpRequest) -> HttpResponse | None:
    reading = request.method in permissions.READING
    try:
        role = permissions.needed_role(resolve(request.path_info).func, request.method or "")
    except Resolver404:
        role = User.Role.VIEWER
    if not role:
        return None
    if not request.user.is_authenticated:
        return auth.page(request, _without_token(request) if reading else "/")
    if reason := permissions.refusal(request, role):
        return render(request, "403.html", {"exception": reason}, status=403)
    return None


def content_security_policy(get_response: _Handler) -> _Handler:
    """Keeps pages from running inline script, and from asking any other host for anything."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", _POLICY)
        return response

    return middleware


def _without_token(request: HttpRequest) -> str:
    query = request.GET.copy()
    query.pop("token", None)
    path = escape_leading_slashes(request.get_full_path().partition("?")[0])
    return f"{path}?{query.urlencode()}" if query else path
