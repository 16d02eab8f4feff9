"""Workers' heartbeats, kept in Redis for half a minute, which health checks read."""

import socket
from contextlib import suppress
from functools import cache

from django.conf import settings
from redis import Redis, RedisError

SWEPT = "swept"
BEAT_HERE = f"beat:{socket.gethostname()}"
_LASTS_SECONDS = 30


def mark(sign: str) -> None:
    with suppress(RedisError):
        _redis().set(f"cruxmap:{sign}", 1, ex=_LASTS_SECONDS)


def is_fresh(sign: str) -> bool:
    """Raises RedisError if Redis does not answer."""
    return bool(_redis().exists(f"cruxmap:{sign}"))


def backlog(queue_name: str) -> int:
    """How many messages no worker has taken yet. Raises RedisError if Redis does not answer."""
    return _redis().llen(queue_name)


@cache
def _redis() -> Redis:
    return Redis.from_url(settings.REDIS_URL, socket_timeout=2, socket_connect_timeout=2)
