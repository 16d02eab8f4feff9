"""A source that is a bibliography: its entries become papers, and it becomes none itself."""

import re
from pathlib import PurePosixPath

from django.conf import settings
from django.db.models import F

from cruxmap.corpus import documents, lookup, readers
from cruxmap.corpus.models import Document, Source
from cruxmap.corpus.readers.decoding import decode
from cruxmap.errors import Unreadable
from cruxmap.history.log import Actor
from cruxmap.jobs.models import Job
from cruxmap.jobs.queue import enqueue
from cruxmap.papers.bibliography.entry import Parsed, Problem
from cruxmap.papers.models import Paper

_MOST_PROBLEMS = 5000
_DEBATE_SUFFIXES = (".argdown", ".ad", ".agd", ".argdn")
# Kialo's text, our own JSON, and AIF.
_DEBATE = re.compile(
    r'\s*(?:Discussion Title:.*\n\s*(?:.*\n){0,20}?1\. |\{(?=\s*")(?s:.{0,500}?)'
    r'"(?:format"\s*:\s*"cruxmap|(?:nodes|edges|locutions)"\s*:\s*\[))'
)
_NOT_ATTACHED = "The PDFs that it points to are attached only by `cruxmap add`, on their computer."


def parse(data: bytes, name: str) -> Parsed | None:
    """None if it is no bibliography. Raises `Unreadable` for a debate, or if it yields nothing."""
    # The parsers are slow to import, and the web process never needs them.
    from cruxmap.papers.bibliography import format_reading

    text = _text(data)
    if not text.strip():
        return None
    if _DEBATE.match(text[:20_000]) or PurePosixPath(name).suffix.lower() in _DEBATE_SUFFIXES:
        raise Unreadable("it is a debate, not an essay or a bibliography. Use `cruxmap import`.")
    format = format_reading.recognise(text, name)
    return format_reading.read(text, format) if format else None


def is_one(data: bytes) -> bool:
    """Whether its content alone shows it to be a bibliography."""
    from cruxmap.papers.bibliography import format_reading

    text = _text(data)
    return not _DEBATE.match(text[:20_000]) and bool(format_reading.recognise(text, ""))


def _text(data: bytes) -> str:
    """Nothing for what is not text: the readers of essays take it, or say what it is."""
    if len(data) > readers.LARGEST or b"%PDF-" in data[:1024]:
        return ""
    try:
        return decode(data)
    except Unreadable:
        return ""


def shelve(job: Job, source: Source, parsed: Parsed) -> None:
    """Safe to run again after a crash: what went in before is matched, and was counted then."""
    from cruxmap.papers.importing import entries

    row = Source.objects.filter(pk=source.pk)
    # The command line has noted the PDFs that it could not find.
    problems = [*parsed.problems, *(Problem(**problem) for problem in source.problems)]
    asks = source.look_up and not (source.library_only or settings.LIBRARY_ONLY)

    def follow_up(outcomes: list[entries.Outcome]) -> None:
        problems.extend(outcome.problem for outcome in outcomes if outcome.problem)
        row.update(new_entries=F("new_entries") + sum(outcome.is_new for outcome in outcomes))
        for entry, paper, *_ in outcomes:
            held = [source.companions[path] for path in entry.files if path in source.companions]
            if paper and held and not paper.withdrawn_at:
                _attach(paper, held[0])
        if asks:
            kept = [outcome.paper.pk for outcome in outcomes if outcome.paper]
            lookup.complete(Paper.objects.listed().filter(pk__in=kept))

    actor = Actor(source.added_by, "import", source.batch)
    for done in entries.add(actor, parsed, f"From {source.name}.", follow_up):
        job.report(f"{done:,} of {len(parsed.entries):,} entries")
    notices = []
    if any(entry.files for entry in parsed.entries) and not (source.companions or source.problems):
        notices.append(_NOT_ATTACHED)
    if len(problems) > _MOST_PROBLEMS:
        notices.append(f"Of {len(problems):,} problems, the first {_MOST_PROBLEMS:,} are listed.")
    listed = [problem._asdict() for problem in sorted(problems)[:_MOST_PROBLEMS]]
    row.update(entries=len(parsed.entries), problems=listed, notice=" ".join(notices))


def _attach(paper: Paper, file_hash: str) -> None:
    """Queue the reading of a PDF, unless the paper has a text or this file was tried before."""
    key = f"{paper.pk} {file_hash}"
    if not (
        paper.has_full_text
        or Document.objects.filter(paper=paper, file_hash=file_hash).exists()
        or Job.objects.filter(kind="read-pdf", key=key).exists()
    ):
        documents.set_state(paper, Paper.FullText.PENDING)
        enqueue("read-pdf", key, f"Reading the PDF of {paper.short_name}")
