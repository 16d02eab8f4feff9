"""What has been made of a document's passages: the notes that stand beside its text."""

from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet

from claims.models import Attribution, Link
from corpus.models import Document, Passage
from cruxmap.pages.views.library.paper_links import standing_links
from papers.models import Paper

# About as many characters of text as fill the height of one note.
_ROOM_FOR_A_NOTE = 200


class Note(NamedTuple):
    """With an attribution, the passage asserts a claim or a link; without, it is the evidence.

    With no link either, it was highlighted in the PDF.
    """

    passage: Passage
    link: Link | None = None
    attribution: Attribution | None = None

    @property
    def is_highlight(self) -> bool:
        return not (self.link or self.attribution)


def notes(document: Document) -> list[Note]:
    """In the order of the text."""
    if not document.pk:
        return []
    here = Q(passage__document=document, passage__withdrawn_at=None)
    quoted = list(Link.passages.through.objects.filter(here).select_related("passage"))
    sayings = Attribution.objects.active().filter(here, claim__withdrawn_at=None)
    said = list(sayings.select_related("passage", "claim"))
    ids = {row.link_id for row in quoted} | {one.link_id for one in said if one.link_id}
    links = standing_links().with_ends().in_bulk(ids)
    found = [Note(row.passage, links[row.link_id]) for row in quoted if row.link_id in links]
    evidence = {(note.passage, note.link) for note in found}
    for one in said:
        link = links.get(one.link_id)
        # An essay asserts every link that it is the evidence of, which needs no second note.
        if one.passage and (link or one.claim) and (one.passage, link) not in evidence:
            found.append(Note(one.passage, link, one))
    tagged = {note.passage for note in found}
    highlighted = document.passages.filter(highlighted=True, withdrawn_at=None)
    found += [Note(passage) for passage in highlighted if passage.comment or passage not in tagged]
    return sorted(found, key=lambda note: (note.passage.start or 0, note.passage.pk))


def highlights(paper: Paper) -> QuerySet[Passage]:
    """What was highlighted in the paper's PDFs, each with `is_tagged`."""
    quoted = standing_links().filter(passages=OuterRef("pk"))
    said = Attribution.objects.active().filter(passage=OuterRef("pk"))
    rows = paper.passages.filter(highlighted=True, withdrawn_at=None).order_by("start", "pk")
    return rows.annotate(is_tagged=Exists(quoted) | Exists(said))


def fit(beside: list[Note], characters: int) -> tuple[list[Note], list[Note]]:
    """The notes that there is room for beside a paragraph this long, and the rest, to be folded.

    A bare highlight gives way first, then what a passage says of others' links, and then
    the older passages.
    """
    ranked = sorted(
        beside, key=lambda n: (n.is_highlight, bool(n.attribution and n.link), -n.passage.pk)
    )
    shown = set(ranked[: max(1, characters // _ROOM_FOR_A_NOTE)])
    return [n for n in beside if n in shown], [n for n in beside if n not in shown]
