import pytest

from claims.queries import paper_filters
from claims.services import links, tagging
from cruxcore.errors import Invalid
from cruxmap.cli.arguments import PAPER_FILTERS
from tests.support.library import make_claim, make_debate, make_paper


@pytest.fixture
def position(actor):
    debate, position = make_debate("Do owls hunt by ear?", "They do.")
    _, rival = make_debate("In snow too?", "Not in snow.", parent=debate)
    objection, essay = make_claim("They hunt by eye."), make_paper("Essay", kind="essay", year=2024)
    heard = links.connect(actor, make_paper("Gödel’s owls", year=1999), "supports", position.claim)
    tagging.attribute(actor, heard, essay)
    tagging.tag(actor, objection, "rebuts", position.claim)
    tagging.tag(actor, make_paper("Seeing", year=2005), "supports", objection)
    tagging.tag(actor, make_paper("Blindfolds", year=2010), "rebuts", objection)
    tagging.tag(actor, make_paper("Snow", year=2015), "supports", rival.claim)
    make_paper("Unrelated")
    return position


@pytest.mark.parametrize(
    ("filters", "titles"),
    [
        ({"side": "for"}, ["Gödel’s owls"]),
        ({"side": "against"}, ["Seeing"]),
        ({"side": "defends"}, ["Blindfolds"]),
        ({"ordering": "-year"}, ["Blindfolds", "Seeing", "Gödel’s owls"]),
        ({"reader": "roy2024essay"}, ["Gödel’s owls"]),
        ({"reader": "user:owner", "year_to": "2005"}, ["Seeing"]),
        ({"q": "GODEL owl"}, ["Gödel’s owls"]),
    ],
)
def test_papers_by_position(position, filters, titles):
    assert [p.title for p in paper_filters.select({"position": position.pk, **filters})] == titles


def test_a_debates_papers_include_its_sub_questions_and_its_essays(position):
    titles = {paper.title for paper in paper_filters.select({"debate": position.debate.slug})}
    assert titles == {"Gödel’s owls", "Seeing", "Blindfolds", "Snow", "Essay"}


@pytest.mark.parametrize(
    "filters",
    [{"side": "for"}, {"position": "0"}, {"debate": "no"}, {"year": "soon"}, {"cited_by": "no"}],
)
def test_a_bad_filter_is_an_error_that_names_it(db, filters):
    with pytest.raises(Invalid, match=next(iter(filters))):
        paper_filters.select(filters)


def test_the_command_line_has_every_filter():
    assert set(PAPER_FILTERS) == set(paper_filters.PaperFilter.base_filters)


def test_a_reader_who_does_not_exist_is_an_error(position):
    with pytest.raises(Invalid, match="reader=user:nobody"):
        paper_filters.select({"position": position.pk, "reader": "user:nobody"})
