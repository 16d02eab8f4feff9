"""Giving a paper its text."""

from cruxmap.corpus import passages
from cruxmap.corpus.citations import storing
from cruxmap.corpus.models import Document
from cruxmap.corpus.readers.reading import Reading
from cruxmap.corpus.signals import text_stored
from cruxmap.history import log
from cruxmap.history.log import Actor, writing
from cruxmap.history.models import Event
from cruxmap.papers.models import Paper


def current(paper: Paper) -> Document | None:
    return paper.documents.filter(current=True).first()


def last_purge(paper: Paper) -> Event | None:
    return log.events_of(paper).filter(action=log.PURGED).last()


@writing()
def attach(actor: Actor, paper: Paper, reading: Reading, name: str, file_hash: str) -> bool:
    """Make this reading the paper's text. Returns False if it brought nothing new."""
    for held in paper.documents.order_by("-current"):
        if _is_same(held, reading, file_hash):
            # Offsets hold only in the same text, and a newer reader may make another of a file.
            highlights = reading.highlights if held.text == reading.text else ()
            is_new = passages.take_highlights(actor, held, highlights)
            if is_new and not held.current and (newer := current(paper)):
                passages.reanchor(actor, newer)
            return is_new
    previous = current(paper)
    # A scan is kept, but does not push aside a text that can be read.
    replaces = bool(reading.text) or not (previous and previous.text)
    if previous and replaces:
        log.update(actor, previous, {"current": False}, action="superseded")
    document = Document(
        paper=paper,
        current=replaces,
        format=reading.format,
        file_name=name,
        file_hash=file_hash,
        text=reading.text,
        pages=list(reading.pages),
        sections=[list(section) for section in reading.sections],
        links=[list(link) for link in reading.links],
        emphasis=[list(span) for span in reading.emphasis],
        keys=[list(key) for key in reading.keys],
        bibliography={key: record.to_json() for key, record in reading.bibliography.items()},
        notice=reading.notice,
    )
    log.create(actor, document)
    if replaces:
        set_state(paper, Paper.FullText.STORED if reading.text else Paper.FullText.UNREADABLE)
        passages.reanchor(actor, document)
        passages.take_highlights(actor, document, reading.highlights)
        storing.ask_for_scan(document)
        text_stored.send(Document, actor=actor, document=document)
    return True


def set_state(paper: Paper, state: Paper.FullText) -> None:
    """Record what became of the paper's full text. Once it is stored, nothing else matters."""
    Paper.objects.filter(pk=paper.pk).exclude(full_text=Paper.FullText.STORED).update(
        full_text=state
    )
    paper.refresh_from_db(fields=["full_text"])


def _is_same(document: Document, reading: Reading, file_hash: str) -> bool:
    # The same file is another text once its bibliography is supplied or corrected.
    if reading.bibliography and document.reading().bibliography != reading.bibliography:
        return False
    if document.file_hash == file_hash:
        return True
    if reading.highlights and (document.text, document.pages) == (reading.text, [*reading.pages]):
        return True
    # The same words saved in another encoding. Two PDFs can still differ in their figures.
    addresses = [url for _, _, url in document.links]
    return (
        document.format == reading.format != "pdf"
        and document.text == reading.text
        and addresses == [link.url for link in reading.links]
    )
