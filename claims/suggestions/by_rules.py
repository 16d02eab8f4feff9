"""The job that drafts one paper for no debate, into the library's queue. See drafting/rules/."""

from contextlib import suppress

from claims.drafting import cited_papers
from claims.drafting.citations import Citations, Place
from claims.drafting.rules import essay, findings
from claims.drafting.rules.proposals import Proposal
from claims.models import Suggestion
from claims.suggestions import methods
from claims.suggestions.offering import offer_claim, offer_link
from corpus.models import Document
from corpus.services import documents
from cruxcore.errors import Invalid
from cruxcore.jobs.models import Job
from cruxcore.jobs.queue import enqueue
from papers.models import Paper


def check(paper: Paper) -> None:
    if paper.withdrawn_at:
        raise Invalid(f"{paper.short_name} is withdrawn. Restore it first.")
    if not paper.has_full_text and not paper.abstract:
        raise Invalid(f"{paper.short_name} has no text or abstract to draft from. Add its file.")


def request(paper: Paper) -> None:
    check(paper)
    enqueue("draft", paper.pk, f"Drafting the claims of {paper.short_name}")


def run(job: Job) -> None:
    paper = Paper.objects.active().filter(pk=job.key).first()
    if not paper:
        return
    document = documents.current(paper)
    if paper.kind == Paper.Kind.ESSAY and document and document.text:
        _offer_essay(paper, document)
        return
    reading = document.reading() if document else None
    for quote, finding in findings.findings(paper.abstract, reading, ""):
        _offer(methods.FINDINGS, paper, quote, finding, [])


def _offer_essay(paper: Paper, document: Document) -> None:
    citations = Citations([document.pk])
    outline = essay.outline(document.reading(), citations.for_rules(document.pk), "")
    if not outline.thesis:
        return

    def offer(claim: Proposal) -> Suggestion | None:
        places = citations.places(document.pk, claim.citations)
        return _offer(methods.ESSAY, paper, document.text[claim.start : claim.end], claim, places)

    thesis, offered = offer(outline.thesis), list(map(offer, outline.claims))
    for claim, source in zip(outline.claims, offered, strict=True):
        target = thesis if claim.parent is None else offered[claim.parent]
        if source and target and source != target:
            where = "Its place in the essay suggests" if claim.guessed else "The essay's words show"
            offer_link(
                methods.ESSAY,
                source,
                claim.kind,
                target,
                paper=paper,
                quote=source.quote,
                near=claim.start,
                score=claim.score,
                reason=f"{where} this side.",
            )
    cited_papers.on_citations_changed(paper)


def _offer(
    method: str, paper: Paper, quote: str, claim: Proposal, citations: list[Place]
) -> Suggestion | None:
    # A sentence too long to be a claim, or to be quoted, must not cost the others.
    with suppress(Invalid):
        return offer_claim(
            method,
            paper,
            claim.text,
            quote,
            near=claim.start,
            speaker=claim.speaker,
            concedes=claim.concedes,
            citations=citations,
            score=claim.score,
            reason=claim.reason,
        )
    return None
