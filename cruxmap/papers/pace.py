"""Taking turns at the catalogues.

arXiv allows one connection and one request every three seconds, summed over all workers, so the
turns are kept in the database. After a refusal every worker leaves the service alone for a while.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import F
from django.utils import timezone

from cruxmap.errors import Unavailable
from cruxmap.folding import one_line
from cruxmap.history.log import writing
from cruxmap.papers.models import Pace

# Longer than a request may take, so a turn is only taken from a worker that has died.
_LONGEST_TURN = {"arxiv-pdf": 330}
_USUAL_LONGEST_TURN = 45
# Shorter than a job's own first wait, so that one bad request does not always go first.
_FIRST_REST, _LONGEST_REST = 20, 3000
_OFFLINE_RECHECK = 60


class SharedGate:
    @contextmanager
    def turn(self, service: str) -> Iterator[None]:
        if settings.OFFLINE:
            raise Unavailable("Cruxmap is offline (CRUXMAP_OFFLINE).", _OFFLINE_RECHECK)
        while not (pace := _take_turn(service)):
            time.sleep(0.05)
        row = Pace.objects.filter(service=service)
        try:
            yield
        except Unavailable as error:
            rest = min(_FIRST_REST * 2 ** min(pace.refusals, 10), _LONGEST_REST)
            row.update(
                resting_until=_after(error.retry_after or rest),
                refusals=F("refusals") + 1,
                reason=one_line(str(error)),
            )
            raise
        else:
            row.update(refusals=0, reason="")
        finally:
            row.update(free_at=_after(_delay(service)))


def end_rests() -> None:
    """Let every service be asked again now. The pace between requests still holds."""
    Pace.objects.update(resting_until=timezone.now())


def _take_turn(service: str) -> Pace | None:
    # Waiting only reads, so that it does not hold up the library's writers.
    pace, _ = Pace.objects.get_or_create(service=service)
    now = timezone.now()
    if pace.resting_until > now:
        raise Unavailable(pace.reason, (pace.resting_until - now).total_seconds())
    if pace.free_at > now:
        return None
    held_until = _after(_LONGEST_TURN.get(service, _USUAL_LONGEST_TURN))
    with writing():
        unchanged = Pace.objects.filter(service=service, free_at=pace.free_at)
        return pace if unchanged.update(free_at=held_until) else None


def _delay(service: str) -> float:
    """Seconds between requests. arXiv allows PDFs a faster pace than its API: one a second."""
    delays = {"arxiv": settings.ARXIV_DELAY, "arxiv-pdf": settings.ARXIV_DELAY / 3}
    # Crossref's public pool takes five requests a second.
    return float(delays.get(service, min(settings.ARXIV_DELAY, 0.2)))


def _after(seconds: float) -> datetime:
    return timezone.now() + timedelta(seconds=seconds)
