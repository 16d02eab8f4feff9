import pytest

from cruxcore.errors import Conflict, Invalid
from papers import name_editing
from papers.record import DOI, Record, WorkId
from papers.services import editing, library
from tests.support.library import OWNER, make_paper

NAMES = {
    "García Márquez, Gabriel": {"family": "García Márquez", "given": "Gabriel"},
    "{Pew Forum}": {"literal": "Pew Forum"},
    "{Food, Drug and Cosmetic Office}": {"literal": "Food, Drug and Cosmetic Office"},
    "van den Berg, Anna": {"family": "Berg", "given": "Anna", "non-dropping-particle": "van den"},
    "Goethe, Johann von": {"family": "Goethe", "given": "Johann", "dropping-particle": "von"},
    "{van Gogh}, {Vincent}": {"family": "van Gogh", "given": "Vincent"},
    "d' {Alembert}, {Jean}": {"family": "Alembert", "given": "Jean", "non-dropping-particle": "d'"},
    "Hale, Jr., Tom R.": {"family": "Hale", "given": "Tom R.", "suffix": "Jr."},
    "Ito, MD, Ken": {"family": "Ito", "given": "Ken", "suffix": "MD"},
    "Bureau, Anne": {"family": "Bureau", "given": "Anne"},
    "Plato": {"family": "Plato"},
    "Sor Juana,": {"family": "Sor Juana"},
    ", Cher": {"given": "Cher"},
    "陈, 静": {"family": "陈", "given": "静"},
}


@pytest.fixture
def paper(db):
    csl = {"title": "Owls", "author": list(NAMES.values()), "URL": "https://doi.org/10.5555/a"}
    return library.create(OWNER, Record(csl, (WorkId(DOI, "10.5555/a"),)), "research", "owls")


@pytest.mark.parametrize(("line", "name"), NAMES.items())
def test_a_name_reads_back_as_itself(line, name):
    assert (name_editing.written(name), name_editing.read(line)) == (line, name)


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("Gabriel García Marquez", {"family": "García Marquez", "given": "Gabriel"}),
        ("Gabriel J. García Márquez", {"family": "García Márquez", "given": "Gabriel J."}),
        ("Pew Forums", {"literal": "Pew Forums"}),
        ("Mia Roy", {"family": "Roy", "given": "Mia"}),
    ],
)
def test_a_respelt_name_keeps_its_shape(line, name):
    assert name_editing.revised(list(NAMES.values()), [line]) == [name]


def test_the_page_changes_one_author_and_the_details(paper, web):
    form = web.get("/paper/edit/owls/").context["form"]
    typed = {field.name: field.value() or "" for field in form}
    typed["author_lines"] = typed["author_lines"].replace("Plato", "Roy, Mia")
    typed |= {"doi": "https://doi.org/10.5555/B", "volume": "7", "pages": "3--9", "citekey": "mine"}
    assert web.post("/paper/edit/owls/", typed).url == "/papers/mine/"
    paper.refresh_from_db()
    roy = {"family": "Roy", "given": "Mia"}
    assert paper.csl == {
        "title": "Owls",
        "author": [roy if line == "Plato" else name for line, name in NAMES.items()],
        "DOI": "10.5555/b",
        "volume": "7",
        "page": "3-9",
    }
    assert library.by_identifier(WorkId(DOI, "10.5555/a")) is None
    assert library.by_identifier(WorkId(DOI, "10.5555/b")) == library.by_citekey("owls") == paper


def test_saving_the_page_untouched_changes_nothing(paper, web):
    form = web.get("/paper/edit/owls/").context["form"]
    assert web.post("/paper/edit/owls/", {f.name: f.value() or "" for f in form}).status_code == 302
    assert library.by_citekey("owls").version == paper.version


def test_the_api_takes_back_what_it_gave(paper, api):
    shown = api.get("/api/v1/papers/owls/").json()
    change = {"authors": [*shown["authors"], "{Owl Trust}"], "citekey": "mine", "doi": None}
    api.patch("/api/v1/papers/owls/", change | {"pages": "5", "volume": "2"}, format="json")
    shown = api.get("/api/v1/papers/owls/").json()
    assert shown["csl"]["author"] == [*NAMES.values(), {"literal": "Owl Trust"}]
    fields = [shown[name] for name in ("citekey", "further_keys", "doi", "volume", "pages")]
    assert fields == ["mine", ["owls"], None, "2", "5"]


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"doi": "soon"}, "is not a DOI"),
        ({"doi": "10.5555/taken"}, "roy2020mice has that DOI"),
        ({"citekey": "Roy2020Mice"}, "key of another paper"),
        ({"citekey": "two words"}, "cannot be a key"),
        ({"citekey": "export"}, "cannot be a key"),
    ],
)
def test_a_refused_edit_changes_nothing(paper, values, cause):
    make_paper("Mice", doi="10.5555/taken")
    with pytest.raises(Invalid, match=cause):
        editing.edit(OWNER, paper, title="Changed", **values)
    assert library.by_citekey("owls").title == "Owls"


def test_a_key_from_an_older_copy_is_refused(paper):
    editing.edit(OWNER, paper, citekey="first")
    with pytest.raises(Conflict):
        editing.edit(OWNER, paper, citekey="second", version=1)
