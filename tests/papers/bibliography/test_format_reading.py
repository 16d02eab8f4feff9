import csv

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from corpus.readers.bibliography_file import parse
from cruxcore.errors import Unreadable
from papers import names
from papers.bibliography import biblatex, bibtex, csl_json, ris, zotero_csv
from papers.bibliography.entry import Entry
from papers.bibliography.readers import field_values
from papers.record import ARXIV, DOI, Record, WorkId

BIB = """@article{lind21,
  author = {Lindén, Åsa}, title = {Moths at dusk}, year = 2021,
  doi = {10.5555/moth.1}, keywords = {night, field work}
}
"""
RIS = """TY  - JOUR
ID  - lind21
AU  - Lindén, Åsa
TI  - Moths at dusk
PY  - 2021
DO  - 10.5555/moth.1
KW  - night
KW  - field work
ER  -
"""
ITEM = """{"id": "lind21", "type": "article-journal", "title": "Moths at dusk",
    "author": [{"family": "Lindén", "given": "Åsa"}], "issued": {"date-parts": [[2021]]},
    "DOI": "10.5555/moth.1", "keyword": "night, field work"}"""
HEAD = "Key,Item Type,Publication Year,Author,Title,DOI,Manual Tags\n"
ROW = 'lind21,journalArticle,2021,"Lindén, Åsa",Moths at dusk,10.5555/moth.1,"night; field work"\n'
CSV = HEAD + ROW
MOTHS = Entry(
    "lind21",
    Record(
        {
            "type": "article-journal",
            "title": "Moths at dusk",
            "author": [{"family": "Lindén", "given": "Åsa"}],
            "issued": {"date-parts": [[2021]]},
            "DOI": "10.5555/moth.1",
        },
        (WorkId(DOI, "10.5555/moth.1"),),
    ),
    ("night", "field work"),
)


def read(text, name="export"):
    return parse(text.encode(), name)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("text", [BIB, RIS, f"[{ITEM}]", CSV], ids=["bib", "ris", "json", "csv"])
def test_the_format_is_told_by_content_however_it_was_saved(text, line_end, encoding):
    parsed = parse(text.replace("\n", line_end).encode(encoding), "notes.txt")
    assert (parsed.entries, parsed.problems) == ((MOTHS,), ())


@pytest.mark.parametrize(
    "text",
    [
        "My reading list\n\n" + BIB.replace("@article", "@ARTICLE").replace("title", "TITLE"),
        "My reading list\n\n" + RIS.replace("\n", "\n\n"),
        RIS.replace("TY  - JOUR", "ty  - jour").replace("AU  -", "AU -"),
        RIS.replace("KW  - field", "field").replace("at dusk", "\n   at dusk"),
        RIS.replace("TI  -", "TI  –"),
        ITEM,
        f'{{"items": [{ITEM}]}}',
        f"[{ITEM.replace('DOI', 'doi').replace('[[2021]]', '[[2021.0]]')},]",
        f"My reading list,,\n\n{HEAD.upper()},,,,,,\n\n{ROW}\n",
        "sep=;\n" + CSV.replace(",", ";").replace("n; Å", "n, Å"),
        CSV.replace(",", "\t").replace("n\t Å", "n, Å"),
        CSV.replace("2021", '"2,021"').replace("10.5555/moth", "https://doi.org/10.5555/MOTH"),
        CSV + HEAD,
    ],
)
def test_an_untidy_file_reads_as_a_clean_one(text):
    parsed = read(text)
    assert (parsed.entries, parsed.problems) == ((MOTHS,), ())


@pytest.mark.parametrize(
    ("written", "parts"),
    [
        ("2024-02-01", [2024, 2, 1]),
        ("2024/02/01/", [2024, 2, 1]),
        ("20240201", [2024, 2, 1]),
        ("2024-02-01T10:30:00Z", [2024, 2, 1]),
        ("1 Feb 2024", [2024, 2, 1]),
        ("February 1st, 2024", [2024, 2, 1]),
        ("13.02.2024", [2024, 2, 13]),
        ("2/13/2024", [2024, 2, 13]),
        ("01/02/2024", [2024]),
        ("02/2024", [2024, 2]),
        ("2024///", [2024]),
        ("2024-25", [2024]),
        ("2024.0", [2024]),
        ("Spring 2024", [2024]),
    ],
)
def test_a_date_gives_what_is_certain(written, parts):
    assert field_values.date(written) == {"date-parts": [parts]}


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (BIB + "@book{bad, title = {Open\n" + BIB, 5, "could not be read"),
        (RIS.replace("ER  -\n", "") + RIS, 1, "no ER line"),
        (RIS + RIS.replace("TY  - JOUR\n", ""), 10, "no TY line"),
        (f'[\n  {ITEM},\n  {{"id": "bad" "title"}},\n  {ITEM}\n]', 5, "not valid JSON"),
        (f"[{ITEM},\n7,\n{ITEM}]", 4, "not a CSL item"),
        (CSV + 'bad,book,2020,"Roy, Mia,Open,,\n' + ROW, 3, "never closed"),
        (CSV + "bad,book,2020,Roy, Mia,Commas, and more,,tag\n" + ROW, 3, "9 cells"),
    ],
)
def test_a_bad_entry_has_its_line_and_costs_no_other(text, line, cause):
    parsed = read(text)
    [problem] = parsed.problems
    assert (problem.line, cause in problem.message) == (line, True)
    assert [entry.record.title for entry in parsed.entries] == ["Moths at dusk"] * 2


@pytest.mark.parametrize(
    "text",
    [
        f"# Moths\n\nCite this as:\n\n```\n{BIB}```\n",
        "Moths fly at dusk, and we counted them. " * 20 + "\n\n" + BIB,
        "| Title | Author | Publication Year |\n|---|---|---|\n| Moths | Lindén | 2021 |\n",
        "@{roy} says that moths fly.",
    ],
)
def test_an_essay_is_no_bibliography(text):
    assert read(text, "essay.md") is None


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.ris", "Moths fly.", "no RIS record"),
        ("a.bib", "Moths fly.", "no BibTeX entry"),
        ("a.csv", "site,count\nA,3\n", "no header row"),
        ("a.json", '{"count": 3}', "no entry with a title"),
        ("a.json", '{"format": "cruxmap", "papers": [{"title": "x"}]}', "cruxmap import"),
        ("a.json", '{"nodes": [], "edges": []}', "cruxmap import"),
        ("a.argdown", "[Moths]: They fly.", "cruxmap import"),
        ("a.txt", "Discussion Title: Moths?\n\n1. They fly.\n", "cruxmap import"),
    ],
)
def test_what_cannot_be_imported_says_why(name, text, cause):
    with pytest.raises(Unreadable, match=cause):
        read(text, name)


def test_whole_numbers_that_became_decimals_are_whole_again():
    [entry] = read("Title,Publication Year,Volume\nMoths,2021.0,3.0\n").entries
    assert (entry.record.year, entry.record.csl["volume"]) == (2021, "3")


@pytest.mark.parametrize(
    ("field", "paths"),
    [
        ("files/7/a b.pdf", ["files/7/a b.pdf"]),
        ("Text:files/a.pdf:application/pdf;Page:files/a.html:text/html", ["files/a.pdf"]),
        (":a.pdf:PDF;:b.PDF:PDF", ["a.pdf", "b.PDF"]),
        (r":C\:\\Papers\\a\;b.pdf:PDF", ["C:/Papers/a;b.pdf"]),
        (r"C:\Papers\a.pdf", ["C:/Papers/a.pdf"]),
        (r":C$\backslash$:/M{\"{u}}ller{\_}1.pdf:pdf", ["C:/Müller_1.pdf"]),
        ("file:///papers/a%20b.pdf", ["/papers/a b.pdf"]),
        ("internal-pdf://12/a.pdf", ["internal-pdf://12/a.pdf"]),
        ("https://example.org/a.pdf", []),
        (":notes.txt:Text", []),
    ],
)
def test_the_pdfs_that_an_entry_points_to(field, paths):
    [entry] = read(f"@book{{a, title = {{Moths}}, file = {{{field}}}}}").entries
    assert list(entry.files) == paths


def test_every_sample_gives_its_count_first_title_and_first_author(shared):
    folder = shared / "bibliographies"
    rows = (folder / "expected.tsv").read_text("utf-8").splitlines()
    for row in csv.DictReader(rows, delimiter="\t", quoting=csv.QUOTE_NONE):
        entries = parse((folder / row["file"]).read_bytes(), "unnamed").entries
        first = entries[0].record
        lead = "".join(map(names.family_name, first.csl.get("author", [])[:1]))
        wanted = int(row["entries"]), row["first_title"], row["first_author_family"]
        assert (len(entries), first.title, lead) == wanted


_WORD = st.text("abcXYZéßłø陈019", min_size=1, max_size=6)
_SIGN = st.sampled_from([*"%&#_{}~^\\,;:=+@\"'?/–—", "and"])
_TEXT = st.lists(_WORD | _SIGN, max_size=5).flatmap(
    lambda words: _WORD.map(lambda last: " ".join([*words, last]))
)
_PERSON = st.fixed_dictionaries(
    {
        "family": st.sampled_from(
            ["Roy", "Müller", "O'Hara", "O’Neil", "陈", "García López", "Li-Sand"]
        ),
        "given": st.sampled_from(["Mia", "Tom R.", "Jean-Luc", "静"]),
    },
    optional={"non-dropping-particle": st.just("van den"), "suffix": st.just("Jr.")},
)
_BODY = st.sampled_from(["Office for Moths and Owls", "Night Watch", "Owls, Inc."])
_DATE = st.tuples(st.integers(1500, 2030), st.integers(1, 12)).map(list)
_CSL = st.fixed_dictionaries(
    {
        "type": st.sampled_from(["article-journal", "chapter", "paper-conference"]),
        "title": _TEXT,
        "container-title": _TEXT,
        "author": st.lists(_PERSON | _BODY.map(lambda n: {"literal": n}), min_size=1, max_size=3),
        "issued": _DATE.map(lambda date: {"date-parts": [date]}),
    },
    optional={"volume": _WORD, "page": st.just("3-14"), "publisher": _TEXT},
)
_WORKS = st.sets(st.sampled_from([WorkId(DOI, "10.5555/a_b(1)2"), WorkId(ARXIV, "2101.00001")]))
_ENTRY = st.builds(
    Entry,
    st.from_regex(r"[A-Za-z][A-Za-z0-9:_.-]{0,8}", fullmatch=True),
    st.builds(Record, _CSL, _WORKS.map(sorted).map(tuple)),
    st.lists(_WORD | st.just("R&D work"), unique=True, max_size=3).map(tuple),
)


@pytest.mark.parametrize("module", [bibtex, biblatex, ris, csl_json, zotero_csv])
@settings(max_examples=40, deadline=None, phases=[Phase.generate])
@given(st.lists(_ENTRY, min_size=1, max_size=2, unique_by=lambda entry: entry.key.lower()))
def test_what_is_written_is_read_back(module, entries):
    parsed = read("".join(module.write(entries)))
    assert not parsed.problems
    for before, after in zip(entries, parsed.entries, strict=True):
        assert (after.key, after.tags) == (before.key, before.tags)
        assert {name: after.record.csl.get(name) for name in before.record.csl} == before.record.csl
        assert set(after.record.identifiers) == set(before.record.identifiers)


def test_a_stray_line_after_a_ris_type_costs_nothing():
    [entry] = parse(b"TY  - JOUR\nstray\nTI  - Tides\nER  - \n", "a.ris").entries
    assert entry.record.title == "Tides"
