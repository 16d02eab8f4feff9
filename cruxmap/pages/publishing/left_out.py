"""Asking before a download that would leave something out, as a file cannot say so itself."""

from collections.abc import Sequence

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render


def includes_private(request: HttpRequest) -> bool:
    return request.GET.get("include_private") == "true"


def question(request: HttpRequest, left_out: Sequence[str]) -> HttpResponse | None:
    """The page that asks, unless there is nothing to ask or the address has the answer."""
    if not left_out or "include_private" in request.GET:
        return None
    return render(request, "publishing/left_out.html", {"left_out": left_out})
