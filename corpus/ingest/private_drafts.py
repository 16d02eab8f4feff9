"""Keeping a private draft's words private, in whichever paper they turn up.

A new text is compared with every version of every private draft. A draft that becomes private is
compared with the texts in which the search index finds its phrases. So neither reads the whole
library. It errs towards private: the user is told, and can say otherwise.
"""

from collections.abc import Iterator, Set
from typing import Any

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, QuerySet

from corpus.ingest import overlap
from corpus.ingest.overlap import Run, Wording
from corpus.models import Document, Source
from corpus.search import terms, word_index
from cruxcore.history.log import Actor
from cruxcore.history.models import Event
from cruxcore.jobs.models import Job
from papers.models import Paper
from papers.record import ARXIV, DOI
from papers.services import library, privacy

MADE_PRIVATE = "made-private"
_REASON = "It shares much of its text with a private draft."
# A substantial part: so many words, or this share of either text if that is more than a phrase.
_MANY_WORDS, _SHARE, _FEWEST_WORDS = 150, 0.25, 20
# A published paper that a draft quotes at length is no copy of the draft.
_SHARE_OF_PUBLISHED = 0.5
_PHRASE, _STEP, _MOST_PHRASES, _MOST_SOURCES = 6, 10, 1000, 10
_PUBLISHED = ~Q(catalogue="") | Q(identifiers__scheme__in=(ARXIV, DOI))


def protect(actor: Actor, document: Document) -> str:
    """Call it in the transaction that stores a text that a user gave. Returns what to tell them."""
    paper, notice = Paper.objects.get(pk=document.paper_id), ""
    by_setting = Paper.objects.filter(privacy.private(), pk=paper.pk, private=None).exists()
    if paper.private and paper.library_only is None and paper.documents.count() > 1:
        _make_private(actor, paper)
        notice = "It is a private draft, so its citations are matched within the library only."
    elif paper.private:
        _spread(actor, paper)
    elif draft := _copied_draft(document, by_setting):
        _make_private(actor, paper)
        notice = _notice(draft)
    elif not by_setting and (draft := _namesake(paper)):
        _make_private(actor, paper, "It has a private draft's title.")
        notice = _notice(draft, "has the title of")
    elif by_setting:
        library.change(actor, paper, {"private": True})
    return notice


def on_paper_changed(actor: Actor, paper: Paper, fields: set[str], **_: Any) -> None:
    if fields & {"private", "library_only"} and paper.private:
        _spread(actor, paper)


def made_private(actor: Actor, since: int) -> QuerySet[Paper]:
    """The papers that have been made private for their words since this event."""
    events = Event.objects.filter(pk__gt=since, batch=actor.batch, action=MADE_PRIVATE)
    return Paper.objects.filter(pk__any=list(events.values_list("object_id", flat=True)))


def _copied_draft(document: Document, by_setting: bool) -> Paper | None:
    # Among texts that only the setting keeps private, comparing would change nothing.
    drafts = Paper.objects.filter(Q(library_only=True) if by_setting else privacy.private())
    wording = None
    for text in _texts(drafts.exclude(pk=document.paper_id)).iterator(20):
        wording = wording or Wording(document.text)
        if _is_copy(document, wording, text, Wording(text.text)):
            return text.paper
    return None


def _namesake(paper: Paper) -> Paper | None:
    """A rewrite may keep nothing but the title. Its published form has an identifier."""
    is_open = Paper.objects.filter(privacy.unpublished(), pk=paper.pk, private=None).exists()
    drafts = Paper.objects.filter(privacy.private(), title_key=paper.title_key)
    return drafts.first() if is_open and paper.title_key else None


def _spread(actor: Actor, draft: Paper) -> None:
    """To the papers that came first. One that a person has called public stays so."""
    if settings.LIBRARY_ONLY and not draft.library_only:
        return
    # A text that came from a catalogue is published, whatever draft it is like.
    given = Source.objects.exclude(file_hash="").filter(paper=OuterRef("pk"))
    others = _texts(Paper.objects.filter(Q(catalogue="") | Q(Exists(given)), private=None))
    unindexed = Job.objects.filter(kind="index-text").exclude(state=Job.State.DONE)
    waiting = {int(key) for key in unindexed.values_list("key", flat=True) if key.isdigit()}
    for text in _texts(Paper.objects.filter(pk=draft.pk)):
        wording = Wording(text.text)
        found = word_index.documents_holding(list(_phrases(text.text))) | waiting
        for pk in list(others.filter(pk__any=found).values_list("pk", flat=True)):
            # Asked again, as each paper that turns private may take others with it.
            other = others.filter(pk=pk).first()
            if other and _is_copy(other, Wording(other.text), text, wording):
                _make_private(actor, other.paper)
                if source := other.paper.sources.last():
                    source.notice = f"{source.notice} {_notice(draft)}".strip()
                    source.save(update_fields=["notice"])


def _is_copy(text: Document, ours: Wording, draft: Document, theirs: Wording) -> bool:
    def is_substantial(runs: Set[Run]) -> bool:
        count = ours.count(runs)
        shortest = min(len(ours.words), len(theirs.words))
        return count >= _MANY_WORDS or count >= max(_SHARE * shortest, _FEWEST_WORDS)

    if not (shared := ours.runs & theirs.runs):
        return False
    both = overlap.between(theirs, ours)
    if both.is_near_identical:
        return True
    if Paper.objects.filter(_PUBLISHED, pk=text.paper_id).exists():
        return both.old >= _SHARE_OF_PUBLISHED and both.kept >= _SHARE_OF_PUBLISHED
    if not is_substantial(shared):
        return False
    shared -= overlap.quoted(draft.text, draft.quotations)
    return is_substantial(shared) and is_substantial(shared - _published(ours.within(shared)))


def _published(stretches: list[list[str]]) -> set[Run]:
    """The runs of the library's published texts that hold these words, for unmarked quotes."""
    longest = sorted(stretches, key=len, reverse=True)[:_MOST_SOURCES]
    phrases = [phrase for words in longest for phrase in list(_phrases(" ".join(words)))[:3]]
    papers = Paper.objects.filter(_PUBLISHED).exclude(private=True)
    found = _texts(papers).filter(pk__any=word_index.documents_holding(phrases))
    return {run for text in found[:_MOST_SOURCES] for run in Wording(text.text).runs}


def _phrases(text: str) -> Iterator[terms.Phrase]:
    said = terms.of(text)
    step = max(_STEP, len(said) // _MOST_PHRASES)
    return (tuple(said[at : at + _PHRASE]) for at in range(0, len(said) - _PHRASE + 1, step))


def _texts(papers: QuerySet[Paper]) -> QuerySet[Document]:
    texts = Document.objects.filter(paper__in=papers.order_by().values("pk"))
    return texts.exclude(format=Document.ABSTRACT).only("paper", "text", "quotations")


def _make_private(actor: Actor, paper: Paper, reason: str = _REASON) -> None:
    changes = {"library_only": True, "private": True, "wants_record": False}
    library.change(actor, paper, changes, action=MADE_PRIVATE, reason=reason)


def _notice(draft: Paper, likeness: str = "shares much of its text with") -> str:
    return (
        f"It {likeness} the private draft {draft.citekey}, so it is now private too, "
        "and its citations are matched within the library only."
    )
