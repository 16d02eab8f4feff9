import re

import pytest

from papers.bibliography.bibtex import write
from papers.bibliography.entry import Entry
from papers.names import split_name
from papers.record import ARXIV, Record, WorkId


def exported(csl, **details):
    return "".join(write([Entry("key", Record(csl, **details))]))


def test_a_preprint_keeps_arxivs_fields():
    csl = {
        "type": "article",
        "title": "a_b",
        "author": [split_name("Ken Ito")],
        "issued": {"date-parts": [[2021, 1, 15]]},
        "URL": "https://example.org/a_b",
        "custom": {"arxiv_category": "cs.CL"},
    }
    entry = Entry("ito2021a", Record(csl, (WorkId(ARXIV, "2101.00001"),)), ("owls", "R&D"))
    assert "".join(write([entry])).splitlines() == [
        "@misc{ito2021a,",
        "  author = {Ito, Ken},",
        r"  title = {a\_b},",
        "  year = {2021},",
        "  eprint = {2101.00001},",
        "  archivePrefix = {arXiv},",
        "  primaryClass = {cs.CL},",
        "  url = {https://example.org/a_b},",
        r"  keywords = {owls, R\&D},",
        "  month = jan,",
        "}",
        "",
    ]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ([split_name("Tom R. Hale Jr.")], "Hale, Jr., Tom R."),
        ([split_name("Anna van den Berg")], "van den Berg, Anna"),
        (
            [{"literal": "Office for Science and Trade"}, split_name("Mia Roy")],
            "{Office for Science and Trade} and Roy, Mia",
        ),
        ([split_name("陈, 静")], "陈, 静"),
        ([split_name("Eva Müller")], r"M{\"u}ller, Eva"),
        ([{"family": "Lloyd Hale"}, {}], "{Lloyd Hale}"),
        ([{"family": "Roy", "given": "Mia and Tom"}], "Roy, {Mia and Tom}"),
        ([{"family": "Hale", "suffix": "Jr."}], "Hale, Jr., {}"),
    ],
)
def test_names(names, expected):
    assert f"  author = {{{expected}}},\n" in exported({"author": names})


@pytest.mark.parametrize(
    ("kind", "entry_type", "field"),
    [
        ("article-journal", "article", "journal = {Wings}"),
        ("paper-conference", "inproceedings", "booktitle = {Wings}"),
        ("thesis", "phdthesis", "school = {Owl House}"),
        ("webpage", "misc", "howpublished = {Wings}"),
    ],
)
def test_types(kind, entry_type, field):
    csl = {"type": kind, "container-title": "Wings", "publisher": "Owl House", "page": "3-9"}
    text = exported(csl, retracted=True)
    assert text.startswith(f"@{entry_type}{{")
    assert all(line in text for line in (field, "pages = {3--9}", "note = {Retracted}"))


def test_keys_are_kept_unless_bibtex_would_confuse_or_refuse_them():
    keys = ["roy2020", "Roy2020", "DBLP:conf/x/Roy20", "a b,}"]
    text = "".join(write(Entry(key, Record({})) for key in keys))
    *kept, stand_in = re.findall(r"@misc\{(.*),", text)
    assert kept == ["roy2020", "Roy2020-2", keys[2]]
    assert re.fullmatch("a-b-[0-9a-f]{6}", stand_in)


def test_a_keys_stand_in_does_not_depend_on_the_other_papers():
    keys = ["a b", "a,b", "a-b"]
    alone = ["".join(write([Entry(key, Record({}))])) for key in keys]
    assert list(write(Entry(key, Record({})) for key in keys)) == alone
