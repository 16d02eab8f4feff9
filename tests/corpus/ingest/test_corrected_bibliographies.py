import json

import pytest

from claims.services import example
from papers.models import Paper
from papers.record import DOI, WorkId
from papers.services import editing, library
from tests.corpus.ingest.test_bibliographies import bring, entry, exported, state
from tests.support.library import OWNER, add_file, make_paper

pytestmark = pytest.mark.django_db

FIRST = {
    "title": "Stripes keep the biting flies away",
    "journal": "Hoof",
    "volume": "3",
    "pages": "1--9",
}
OTHER = entry("ito19", title="Ants", author="Ito, Ken")


def told(source):
    return " ".join(problem["message"] for problem in source.problems)


@pytest.mark.parametrize("doi", ["", "10.5555/z.1"])
@pytest.mark.parametrize(
    ("change", "name", "value"),
    [
        ({"year": "2021"}, "year", 2021),
        ({"author": "Ray, Mia"}, "byline", "Ray"),
        ({"title": "Stripes keep biting flies away"}, "title", "Stripes keep biting flies away"),
        ({"title": "Why zebras look so"}, "title", "Why zebras look so"),
        ({"volume": "4"}, "volume", "4"),
        ({"pages": "11--19"}, "pages", "11-19"),
        ({"journal": "Mane"}, "venue", "Mane"),
        ({"doi": "10.5555/z.2"}, "doi", "10.5555/z.2"),
    ],
)
def test_a_correction_is_applied_and_doubles_nothing(doi, change, name, value):
    first = entry(doi=doi, **FIRST)
    bring(first)
    source = bring(entry(**{"doi": doi} | FIRST | change))
    assert getattr(Paper.objects.get(), name) == value
    if doi or name != "doi":
        assert told(source).startswith("roy20 was corrected: ")
        before = state()
        assert "the library keeps its own" in told(bring(first))
        assert state() == before


def test_a_wrong_doi_is_given_up_and_a_taken_one_is_reported():
    make_paper("Mice", doi="10.5555/mice", author="Ken Ito", year=1990)
    bring(entry(doi="10.5555/wrong", **FIRST))
    bring(entry(doi="10.5555/right", **FIRST))
    assert library.by_identifier(WorkId(DOI, "10.5555/wrong")) is None
    source = bring(entry(doi="10.5555/mice", **FIRST))
    assert "DOI “10.5555/right”, not “10.5555/mice”" in told(source)
    assert library.by_citekey("roy20").doi == "10.5555/right"


def test_a_key_leaves_the_work_whose_doi_the_entry_gave_by_mistake():
    mice = make_paper("Mice", doi="10.5555/mice", author="Ken Ito", year=1990)
    bring(entry(doi="10.5555/mice", **FIRST))
    assert library.by_citekey("roy20") == mice
    assert "taken for ito1990mice" in told(bring(entry(doi="10.5555/right", **FIRST)))
    paper = library.by_citekey("roy20")
    assert (paper.citekey, paper.doi) == ("roy20", "10.5555/right")


def test_a_doi_that_was_corrected_in_the_library_does_not_come_back():
    bring(entry(doi="10.5555/wrong", **FIRST))
    editing.edit(OWNER, Paper.objects.get(), doi="10.5555/right")
    source = bring(entry(doi="10.5555/wrong", year="2021", **FIRST))
    assert "DOI “10.5555/right”, not “10.5555/wrong”" in told(source)
    assert library.by_identifier(WorkId(DOI, "10.5555/wrong")) is None


def ris(title, year):
    return f"TY  - JOUR\nAU  - Roy, Mia\nTI  - {title}\nPY  - {year}\nER  - \n"


def csl(title, year):
    item = {"title": title, "author": [{"family": "Roy"}], "issued": {"date-parts": [[year]]}}
    return json.dumps([item | {"id": "http://zotero.org/users/1/items/A", "type": "book"}])


@pytest.mark.parametrize(("name", "write"), [("a.ris", ris), ("a.json", csl)])
def test_an_entry_without_a_key_is_known_again(name, write):
    add_file(name, write("Stripes keep the biting flys away", 2020))
    add_file(name, write(FIRST["title"], 2020))
    source = add_file(name, write(FIRST["title"], 2021))
    assert Paper.objects.values_list("title", "year").get() == (FIRST["title"], 2021)
    assert told(source) == "roy2020stripes was corrected: date from “2020” to “2021”."


def test_a_key_that_changed_with_the_year_finds_the_same_paper():
    bring(entry("roy2020", **FIRST), OTHER)
    assert bring(entry("roy2021", year="2021", **FIRST), OTHER).new_entries == 0
    assert library.by_citekey("roy2021").year == library.by_citekey("roy2020").year == 2021


def test_another_work_under_the_same_key_overwrites_nothing_and_can_be_corrected():
    bring(entry(**FIRST))
    add_file("hers.bib", entry(title="Ants"))
    add_file("hers.bib", entry(title="Ants", year="2019"))
    assert list(Paper.objects.values_list("citekey", "title", "year")) == [
        ("roy20", FIRST["title"], 2020),
        ("roy20-2", "Ants", 2019),
    ]


def test_an_edit_in_the_library_and_a_deleted_field_are_reported():
    bring(entry(**FIRST))
    editing.edit(OWNER, Paper.objects.get(), year=1999)
    source = bring(entry(**FIRST | {"year": "2021", "volume": "", "pages": "2--9"}))
    assert told(source) == (
        "roy20 was corrected: pages from “1-9” to “2-9”. For roy20 the library keeps its own date "
        "“1999”, not “2021”. Edit the paper to change it. roy20 no longer gives its volume, which "
        "the library keeps."
    )
    assert (Paper.objects.get().year, Paper.objects.get().volume) == (1999, "3")


def test_only_what_changed_in_the_file_replaces_a_catalogues_word():
    paper = make_paper("Their title", doi="10.5555/z.1")
    Paper.objects.update(verified=True, catalogue="crossref")
    assert "title “Their title”, not “Zebras”" in told(bring(entry(doi="10.5555/z.1")))
    bring(entry(doi="10.5555/z.1", year="2021"))
    paper.refresh_from_db()
    assert (paper.title, paper.year) == ("Their title", 2021)


def test_an_edited_export_and_an_entry_from_before_digests_are_corrected():
    bring(entry(**FIRST))
    Paper.objects.update(imported=None)
    source = bring(exported().replace("2020", "2018"))
    assert told(source) == "roy20 was corrected: date from “2020” to “2018”."


def test_the_users_keys_win_over_the_examples():
    example.load(OWNER)
    same, other = Paper.objects.filter(identifiers__scheme="arxiv")[:2]
    text = entry("mine", title=same.title, eprint=same.arxiv_id) + entry(other.citekey, **FIRST)
    assert f"is now {other.citekey}-2" in told(bring(text))
    assert library.by_citekey(same.citekey).citekey == "mine"
    assert library.by_citekey(other.citekey).title == FIRST["title"]
    bring(entry("hers", title=same.title, eprint=same.arxiv_id))
    count = Paper.objects.count()
    example.load(OWNER)
    assert (library.by_citekey("hers").citekey, Paper.objects.count()) == ("mine", count)
