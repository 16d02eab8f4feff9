"""Keeping the citations that a document makes."""

from cruxmap.corpus.models import Citation, Document
from cruxmap.corpus.sentences import Sentences
from cruxmap.folding import one_line
from cruxmap.history.log import writing
from cruxmap.jobs.queue import enqueue
from cruxmap.papers import identifiers
from cruxmap.papers.models import Paper
from cruxmap.papers.record import ARXIV


@writing()
def scan(document: Document) -> None:
    """Record an essay's identifiers in place of those of its last text, and have them looked up."""
    paper = document.paper
    if paper.kind != Paper.Kind.ESSAY or document.citations.exists():
        return
    paper.citations.exclude(document=None).delete()
    sentences = Sentences(document.text)
    found = [(f.start, f.end, f.id) for f in identifiers.find(document.text)]
    for start, end, url in document.links:
        if (work := identifiers.parse(url)) and not any(s < end and start < e for s, e, _ in found):
            found.append((start, end, work))
    Citation.objects.bulk_create(
        Citation(
            citing=paper,
            document=document,
            start=start,
            end=end,
            page=document.page_at(start),
            text=one_line(document.text[start:end]),
            sentence=one_line(document.text[slice(*sentences.around(start, end))]),
            **{"arxiv_id" if work.scheme == ARXIV else "doi": work.value},
        )
        for start, end, work in found
    )
    if found:
        ask_for_look_up()


def ask_for_look_up() -> None:
    enqueue("look-up", "", "Looking up records")
