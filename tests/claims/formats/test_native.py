import json

import pytest

from claims.formats import native
from cruxcore.errors import Unreadable
from tests.support.debate_files import encoded, small_file

CLAIM = {"id": "c1", "text": "Tea is hot."}
SUPPORT = {"id": "l1", "kind": "supports", "source_paper": "notes", "target_claim": "c1"}


def paper(**values):
    return encoded(papers=[{"citekey": "a", "csl": {}, **values}])


def undercut(name, target):
    return {"id": name, "kind": "undercuts", "source_claim": "c1", "target_link": target}


def question(name, parent):
    return {"id": name, "question": "Why?", "parent": parent}


FAULTS = [
    (b" \n", "the file is empty"),
    (b"", "the file is empty"),
    (b'{\n"format" 1}', "not JSON: line 2, column 10"),
    (b"%PDF-1.7\xe2\xe3", "binary data"),
    (b"[]", "not a debate file"),
    (b'{"nodes": []}', "not a debate file"),
    (b'{"format": "cruxmap", "version": 1}', "holds no debates"),
    (b'{"a": 1, "a": 2}', 'two values for "a"'),
    (b'```json\n{"format": "cruxmap"}\n```', "line 1, column 1: take away the code fence"),
    (b'{"format": "cruxmap",\n}', "take away the comma"),
    (b'{\n// Mine\n"format": "cruxmap"}', "line 2, column 1: JSON has no comments"),
    ("{“format”: “cruxmap”}".encode(), "only straight double quotes"),
    (encoded(format="Cruxmap"), "is 'Cruxmap', not 'cruxmap'"),
    (b"[" * 100_000, "nested too deeply"),
    (b"9" * 5000, "too many digits"),
    (encoded(note=json.loads("[" * 40 + "]" * 40)), "note[0][0][0]: it is nested more than"),
    (encoded(version=2), "version 2 of the format"),
    (encoded(version="1"), "version: it should be a whole number"),
    (encoded(colour="red"), "colour: the format has no such key"),
    (encoded(claims=[{"id": "c1"}]), "claims[0].text: it is missing"),
    (encoded(claims=[CLAIM | {"text": " "}]), "claims[0].text: it is empty"),
    (encoded(claims=[CLAIM | {"text": "a\0"}]), "claims[0].text: it holds a NUL"),
    (encoded(note="\ud800"), "note: it holds half"),
    (encoded(claims=[CLAIM, CLAIM]), 'claims[1]: claims[0] has the id "c1" already'),
    (encoded(claims=[]), 'link "l1": the file has no claim "c1"'),
    (encoded(links=[SUPPORT, SUPPORT | {"id": "l2"}]), "the same source, kind and target"),
    (encoded(links=[SUPPORT | {"kind": "undercuts"}]), "must point at a link"),
    (encoded(links=[SUPPORT | {"source_claim": "c1"}]), 'either "source_paper" or'),
    (encoded(links=[SUPPORT | {"passages": [{"fingerprint": "x"}]}]), "passages[0].fingerprint"),
    (encoded(links=[undercut("a", "b"), undercut("b", "a")]), 'link "a": it points back'),
    (encoded(debates=[question("a", "b"), question("b", "a")]), "a sub-question of itself"),
    (paper(csl={"author": "Mia Roy"}), 'papers[0].csl: "author" must be a list of names'),
    (paper(csl={"author": [{"family": 3}]}), '"author" must be'),
    (paper(csl={"issued": 2020}), '"issued" must be a date'),
    (paper(csl={"type": ["book"]}), '"type" must be a text'),
    (paper(csl={"custom": []}), '"custom" must be'),
    (paper(csl={"volume": float("nan")}), "not a finite number"),
    (paper(citekey="a b"), "papers[0].citekey: a citekey cannot hold spaces"),
    (paper(identifiers=[{"scheme": "doi", "value": "tea"}]), '"tea" is not a DOI'),
]


@pytest.mark.parametrize(("data", "message"), FAULTS, ids=[message for _, message in FAULTS])
def test_a_fault_is_named_with_its_file_and_place(data, message):
    with pytest.raises(Unreadable, match=r"^tea\.json: ") as raised:
        native.parse(data, "tea.json")
    assert message in str(raised.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_any_unicode_encoding_is_read(encoding):
    data = json.dumps(small_file(note="Thé"), ensure_ascii=False).encode(encoding)
    assert native.parse(data, "tea.json").note == "Thé"


def test_what_is_written_reads_back():
    file = native.parse(encoded(), "tea.json")
    assert native.parse(native.dump(file).encode(), "again.json") == file


@pytest.mark.parametrize(
    ("scheme", "value", "normal"),
    [
        ("doi", "https://doi.org/10.1234/TEA", ("doi", "10.1234/tea")),
        ("doi", "10.1234/tea.", ("doi", "10.1234/tea.")),
        ("doi", "10.48550/arXiv.2101.00001", ("arxiv", "2101.00001")),
        ("arxiv", "2101.00001v3", ("arxiv", "2101.00001")),
    ],
)
def test_identifiers_take_the_form_that_the_library_keeps(scheme, value, normal):
    works = [{"scheme": scheme, "value": value}]
    papers = [{"citekey": "a", "csl": {}, "identifiers": works}]
    [work] = (
        native.parse(encoded(papers=papers, claims=[CLAIM], links=[]), "tea.json")
        .papers[0]
        .identifiers
    )
    assert (work.scheme, work.value) == normal
