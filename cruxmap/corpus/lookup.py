"""The look-up job: fetch the records that papers and citations are waiting for, in batches."""

from collections.abc import Iterable

from cruxmap.corpus import full_text
from cruxmap.corpus.citations.storing import ask_for_look_up
from cruxmap.corpus.models import Citation
from cruxmap.history.log import Actor, writing
from cruxmap.jobs.models import Job
from cruxmap.papers import editing, library
from cruxmap.papers.models import Paper
from cruxmap.papers.record import ARXIV, DOI, Record, WorkId


@writing()
def complete(papers: Iterable[Paper]) -> int:
    """Queue the fetching of whatever these papers lack. Returns how many lack something."""
    lacking = 0
    for paper in papers:
        if not paper.catalogue and _own_id(paper):
            Paper.objects.filter(pk=paper.pk).update(wants_record=True)
            ask_for_look_up()
            lacking += 1
        else:
            lacking += full_text.request(paper)
    return lacking


def run(job: Job) -> None:
    # The catalogue clients are slow to import, and the web process never needs them.
    from cruxmap.papers.enquiry import Enquiry

    actor = Actor("Cruxmap", "look-up")
    enquiry = Enquiry(job.report)
    papers = list(Paper.objects.listed().filter(wants_record=True))
    citations = list(Citation.objects.filter(state=Citation.State.PENDING))
    cited = {citation.pk: _cited_id(citation) for citation in citations}
    known = {work: library.by_identifier(work) for work in cited.values()}
    wanted = [work for paper in papers if (work := _own_id(paper))]
    wanted += [work for work, paper in known.items() if not (paper and paper.catalogue)]
    records = enquiry.records(wanted)
    for paper in papers:
        if (work := _own_id(paper)) and work in records:
            _settle_paper(actor, paper, work, records[work])
    for citation in citations:
        work = cited[citation.pk]
        _settle_citation(actor, citation, known[work], records.get(work), work in records)
    if enquiry.trouble:
        if unanswered := [p for p in known.values() if p and not p.catalogue]:
            Paper.objects.filter(pk__in=[p.pk for p in unanswered]).update(wants_record=True)
        raise enquiry.trouble


@writing()
def _settle_paper(actor: Actor, paper: Paper, work: WorkId, record: Record | None) -> None:
    Paper.objects.filter(pk=paper.pk).update(wants_record=False)
    if record:
        library.improve(actor, paper, record)
        full_text.request(paper)
    elif paper.placeholder:
        where = "arXiv" if work.scheme == ARXIV else "Crossref or DataCite"
        reason = f"{work}: not found at {where}. Check it for a typing mistake."
        paper.sources.update(error=reason)
        editing.withdraw(actor, paper, reason)


@writing()
def _settle_citation(
    actor: Actor, citation: Citation, known: Paper | None, record: Record | None, answered: bool
) -> None:
    paper = library.admit(actor, record) if record else known
    row = Citation.objects.filter(pk=citation.pk)
    if paper and paper.verified:
        library.revive(actor, paper)
        full_text.request(paper)
        row.update(state=Citation.State.RESOLVED, paper=paper)
    elif answered:
        message = f"{_cited_id(citation)} could not be checked: no catalogue knows it."
        findings = [{"kind": "not-found", "message": message}]
        row.update(state=Citation.State.UNRESOLVED, findings=findings)


def _own_id(paper: Paper) -> WorkId | None:
    return next((work for work in paper.work_ids if work.scheme in (ARXIV, DOI)), None)


def _cited_id(citation: Citation) -> WorkId:
    return WorkId(ARXIV, citation.arxiv_id) if citation.arxiv_id else WorkId(DOI, citation.doi)
