import pytest

from claims.drafting import pairing, storing
from claims.drafting.outline import Outline
from claims.drafting.rules.proposals import Proposal
from claims.models import Suggestion
from claims.suggestions import methods
from corpus.citations.candidate import Candidate
from papers.record import Record
from tests.support.citations import cite, make_text
from tests.support.drafts import QUESTION
from tests.support.library import make_debate, make_paper

pytestmark = pytest.mark.django_db

CLAIM = "Nappers recall more word pairs"
REPEAT = "In a trial at a school, more pairs of words were recalled after lunch by pupils who slept"


def record(title="Word lists", family="Roy", year=2020):
    return {"title": title, "author": [{"family": family}], "issued": {"date-parts": [[year]]}}


def resolved(**values):
    paper = make_paper(record(**values)["title"])
    paper.csl |= record(**values)
    paper.save()
    return {"paper": paper}


def ambiguous(*records):
    return {"state": "ambiguous", "candidates": [Candidate(Record(r)).to_json() for r in records]}


def drafted(first, second, words=REPEAT):
    """Two essays, each with one claim that has one citation."""
    [debate] = make_debate(QUESTION)
    draft = storing.draft_of(debate)
    for thesis, claim, cited in (("Naps work", CLAIM, first), ("Rest is good", words, second)):
        essay = make_text(thesis, f"{thesis}.\n{claim} [1].")
        mark, document = cite(essay, "[1]", **cited), essay.documents.get()
        writer = storing.Writer(draft, methods.ESSAY, essay, document)
        top = writer.claim(Proposal(0, len(thesis), thesis, 0.5, ""), Suggestion.POSITION)
        reason = Proposal(len(thesis) + 2, mark.end, claim, 0.5, "", citations=(mark.start,))
        writer.tree([reason], top)
    return draft


def same(draft):
    pairs = pairing.find(Outline(draft.debate))
    return [{first.text, second.text} for first, kind, second in pairs if kind == Suggestion.SAME]


def test_two_reports_of_one_paper_are_proposed_once():
    paper = resolved()
    draft = drafted(paper, paper)
    assert same(draft) == [{CLAIM, REPEAT}]
    pairing.store(draft, pairing.find(Outline(draft.debate)))
    assert same(draft) == []


def test_a_denial_is_not_proposed_though_it_cites_the_same_paper():
    paper = resolved()
    assert same(drafted(paper, paper, "Nappers do not recall more word pairs")) == []


@pytest.mark.parametrize(
    ("candidates", "proposed"),
    [
        ([record()], True),
        ([record("Night work", "Ito"), record()], False),
        ([], False),
    ],
)
def test_an_ambiguous_citation_counts_as_its_first_candidate(candidates, proposed):
    assert bool(same(drafted(resolved(), ambiguous(*candidates)))) == proposed


@pytest.mark.parametrize(
    ("family", "year", "proposed"),
    [("Roy", 2021, True), ("Roy", 2012, False), ("Ito", 2020, False)],
)
def test_a_preprint_and_its_article_count_as_one_work(family, year, proposed):
    article = resolved(title="Sleep and recall", family=family, year=year)
    assert bool(same(drafted(resolved(), article))) == proposed
