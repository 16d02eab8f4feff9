"""Which work a citation means. A wrong link is worse than none, so doubt gives candidates.

The library is searched first, then arXiv, then Crossref, and the search stops at the first place
where exactly one work fits.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Protocol

from cruxmap import folding
from cruxmap.corpus.citations.candidate import Candidate
from cruxmap.corpus.citations.judging import agreement, audit, questions, ranking
from cruxmap.corpus.citations.judging.agreement import Likeness
from cruxmap.corpus.citations.judging.audit import Finding
from cruxmap.corpus.citations.judging.ranking import Context
from cruxmap.corpus.citations.mention import Form, Written
from cruxmap.papers.record import WorkId
from cruxmap.papers.titles import is_distinctive

# A text that gives this many references describes those, not others.
_A_READING_LIST = 5


class Shelves(Protocol):
    """Where works are looked for. A catalogue that does not answer raises `Unavailable`."""

    # If not, the catalogue methods give nothing, and that does not mean "no such work".
    asks_catalogues: bool

    def identified(self, work: WorkId) -> Candidate | None: ...
    def at_address(self, url: str) -> Candidate | None: ...
    def library_titled(self, title: str) -> list[Candidate]: ...
    def library_about(self, keywords: list[str]) -> list[Candidate]: ...
    def arxiv_titled(self, phrase: str) -> list[Candidate]: ...
    def arxiv(self, query: str) -> list[Candidate]: ...
    def crossref(self, query: str) -> list[Candidate]: ...


@dataclass(frozen=True)
class Case:
    form: Form
    written: Written
    context: Context
    doubtful: bool = False
    # The works that the same text is already known to cite.
    cited: tuple[Candidate, ...] = ()


@dataclass
class Verdict:
    work: Candidate | None = None
    candidates: list[Candidate] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    # No catalogue knows it, but the citation says enough to make a paper of.
    stub: bool = False


def judge(case: Case, shelves: Shelves) -> Verdict:
    written = case.written
    if written.identifiers:
        verdict = _by_identifier(case, shelves)
    elif written.url and (work := shelves.at_address(written.url)) and _is_credible(case, work):
        verdict = Verdict(work) if work.verified else _or_else(_by_words(case, shelves), work)
    else:
        verdict = _by_words(case, shelves)
    if verdict.work and case.form != Form.DESCRIPTION:
        verdict.findings += audit.against_record(written, verdict.work)
    return verdict


def needs_title_search(case: Case, shelves: Shelves) -> bool:
    """Whether `judge` is likely to ask arXiv for this title, so that it can be asked in a batch."""
    works = [shelves.identified(work) for work in case.written.identifiers]
    if not case.written.title or any(work and _is_credible(case, work) for work in works):
        return False
    return not any(
        c.verified and _fits(case, c) for c in shelves.library_titled(case.written.title)
    )


def _by_identifier(case: Case, shelves: Shelves) -> Verdict:
    written = case.written
    given = {work: shelves.identified(work) for work in written.identifiers}
    sound = [found for found in given.values() if found and _is_credible(case, found)]
    sound = sound or _rejoined(case, shelves)
    if sound:
        strays = [(w, found) for w, found in given.items() if found and _contradicts(case, found)]
        return Verdict(sound[0], findings=[audit.wrong_identifier(*s, sound[0]) for s in strays])
    identifier, led_to = next(iter(given.items()))
    verdict = _by_words(case, shelves)
    if not led_to:
        if not shelves.asks_catalogues:
            return verdict
        if verdict.work and verdict.work.verified and _other_identifier(identifier, verdict.work):
            verdict.findings = [audit.wrong_identifier(identifier, None, verdict.work)]
        else:
            verdict.findings = audit.not_found(written)
        return verdict
    other = verdict.work if verdict.work and verdict.work.verified else None
    if other and identifier in other.record.identifiers:
        return verdict
    # The same authors under another title: it was renamed, or the other is its journal version.
    renamed = agreement.first_author(written, led_to.record)
    if renamed and not (other and _other_identifier(identifier, other)):
        return Verdict(led_to)
    if not other and not _contradicts(case, led_to):
        return Verdict(led_to)
    verdict.findings = [audit.wrong_identifier(identifier, led_to, other)]
    if not written.title:
        verdict.candidates = [*verdict.candidates[:3], led_to]
    return verdict


def _rejoined(case: Case, shelves: Shelves) -> list[Candidate]:
    """An identifier pieced together across a line break counts only if its title bears it out."""
    found = filter(None, map(shelves.identified, case.written.alternatives))
    return [c for c in found if not case.written.title or _likeness(case, c) >= Likeness.NEAR]


def _is_credible(case: Case, work: Candidate) -> bool:
    """Whether the words around an identifier leave no doubt that it is the work meant."""
    written, likeness = case.written, _likeness(case, work)
    if not written.title:
        return not _contradicts(case, work)
    if likeness == Likeness.RELATED:
        return agreement.first_author(written, work.record) is not False and not case.doubtful
    return likeness >= Likeness.NEAR


def _contradicts(case: Case, work: Candidate) -> bool:
    """Whether the words name some other work. Link text alone is too loose to tell."""
    written = case.written
    if _likeness(case, work) >= Likeness.NEAR or agreement.any_author(written, work.record):
        return False
    other_people = agreement.first_author(written, work.record) is False
    other_title = bool(written.title) and _likeness(case, work) == Likeness.OTHER
    return other_people or (other_title and case.form == Form.REFERENCE)


def _other_identifier(given: WorkId, work: Candidate) -> bool:
    return work.record.identifier(given.scheme) not in (None, given.value)


def _by_words(case: Case, shelves: Shelves) -> Verdict:
    if case.written.title:
        return _by_title(case, shelves)
    if case.written.authors or case.form == Form.DESCRIPTION:
        return _by_description(case, shelves)
    return Verdict()


def _by_title(case: Case, shelves: Shelves) -> Verdict:
    written, seen = case.written, list[Candidate]()
    for shelf in _title_shelves(case, shelves):
        seen += shelf
        fitting = _narrowed(case, [c for c in shelf if c.verified and _fits(case, c)])
        if len(fitting) == 1:
            return Verdict(fitting[0])
        if fitting:
            return Verdict(candidates=_ranked(case, fitting))
    namesakes = ranking.distinct(c for c in seen if c.verified and _is_miscredited(case, c))
    if len(namesakes) == 1:
        return Verdict(namesakes[0])
    plausible = [c for c in seen if c.verified and _is_plausible(case, c)]
    if plausible or namesakes:
        return Verdict(candidates=_ranked(case, [*namesakes, *plausible]))
    stubs = (c for c in seen if not c.verified and _is_same_stub(case, c))
    if not shelves.asks_catalogues or case.doubtful:
        return Verdict(next(stubs, None))
    return Verdict(next(stubs, None), _ranked(case, seen)[:3], audit.not_found(written), stub=True)


def _title_shelves(case: Case, shelves: Shelves) -> Iterator[list[Candidate]]:
    written = case.written
    yield shelves.library_titled(written.title)
    yield shelves.arxiv_titled(questions.title_phrase(written.title))
    yield shelves.crossref(questions.crossref_query(written, case.context))
    # A title with a slip in it is missed by a search for the phrase, but found by its author.
    if written.authors and not written.url and written.type not in ("book", "webpage"):
        yield shelves.arxiv(questions.arxiv_query(written, case.context))


def _fits(case: Case, work: Candidate) -> bool:
    written, likeness = case.written, _likeness(case, work)
    author, year = (
        agreement.first_author(written, work.record),
        agreement.year(written, work.record),
    )
    if likeness < Likeness.NEAR or author is False or (year is False and written.type == "book"):
        return False
    telling = is_distinctive(written.title) and is_distinctive(work.title)
    if author:
        return year is not False or (telling and likeness > Likeness.NEAR)
    if _is_review_of_book(case, work):
        return False
    sure = not case.doubtful or len(folding.words(written.title)) > 5
    if telling and sure and (likeness == Likeness.SAME or (likeness == Likeness.MAIN and year)):
        return True
    # With no author to go by, the surrounding text must stand in for one.
    described = year is not False and ranking.describes(written, case.context, work)
    return described and len(folding.words(written.title)) > (1 if telling else 2)


def _is_miscredited(case: Case, work: Candidate) -> bool:
    """The same distinctive title under another name. Crossref lists many reviews and copies."""
    written = case.written
    return (
        _likeness(case, work) == Likeness.SAME
        and is_distinctive(written.title)
        and not case.doubtful
        and written.type != "book"
        and bool(work.arxiv_id or agreement.year(written, work.record) is not False)
    )


def _is_review_of_book(case: Case, work: Candidate) -> bool:
    return case.written.type == "book" and work.record.csl.get("type") == "article-journal"


def _is_plausible(case: Case, work: Candidate) -> bool:
    return (
        _likeness(case, work) >= Likeness.MAIN
        and agreement.first_author(case.written, work.record) is not False
        and case.written.type not in ("book", "webpage")
    )


def _is_same_stub(case: Case, work: Candidate) -> bool:
    written = case.written
    author, year = (
        agreement.first_author(written, work.record),
        agreement.year(written, work.record),
    )
    needed = Likeness.MAIN if author or is_distinctive(written.title) else Likeness.SAME
    return _likeness(case, work) >= needed and author is not False and year is not False


def _narrowed(case: Case, fitting: list[Candidate]) -> list[Candidate]:
    """Of several that fit, those with the closest title, and then the closest year."""

    def closeness(work: Candidate) -> tuple[int, bool]:
        return _likeness(case, work), work.year == case.written.year

    best = max(map(closeness, fitting), default=None)
    return ranking.distinct(work for work in fitting if closeness(work) == best)


def _by_description(case: Case, shelves: Shelves) -> Verdict:
    """An author and year, or a study spoken of. Only the first can be linked without a person."""
    written, context = case.written, case.context
    by_name = case.form != Form.DESCRIPTION
    own = [
        c
        for c in case.cited
        if _is_credited(written, c) and agreement.all_authors(written, c.record)
    ]
    if by_name and len(own) == 1:
        return Verdict(own[0])
    families = [word for name in written.authors for word in folding.words(name.get("family", ""))]
    found = [*case.cited, *shelves.library_about([*families, *context.keywords()])]
    if by_name or len(case.cited) < _A_READING_LIST:
        found += shelves.arxiv(questions.arxiv_query(written, context))
        found += shelves.crossref(questions.crossref_query(written, context))
    # One surname and a year fit too many works that no search has shown.
    if by_name and len(written.authors) > 1 and written.year and not written.more_authors:
        exact = ranking.distinct(
            c
            for c in found
            if _is_credited(written, c) and agreement.all_authors(written, c.record)
        )
        if len(exact) == 1 and ranking.touches(context, exact[0]):
            return Verdict(exact[0])
    return Verdict(candidates=_ranked(case, found))


def _is_credited(written: Written, work: Candidate) -> bool:
    gap = written.year - work.year if written.year and work.year else 0
    near = gap == 0 or (gap == 1 and bool(work.arxiv_id))
    return near and bool(agreement.first_author(written, work.record))


def _or_else(verdict: Verdict, work: Candidate) -> Verdict:
    return verdict if verdict.work and verdict.work.verified else Verdict(work)


def _ranked(case: Case, found: Iterable[Candidate]) -> list[Candidate]:
    return ranking.rank(case.written, case.context, found, {c.citekey for c in case.cited})


def _likeness(case: Case, work: Candidate) -> Likeness:
    return agreement.title(case.written.title, work.record.title)
