"""A source that is a bibliography: its entries become papers, and it becomes none itself."""

from django.conf import settings
from django.db.models import F

from corpus.ingest import full_text, lookup
from corpus.models import Document, Source
from corpus.services import documents
from cruxcore.history.log import IMPORT, Actor
from cruxcore.jobs.models import Job
from papers.bibliography.entry import Parsed, Problem
from papers.models import Paper

_MOST_PROBLEMS = 5000
_NOT_ATTACHED = "The PDFs that it points to are attached only by `cruxmap add`, on their computer."


def shelve(job: Job, source: Source, parsed: Parsed) -> None:
    """Safe to run again after a crash: what went in before is matched, and was counted then."""
    from papers.services.importing import entries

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
            lookup.complete(Paper.objects.listed().filter(pk__any=kept))

    actor = Actor(source.added_by, IMPORT, source.batch)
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
    if not (
        paper.has_full_text
        or Document.objects.filter(paper=paper, file_hash=file_hash).exists()
        or full_text.was_asked_to_read(paper, file_hash)
    ):
        documents.set_state(paper, Paper.FullText.PENDING)
        full_text.ask_to_read(paper, file_hash)
