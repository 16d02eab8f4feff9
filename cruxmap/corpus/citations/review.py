"""A person's say on a citation. It is logged on the citing paper, and no later run undoes it."""

from collections.abc import Iterable
from typing import Any

from cruxmap.corpus import full_text, lookup
from cruxmap.corpus.citations import discussion, linking
from cruxmap.corpus.citations.candidate import Candidate
from cruxmap.corpus.citations.judging import audit, questions, ranking, vocabulary
from cruxmap.corpus.citations.judging.ranking import Context
from cruxmap.corpus.citations.mention import Form, Written
from cruxmap.corpus.citations.shelves import LibraryShelves, as_candidate
from cruxmap.corpus.citations.storing import ask_for_look_up
from cruxmap.corpus.models import Citation, CitationQuerySet
from cruxmap.corpus.signals import citations_changed
from cruxmap.errors import Invalid
from cruxmap.history import log
from cruxmap.history.log import Actor, writing
from cruxmap.papers import identifiers, library
from cruxmap.papers.models import Paper
from cruxmap.papers.record import Record

_NEED_NOBODY = (Citation.State.RESOLVED, Citation.State.PENDING)
_MOST_RESULTS = 9


def unsettled(citing: Paper | None = None) -> CitationQuerySet:
    """The citations in essays that want a person. A plain web link does not."""
    essays = Paper.objects.active().filter(kind=Paper.Kind.ESSAY)
    rows = Citation.objects.shown().filter(
        citing__in=essays.filter(pk=citing.pk) if citing else essays
    )
    # Negated, so that SQLite starts from the few essays and not from an index that most rows match.
    rows = rows.exclude(entry__isnull=False).exclude(state__in=_NEED_NOBODY).filter(settled_by="")
    return rows.exclude(document=None).exclude(form=Form.ADDRESS, title_key="")


@writing()
def confirm(actor: Actor, citation: Citation) -> None:
    citation.refresh_from_db()
    if not citation.paper:
        raise Invalid("This citation has no paper to confirm. Choose one, or dismiss it.")
    _settle(actor, citation, f"confirmed as {citation.paper.citekey}", dismissed=False)


@writing()
def choose(actor: Actor, citation: Citation, choice: Paper | Record) -> None:
    citation.refresh_from_db()
    paper = choice if isinstance(choice, Paper) else library.admit(actor, choice)
    if paper == citation.citing:
        raise Invalid("A paper cannot cite itself.", "paper")
    written, work = citation.as_written, as_candidate(paper)
    findings = [] if citation.form == Form.DESCRIPTION else audit.against_record(written, work)
    kept = [f for f in citation.findings if f["kind"] == "wrong-identifier"]
    _settle(
        actor,
        citation,
        f"linked to {paper.citekey}",
        paper=paper,
        state=linking.state_with(paper, None),
        dismissed=False,
        findings=[
            *([] if set(written.identifiers) & set(paper.work_ids) else kept),
            *(finding._asdict() for finding in findings),
        ],
    )
    if not isinstance(choice, Paper):
        lookup.complete([paper])


@writing()
def dismiss(actor: Actor, citation: Citation) -> None:
    _settle(actor, citation, "dismissed", dismissed=True)


@writing()
def reopen(actor: Actor, citation: Citation) -> None:
    """Take back a decision: the citation is as it was before anybody settled it."""
    citation.refresh_from_db()
    decisions = log.events_of(citation.citing).filter(
        action="citation", before__citation=citation.pk
    )
    first = decisions.filter(before__settled_by="").last()
    was = first.before if first else {"paper": None, "findings": []}
    paper = Paper.objects.filter(pk=was["paper"]).first()
    paper = library.by_citekey(paper.citekey) if paper else None
    state = linking.state_with(paper, citation.candidates)
    values = {"paper": paper, "state": state, "findings": was["findings"], "dismissed": False}
    _settle(actor, citation, "reopened", **values, settled_by="")
    if not first or first.before["state"] == Citation.State.PENDING:
        _queue(Citation.objects.filter(pk=citation.pk))


def search(citation: Citation, query: str, catalogues: bool) -> list[Candidate]:
    """Works for a person to choose from, which, if any, become the citation's candidates."""
    from cruxmap.papers.enquiry import Enquiry

    shelves = LibraryShelves(citation.citing, Enquiry() if catalogues else None)
    if work := identifiers.parse(query):
        found = list(filter(None, [shelves.identified(work)]))
    else:
        words, context = Written(), Context(query, before=citation.sentence)
        pool = [*shelves.library_titled(query), *shelves.library_about(vocabulary.keywords(query))]
        pool += shelves.arxiv(questions.arxiv_query(words, Context(query)))
        pool += shelves.crossref(query)
        found = ranking.by_query(query, context, pool)[:_MOST_RESULTS]
    if found:
        row = Citation.objects.filter(pk=citation.pk)
        row.update(candidates=[candidate.to_json() for candidate in found])
        row.filter(state=Citation.State.UNRESOLVED).update(state=Citation.State.AMBIGUOUS)
        citation.refresh_from_db()
    return found


@writing()
def look_up(actor: Actor, citations: Iterable[Citation]) -> None:
    """Ask the catalogues for these, and add what they find. A bare web address is fetched."""
    ids = [citation.entry_id or citation.pk for citation in citations]
    rows = Citation.objects.filter(pk__in=ids, settled_by="").exclude(state=Citation.State.RESOLVED)
    for citation in rows.filter(form=Form.ADDRESS, title_key="", paper=None):
        choose(actor, citation, paper := linking.stub_for(actor, citation.as_written))
        full_text.request(paper, from_web=True)
    rows.update(requested=True)
    _queue(rows)


@writing()
def set_library_only(actor: Actor, paper: Paper, value: bool) -> None:
    library.change(actor, paper, {"library_only": value})
    if not value:
        _queue(paper.citations.exclude(state=Citation.State.RESOLVED))


def _queue(citations: CitationQuerySet) -> None:
    """Only full citations are looked up, so a short mention waits only when its entry does."""
    rows = citations.full().filter(settled_by="").exclude(document=None)
    Citation.objects.filter(entry__in=rows, settled_by="").update(state=Citation.State.PENDING)
    if rows.update(state=Citation.State.PENDING):
        ask_for_look_up()


def _settle(actor: Actor, citation: Citation, outcome: str, **values: Any) -> None:
    citation.refresh_from_db()
    before = {
        name: citation.serializable_value(name)
        for name in ("paper", "state", "findings", "settled_by")
    }
    Citation.objects.filter(pk=citation.pk).update(**{"settled_by": actor.name, **values})
    citation.refresh_from_db()
    linking.follow(citation.entry or citation)
    discussion.check(citation.citing)
    citations_changed.send(Citation, citing=citation.citing)
    reason = f"“{citation.text[:200]}” {outcome}"
    before["citation"] = citation.pk
    log.event(actor, "citation", citation.citing, before=before, reason=reason).save()
    # The check may have changed its findings.
    citation.refresh_from_db()
