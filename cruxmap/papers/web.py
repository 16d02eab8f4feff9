"""The one HTTP client for addresses that users or documents supply. See sockets.py for the rule."""

import time
from dataclasses import dataclass

from django.conf import settings

from cruxmap.papers.catalogues import http
from cruxmap.papers.pace import require_online
from cruxmap.papers.sockets import PublicSession, Unfetchable

__all__ = ["PAGE", "Fetched", "Unfetchable", "fetch"]

PAGE = http.Expected("text/html, application/pdf, */*;q=0.5", seconds=120, megabytes=100)

_PASSING = (408, 425, 429)
_SIGN_IN = "the site does not let Cruxmap read it. Save it from a browser, and add the file"
_GONE = "there is no such page"
_CAUSES = {401: _SIGN_IN, 402: _SIGN_IN, 403: _SIGN_IN, 404: _GONE, 410: _GONE}


@dataclass(frozen=True)
class Fetched:
    # Where it was found, after any redirects.
    url: str
    body: bytes


def fetch(url: str, expected: http.Expected = PAGE) -> Fetched:
    """Raises `Unfetchable`, or `Unavailable` if it may go better later."""
    require_online()
    deadline = time.monotonic() + expected.seconds
    with PublicSession(settings.ALLOWED_NETWORKS) as session:
        reply = http.follow(url, lambda at: http.send_to_stranger(session, at, expected, deadline))
    if reply.status >= 500 or reply.status in _PASSING:
        raise reply.refusal()
    if reply.status not in (200, 203):
        cause = _CAUSES.get(reply.status, "the site did not send it")
        raise Unfetchable(f"{cause} (HTTP {reply.status}).")
    return Fetched(reply.url, reply.body)
