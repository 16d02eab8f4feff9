"""What a merge of two papers does to their texts, passages, citations and sources.

A preprint and its article differ in wording and in pages. So the texts and passages that move keep
the absorbed paper in `merged_from`, and a quote is cited as that.
"""

from typing import Any

from django.db.models import Q

from corpus.ingest import full_text
from corpus.models import Citation, Document, Passage, Source
from corpus.services import documents, passages
from cruxcore.history import log
from cruxcore.history.log import Actor
from cruxcore.history.reversible import Moves
from papers.models import Identifier, Paper
from papers.record import ARXIV, DOI, URL
from papers.services import merging


def on_papers_merged(moves: Moves, kept: Paper, absorbed: Paper, **_: Any) -> None:
    if _is_another_version(kept, absorbed):
        for rows in (absorbed.documents, absorbed.passages):
            rows.filter(merged_from=None).update(merged_from=absorbed)
    _move_texts(moves, kept, absorbed)
    for passage in absorbed.passages.all():
        moves.change(passage, paper=kept)
    if text := documents.current(kept):
        for passage, changes in passages.places(text, kept.passages.filter(document=None)):
            moves.change(passage, **changes)
    if kept.verified:
        states = Citation.State.UNVERIFIED.value, Citation.State.RESOLVED.value
        moves.change_all(absorbed.cited_at.all(), "state", *states)
    if absorbed.placeholder:
        moves.change_all(absorbed.sources.all(), "already_there", False, True)
    for table, name in ((Citation, "citing"), (Citation, "paper"), (Source, "paper")):
        moves.change_all(table._default_manager.all(), name, absorbed.pk, kept.pk)
    was_coming = absorbed.full_text == Paper.FullText.PENDING
    if was_coming:
        documents.set_state(absorbed, Paper.FullText.NONE)
    _note_text(kept)
    if was_coming:
        full_text.request(kept)


def on_papers_parted(actor: Actor, papers: list[Paper], **_: Any) -> None:
    survivors = merging.survivors()
    for paper in papers:
        still_merged = [pk for pk, kept in survivors.items() if kept == paper.pk]
        for table in (Document, Passage):
            rows = table.objects.filter(paper=paper).exclude(merged_from__any=still_merged)
            rows.update(merged_from=None)
    for paper in papers:
        texts = list(paper.documents.exclude(format=Document.ABSTRACT))
        if texts and not any(text.current for text in texts):
            newest = max(texts, key=lambda text: (bool(text.text), text.pk))
            log.update(actor, newest, {"current": True}, action="unmerged")
        Citation.objects.filter(~Q(citing=paper), document__paper=paper).update(citing=paper)
        _note_text(paper)
        passages.bring_home(actor, paper)


def _is_another_version(kept: Paper, absorbed: Paper) -> bool:
    """Not so a file with a guessed record, which is merged to give a paper its only text."""
    if absorbed.placeholder:
        return False
    published = Identifier.objects.filter(merged_from=absorbed, scheme__in=(ARXIV, DOI, URL))
    is_known = absorbed.verified or bool(absorbed.corrected) or published.exists()
    return is_known or bool(documents.current(kept) and documents.current(absorbed))


def _move_texts(moves: Moves, kept: Paper, absorbed: Paper) -> None:
    """The kept paper's text stays current, unless only the other's can be read."""
    ours, theirs = documents.current(kept), documents.current(absorbed)
    if ours and theirs:
        moves.change(ours if theirs.text and not ours.text else theirs, current=False)
    for document in absorbed.documents.all():
        moves.change(document, paper=kept)


def _note_text(paper: Paper) -> None:
    """Bring `full_text` into line with the text that the paper now has, or has lost."""
    row, held = Paper.objects.filter(pk=paper.pk), Paper.FullText
    if text := documents.current(paper):
        row.update(full_text=held.STORED if text.text else held.UNREADABLE)
    else:
        lost = [held.STORED] if paper.arxiv_id else [held.STORED, held.PENDING, held.UNREADABLE]
        row.filter(full_text__any=lost).update(full_text=held.NONE)
