"""Whether the search index covers the papers, but for the work that is still queued."""

from collections.abc import Iterator

from django.db import connection
from django.db.models import Exists, F, OuterRef, Q

from cruxmap.corpus.models import Chunk, Document
from cruxmap.corpus.search import cutting
from cruxmap.jobs.models import Job
from cruxmap.keeping.verifying.problem import Problem
from cruxmap.papers.models import Paper

REINDEX = "Run `cruxmap reindex`."


def problems() -> Iterator[Problem]:
    for message in (*_records(), *_texts(), *_words()):
        yield Problem("search", message, REINDEX)


def _records() -> Iterator[str]:
    records = Chunk.objects.filter(document=None)
    if count := Paper.objects.exclude(pk__in=records.values("paper")).count():
        yield f"The index lacks the records of {count:,} of the papers."


def _texts() -> Iterator[str]:
    outdated = Q(document__current=False) | ~Q(document__paper=F("paper"))
    chunks = Chunk.objects.exclude(document=None).filter(outdated)
    for citekey in chunks.values_list("paper__citekey", flat=True).distinct():
        yield f"The index holds a text that is not the current one of {citekey}."
    jobs = Job.objects.filter(kind="index-text").exclude(state=Job.State.DONE)
    queued = set(jobs.values_list("key", flat=True))
    uncut = Document.objects.filter(~Exists(Chunk.objects.filter(document=OuterRef("pk"))))
    for pk in uncut.filter(current=True).values_list("pk", flat=True):
        if str(pk) not in queued:
            document = Document.objects.get(pk=pk)
            # A text may have no prose to index.
            if cutting.spans(document.reading()):
                yield f"The index lacks the text of {document.paper.citekey}."


def _words() -> Iterator[str]:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT count(*) FROM corpus_chunk c"
            " WHERE NOT EXISTS (SELECT 1 FROM corpus_words w WHERE w.rowid = c.id)"
        )
        if count := cursor.fetchone()[0]:
            yield f"The index lacks the words of {count:,} of its paragraphs."
