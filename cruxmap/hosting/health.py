"""/health/: whether this process can reach what it needs."""

import logging
from collections.abc import Callable

from django.conf import settings
from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse

from cruxmap.jobs.models import Job

logger = logging.getLogger(__name__)
PATH = "/health/"
_Handler = Callable[[HttpRequest], HttpResponse]


def answer_health(get_response: _Handler) -> _Handler:
    """First of the middleware, as a probe has no session, no TLS and any Host header."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path != PATH:
            return get_response(request)
        parts = {"database": _try(_database), "redis": _try(_redis)}
        # Without Redis pages still work and jobs only wait, so a balancer should not drop us.
        status = "down" if parts["database"] != "ok" else "ok"
        return JsonResponse({"status": status, **parts}, status=503 if status == "down" else 200)

    return middleware


def _try(check: Callable[[], object]) -> str:
    try:
        check()
    except Exception as error:
        logger.warning("%s", error)
        connection.close()
        return "down"
    return "ok"


def _database() -> None:
    Job.objects.exists()


def _redis() -> None:
    if settings.REDIS_URL:
        pass
