"""Middleware that gives a form which is sent twice the answer that it got the first time.

Django masks the CSRF token afresh for every page, so the token tells one showing of a form from the
next. The same token, address and values from the same browser are a double click or a reload. The
repeat waits for the first, and gets a copy of its response, cookies included: so it ends on the
same page with the same message, and is signed in if the first was.

Only a browser's latest form is remembered, as whatever it sends next may reverse that one, and the
old form must then work again. The responses can hold secrets, so they stay in the memory of the one
web process and are never stored.
"""

import hashlib
import threading
import time
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field

from django.conf import settings
from django.http import HttpRequest, HttpResponse

_Handler = Callable[[HttpRequest], HttpResponse]
# The values of its CSRF and session cookies.
_Browser = tuple[str, ...]

_KEPT_SECONDS = 3600
# A copy of this response signs its receiver in.
_SIGN_IN_KEPT_SECONDS = 60
_MOST_KEPT = 200
_LARGEST_KEPT = 2**20


@dataclass
class _Submission:
    lock: threading.Lock = field(default_factory=threading.Lock)
    response: HttpResponse | None = None
    expires: float = 0
    # The requests that are being answered, or are waiting for the lock.
    requests: int = 0


class AnswerRepeats:
    """It must come before the session, CSRF and message middleware, which set the cookies."""

    def __init__(self, get_response: _Handler) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        browser = tuple(request.COOKIES.get(name, "") for name in _cookie_names())
        if request.method != "POST" or not any(browser):
            return self._get_response(request)
        digest = _digest(request)
        submission = _enter(browser, digest)
        try:
            if not digest:
                return self._get_response(request)
            with submission.lock:
                if submission.response:
                    return deepcopy(submission.response)
                response = self._get_response(request)
                _remember(submission, browser, digest, response)
                return response
        finally:
            with _lock:
                submission.requests -= 1


_lock = threading.Lock()
_submissions: dict[tuple[_Browser, str], _Submission] = {}


def _enter(browser: _Browser, digest: str) -> _Submission:
    """The submission that this request is or repeats. The browser's earlier ones are forgotten."""
    with _lock:
        now, surplus = time.monotonic(), len(_submissions) - _MOST_KEPT
        for age, (key, earlier) in enumerate(list(_submissions.items())):
            is_replaced = key[0] == browser and key[1] != digest
            if not earlier.requests and (is_replaced or earlier.expires <= now or age < surplus):
                del _submissions[key]
        submission = _submissions.setdefault((browser, digest), _Submission())
        submission.requests += 1
        return submission


def _remember(
    submission: _Submission, browser: _Browser, digest: str, response: HttpResponse
) -> None:
    """A refusal changed nothing and a download is not a change, so those are answered afresh."""
    if response.status_code >= 400 or response.streaming or "Content-Disposition" in response:
        return
    if len(response.content) > _LARGEST_KEPT:
        return
    # The second click may come before or after the browser has taken its new cookies.
    renewed = tuple(
        response.cookies[name].value if name in response.cookies else value
        for name, value in zip(_cookie_names(), browser, strict=True)
    )
    seconds = _KEPT_SECONDS if renewed == browser else _SIGN_IN_KEPT_SECONDS
    with _lock:
        submission.response, submission.expires = deepcopy(response), time.monotonic() + seconds
        _submissions[renewed, digest] = submission


def _digest(request: HttpRequest) -> str:
    """Empty unless a page's form was sent. The API and scripts repeat a request on purpose."""
    if request.path.startswith("/api/") or not request.POST.get("csrfmiddlewaretoken"):
        return ""
    digest = hashlib.sha256(ascii((request.get_full_path(), [*request.POST.lists()])).encode())
    for name in request.FILES:
        for upload in request.FILES.getlist(name):
            digest.update(ascii((name, upload.name, upload.size)).encode())
            for chunk in upload.chunks():
                digest.update(chunk)
            upload.seek(0)
    return digest.hexdigest()


def _cookie_names() -> tuple[str, str]:
    return settings.CSRF_COOKIE_NAME, settings.SESSION_COOKIE_NAME
