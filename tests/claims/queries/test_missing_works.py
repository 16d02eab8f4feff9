import pytest

from claims.queries import missing_works
from claims.services import tagging
from tests.support.citations import cite, make_text
from tests.support.library import OWNER, make_debate, make_paper

LONG = "How otters choose their stones"
ID = {"arxiv_id": "2101.00001"}


@pytest.fixture
def debate(db):
    return make_debate("Do otters plan?", "They plan.")[0]


def _study(debate, number):
    study = make_text(f"Study {number}", "An entry.", "research")
    tagging.tag(OWNER, study, "supports", debate.positions.get().claim)
    return study


@pytest.mark.parametrize(
    ("spellings", "counts"),
    [
        ([{"title": LONG}, {"title": LONG.upper() + "."}], [2]),
        ([{"title": LONG}, ID, {"title": LONG, **ID}], [3]),
        ([{"doi": "10.1/a"}, {"doi": "10.1/b"}, {"doi": "10.1/b"}], [2, 1]),
        ([{"title": "Otters", "author": "A. Ek"}, {"title": "Otters", "author": "Al Ek"}], [2]),
        ([{"title": "Otters", "author": "A. Ek"}, {"title": "Otters", "author": "B. Li"}], [1, 1]),
        ([{"author": "A. Ek"}], []),
        ([{"title": LONG, "dismissed": True}, {"title": LONG, "doubtful": True}], []),
    ],
)
def test_spellings_of_one_work_are_counted_together(debate, spellings, counts):
    for number, spelling in enumerate(spellings):
        cite(_study(debate, number), "An entry", **spelling)
    assert [len(gap.cited_by) for gap in missing_works.missing(debate)] == counts


def test_only_the_debates_papers_count_and_each_once(debate):
    study = _study(debate, 1)
    cite(study, "An", **ID)
    fullest = cite(study, "entry", title=LONG, **ID)
    cite(study, ".", make_paper("Held already"), title="Held already")
    cite(make_text("Outside the debate", "An entry."), "An entry", title=LONG)
    [gap] = missing_works.missing(debate)
    assert (gap.citation.pk, gap.title, [paper for paper, _ in gap.cited_by]) == (
        fullest.pk,
        LONG,
        [study],
    )


def test_the_commonest_title_names_the_work(debate):
    for number, title in enumerate(["and Li. How otters choose", LONG, LONG]):
        cite(_study(debate, number), "An entry", title=title, **ID)
    assert [gap.title for gap in missing_works.missing(debate)] == [LONG]
