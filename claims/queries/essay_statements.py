"""The attributions of some claims and links, by essay, with their quotes."""

from collections import defaultdict
from collections.abc import Collection

from django.db.models import Prefetch, QuerySet

from claims.models import Attribution, Claim, Link
from claims.reasoning.essay_statements import Voice
from corpus.models import Passage
from papers.models import Paper


def of_essays(attributions: QuerySet[Attribution]) -> QuerySet[Attribution]:
    return attributions.filter(
        withdrawn_at=None, paper__kind=Paper.Kind.ESSAY, paper__withdrawn_at=None
    )


def voices(attributions: QuerySet[Attribution]) -> dict[int, Voice]:
    """By essay, in the order of the essays' ids."""
    found: dict[int, Voice] = {}
    rows = of_essays(attributions).order_by("paper_id")
    for essay, claim, link, stance in rows.values_list("paper", "claim", "link", "stance"):
        voice = found.setdefault(essay, Voice(essay))
        asserts = stance == Attribution.Stance.ASSERTS
        if claim:
            (voice.claims if asserts else voice.conceded_claims).add(claim)
        else:
            (voice.links if asserts else voice.conceded_links).add(link)
    for voice in found.values():
        voice.conceded_claims -= voice.claims
        voice.conceded_links -= voice.links
    return found


def quoted_links(ids: Collection[int]) -> dict[int, Link]:
    """With all that is needed to put each into words, and only its standing `passages`."""
    quotes = Prefetch("passages", Passage.objects.active().select_related("paper"))
    return Link.objects.with_ends().prefetch_related(quotes).in_bulk(ids)


class Words:
    """The essays' passages about some claims and links, read in one query."""

    def __init__(self, attributions: QuerySet[Attribution]) -> None:
        self._said: defaultdict[tuple[int | None, ...], list[Passage]] = defaultdict(list)
        quoted = of_essays(attributions).filter(passage__withdrawn_at=None)
        for said in quoted.select_related("passage__paper"):
            if said.passage:
                self._said[said.paper_id, said.claim_id, said.link_id].append(said.passage)

    def of(self, essay: int, *subjects: Claim | Link | None) -> list[Passage]:
        keys = [
            (essay, one.pk, None) if isinstance(one, Claim) else (essay, None, one.pk)
            for one in subjects
            if one
        ]
        return list(dict.fromkeys(passage for key in keys for passage in self._said[key]))
