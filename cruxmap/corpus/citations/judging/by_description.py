"""Judging a citation that gives neither identifier nor title."""

from cruxmap import folding
from cruxmap.corpus.citations.candidate import Candidate
from cruxmap.corpus.citations.judging import agreement, questions, ranking
from cruxmap.corpus.citations.judging.case import Case, Shelves, Verdict
from cruxmap.corpus.citations.mention import Form, Written


def judge(case: Case, shelves: Shelves) -> Verdict:
    """An author and year, or a study spoken of. Only the first can be linked without a person."""
    written, context = case.written, case.context
    by_name = case.form != Form.DESCRIPTION
    own = [
        c
        for c in case.cited
        if _is_credited(written, c) and agreement.all_authors(written, c.record)
    ]
    # Whoever gives an identifier is citing afresh, and may well mean a namesake.
    if by_name and len(own) == 1 and not written.identifiers:
        return Verdict(own[0])
    families = [word for name in written.authors for word in folding.words(name.get("family", ""))]
    found = [*case.cited, *shelves.library_about([*families, *context.keywords()])]
    if by_name or not case.has_references:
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
    if written.identifiers and (meant := _behind_wrong_identifier(case, found)):
        return Verdict(meant)
    return Verdict(candidates=case.ranked(found))


def _behind_wrong_identifier(case: Case, found: list[Candidate]) -> Candidate | None:
    """These authors' work whose identifier was mistyped, or else that the sentence echoes."""
    written = case.written
    credited = ranking.distinct(
        c for c in found if _is_credited(written, c) and agreement.all_authors(written, c.record)
    )
    mistyped = [
        c
        for c in credited
        if any(_is_slip(w.value, c.record.identifier(w.scheme) or "") for w in written.identifiers)
    ]
    if len(mistyped) == 1:
        return mistyped[0]
    if len(credited) == 1 and written.year and ranking.touches(case.context, credited[0]):
        return credited[0]
    return ranking.stands_out(case.context, credited)


def _is_slip(typed: str, true: str) -> bool:
    """Whether one character is wrong, or two neighbours have changed places."""
    wrong = [i for i, (a, b) in enumerate(zip(typed, true, strict=False)) if a != b]
    turned = len(wrong) == 2 and wrong[1] - wrong[0] == 1 and sorted(typed) == sorted(true)
    return len(typed) == len(true) and (len(wrong) == 1 or turned)


def _is_credited(written: Written, work: Candidate) -> bool:
    gap = written.year - work.year if written.year and work.year else 0
    near = gap == 0 or (gap == 1 and bool(work.arxiv_id))
    return near and bool(agreement.first_author(written, work.record))
