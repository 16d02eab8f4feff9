"""Whether the search index covers the papers, but for the work that is still queued."""

from collections.abc import Iterator

from corpus.models import Chunk, Document
from corpus.search import chunking, word_index
from cruxcore.jobs.models import Job
from cruxmap.maintenance.verify.problem import Problem
from papers.models import Paper

REINDEX = "Run `cruxmap reindex`."


def problems() -> Iterator[Problem]:
    for message in (*_records(), *_texts(), *_words()):
        yield Problem("search", message, REINDEX)


def _records() -> Iterator[str]:
    records = Chunk.objects.filter(document=None)
    if count := Paper.objects.exclude(pk__in=records.values("paper")).count():
        yield f"The index lacks the records of {count:,} of the papers."


def _texts() -> Iterator[str]:
    current = dict(Document.objects.filter(current=True).values_list("pk", "paper"))
    # Compared here, as SQLite would read through a document's text for each of its chunks.
    held = set(Chunk.objects.exclude(document=None).values_list("document", "paper").distinct())
    outdated = {paper for _, paper in held - current.items()}
    for citekey in Paper.objects.filter(pk__any=outdated).values_list("citekey", flat=True):
        yield f"The index holds a text that is not the current one of {citekey}."
    jobs = Job.objects.filter(kind="index-text").exclude(state=Job.State.DONE)
    queued = set(jobs.values_list("key", flat=True))
    for pk in sorted(current.keys() - {document for document, _ in held}):
        if str(pk) not in queued:
            document = Document.objects.get(pk=pk)
            # A text may have no prose to index.
            if chunking.spans(document.reading()):
                yield f"The index lacks the text of {document.paper.citekey}."


def _words() -> Iterator[str]:
    if count := word_index.count_lacking():
        yield f"The index lacks the words of {count:,} of its paragraphs."
