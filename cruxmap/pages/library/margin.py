"""What has been made of a document's passages: the notes that stand beside its text."""

from typing import NamedTuple

from django.db.models import Q

from cruxmap.claims.models import Attribution, Link
from cruxmap.corpus.models import Document, Passage
from cruxmap.pages.library.bearing import LINK_ENDS, standing_links

# About as many characters of text as fill the height of one note.
_ROOM_FOR_A_NOTE = 200


class Note(NamedTuple):
    """With an attribution, the passage asserts a claim or a link; without, it is the evidence."""

    passage: Passage
    link: Link | None = None
    attribution: Attribution | None = None


def notes(document: Document) -> list[Note]:
    """In the order of the text."""
    if not document.pk:
        return []
    here = Q(passage__document=document, passage__withdrawn_at=None)
    quoted = Link.passages.through.objects.filter(here, link__in=standing_links())
    ends = [f"link__{end}" for end in LINK_ENDS]
    found = [Note(row.passage, row.link) for row in quoted.select_related("passage", *ends)]
    evidence = {(note.passage, note.link) for note in found}
    stands = Q(claim__isnull=False, claim__withdrawn_at=None) | Q(link__in=standing_links())
    said = Attribution.objects.active().filter(here, stands)
    for attribution in said.select_related("passage", "claim", *ends):
        # An essay asserts every link that it is the evidence of, which needs no second note.
        if attribution.passage and (attribution.passage, attribution.link) not in evidence:
            found.append(Note(attribution.passage, attribution.link, attribution))
    return sorted(found, key=lambda note: (note.passage.start or 0, note.passage.pk))


def fit(beside: list[Note], characters: int) -> tuple[list[Note], list[Note]]:
    """The notes that there is room for beside a paragraph this long, and the rest, to be folded.

    What a passage says of others' links gives way first, and then the older passages.
    """
    ranked = sorted(beside, key=lambda n: (bool(n.attribution and n.link), -n.passage.pk))
    shown = set(ranked[: max(1, characters // _ROOM_FOR_A_NOTE)])
    return [n for n in beside if n in shown], [n for n in beside if n not in shown]
