"""Quoting a paper.

A passage's quote is always the stored text between its offsets, never what somebody typed. When
a paper gets a new text, a passage follows only if its words and their context are found there
exactly; otherwise it stays with the old text and is marked for review, or as orphaned.
"""

from typing import Any

from cruxmap import folding
from cruxmap.corpus import anchors
from cruxmap.corpus.models import Document, Passage
from cruxmap.errors import Invalid
from cruxmap.history import log
from cruxmap.history.log import Actor, writing
from cruxmap.papers.models import Paper

_LONGEST = 5000


@writing()
def mark(actor: Actor, document: Document, start: int, end: int) -> Passage:
    """The passage at these offsets, less any space at its ends."""
    if not 0 <= start < end <= len(document.text):
        raise Invalid(f"Characters {start} to {end} are not part of this text.", "quote")
    words = document.text[start:end]
    if not folding.letters(words):
        raise Invalid("Select some words to quote.", "quote")
    if len(words) > _LONGEST:
        raise Invalid(f"A quote can be at most {_LONGEST:,} characters long.", "quote")
    start, end = start + len(words) - len(words.lstrip()), start + len(words.rstrip())
    same = document.passages.filter(start=start, end=end, withdrawn_at=None).first()
    return same or log.create(actor, Passage(paper=document.paper, **_at(document, start, end)))


@writing()
def quote(actor: Actor, paper: Paper, words: str) -> Passage:
    """The first place where the paper's full text, or else its abstract, has these words."""
    document = paper.documents.filter(current=True).first()
    if document and (found := anchors.Haystack(document.text).find(words)):
        return mark(actor, document, *found[0])
    if found := anchors.Haystack(paper.abstract).find(words):
        return mark(actor, _abstract(actor, paper), *found[0])
    if paper.has_full_text:
        raise Invalid(f"That quote is not in the text of {paper.short_name}.", "quote")
    raise Invalid(
        f"That quote is not in the abstract of {paper.short_name}, and the library does not "
        "hold its full text. Add its PDF, or leave the quote out.",
        "quote",
    )


@writing()
def expect(actor: Actor, paper: Paper, **known: Any) -> Passage:
    """A passage that a debate file describes by `fingerprint`, or by `quote` and its context.

    It waits until `reanchor` finds it in the paper's text.
    """
    known["fingerprint"] = known.get("fingerprint") or folding.fingerprint(known["quote"])
    same = paper.passages.filter(fingerprint=known["fingerprint"], withdrawn_at=None)
    if known.get("prefix") or known.get("suffix"):
        # The same words can stand in two places.
        same = same.filter(prefix=known.get("prefix", ""), suffix=known.get("suffix", ""))
    waiting = Passage(paper=paper, state=Passage.State.WAITING, **known)
    return same.first() or log.create(actor, waiting)


@writing()
def reanchor(actor: Actor, document: Document) -> None:
    """Find the paper's other passages in this text."""
    if not document.text:
        return
    haystack = anchors.Haystack(document.text)
    for passage in document.paper.passages.exclude(document=document):
        state, start, end = _locate(haystack, passage)
        if state == Passage.State.EXACT:
            log.update(actor, passage, _at(document, start, end), action="anchored")
        elif not (passage.document and passage.document.format == Document.ABSTRACT):
            log.update(actor, passage, {"state": state}, action="unanchored")


@writing()
def anchor_in_abstract(actor: Actor, paper: Paper) -> None:
    """Place the passages that have no text yet and stand in the abstract. The others wait on."""
    if not paper.abstract:
        return
    haystack = anchors.Haystack(paper.abstract)
    for passage in paper.passages.filter(document=None):
        state, start, end = _locate(haystack, passage)
        if state == Passage.State.EXACT:
            # An abstract has no pages, so the page that the file gave is kept.
            place = _at(_abstract(actor, paper), start, end) | {"page": passage.page}
            log.update(actor, passage, place, action="anchored")


def _locate(haystack: anchors.Haystack, passage: Passage) -> tuple[str, int, int]:
    if passage.prefix or passage.suffix or (passage.document and passage.state != "waiting"):
        anchored = haystack.reanchor(passage.quote, passage.prefix, passage.suffix)
        return anchored.state, anchored.start or 0, anchored.end or 0
    # With no context to go by, only words that stand in one place are certain.
    found = haystack.find_fingerprint(passage.fingerprint)
    if not found:
        return Passage.State.ORPHANED, 0, 0
    return Passage.State.EXACT if len(found) == 1 else Passage.State.REVIEW, *found[0]


def _at(document: Document, start: int, end: int) -> dict[str, Any]:
    prefix, suffix = anchors.context(document.text, start, end)
    words = document.text[start:end]
    return {
        "document": document,
        "state": Passage.State.EXACT,
        "start": start,
        "end": end,
        "page": document.page_at(start),
        "quote": words,
        "prefix": prefix,
        "suffix": suffix,
        "fingerprint": folding.fingerprint(words),
    }


def _abstract(actor: Actor, paper: Paper) -> Document:
    values = {"format": Document.ABSTRACT, "text": paper.abstract, "current": False}
    stored = paper.documents.filter(**values).first()
    return stored or log.create(actor, Document(paper=paper, **values))
