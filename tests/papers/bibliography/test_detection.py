import csv

import pytest

from cruxcore.errors import Unreadable
from papers.bibliography.readers import any_format, detection

ENTRIES = {
    "bibtex": "@misc{roy,\n  title = {Ears},\n  abstract = {Owls do listen.\n\nBats do not.}\n}\n",
    "ris": "TY  - JOUR\nTI  - Ears\nAB  - Owls do\nlisten at night. Bats do not.\nER  - \n",
    "csl-json": '[{"id": "roy", "type": "book", "title": "Ears"}]\n',
}
PROSE = "Owls hunt by ear. The work below shows how they do it."
CSS = "<style>\n@media (min-width: 3em) { a[x=y] { color: red } }\n</style>"


@pytest.mark.parametrize("name", ["", "post.txt", "post.md"])
@pytest.mark.parametrize("entry", ENTRIES.values())
@pytest.mark.parametrize(
    "essay",
    [
        f"{PROSE}\n\nENTRY",
        f"ENTRY\n{PROSE}",
        f"ENTRY\n{PROSE} {PROSE}\n\nENTRY\nSee {{this}}",
        "# Owls\n\nOwls hunt by ear.\n\nENTRY",
        "Cite this\n\n```\nENTRY```",
        "Cite this\n\n~~~bib\nENTRY~~~",
        "---\ntitle: Owls\n---\nENTRY",
        '+++\ntitle = "Owls"\n+++\nENTRY',
        "\\documentclass{article}\n\\begin{filecontents}{a.bib}\nENTRY\\end{filecontents}",
        f"<!doctype html>{CSS}<pre>\nENTRY</pre>",
        f"{CSS}<p>Owls</p>\nENTRY<script>a={{}}</script>",
        f"{PROSE * 8}\n\n{'ENTRY' * 300}",
    ],
    ids=range(12),
)
def test_an_essay_may_quote_entries(essay, entry, name):
    assert detection.recognise(essay.replace("ENTRY", entry), name) is None


@pytest.mark.parametrize("name", ["", "list.txt", "list.md", "list.bib"])
@pytest.mark.parametrize("format", ENTRIES)
@pytest.mark.parametrize(
    "around",
    [
        "ENTRY",
        "My reading list\n\nENTRY",
        "# Reading list\nENTRY",
        f"% {PROSE}\nENTRY",
        "This file was created with Hoot 2.\nEncoding: UTF-8\n\nENTRY",
        "```\nENTRY```\n",
    ],
)
def test_a_bibliography_may_have_a_title_or_comments(around, format, name):
    text = around.replace("ENTRY", ENTRIES[format])
    assert detection.recognise(text, name) == format
    parsed = any_format.read(text, format)
    assert ([entry.record.title for entry in parsed.entries], parsed.problems) == (["Ears"], ())


def test_remarks_among_many_entries_or_under_its_own_suffix():
    assert detection.recognise(f"{PROSE}\n{ENTRIES['bibtex'] * 9}", "") == "bibtex"
    assert detection.recognise(f"{PROSE * 9}\n{ENTRIES['bibtex']}", "a.bib") == "bibtex"


def test_a_page_under_a_bibliographys_name_is_refused():
    with pytest.raises(Unreadable, match="it is a web page"):
        detection.recognise(f"<html><pre>\n{ENTRIES['bibtex']}</pre>", "a.bib")


@pytest.mark.parametrize(
    "above", ["", "My library\n\n", "% Kept for the thesis. Do not edit it.\n"]
)
def test_published_bibliographies_under_no_name(shared, above):
    with (shared / "bibliographies/expected.tsv").open() as table:
        for row in csv.DictReader(table, delimiter="\t"):
            text = above + (shared / "bibliographies" / row["file"]).read_text("utf-8-sig")
            parsed = any_format.read(text, detection.recognise(text, ""))
            assert len(parsed.entries) == int(row["entries"]), row["file"]


def test_published_pages_are_essays(shared):
    pages = [*shared.glob("essays/web/*.html"), *shared.glob("cases/*.html")]
    assert {detection.recognise(page.read_text(), "") for page in pages} == {None}
