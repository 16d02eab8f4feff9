"""Awkward records, handed to the programs that people will hand them to."""

import json
import subprocess

import pytest

from papers.bibliography import bib_fields, biblatex, bibtex, csl_json, ris
from papers.bibliography.entry import Entry
from papers.names import family_name, split_name
from papers.record import ARXIV, Record, WorkId
from tests.support import skips

WORKS = [
    ("berg2021", "article", "GPT and the Owls of Łódź", "Anna van den Berg"),
    ("DBLP:c/x_1", "paper-conference", "R&D at 50% of #1 in a_b", "Eva Müller"),
    ("a b,{c}", "report", "Costs of $5 ~ more", "Office for Science and Trade"),
    ("o'hale", "webpage", "Straße, naïve", "Tom R. Hale Jr."),
    ("müller&co+1", "thesis", "DNA in snow", "Ken Ito"),
]
ENTRIES = [
    Entry(
        key,
        Record(
            {"type": kind, "title": title, "author": [split_name(name)], "abstract": "9% & more"}
            | {"issued": {"date-parts": [[2021, 3]]}, "URL": "https://example.org/a_b%20c"},
            (WorkId(ARXIV, "2101.00001"),) if kind == "article" else (),
        ),
        ("R&D",),
    )
    for key, kind, title, name in WORKS
]


def run(name, *arguments, **options):
    done = subprocess.run([skips.program(name), *arguments], capture_output=True, **options)
    assert done.returncode == 0, done.stdout.decode(errors="replace")[-2000:]
    return done.stdout.decode(errors="replace")


@pytest.mark.parametrize(
    ("writer", "program", "preamble", "ending"),
    [
        (bibtex, "bibtex", "", r"\bibliographystyle{plain}\bibliography{r}"),
        (biblatex, "biber", r"\usepackage{biblatex}\addbibresource{r.bib}", r"\printbibliography"),
    ],
)
def test_it_compiles(tmp_path, writer, program, preamble, ending):
    (tmp_path / "r.bib").write_text("".join(writer.write(ENTRIES)))
    cites = " ".join(rf"\cite{{{bib_fields.key(entry.key)}}}" for entry in ENTRIES)
    (tmp_path / "d.tex").write_text(
        rf"\documentclass{{article}}{preamble}\begin{{document}}{cites}{ending}\end{{document}}"
    )
    latex = ("pdflatex", "-halt-on-error", "-draftmode", "d")
    run(*latex, cwd=tmp_path)
    run(program, "d", cwd=tmp_path)
    run(*latex, cwd=tmp_path)
    listed = (tmp_path / "d.bbl").read_text()
    assert all(f"{{{bib_fields.key(entry.key)}}}" in listed for entry in ENTRIES)
    assert "GPT" in listed


@pytest.mark.parametrize(
    ("writer", "name"),
    [(bibtex, "bibtex"), (biblatex, "biblatex"), (ris, "ris"), (csl_json, "csljson")],
)
def test_pandoc_reads_it_back(writer, name):
    if name not in run("pandoc", "--list-input-formats").split():
        pytest.skip("Pandoc reads RIS from version 2.18")
    text = "".join(writer.write(ENTRIES)).encode()
    items = json.loads(run("pandoc", "-f", name, "-t", "csljson", input=text))
    titles = [i["title"].replace('<span class="nocase">', "").replace("</span>", "") for i in items]
    assert titles == [title for _, _, title, _ in WORKS]
    assert [family_name(item["author"][0]) for item in items[1:3]] == ["Müller", WORKS[2][3]]
    assert {item["abstract"] for item in items} == {"9% & more"}


@pytest.mark.parametrize(("address", "archive"), [("", None), ("https://example.org/", "arXiv")])
def test_a_style_is_told_of_arxiv_only_once(address, archive):
    entry = Entry("key", Record({"URL": address}, (WorkId(ARXIV, "2101.00001"),)))
    assert csl_json.item(entry).get("archive") == archive
