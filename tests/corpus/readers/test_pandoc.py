import json

import pytest

from corpus import readers
from tests.support.readings import spans

BIB = b"""@article{roy, author={Roy, Mia}, title={Owls}, year=2020, doi={10.1234/owl}}
@book{ito, author={Ito, Ken}, title={Voles}, year=2021}"""


def read(text, beside=None):
    return readers.read(text.encode(), "a.qmd", {"a.bib": BIB} if beside is None else beside)


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("So [see @roy; @ito, p. 3].", ["roy", "ito"]),
        ("@roy. Roy [-@roy] and @{ito}s", ["roy", "roy", "ito"]),
        ("[@lost] and @gone2019, says @someone", ["lost", "gone2019"]),
        ("Ask @someone or @user2019", []),
        ("mia@roy.org, https://a.org/@roy, [@jo](https://a.org)", []),
        ("[@fig-owl], @sec-two, [@tbl:one]", []),
        ("`@roy`\n\n```\n@ito\n```\n\n<!-- @roy -->", []),
        ("Owls.^[As @ito says.]", ["ito"]),
    ],
)
def test_keys(text, keys):
    found = spans(read(text), "keys")
    assert [key for _, key in found] == keys
    assert all(written.strip("@{}") == key for written, key in found)


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("A[^1] b.^[See [c](http://c.org).]\n\n[^1]: D", "A[^1] b.[^2]\n\n[^1]: D\n\n[^2]: See c."),
        ("```{r, echo=FALSE}\nplot(x)\n```\n\nOwls {{< pagebreak >}}", "Owls"),
        ("::: aside :::\n![Owl](o.png){#fig-owl} [small]{.smallcaps}\n:::", "Owl small"),
    ],
)
def test_text(source, text):
    assert read(source).text == text


def test_emphasis():
    assert spans(read("In *Owls at Night*, **Roy** says"), "emphasis") == [("Owls at Night",)]


@pytest.mark.parametrize(
    ("front", "keys"),
    [("a: b", {"roy"}), ("nocite: '@ito'", {"roy", "ito"}), ("nocite: '@*'", {"roy", "ito"})],
)
def test_only_cited_and_listed_entries_are_kept(front, keys):
    reading = read(f"---\n{front}\n---\n[@roy]")
    assert (set(reading.bibliography), reading.notice) == (keys, "")


def test_csl_beside_the_file_and_within_it():
    source = """---
bibliography: [“refs/b.json”, ./c.bib]
references:
- {id: ito, title: Voles, author: [{family: Ito}], issued: 2021-03, doi: 10.1234/VOLE}
---
[@roy; @ito]"""
    assert readers.companions(source.encode(), "a.md") == ["refs/b.json", "./c.bib"]
    roy = {"id": "roy", "title": "Named", "issued": {"date-parts": [["2020"]]}, "author": 3.5}
    entries = read(source, {"a.bib": BIB, "refs/b.json": json.dumps([roy]).encode()}).bibliography
    assert [(r.title, r.year, r.identifier("doi")) for r in entries.values()] == [
        ("Named", 2020, None),
        ("Voles", 2021, "10.1234/vole"),
    ]


@pytest.mark.parametrize(
    ("beside", "notice"),
    [
        ({}, "No bibliography entry for roy, lost. b.json was not found."),
        ({"a.bib": BIB}, "No bibliography entry for lost. b.json was not found."),
        ({"b.json": b"[{"}, "b.json could not be read"),
    ],
)
def test_the_notice_names_what_is_missing(beside, notice):
    assert notice in read("---\nbibliography: b.json\n---\n[@roy; @lost]", beside).notice
