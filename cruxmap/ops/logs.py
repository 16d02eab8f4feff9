"""A line in the log for each request."""

import logging
import time
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

logger = logging.getLogger("cruxmap.requests")
_Handler = Callable[[HttpRequest], HttpResponse]


def log_requests(get_response: _Handler) -> _Handler:
    """Leaves out the query, which can hold a token or what somebody searched for."""

    def middleware(request: HttpRequest) -> HttpResponse:
        started = time.monotonic()
        response = get_response(request)
        if logger.isEnabledFor(logging.INFO) and not request.path.startswith("/static/"):
            user = getattr(request, "user", None)
            logger.info(
                "%s %s %s %a %d %.0f ms",
                request.META.get("REMOTE_ADDR") or "-",
                (user and user.get_username()) or "-",
                request.method,
                request.path,
                response.status_code,
                (time.monotonic() - started) * 1000,
            )
        return response

    return middleware
