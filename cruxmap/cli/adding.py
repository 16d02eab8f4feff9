"""`add` and `retry`: start work, wait for it, and say what came of it."""

import os
import time
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.utils import timezone

from cruxmap import limits
from cruxmap.accounts import actors
from cruxmap.cli import attachments
from cruxmap.cli.attachments import Attachments
from cruxmap.cli.terminal import StatusLine, print_json, say
from cruxmap.corpus import bibliographies, companions, files, ingest, progress, readers
from cruxmap.corpus.citations import report
from cruxmap.corpus.models import Source
from cruxmap.errors import CruxmapError, Unreadable
from cruxmap.history.log import Actor, writing
from cruxmap.jobs import outages
from cruxmap.jobs.models import Job
from cruxmap.jobs.pipeline import Pipeline
from cruxmap.papers.bibliography.entry import Problem

_SECONDS_BEFORE_HINT, _SECONDS_BETWEEN_LOOKS = 5, 0.25
_STORED_AT_ONCE = 3
_SUFFIXES = (*readers.SUFFIXES, ".bib", ".bibtex", ".ris")
# Most such files in a folder are data or settings.
_PERHAPS_BIBLIOGRAPHIES = (".json", ".csv")


class _Stored(NamedTuple):
    file_hash: str
    companions: dict[str, str]
    problems: list[Problem]


@contextmanager
def _naming_outages() -> Iterator[None]:
    try:
        yield
    except (OperationalError, InterfaceError) as error:
        advice = "Work that was queued is kept: `cruxmap retry` resumes it."
        raise CruxmapError(f"{outages.describe(error).strip()}\n{advice}") from error


@_naming_outages()
def add(options: Namespace) -> int:
    actor, start = actors.of_command(), timezone.now()
    expanded = [(found, found == named) for named in options.sources for found in _expand(named)]
    beside = {source: _companions(source) for source, _ in expanded}
    parts = companions.accompanying(
        {_path(source): b.found for source, b in beside.items() if not isinstance(b, Unreadable)}
    )
    given = [
        source
        for source, is_named in expanded
        if _path(source) not in parts or (is_named and _stands_alone(source))
    ]
    files.sweep()
    # Hashing a file and waiting for the disk both leave the interpreter free.
    with ThreadPoolExecutor(_STORED_AT_ONCE) as pool:
        stored = list(pool.map(_store, given, [beside[source] for source in given]))
    with writing():
        sources = [_submit(actor, *pair, options) for pair in zip(given, stored, strict=True)]
    _wait(start)
    results = [_result(*pair, quiet=options.json) for pair in zip(given, sources, strict=True)]
    _warn()
    if options.json:
        print_json(results)
    return int(any(result["error"] for result in results))


@_naming_outages()
def retry(options: Namespace) -> int:
    count = progress.retry()
    _wait(None)
    held_up = _warn()
    say(f"Ran {count} job{'s' * (count != 1)} again." if count else "Nothing was waiting.")
    return int(any(job.state == Job.State.FAILED for job in held_up))


def _expand(source: str) -> Iterator[str]:
    """A folder stands for the files in it that can be read, hidden ones aside."""
    inside = sorted(
        path
        for path in (Path(source).rglob("*") if source and os.path.isdir(source) else ())
        if path.suffix.lower() in (*_SUFFIXES, *_PERHAPS_BIBLIOGRAPHIES)
        and path.is_file()
        and not any(part.startswith((".", "~$")) for part in path.relative_to(source).parts)
        and (path.suffix.lower() in _SUFFIXES or _stands_alone(str(path)))
    )
    yield from map(str, inside) if inside else [source]


def _path(source: str) -> Path:
    return Path(os.path.realpath(source))


def _stands_alone(source: str) -> bool:
    """Whether it is a PDF or a bibliography, which is worth adding whatever it goes with."""
    try:
        return source.lower().endswith(".pdf") or bibliographies.is_one(_bytes(source))
    except OSError:
        return False


def _companions(source: str) -> Attachments | Unreadable:
    # Storing the file will meet the same error, and report it.
    with suppress(OSError):
        # A pipe can be read only once, and has nothing beside it.
        if (path := Path(source)).is_file():
            data = _bytes(path)
            found, problems = attachments.of(path, data)
            try:
                return Attachments(found or companions.beside(path, data), problems)
            except Unreadable as error:
                return error
    return Attachments({}, [])


def _bytes(path: str | Path) -> bytes:
    with Path(path).open("rb") as file:
        # One byte too many is enough for the reader to refuse it.
        return file.read(limits.FILE + 1)


def _store(source: str, beside: Attachments | Unreadable) -> _Stored | Unreadable | None:
    """The stored file, or why there is none. None for an identifier or a web address."""
    if isinstance(beside, Unreadable):
        return beside
    if os.path.isdir(source):
        return Unreadable(f"the folder has no {', '.join(sorted(_SUFFIXES))} file")
    if not os.path.lexists(source):
        if ingest.is_identifier(source):
            return None
        return Unreadable(
            "there is no such file, and it is not an arXiv id, a DOI or a web address"
        )
    try:
        limits.check_size(Path(source).stat().st_size)
        file_hash = files.store(_bytes(source))
        held = {name: files.store(_bytes(at)) for name, at in beside.found.items()}
        return _Stored(file_hash, held, beside.problems)
    except OSError as error:
        return Unreadable(error.strerror or str(error))
    except Unreadable as error:
        return error


def _submit(
    actor: Actor, source: str, stored: _Stored | Unreadable | None, options: Namespace
) -> Source:
    kind, switches = options.kind, (options.library_only, options.look_up)
    if stored is None:
        return ingest.add_identifier(actor, source, kind, *switches)
    if isinstance(stored, Unreadable):
        return ingest.refuse(actor, source, str(stored))
    name = Path(source).name
    return ingest.add_file(
        actor, name, stored.file_hash, kind, stored.companions, *switches, stored.problems
    )


def _wait(start: datetime | None) -> None:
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
    line.clear()


def _result(given: str, source: Source, quiet: bool) -> dict[str, Any]:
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


def _warn() -> list[Job]:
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
