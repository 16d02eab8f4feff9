"""`add` and `retry`: start work, wait for it, and say what came of it."""

import time
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.template.defaultfilters import pluralize
from django.utils import timezone

from corpus.citations import report
from corpus.ingest import add_source, progress
from corpus.models import Source
from cruxcore.errors import CruxmapError, Unreadable
from cruxcore.history.log import Actor, writing
from cruxcore.jobs import outages
from cruxcore.jobs.models import Job
from cruxcore.jobs.pipeline import Pipeline
from cruxmap.accounts import actors
from cruxmap.cli.source_files import Stored, gather
from cruxmap.cli.terminal import StatusLine, print_json, say

_SECONDS_BEFORE_HINT, _SECONDS_BETWEEN_LOOKS = 5, 0.25


@contextmanager
def naming_outages() -> Iterator[None]:
    try:
        yield
    except (OperationalError, InterfaceError) as error:
        advice = "Work that was queued is kept: `cruxmap retry` resumes it."
        raise CruxmapError(f"{outages.describe(error).strip()}\n{advice}") from error


@naming_outages()
def add(options: Namespace) -> int:
    actor, start = actors.of_command(), timezone.now()
    gathered = gather(options.sources)
    with writing():
        sources = [(given, submit(actor, given, stored, options)) for given, stored in gathered]
    wait(start)
    results = [result(given, source, options.json) for given, source in sources]
    warn()
    if options.json:
        print_json(results)
    return int(any(one["error"] for one in results))


@naming_outages()
def retry(options: Namespace) -> int:
    count = progress.retry()
    wait(None)
    held_up = warn()
    say(f"Ran {count} job{pluralize(count)} again." if count else "Nothing was waiting.")
    return int(any(job.state == Job.State.FAILED for job in held_up))


def submit(
    actor: Actor, source: str, stored: Stored | Unreadable | None, options: Namespace
) -> Source:
    kind, switches = options.kind, (options.library_only, options.look_up)
    if stored is None:
        return add_source.add_identifier(actor, source, kind, *switches)
    if isinstance(stored, Unreadable):
        return add_source.refuse(actor, source, str(stored))
    name = Path(source).name
    return add_source.add_file(
        actor, name, stored.file_hash, kind, stored.companions, *switches, stored.problems
    )


def wait(start: datetime | None) -> None:
    """Until nothing more can be done now. With no workers to wait for, do the work here."""
    line, last_seen_working = StatusLine(), time.monotonic()

    def show(words: str) -> None:
        line.show("[{}/{}]".format(*progress.counts(start)), words)

    left_alone = progress.unhurried_kinds() if start else []
    with closing(Pipeline(left_alone, lambda job: show(job.label))) as pipeline:
        while True:
            if not settings.REDIS_URL and pipeline.advance():
                continue
            if not (state := progress.since(start)).busy:
                break
            if state.running:
                last_seen_working = time.monotonic()
                show(state.running[0].message or state.running[0].label)
            elif time.monotonic() - last_seen_working > _SECONDS_BEFORE_HINT:
                show("Waiting for a worker. Is `cruxmap worker` running?")
            time.sleep(_SECONDS_BETWEEN_LOOKS)
    line.close()


def result(given: str, source: Source, quiet: bool) -> dict[str, Any]:
    source.refresh_from_db()
    if source.entries is not None:
        return _imported(given, source, quiet)
    paper, error = progress.outcome(source)
    if not paper:
        step = "read" if source.file_hash else "fetched"
        error = error or f"{source.name}: it has not been {step} yet."
        say(f"Error: {error}")
        return {"source": given, "citekey": None, "error": error}
    if source.notice:
        say(f"Note: {source.name}: {source.notice}")
    if not quiet:
        details = filter(None, ["already there" * source.already_there, report.summary(paper)])
        print(f"{paper.citekey}  {paper.title}" + "".join(f" ({detail})" for detail in details))
    return {"source": given, "citekey": paper.citekey, "error": None}


def _imported(given: str, source: Source, quiet: bool) -> dict[str, Any]:
    for problem in source.problems:
        say(f"Note: {source.name}, line {problem['line']}: {problem['message']}")
    if source.notice:
        say(f"Note: {source.name}: {source.notice}")
    if not quiet:
        entries = "entry" if source.entries == 1 else "entries"
        print(f"{source.name}  {source.entries} {entries}, {source.new_entries} new")
    counts = {"entries": source.entries, "new_entries": source.new_entries}
    return {"source": given, "citekey": None, "error": None, **counts, "problems": source.problems}


def warn() -> list[Job]:
    held_up = progress.since(None).held_up
    causes = Counter((job.state, job.message) for job in held_up)
    for (state, message), count in causes.items():
        label = next(job.label for job in held_up if job.message == message)
        others = f" and {count - 1} more" if count > 1 else ""
        outcome = "failed" if state == Job.State.FAILED else "pending"
        say(f"Warning: {label}{others}: {outcome}. {message}")
    if held_up:
        say("`cruxmap retry` tries again now; `cruxmap serve` retries pending work by itself.")
    return held_up
