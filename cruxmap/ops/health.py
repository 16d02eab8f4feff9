"""/health/: whether this process can reach what it needs."""

import logging
from collections.abc import Callable

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import Error, connection
from django.http import HttpRequest, HttpResponse, JsonResponse

from cruxcore.jobs.models import Job

logger = logging.getLogger(__name__)
_Handler = Callable[[HttpRequest], HttpResponse]


def answer_health(get_response: _Handler) -> _Handler:
    """First of the middleware, as a probe has no session, no TLS and any Host header."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path not in ("/health/", "/health"):
            return get_response(request)
        needed = {"database": _database(), "storage": _storage()}
        # Without these, pages still work and jobs only wait, so a balancer should keep us.
        wanted = _background() if settings.REDIS_URL else {}
        parts = {name: "ok" if up else "down" for name, up in (needed | wanted).items()}
        serving = all(needed.values())
        status = ("ok" if all(wanted.values()) else "degraded") if serving else "down"
        headers = {"Cache-Control": "no-store"}
        return JsonResponse(
            {"status": status, **parts}, status=200 if serving else 503, headers=headers
        )

    return middleware


def _database() -> bool:
    try:
        Job.objects.exists()
    except Error as error:
        logger.warning("The database does not answer: %s", error)
        connection.close()
        return False
    return True


def _storage() -> bool:
    try:
        default_storage.exists("health")
    except Exception as error:  # Each storage backend has errors of its own.
        logger.warning("The file storage does not answer: %s", error)
        return False
    return True


def _background() -> dict[str, bool]:
    from redis import RedisError

    from cruxcore.jobs import heartbeat

    try:
        # A sweep needs both a beat to send it and a worker to run it.
        return {"redis": True, "workers": heartbeat.is_fresh(heartbeat.SWEPT)}
    except RedisError as error:
        logger.warning("Redis does not answer: %s", error)
        return {"redis": False, "workers": False}
