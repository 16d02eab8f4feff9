"""Which work a citation means. A wrong link is worse than none, so doubt gives candidates.

The library is searched first, then arXiv, then Crossref, and the search stops at the first place
where exactly one work fits.
"""

from cruxmap.corpus.citations.candidate import Candidate
from cruxmap.corpus.citations.judging import agreement, audit, by_description, by_title
from cruxmap.corpus.citations.judging.agreement import Likeness
from cruxmap.corpus.citations.judging.case import Case, Shelves, Verdict
from cruxmap.corpus.citations.mention import Form
from cruxmap.papers.record import WorkId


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
    if any(work and _is_credible(case, work) for work in works):
        return False
    return not any(
        c.verified and by_title.fits(case, c) for c in shelves.library_titled(case.written.title)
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
    return [c for c in found if not case.written.title or case.likeness(c) >= Likeness.NEAR]


def _is_credible(case: Case, work: Candidate) -> bool:
    """Whether the words around an identifier leave no doubt that it is the work meant."""
    written, likeness = case.written, case.likeness(work)
    if not written.title:
        return not _contradicts(case, work)
    if likeness == Likeness.RELATED:
        return agreement.first_author(written, work.record) is not False and not case.doubtful
    return likeness >= Likeness.NEAR


def _contradicts(case: Case, work: Candidate) -> bool:
    """Whether the words name some other work. Link text alone is too loose to tell."""
    written = case.written
    if case.likeness(work) >= Likeness.NEAR or agreement.any_author(written, work.record):
        return False
    other_people = agreement.first_author(written, work.record) is False
    other_title = bool(written.title) and case.likeness(work) == Likeness.OTHER
    return other_people or (other_title and case.form == Form.REFERENCE)


def _other_identifier(given: WorkId, work: Candidate) -> bool:
    return work.record.identifier(given.scheme) not in (None, given.value)


def _by_words(case: Case, shelves: Shelves) -> Verdict:
    if case.written.title:
        return by_title.judge(case, shelves)
    if case.written.authors or case.form == Form.DESCRIPTION:
        return by_description.judge(case, shelves)
    return Verdict()


def _or_else(verdict: Verdict, work: Candidate) -> Verdict:
    return verdict if verdict.work and verdict.work.verified else Verdict(work)
