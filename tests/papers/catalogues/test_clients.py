import json

import pytest

from cruxcore.errors import Unavailable
from papers.catalogues import markup
from papers.record import ARXIV, DOI, WorkId
from tests.support.catalogue import Answer

OWLS = WorkId(ARXIV, "2101.00001")


def test_arxiv_and_datacite_describe_a_preprint_alike(fake, arxiv, datacite):
    authors = ["Owl Team", ":", "Anna van Berg"]
    fake.add_preprint(OWLS.value, "Owls\n <3", authors, abstract=" A\n5\\% ", doi="10.5555/OWL.1")
    for record in (arxiv.fetch([OWLS.value])[OWLS.value], datacite.fetch(OWLS)):
        assert record.identifiers == (OWLS, WorkId(DOI, "10.5555/owl.1"))
        assert {name: value for name, value in record.csl.items() if name != "custom"} == {
            "type": "article",
            "publisher": "arXiv",
            "title": "Owls <3",
            "author": [
                {"literal": "Owl Team"},
                {"given": "Anna", "non-dropping-particle": "van", "family": "Berg"},
            ],
            "issued": {"date-parts": [[2021, 1, 15]]},
            "abstract": "A 5%",
            "DOI": "10.5555/owl.1",
            "URL": "https://arxiv.org/abs/2101.00001",
        }


def test_ids_go_in_batches_and_malformed_ones_stay_behind(fake, arxiv):
    ids = [f"2101.{number:05}" for number in range(1, 151)]
    for arxiv_id in [*ids, "math/0211001"]:
        fake.add_preprint(arxiv_id, f"Paper {arxiv_id}", ["Ken Ito"])
    found = arxiv.fetch([*ids, "abc", "2101.99999", "math.DG/0211001v2", ids[0]])
    assert list(found) == [*ids, "math.DG/0211001v2"]
    assert all(found[arxiv_id].title == f"Paper {arxiv_id}" for arxiv_id in ids)
    assert [len(request.params["id_list"].split(",")) for request in fake.requests] == [100, 52]


def test_an_id_that_arxiv_calls_malformed_does_not_hold_up_the_others(fake, arxiv, gate):
    fake.add_preprint(OWLS.value, "Owls", ["Ken Ito"])
    error = b"<id>https://arxiv.org/api/errors#incorrect_id_format_for_math/0211001</id>"
    fake.fail("arxiv", Answer(error, 400))
    assert list(arxiv.fetch(["math/0211001", OWLS.value])) == [OWLS.value]
    assert (fake.requests[1].params["id_list"], gate.failures) == (OWLS.value, [])


def test_dois_that_a_list_cannot_hold_are_asked_for_alone(fake, crossref):
    dois = ["10.5555/a,1", "10.5555/b1"]
    for doi in dois:
        fake.add_article(doi, "Owls", [], 2020, retracted=True)
    fake.fail("crossref", 400)
    assert list(crossref.retractions([*dois, "10.5555/unknown.1"])) == dois
    assert fake.requests[0].params["filter"] == "doi:10.5555/b1,doi:10.5555/unknown.1"


def test_nothing_to_ask_costs_no_request(fake, arxiv, crossref):
    assert arxiv.fetch(["abc"]) == {}
    assert arxiv.search(" ", 5) == crossref.search("", 5) == []
    assert arxiv.pdf("abc") is crossref.fetch("abc") is None
    assert fake.requests == []


def test_a_search_is_one_request(fake, arxiv):
    for number in range(1, 8):
        fake.add_preprint(f"2101.0000{number}", "Quiet Owls", ["Ken Ito" if number > 2 else "Roy"])
    assert len(arxiv.search('ti:"quiet owls"', 3)) == 3
    assert len(arxiv.search("ti:(bats OR owls) AND au:roy", 5)) == 2
    assert arxiv.search("all:bats", 5) == []
    assert len(fake.requests) == 3


@pytest.mark.parametrize(
    "spoil",
    [
        lambda feed: feed.replace(b"published>", b"other>", 2),
        lambda feed: feed[: feed.index(b"<entry>")] + b"</feed>",
        lambda feed: feed[: feed.rindex(b"<entry>")] + b"</feed>",
    ],
)
def test_a_short_page_does_not_make_ids_unknown(fake, arxiv, spoil):
    ids = ["2101.00001", "2101.00002"]
    for arxiv_id in ids:
        fake.add_preprint(arxiv_id, "Owls", ["Ken Ito"])
    fake.fail("arxiv", Answer(spoil(fake.answer("/arxiv/api/query", {}).body)))
    fake.requests.clear()
    with pytest.raises(Unavailable, match="incomplete"):
        arxiv.fetch(ids)
    assert len(fake.requests) == 1


def test_unknown_works_are_no_failure(arxiv, crossref, datacite, gate):
    assert arxiv.pdf(OWLS.value) is crossref.fetch("10.5555/x1") is datacite.fetch(OWLS) is None
    assert (len(gate.turns), gate.failures) == (3, [])


def test_crossref_fetch_and_search(fake, crossref):
    doi = "10.5555/1(2001)2<3:a>2.0.co;2-#"
    fake.add_article(doi, "Owls & bats", ["Ken Ito"], 2001, "Wings", "Both fly.", retracted=True)
    fake.add_article("10.5555/b1", "Bats", ["Mia Roy"], 2002)
    record = crossref.fetch(doi.upper())
    assert record.identifiers == (WorkId(DOI, doi),)
    assert (record.title, record.year, record.retracted) == ("Owls & bats", 2001, True)
    assert (record.csl["container-title"], record.csl["abstract"]) == ("Wings", "Both fly.")
    assert [hit.title for hit in crossref.search("Roy. Bats.", 2)] == ["Bats", "Owls & bats"]
    assert {request.params["mailto"] for request in fake.requests} == {"mia@example.org"}


def test_crossref_oddities(fake, crossref):
    item = {
        "DOI": "10.5555/kept.1",
        "type": "book-chapter",
        "title": ["Life of\n <italic>Homo</italic>\x00"],
        "subtitle": ["A sketch"],
        "container-title": ["A Series", "A Book"],
        "author": [{"name": "Owl Watchers"}, {"given": "Tom", "family": "Hale Jr."}, {}],
        "issued": {"date-parts": [[None]]},
        "relation": {"has-preprint": [{"id": "10.48550/arXiv.2101.00001"}]},
    }
    fake.fail("crossref", Answer(json.dumps({"message": item}).encode()))
    record = crossref.fetch("10.5555/alias.1")
    assert [work.value for work in record.identifiers] == ["10.5555/kept.1", "10.5555/alias.1"]
    assert record.title == "Life of <i>Homo</i>: A sketch"
    assert (record.year, record.versions, record.csl["container-title"]) == (
        None,
        (OWLS,),
        "A Book",
    )
    assert record.csl["author"] == [
        {"literal": "Owl Watchers"},
        {"given": "Tom", "family": "Hale", "suffix": "Jr."},
    ]


def test_datacite_data_set(fake, datacite):
    item = {
        "doi": "10.5555/data.1",
        "titles": [{"title": "Counts", "titleType": "Subtitle"}, {"title": "Owls"}],
        "creators": [{"name": "Night Watch", "nameType": "Organizational"}],
        "types": {"resourceTypeGeneral": "Dataset"},
        "publisher": {"name": "An Archive"},
        "publicationYear": "2019",
    }
    fake.fail("datacite", Answer(json.dumps({"data": {"attributes": item}}).encode()))
    record = datacite.fetch(WorkId(DOI, "10.5555/data.1"))
    assert (record.title, record.year, record.csl["type"]) == ("Owls: Counts", 2019, "dataset")
    assert record.csl["author"] == [{"literal": "Night Watch"}]
    assert record.csl["publisher"] == "An Archive"


@pytest.mark.parametrize(
    ("clean", "text", "expected"),
    [
        (markup.inline, "H<sub>2</sub>O in <scp>DNA</scp>", "H<sub>2</sub>O in DNA"),
        (markup.inline, "&lt;i&gt;A&lt;/i&gt; R&amp;amp;D&para", "<i>A</i> R&D&para"),
        (markup.inline, "if a<b and c>d", "if a<b and c>d"),
        (markup.unescaped, r"\$5, R\&D, \{a\}, $5\%$, \\% \$6", r"$5, R&D, {a}, $5\%$, \\% $6"),
        (markup.plain, "<tex-math>$x$</tex-math><mml:math><mml:mi>x</mml:mi></mml:math>", "x"),
        (markup.abstract, "<title>Abstract</title><p>A &lt; b.</p><p>C</p>", "A < b.\n\nC"),
    ],
)
def test_markup(clean, text, expected):
    assert clean(text) == expected
