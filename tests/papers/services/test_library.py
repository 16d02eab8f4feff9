import pytest

from cruxcore.errors import Invalid
from papers.record import Record, WorkId
from papers.services import editing, library
from tests.support.library import make_paper

TITLE = "How barn owls locate prey in the dark"
PREPRINT, ARTICLE = WorkId("arxiv", "2101.00001"), WorkId("doi", "10.5555/owl.1")


def record(*ids, title=TITLE, family="Roy", **csl):
    csl |= {"title": title, "author": [{"family": family}], "issued": {"date-parts": [[2020]]}}
    return Record(csl, ids, "arxiv")


def test_a_new_paper_never_takes_an_older_ones_key(actor):
    first = make_paper("Owls at dusk")
    second = make_paper("Owls at dawn")
    third = library.create(actor, record(), "research", "ROY2020OWLS")
    assert [p.citekey for p in (first, second, third)] == [
        "roy2020owls",
        "roy2020owls-2",
        "ROY2020OWLS-3",
    ]


def test_a_placeholder_gets_its_lasting_key_and_still_answers_to_the_first(actor):
    paper = library.hold_place(actor, PREPRINT)
    first_key = paper.citekey
    library.admit(actor, record(PREPRINT))
    assert library.by_citekey(first_key).citekey == "roy2020barn"


@pytest.mark.parametrize(
    ("stored", "arriving", "same"),
    [
        ({"arxiv": PREPRINT.value}, record(PREPRINT, title="Renamed"), True),
        ({"doi": ARTICLE.value}, record(PREPRINT, ARTICLE), True),
        ({}, record(PREPRINT, title=TITLE.upper() + "!"), True),
        ({}, record(PREPRINT, family="Ito"), False),
        ({"edition": "1"}, record(ARTICLE, edition="2"), False),
        ({"doi": ARTICLE.value}, record(PREPRINT), False),
        ({"arxiv": "2101.00002", "doi": ARTICLE.value}, record(PREPRINT, ARTICLE), False),
    ],
)
def test_a_record_joins_only_the_paper_that_it_describes(actor, stored, arriving, same):
    paper = make_paper(TITLE, **stored)
    assert (library.admit(actor, arriving) == paper) == same


def test_a_doi_is_escaped_in_its_address(actor):
    paper = make_paper(TITLE, doi="10.5555/(sici)1<3>2.0.co;2-#")
    assert paper.url == "https://doi.org/10.5555/(sici)1%3C3%3E2.0.co;2-%23"


def test_a_short_title_is_not_enough(actor):
    paper = make_paper("Owls")
    assert library.admit(actor, record(PREPRINT, title="Owls")) != paper


def test_a_catalogue_replaces_a_guess_but_not_a_persons_correction(actor):
    paper = library.create(actor, Record({"title": "scan", "note": "?"}, (PREPRINT,)), "research")
    editing.edit(actor, paper, title="My title")
    paper = library.admit(actor, record(PREPRINT, abstract="They listen."))
    assert (paper.title, paper.abstract, paper.verified) == ("My title", "They listen.", True)
    assert "note" not in paper.csl
    assert paper.citekey == "scan"


def test_a_persons_subtitle_outlasts_a_catalogues_record(actor):
    paper = library.create(actor, Record({"title": "Owls"}, (PREPRINT,)), "research")
    editing.edit(actor, paper, subtitle="A life")
    assert str(library.admit(actor, record(PREPRINT))) == "Owls: A life"


def test_a_paper_that_a_person_withdrew_stays_out(actor):
    editing.withdraw(actor, make_paper(TITLE, arxiv=PREPRINT.value))
    assert library.admit(actor, record(PREPRINT)).withdrawn_at


@pytest.mark.parametrize("values", [{"title": " \0"}, {"kind": "poem"}, {"year": 20200}])
def test_a_bad_edit_names_its_field(actor, values):
    with pytest.raises(Invalid) as error:
        editing.edit(actor, make_paper(TITLE), **values)
    assert error.value.field in values
