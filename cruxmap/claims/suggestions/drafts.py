"""The job that drafts a paper's claims by rule, and offers them for review. See drafting/."""

from bisect import bisect_left
from contextlib import suppress
from typing import Any

from cruxmap.claims.models import Suggestion
from cruxmap.claims.suggestions.drafting import essay, findings, speakers, statements
from cruxmap.claims.suggestions.drafting.statements import Cited
from cruxmap.claims.suggestions.offering import offer_claim, offer_link
from cruxmap.corpus import documents
from cruxmap.corpus.models import Document
from cruxmap.errors import Invalid
from cruxmap.history.log import writing
from cruxmap.jobs.models import Job
from cruxmap.jobs.queue import enqueue
from cruxmap.papers.models import Paper

_ESSAY, _FINDINGS = "essay rules", "finding rules"


def request(paper: Paper) -> None:
    if paper.withdrawn_at:
        raise Invalid(f"{paper.short_name} is withdrawn. Restore it first.")
    if not paper.has_full_text and not paper.abstract:
        raise Invalid(f"{paper.short_name} has no text or abstract to draft from. Add its file.")
    enqueue("draft", paper.pk, f"Drafting the claims of {paper.short_name}")


def on_text_stored(document: Document, **_: Any) -> None:
    paper = document.paper
    if paper.kind == Paper.Kind.ESSAY and document.text and not paper.withdrawn_at:
        request(paper)


@writing()
def on_citations_changed(citing: Paper, **_: Any) -> None:
    """The drafts that still wait cite whatever their sentences cite now."""
    waiting = citing.suggestions.filter(
        method=_ESSAY, kind=Suggestion.CLAIM, state=Suggestion.State.WAITING
    )
    if not waiting.exists() or not (document := documents.current(citing)):
        return
    prose = statements.of(document.reading(), _cited(document))
    voices, starts = speakers.of(prose), [statement.start for statement in prose]
    for draft in waiting.filter(document=document):
        place = bisect_left(starts, draft.end)
        work = voices[place - 1].work if place else None
        if work != draft.cites_id:
            waiting.filter(pk=draft.pk).update(cites=work)


def run(job: Job) -> None:
    paper = Paper.objects.active().filter(pk=job.key).first()
    if not paper:
        return
    document = documents.current(paper)
    if paper.kind == Paper.Kind.ESSAY and document and document.text:
        _offer_essay(paper, document)
        return
    for quote, finding in findings.draft(paper.abstract, document.reading() if document else None):
        _offer(_FINDINGS, paper, quote, finding, None)


def _cited(document: Document) -> list[Cited]:
    rows = document.citations.shown().values_list("start", "end", "paper", "listed")
    works = Paper.objects.active().filter(pk__in=rows.values("paper")).exclude(pk=document.paper_id)
    standing = set(works.values_list("pk", flat=True))
    return [
        Cited(start, end, pk if pk in standing else None, listed) for start, end, pk, listed in rows
    ]


def _offer_essay(paper: Paper, document: Document) -> None:
    cited = _cited(document)
    works = Paper.objects.in_bulk({c.work for c in cited if c.work})
    draft = essay.draft(document.reading(), cited)
    quotes = {claim.start: document.text[claim.start : claim.end] for claim in draft.claims}
    offered = {
        c.start: _offer(_ESSAY, paper, quotes[c.start], c, works.get(c.voice.work))
        for c in draft.claims
    }
    for link in draft.links:
        source, target = offered[link.source], offered[link.target]
        if source and target and source != target:
            offer_link(
                _ESSAY,
                source,
                link.kind,
                target,
                paper=paper,
                quote=quotes[link.source],
                near=link.source,
                score=link.score,
                reason=link.reason,
            )
    # Some were offered before, and a person may have settled a citation meanwhile.
    on_citations_changed(paper)


def _offer(
    method: str, paper: Paper, quote: str, claim: essay.Proposal, cites: Paper | None
) -> Suggestion | None:
    # A sentence too long to be a claim, or to be quoted, must not cost the others.
    with suppress(Invalid):
        return offer_claim(
            method,
            paper,
            claim.text,
            quote,
            near=claim.start,
            speaker=claim.voice.speaker,
            concedes=claim.voice.concedes,
            cites=cites,
            score=claim.score,
            reason=claim.reason,
        )
    return None
