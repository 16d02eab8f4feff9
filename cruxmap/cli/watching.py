"""`watch`: the look for retractions and newer arXiv versions."""

import time
from argparse import Namespace
from datetime import datetime

from django.conf import settings
from django.utils import timezone

from corpus.services import watching
from cruxcore.jobs import queue, runner
from cruxcore.jobs.models import Job
from cruxmap.accounts import actors
from cruxmap.cli.terminal import StatusLine, say
from papers.services import notices


def watch(options: Namespace) -> int:
    if options.action == "now":
        return _now()
    if options.action == "on":
        watching.turn_on()
        say("It runs while `cruxmap serve` or a worker does. `cruxmap watch now` looks at once.")
    elif options.action == "off":
        watching.turn_off(actors.of_command())
    status = watching.status()
    print(f"Watching is {'on' if status.is_on else 'off'}.")
    print(f"Last run: {_when(status.last_run)}")
    if status.next_run:
        print(f"Next run: {_when(status.next_run)}")
    for sentence in status.unfinished:
        print(sentence)
    if options.action == "status":
        _list(settled=False)
    return 0


def _now() -> int:
    start, line = timezone.now(), StatusLine()
    watching.start()
    if settings.REDIS_URL:
        say("Waiting for a `cruxmap worker` on the fetch queue to do it.")
    while (queue.under_way() & watching.round_jobs()).exists():
        line.show("[watch]", " ".join(watching.status().unfinished))
        if not settings.REDIS_URL and (job := (queue.due() & watching.round_jobs()).first()):
            runner.run(job.pk)
        else:
            time.sleep(0.2)
    line.close()
    count = _list(found_at__gte=start)
    unfinished = watching.status().unfinished
    for sentence in unfinished:
        say(f"Warning: {sentence}")
    if unfinished:
        say("`cruxmap retry` goes on from there; `cruxmap serve` does so by itself.")
    elif not count:
        say("Nothing new was found.")
    return int(watching.round_jobs().filter(state=Job.State.FAILED).exists())


def _list(**conditions: object) -> int:
    found = notices.found().filter(**conditions)
    for notice in found:
        print(f"{notice.identifier.paper.citekey}  {notice.message}")
    return len(found)


def _when(moment: datetime | None) -> str:
    return f"{moment:%Y-%m-%d %H:%M} UTC" if moment else "never"
