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
    if by_name and len(own) == 1:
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
    return Verdict(candidates=case.ranked(found))


def _is_credited(written: Written, work: Candidate) -> bool:
    gap = written.year - work.year if written.year and work.year else 0
    near = gap == 0 or (gap == 1 and bool(work.arxiv_id))
    return near and bool(agreement.first_author(written, work.record))
