"""A manuscript that cites the user's own keys builds with what is exported."""

import pytest

from papers.services import editing, library
from tests.claims.formats.test_bibliographies import text
from tests.corpus.ingest.test_bibliographies import bring, entry, state
from tests.papers.bibliography.test_other_programs import run
from tests.support.library import OWNER, make_paper

KEYS = ("roy2020zebras", "Mine:1", "thesis_roy")


@pytest.fixture(autouse=True)
def paper(db):
    paper = make_paper("Zebras", doi="10.5555/z.1")
    bring(*(entry(key, doi="10.5555/z.1") for key in KEYS[1:]))
    return paper


@pytest.mark.parametrize(
    ("format", "written"),
    [
        ("bibtex", "{Mine:1,\n"),
        ("biblatex", "{Mine:1,\n"),
        ("ris", "ID  - Mine:1\n"),
        ("csl-json", '"id": "Mine:1"'),
        ("csv", "\nMine:1,"),
    ],
)
def test_a_paper_goes_under_the_key_that_asked_for_it(format, written):
    exported = text(format, citekeys="Mine:1")
    assert (written in exported, exported.count("Zebras")) == (True, 1)
    every = text(format, keys="all")
    assert (written in every, every.count("Zebras")) == (True, 3)


def test_a_list_for_people_has_the_work_once():
    assert text("apa", keys="all") == text("apa", citekeys=",".join(KEYS)) == text("apa")


def test_the_main_key_can_go_back_and_forth(paper):
    for key in ("Mine:1", KEYS[0], "thesis_roy"):
        editing.edit(OWNER, paper, citekey=key)
    assert {library.by_citekey(key) for key in KEYS} == {paper}
    assert "{thesis_roy,\n" in text("bibtex")
    assert text("bibtex", keys="all").count("@") == 3


def test_the_page_and_the_api_cover_every_key_and_it_reads_back(web, api):
    every = text("bibtex", keys="all")
    assert "format=bibtex&amp;keys=all" in web.get("/papers/").text
    assert web.get("/papers/export/?keys=all").getvalue().decode() == every
    assert api.get("/api/v1/bibliography/?keys=all").getvalue().decode() == every
    assert web.get("/papers/export/?keys=some").status_code == 400
    before = state()
    assert bring(every).new_entries == 0
    assert state() == before


@pytest.mark.parametrize(("format", "name"), [("bibtex", "r.bib"), ("csl-json", "r.json")])
def test_pandoc_finds_every_key(tmp_path, format, name):
    (tmp_path / name).write_text(text(format, keys="all"))
    flags = ["--citeproc", f"--bibliography={name}", "--fail-if-warnings", "-tplain"]
    source = " ".join(f"[@{key}]" for key in KEYS).encode()
    assert run("pandoc", *flags, input=source, cwd=tmp_path).count("(Roy 2020") == 3


BIBLATEX = r"\usepackage{biblatex}\addbibresource{r.bib}"


@pytest.mark.parametrize(
    ("format", "keys", "program", "preamble", "ending"),
    [
        ("bibtex", "all", "bibtex", "", r"\bibliographystyle{plain}\bibliography{r}"),
        ("biblatex", "all", "biber", BIBLATEX, r"\printbibliography"),
        ("biblatex", "main", "biber", BIBLATEX, r"\printbibliography"),
    ],
)
def test_latex_finds_every_key(tmp_path, format, keys, program, preamble, ending):
    (tmp_path / "r.bib").write_text(text(format, keys=keys))
    cites = " ".join(rf"\cite{{{key}}}" for key in KEYS)
    (tmp_path / "d.tex").write_text(
        rf"\documentclass{{article}}{preamble}\begin{{document}}{cites}{ending}\end{{document}}"
    )
    latex = ("pdflatex", "-halt-on-error", "-draftmode", "d")
    run(*latex, cwd=tmp_path)
    assert "WARN" not in run(program, "d", cwd=tmp_path).upper()
    run(*latex, cwd=tmp_path)
    assert "undefined" not in run(*latex, cwd=tmp_path)
